use std::time::Duration;

use cubrace_assets::LoadOptions;
use cubrace_assets::bundle::AssetBundle;
use cubrace_core::standings::DriverKind;
use cubrace_room::{SavedRoom, Series};

use super::background_jobs::{BackgroundJobs, JobResult, RECORDS_TIMEOUT};
use super::*;
use crate::playlist::PlaylistSource;

static NO_ART: AssetBundle = AssetBundle::EMPTY;

fn manager_in(folder: &std::path::Path) -> Arc<RoomManager> {
    let map = folder.join("yard.cub");
    image::RgbImage::new(1, 1)
        .save(folder.join("a.png"))
        .unwrap();
    let header = "NO a.png\nSO a.png\nWE a.png\nEA a.png\nF 1,1,1\nC 2,2,2\n";
    std::fs::write(&map, format!("{header}11111\n1E0G1\n11111\n")).unwrap();
    let playlist = Playlist::new(
        PlaylistSource::Given(vec![cubrace_room::PlaylistItem::Argument(map.into())]),
        None,
        LoadOptions::default(),
        &NO_ART,
    );
    let serve = ServerConfig::default();
    RoomManager::open(RoomManagerConfig {
        name: "test".into(),
        playlist,
        server: serve,
        data_dir: folder.into(),
        is_solo: false,
        json_output: None,
    })
    .unwrap()
}

async fn join(
    manager: &Arc<RoomManager>,
    room: &str,
) -> Result<(RoomConnection, mpsc::Receiver<ReliableMessage>), DisconnectReason> {
    let hello = Hello {
        room: room.into(),
        ..Hello::new("guest", DriverKind::Autopilot)
    };
    manager
        .join(
            hello,
            Digest::of(b"key"),
            false,
            DatagramChannel::local_pair(None).0,
        )
        .await
}

#[tokio::test]
async fn a_panic_in_one_room_ends_only_that_room() {
    let folder = tempfile::tempdir().unwrap();
    let manager = manager_in(folder.path());
    let (_doomed, mut messages) = join(&manager, "red").await.unwrap();
    let _spared = join(&manager, "blue").await.unwrap();

    assert_eq!(
        manager.run_in_room("red", |_| panic!("a bug")).await,
        None::<()>
    );
    while messages.recv().await.is_some() {}
    assert_eq!(
        manager
            .run_in_room("blue", |task| task.room.guests().count())
            .await,
        Some(1)
    );
    assert_eq!(
        (
            manager.seat_count(),
            manager.metrics.failed_rooms.get(),
            manager.is_healthy()
        ),
        (1, 1, true)
    );
    assert!(join(&manager, "red").await.is_ok());
}

#[tokio::test]
async fn rooms_are_limited_but_the_default_one_always_opens() {
    let folder = tempfile::tempdir().unwrap();
    let manager = manager_in(folder.path());
    let mut members = Vec::new();
    for room in 0..MAX_ROOMS {
        members.push(join(&manager, &room.to_string()).await.unwrap());
    }
    assert_eq!(
        join(&manager, "another").await.err(),
        Some(DisconnectReason::TooManyRooms)
    );
    assert!(join(&manager, "7").await.is_ok() && join(&manager, "").await.is_ok());
}

#[tokio::test]
async fn a_member_who_reads_nothing_is_dropped_alone() {
    let folder = tempfile::tempdir().unwrap();
    let manager = manager_in(folder.path());
    let _deaf = join(&manager, "").await.unwrap();
    let (_reader, mut messages) = join(&manager, "").await.unwrap();
    for _ in 0..connection::MAX_QUEUED_MESSAGES {
        manager
            .run_in_room("", |task| task.room.say("hello"))
            .await
            .unwrap();
        while messages.try_recv().is_ok() {}
    }
    let away = manager.run_in_room("", |task| {
        task.room
            .guests()
            .map(|guest| guest.is_away)
            .collect::<Vec<_>>()
    });
    assert_eq!(away.await.unwrap(), [true, false]);
}

#[tokio::test]
async fn a_job_that_is_stuck_on_the_records_fails_the_health_check_until_it_ends() {
    let folder = tempfile::tempdir().unwrap();
    let manager = manager_in(folder.path());
    let mut jobs = BackgroundJobs::new(manager.clone());
    let later = || Instant::now() + RECORDS_TIMEOUT + Duration::from_secs(1);
    {
        let _stuck_disk = manager.records.lock();
        jobs.find_ghosts(
            Default::default(),
            Digest::of(b"key"),
            Default::default(),
            Digest::of(b"course"),
        );
        assert!(manager.is_healthy() && !manager.is_healthy_at(later()));
    }
    jobs.next_result().await;
    assert!(manager.is_healthy_at(later()));
}

#[test]
fn a_load_takes_none_of_the_threads_that_store_results() {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(1)
        .build()
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut jobs = BackgroundJobs::new(manager_in(folder.path()));
    let (finish_load, slow_load) = std::sync::mpsc::channel::<()>();
    runtime.block_on(async {
        jobs.spawn_load(move |_| {
            let _ = slow_load.recv_timeout(Duration::from_secs(60));
            JobResult::MapLoaded(None)
        });
        jobs.find_ghosts(
            Default::default(),
            Digest::of(b"key"),
            Default::default(),
            Digest::of(b"course"),
        );
        assert!(matches!(
            jobs.next_result().await,
            Some(JobResult::GhostsFound(..))
        ));
        drop(finish_load);
        assert!(matches!(
            jobs.next_result().await,
            Some(JobResult::MapLoaded(None))
        ));
    });
}

#[tokio::test]
async fn a_room_that_empties_and_opens_again_carries_on_its_series() {
    let folder = tempfile::tempdir().unwrap();
    let manager = manager_in(folder.path());
    let mut series = Series::new(Default::default());
    let id = cubrace_room::EntrantId {
        key: Digest::of(b"key"),
        number: 0,
    };
    let entrant = cubrace_room::Entrant {
        profile: cubrace_core::standings::RacerProfile {
            name: "earlier".into(),
            colour: cubrace_core::map::Rgb::WHITE,
            driver: DriverKind::Person,
        },
        points: 8,
        recent_places: [None; 2],
        last_time: None,
        is_out: false,
    };
    series.entrants.insert(id, entrant);
    manager.closed_rooms.lock().save(
        "red".into(),
        SavedRoom {
            series: Some(series),
            ..SavedRoom::default()
        },
    );
    for _ in 0..2 {
        let (member, _messages) = join(&manager, "red").await.unwrap();
        assert_eq!(
            manager
                .run_in_room("red", |task| task.room.overview().field[0].points)
                .await,
            Some(8)
        );
        let room = manager.rooms().remove("red").unwrap();
        member.send(cubrace_core::protocol::ClientMessage::Leave);
        room.commands.closed().await;
    }
}
