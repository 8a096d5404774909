//! Whole races on virtual time: a room, some client sessions, and a seeded bad link between them.

mod bad_link;
mod chaos;
mod cheating;
mod connection;
mod downloads;
mod lag;
mod moderation;
mod modes;
mod outages;
mod pace;
mod records;
mod rig;
mod rivals;
mod rotation;
mod rounds;
mod series;
mod solo;
mod solo_room;
mod time_attack;
mod vote;
