use cubrace_shared::standings::Driver;

use super::*;
use crate::bundle::Bundle;
use crate::maps::ReadOptions;
use crate::playlist::Programme;

static NO_ART: Bundle =
    Bundle { maps: include_dir::Dir::new("", &[]), textures: include_dir::Dir::new("", &[]) };

fn hub_in(folder: &std::path::Path) -> Arc<Hub> {
    let map = folder.join("yard.cub");
    image::RgbImage::new(1, 1).save(folder.join("a.png")).unwrap();
    let header = "NO a.png\nSO a.png\nWE a.png\nEA a.png\nF 1,1,1\nC 2,2,2\n";
    std::fs::write(&map, format!("{header}11111\n1E0G1\n11111\n")).unwrap();
    let playlist = Playlist::new(Programme::Given(vec![map.into()]), None, ReadOptions::default(), &NO_ART);
    let serve = ServeOptions::default();
    Hub::open(HubOptions { playlist, serve, data: folder.into(), solo: false, events: None }).unwrap()
}

async fn join(hub: &Arc<Hub>, room: &str) -> Result<(Membership, mpsc::Receiver<Mail>), Farewell> {
    let hello = Hello { room: room.into(), ..Hello::new("guest", Driver::Autopilot) };
    hub.join(hello, Digest::of(b"key"), false, Datagrams::local_pair().0).await
}

#[tokio::test]
async fn a_panic_in_one_room_ends_only_that_room() {
    let folder = tempfile::tempdir().unwrap();
    let hub = hub_in(folder.path());
    let (_doomed, mut mail) = join(&hub, "red").await.unwrap();
    let _spared = join(&hub, "blue").await.unwrap();

    assert_eq!(hub.visit("red", |_| panic!("a fault")).await, None::<()>);
    while mail.recv().await.is_some() {}
    assert_eq!(hub.visit("blue", |task| task.room.guests().count()).await, Some(1));
    assert_eq!((hub.racers(), hub.vitals.failed_rooms.get(), hub.is_healthy()), (1, 1, true));
    assert!(join(&hub, "red").await.is_ok());
}

#[tokio::test]
async fn rooms_are_limited_but_the_default_one_always_opens() {
    let folder = tempfile::tempdir().unwrap();
    let (hub, mut members) = (hub_in(folder.path()), Vec::new());
    for room in 0..MOST_ROOMS {
        members.push(join(&hub, &room.to_string()).await.unwrap());
    }
    assert_eq!(join(&hub, "another").await.err(), Some(Farewell::TooManyRooms));
    assert!(join(&hub, "7").await.is_ok() && join(&hub, "").await.is_ok());
}

#[tokio::test]
async fn a_member_who_reads_nothing_is_dropped_alone() {
    let folder = tempfile::tempdir().unwrap();
    let hub = hub_in(folder.path());
    let _deaf = join(&hub, "").await.unwrap();
    let (_reader, mut mail) = join(&hub, "").await.unwrap();
    for _ in 0..membership::MAIL_LIMIT {
        hub.visit("", |task| task.room.say("hello")).await.unwrap();
        while mail.try_recv().is_ok() {}
    }
    let away = hub.visit("", |task| task.room.guests().map(|guest| guest.away).collect::<Vec<_>>());
    assert_eq!(away.await.unwrap(), [true, false]);
}
