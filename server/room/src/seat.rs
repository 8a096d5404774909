//! A member's place in a room, and their current connection.

use cubrace_core::autopilot::BotSkill;
use cubrace_core::digest::Digest;
use cubrace_core::names;
use cubrace_core::protocol::{
    InputAck, InputPacket, LiveStandings, RacerId, ReconnectToken, RoomMember, ServerMessage,
    SnapshotWriter, StintId,
};
use cubrace_core::standings::RacerProfile;
use cubrace_core::time::{Tick, seconds};

use crate::EntrantId;
use crate::downloads::DownloadState;
use crate::rate_limiter::RateLimiter;

/// The limit on chat: five lines at once, then one every two seconds.
const CHAT_LIMIT: RateLimiter = RateLimiter::new(5, seconds(2));

/// A member's place in a room. It outlasts their connection.
pub(crate) struct Seat {
    pub id: RacerId,
    pub profile: RacerProfile,
    /// The forms by which lookalike names are detected. See [`names::skeletons`].
    pub name_skeletons: [String; 2],
    pub entrant: EntrantId,
    /// What they must show to get the seat back. None for a bot.
    pub token: Option<ReconnectToken>,
    pub occupant: Occupant,
    /// The room tick at which they took the seat.
    pub joined_at: Tick,
    pub is_spectator: bool,
    pub is_host: bool,
    pub wants_recordings: bool,
    /// The recordings of the last race, to send again in case the connection was down.
    pub last_recordings: Vec<ServerMessage>,
    pub is_ready: bool,
    /// Their points in this series, as last announced.
    pub points: u32,
    /// Whether they race on unranked in a knockout, as last announced.
    pub is_out: bool,
    pub is_muted: bool,
    /// The map of this round's ballot that they want.
    pub vote: Option<usize>,
    /// Their index in the current race.
    pub slot: Option<usize>,
    /// The racer whom they have asked to spectate.
    pub watching: Option<RacerId>,
    pub chat_limiter: RateLimiter,
}

/// Who is in a seat.
pub(crate) enum Occupant {
    Connected(Box<SeatConnection>),
    /// A member whose connection failed at this room tick.
    Away {
        since: Tick,
    },
    Bot(BotSkill),
}

impl Seat {
    pub fn new(id: RacerId, profile: RacerProfile, entrant: EntrantId, occupant: Occupant) -> Self {
        Self {
            id,
            name_skeletons: names::skeletons(&profile.name),
            profile,
            entrant,
            token: None,
            is_ready: matches!(occupant, Occupant::Bot(_)),
            occupant,
            joined_at: Tick(0),
            is_spectator: false,
            is_host: false,
            wants_recordings: false,
            last_recordings: Vec::new(),
            points: 0,
            is_out: false,
            is_muted: false,
            vote: None,
            slot: None,
            watching: None,
            chat_limiter: CHAT_LIMIT,
        }
    }

    /// The fingerprint of their identity.
    pub fn key(&self) -> Digest {
        self.entrant.key
    }

    pub fn is_away(&self) -> bool {
        matches!(self.occupant, Occupant::Away { .. })
    }

    pub fn connection(&self) -> Option<&SeatConnection> {
        match &self.occupant {
            Occupant::Connected(connection) => Some(connection),
            _ => None,
        }
    }

    pub fn connection_mut(&mut self) -> Option<&mut SeatConnection> {
        match &mut self.occupant {
            Occupant::Connected(connection) => Some(connection),
            _ => None,
        }
    }

    pub fn is_bot(&self) -> bool {
        matches!(self.occupant, Occupant::Bot(_))
    }

    /// Whether it is this member's turn for something that is done once in `interval` ticks. Turns are
    /// staggered, to even out the load.
    pub fn has_turn(&self, now: Tick, interval: u64) -> bool {
        (now.0 + u64::from(self.id.0)).is_multiple_of(interval)
    }

    /// Whether they are connected, and have this round's level.
    pub fn has_level(&self) -> bool {
        self.connection()
            .is_some_and(|connection| connection.has_level)
    }

    /// The seat as the other members see it.
    pub fn to_member(&self) -> RoomMember {
        RoomMember {
            id: self.id,
            profile: self.profile.clone(),
            is_spectator: self.is_spectator,
            is_ready: self.is_ready,
            is_away: self.is_away(),
            points: self.points,
            is_out: self.is_out,
            is_muted: self.is_muted,
        }
    }
}

/// What a room knows of one connection. A reconnect starts afresh.
#[derive(Default)]
pub(crate) struct SeatConnection {
    /// Whether the client has this round's level.
    pub has_level: bool,
    pub download: DownloadState,
    /// The stint whose timeline it was last sent, and when.
    pub timeline_sent: Option<(StintId, Tick)>,
    /// Whether it has mispredicted its timeline.
    pub needs_timeline: bool,
    /// How many of the race's spans it has been sent.
    pub spans_sent: u16,
    /// The slots of the rivals in its snapshots.
    pub nearest_rivals: Vec<usize>,
    pub knows_of_start: bool,
    /// The live standings that it was last sent.
    pub last_standings: LiveStandings,
    pub snapshot_writer: SnapshotWriter,
    /// A wrapping count, as is `packets_received`. The client measures loss by the two.
    pub snapshots_sent: u8,
    packets_received: u8,
    /// The sequence number of the newest input packet, and when it arrived.
    newest_packet: Option<(u64, Tick)>,
}

impl SeatConnection {
    pub fn begin_round(&mut self) {
        self.has_level = false;
        self.knows_of_start = false;
        self.download.begin_round();
        self.timeline_sent = None;
        self.spans_sent = 0;
        self.nearest_rivals.clear();
        self.last_standings = LiveStandings::default();
    }

    /// Takes the header of an input packet. One that has been overtaken is only counted.
    pub fn note_packet(&mut self, packet: &InputPacket, now: Tick) {
        self.packets_received = self.packets_received.wrapping_add(1);
        if self
            .newest_packet
            .is_some_and(|(newest, _)| newest >= packet.sequence)
        {
            return;
        }
        self.newest_packet = Some((packet.sequence, now));
        self.download.note_progress(packet.downloaded_bytes, now);
        self.needs_timeline = packet.needs_timeline;
        if let Some(seen) = packet.snapshot_ack {
            self.snapshot_writer.acknowledge(seen);
        }
    }

    /// The acknowledgement of the newest input packet, by which the client sets its clock.
    pub fn input_ack(&self, now: Tick) -> Option<InputAck> {
        let (sequence, arrived) = self.newest_packet?;
        let held = u8::try_from(now.since(arrived)).ok()?;
        Some(InputAck {
            sequence: sequence as u8,
            held_ticks: held,
            received: self.packets_received,
        })
    }
}
