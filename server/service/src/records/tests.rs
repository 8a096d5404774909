//! Tests of the record store, on real files.

use std::fs;

use cubrace_core::digest::Digest;
use cubrace_core::map::Rgb;
use cubrace_core::protocol::RecordVerdict;
use cubrace_core::replay::InputTrack;
use cubrace_core::standings::{DriverKind, RacerProfile};
use cubrace_core::time::Millis;
use cubrace_room::RunKind;
use tempfile::tempdir;

use super::*;

fn course() -> Digest {
    Digest::of(b"course")
}

/// Stores one clean run by a racer whose key is the hash of their name.
fn enter(
    records: &mut RecordStore,
    name: &str,
    driver: DriverKind,
    time: u64,
) -> Result<RecordVerdict, RecordsError> {
    enter_as(records, name, driver, time, RunKind::Clean)
}

fn enter_assisted(records: &mut RecordStore, name: &str, time: u64) -> RecordVerdict {
    enter_as(records, name, DriverKind::Person, time, RunKind::Assisted).unwrap()
}

fn enter_as(
    records: &mut RecordStore,
    name: &str,
    driver: DriverKind,
    time: u64,
    kind: RunKind,
) -> Result<RecordVerdict, RecordsError> {
    let profile = RacerProfile {
        name: name.into(),
        colour: Rgb::WHITE,
        driver,
    };
    let run = VerifiedRun {
        key: Digest::of(name.as_bytes()),
        profile: &profile,
        time: Millis(time),
        kind,
        track: &InputTrack::late_by(time),
    };
    records
        .store_runs(course(), "yard", &[run])
        .map(|verdicts| verdicts[0])
}

/// People's best times on the course, in milliseconds.
fn times(records: &RecordStore) -> Vec<u64> {
    records
        .top_times(course(), 10)
        .unwrap()
        .iter()
        .map(|record| record.time.0)
        .collect()
}

#[test]
fn each_racer_keeps_their_best_across_a_restart() {
    let folder = tempdir().unwrap();
    let mut records = RecordStore::open(folder.path()).unwrap();
    let verdicts = [
        ("one", 900),
        ("'); DROP TABLE records", 950),
        ("one", 900),
        ("one", 800),
    ]
    .map(|(name, time)| enter(&mut records, name, DriverKind::Person, time).unwrap());
    use RecordVerdict::{PersonalBest, Record, Stored};
    assert_eq!(verdicts, [Record, PersonalBest, Stored, Record]);
    assert_eq!(
        times(&RecordStore::open(folder.path()).unwrap()),
        [800, 950]
    );
}

#[test]
fn machines_are_listed_apart_and_supply_no_ghost_or_personal_best() {
    let folder = tempdir().unwrap();
    let mut records = RecordStore::open(folder.path()).unwrap();
    assert_eq!(
        enter(&mut records, "one", DriverKind::Autopilot, 500).unwrap(),
        RecordVerdict::Stored
    );
    assert_eq!(records.ghost(course(), None).unwrap(), None);
    assert_eq!(
        records.personal_best(course(), Digest::of(b"one")).unwrap(),
        None
    );

    assert_eq!(
        enter(&mut records, "one", DriverKind::Person, 900).unwrap(),
        RecordVerdict::Record
    );
    assert_eq!(
        records.ghost(course(), None).unwrap().unwrap().track,
        InputTrack::late_by(900)
    );
    let listed: Vec<_> = records
        .list(None)
        .unwrap()
        .into_iter()
        .map(|entry| (entry.driver, entry.time_ms))
        .collect();
    assert_eq!(listed, [("person".into(), 900), ("autopilot".into(), 500)]);
}

/// Each listed time, with whether it is assisted.
fn listed(records: &RecordStore) -> Vec<(i64, bool)> {
    let rows = records.list(None).unwrap();
    rows.iter().map(|row| (row.time_ms, row.assisted)).collect()
}

#[test]
fn an_assisted_time_is_kept_apart_and_never_replaces_a_clean_one() {
    let folder = tempdir().unwrap();
    let mut records = RecordStore::open(folder.path()).unwrap();
    enter(&mut records, "one", DriverKind::Person, 900).unwrap();
    for (name, time) in [("one", 800), ("one", 700), ("one", 750), ("two", 600)] {
        assert_eq!(
            enter_assisted(&mut records, name, time),
            RecordVerdict::Assisted
        );
    }
    assert_eq!(listed(&records), [(900, false), (600, true), (700, true)]);
    assert_eq!(times(&records), [900]);
    assert_eq!(
        records.ghost(course(), None).unwrap().unwrap().time,
        Millis(900)
    );
    assert_eq!(
        records.personal_best(course(), Digest::of(b"two")).unwrap(),
        None
    );
}

#[test]
fn a_file_of_version_1_is_read_as_it_is_and_migrated_with_its_ghosts_by_a_writer() {
    let folder = tempdir().unwrap();
    let path = folder.path().join(FILE_NAME);
    let mut records = RecordStore::open(folder.path()).unwrap();
    enter(&mut records, "one", DriverKind::Person, 900).unwrap();
    let undo_migrations = "DROP TABLE assisted_times; DROP TABLE races; DROP TABLE results; DROP TABLE series; PRAGMA user_version = 1";
    records.connection.execute_batch(undo_migrations).unwrap();
    drop(records);

    let before = fs::read(&path).unwrap();
    let reader = RecordStore::open_existing(folder.path()).unwrap().unwrap();
    reader.check_thoroughly().unwrap();
    reader.copy_into(tempdir().unwrap().path()).unwrap();
    assert_eq!(listed(&reader), [(900, false)]);
    reader
        .for_each_result(|result| panic!("{result:?}"))
        .unwrap();
    drop(reader);
    assert_eq!(fs::read(&path).unwrap(), before);

    let mut records = RecordStore::open(folder.path()).unwrap();
    enter_assisted(&mut records, "one", 800);
    assert_eq!(listed(&records), [(900, false), (800, true)]);
    let ghost = records.ghost(course(), None).unwrap().unwrap();
    assert_eq!(ghost.track, InputTrack::late_by(900));
}

#[test]
fn a_damaged_cut_off_foreign_or_newer_file_is_refused_and_left_alone() {
    let corruptions: [fn(&Path); 4] = [
        |path| fs::write(path, "not a database, but somebody's notes").unwrap(),
        |path| fs::write(path, &fs::read(path).unwrap()[..6000]).unwrap(),
        |path| {
            Connection::open(path)
                .unwrap()
                .pragma_update(None, "application_id", 1)
                .unwrap()
        },
        |path| {
            Connection::open(path)
                .unwrap()
                .pragma_update(None, "user_version", 99)
                .unwrap()
        },
    ];
    for (index, corrupt) in corruptions.into_iter().enumerate() {
        let folder = tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        enter(
            &mut RecordStore::open(folder.path()).unwrap(),
            "one",
            DriverKind::Person,
            900,
        )
        .unwrap();
        corrupt(&path);
        let before = fs::read(&path).unwrap();
        let error = RecordStore::open(folder.path()).err().unwrap();
        assert!(
            matches!(
                (index, &error),
                (0..3, RecordsError::Damaged(_)) | (3, RecordsError::Newer { .. })
            ),
            "{error}"
        );
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn a_full_disk_loses_no_earlier_record() {
    let folder = tempdir().unwrap();
    let mut records = RecordStore::open(folder.path()).unwrap();
    records
        .connection
        .pragma_update(None, "max_page_count", 1)
        .unwrap();
    let stored = (0..1000)
        .take_while(|&time| {
            enter(&mut records, &time.to_string(), DriverKind::Person, time).is_ok()
        })
        .count();
    assert!((1..1000).contains(&stored));
    assert_eq!(
        RecordStore::open(folder.path())
            .unwrap()
            .list(None)
            .unwrap()
            .len(),
        stored
    );
}

#[test]
fn a_name_that_is_forgotten_is_gone_from_the_file_and_the_next_best_leads() {
    let folder = tempdir().unwrap();
    let mut records = RecordStore::open(folder.path()).unwrap();
    enter(&mut records, "Rude Word", DriverKind::Person, 800).unwrap();
    enter(&mut records, "machine", DriverKind::Autopilot, 500).unwrap();
    enter(&mut records, "polite", DriverKind::Person, 900).unwrap();
    enter_assisted(&mut records, "Rude Word", 700);
    let names = |entries: Vec<RecordRow>| {
        entries
            .into_iter()
            .map(|entry| entry.name)
            .collect::<Vec<_>>()
    };
    let people =
        |records: &RecordStore| names(records.fastest(course(), DriverKind::Person, 5).unwrap());
    assert_eq!(people(&records), ["Rude Word", "polite"]);

    let key = Digest::of(b"Rude Word").to_string();
    let mut everyones = Vec::new();
    records
        .for_each_owner(|owner| everyones.push(owner.id))
        .unwrap();
    assert_eq!(records.delete(&key, &everyones).unwrap(), 2);
    assert_eq!(people(&records), ["polite"]);
    assert_eq!(
        names(records.fastest_machines(course(), 5).unwrap()),
        ["machine"]
    );
    assert!(!String::from_utf8_lossy(&fs::read(&records.path).unwrap()).contains("Rude"));
}

#[test]
fn a_reader_holds_up_no_record_and_the_file_alone_is_a_backup() {
    let folder = tempdir().unwrap();
    let backup = tempdir().unwrap();
    let mut records = RecordStore::open(folder.path()).unwrap();
    let reader = Connection::open(&records.path).unwrap();
    reader
        .execute_batch("BEGIN; SELECT count(*) FROM records")
        .unwrap();
    enter(&mut records, "one", DriverKind::Person, 900).unwrap();
    drop(reader);
    enter(&mut records, "two", DriverKind::Person, 800).unwrap();
    fs::copy(&records.path, backup.path().join(FILE_NAME)).unwrap();
    assert_eq!(
        times(&RecordStore::open(backup.path()).unwrap()),
        [800, 900]
    );
}

#[test]
fn every_query_of_a_race_is_an_index_search_with_no_sort() {
    let folder = tempdir().unwrap();
    let records = RecordStore::open(folder.path()).unwrap();
    for (sql, index) in [
        (
            queries::OWN_RUN,
            "(course=? AND rules=? AND driver=? AND racer=?)",
        ),
        (
            queries::BEST_RUN,
            "records_by_time (course=? AND rules=? AND driver=?)",
        ),
        (
            queries::FASTEST,
            "records_by_time (course=? AND rules=? AND driver=?)",
        ),
        (queries::DELETE[0], "(rowid=?)"),
        (queries::RECENT_SERIES, "(game=? AND room=?)"),
    ] {
        let mut statement = records
            .connection
            .prepare(&format!("EXPLAIN QUERY PLAN {sql}"))
            .unwrap();
        let steps: Vec<String> = statement
            .raw_query()
            .mapped(|row| row.get(3))
            .map(Result::unwrap)
            .collect();
        assert!(
            steps.iter().all(|step| step.starts_with("SEARCH")),
            "{steps:?}"
        );
        assert!(steps.iter().any(|step| step.ends_with(index)), "{steps:?}");
    }
}

#[test]
fn of_equal_times_the_first_to_be_set_leads() {
    let folder = tempdir().unwrap();
    let mut records = RecordStore::open(folder.path()).unwrap();
    for (name, time) in [
        ("improver", 950),
        ("first", 900),
        ("second", 900),
        ("improver", 900),
    ] {
        enter(&mut records, name, DriverKind::Person, time).unwrap();
    }
    let names: Vec<_> = records
        .top_times(course(), 10)
        .unwrap()
        .into_iter()
        .map(|record| record.name)
        .collect();
    assert_eq!(names, ["first", "second", "improver"]);
}

#[test]
fn programs_that_create_the_file_at_once_all_get_it() {
    for _ in 0..5 {
        let folder = tempdir().unwrap();
        let start = std::sync::Barrier::new(4);
        std::thread::scope(|scope| {
            for name in ["a", "b", "c", "d"] {
                scope.spawn(|| {
                    start.wait();
                    RecordStore::open_existing(folder.path()).unwrap();
                    enter(
                        &mut RecordStore::open(folder.path()).unwrap(),
                        name,
                        DriverKind::Person,
                        900,
                    )
                    .unwrap();
                });
            }
        });
        assert_eq!(times(&RecordStore::open(folder.path()).unwrap()), [900; 4]);
    }
}

#[test]
fn the_log_of_a_file_that_was_moved_away_stays_out_of_the_new_one() {
    let old = tempdir().unwrap();
    let records = RecordStore::open(old.path()).unwrap();
    records
        .connection
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    let new = tempdir().unwrap();
    fs::copy(
        old.path().join("records.sqlite-wal"),
        new.path().join("records.sqlite-wal"),
    )
    .unwrap();
    assert_eq!(times(&RecordStore::open(new.path()).unwrap()), [0; 0]);
}
