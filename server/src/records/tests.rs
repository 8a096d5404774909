use std::fs;

use cubrace_shared::map::Rgb;
use tempfile::tempdir;

use super::*;

fn course() -> Digest {
    Digest::of(b"course")
}

fn enter(
    records: &mut Records,
    name: &str,
    driver: Driver,
    time: u64,
) -> Result<RecordVerdict, RecordsError> {
    let profile = Profile { name: name.into(), colour: Rgb::WHITE, driver };
    let run = Run {
        key: Digest::of(name.as_bytes()),
        profile: &profile,
        time: Millis(time),
        track: &Track::late_by(time),
    };
    records.enter(course(), "yard", &[run]).map(|verdicts| verdicts[0])
}

fn times(records: &Records) -> Vec<u64> {
    records.top(course(), 10).unwrap().iter().map(|record| record.time.0).collect()
}

#[test]
fn each_racer_keeps_their_best_across_a_restart() {
    let folder = tempdir().unwrap();
    let mut records = Records::open(folder.path()).unwrap();
    let verdicts = [("one", 900), ("'); DROP TABLE records", 950), ("one", 900), ("one", 800)]
        .map(|(name, time)| enter(&mut records, name, Driver::Person, time).unwrap());
    use RecordVerdict::{Counted, PersonalBest, Record};
    assert_eq!(verdicts, [Record, PersonalBest, Counted, Record]);
    assert_eq!(times(&Records::open(folder.path()).unwrap()), [800, 950]);
}

#[test]
fn machines_are_listed_apart_and_supply_no_ghost_or_personal_best() {
    let folder = tempdir().unwrap();
    let mut records = Records::open(folder.path()).unwrap();
    assert_eq!(enter(&mut records, "one", Driver::Autopilot, 500).unwrap(), RecordVerdict::Counted);
    assert_eq!(records.ghost(course(), None).unwrap(), None);
    assert_eq!(records.personal_best(course(), Digest::of(b"one")).unwrap(), None);

    assert_eq!(enter(&mut records, "one", Driver::Person, 900).unwrap(), RecordVerdict::Record);
    assert_eq!(records.ghost(course(), None).unwrap().unwrap().track, Track::late_by(900));
    let listed: Vec<_> =
        records.list(None).unwrap().into_iter().map(|entry| (entry.driver, entry.time_ms)).collect();
    assert_eq!(listed, [("person".into(), 900), ("autopilot".into(), 500)]);
}

#[test]
fn a_damaged_cut_off_foreign_or_newer_file_is_refused_and_left_alone() {
    let spoilers: [fn(&Path); 4] = [
        |path| fs::write(path, "not a database, but somebody's notes").unwrap(),
        |path| fs::write(path, &fs::read(path).unwrap()[..6000]).unwrap(),
        |path| Connection::open(path).unwrap().pragma_update(None, "application_id", 1).unwrap(),
        |path| Connection::open(path).unwrap().pragma_update(None, "user_version", 99).unwrap(),
    ];
    for (index, spoil) in spoilers.into_iter().enumerate() {
        let folder = tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        enter(&mut Records::open(folder.path()).unwrap(), "one", Driver::Person, 900).unwrap();
        spoil(&path);
        let before = fs::read(&path).unwrap();
        let error = Records::open(folder.path()).err().unwrap();
        assert!(
            matches!((index, &error), (0..3, RecordsError::Damaged(_)) | (3, RecordsError::Newer { .. })),
            "{error}"
        );
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn a_full_disk_loses_no_earlier_record() {
    let folder = tempdir().unwrap();
    let mut records = Records::open(folder.path()).unwrap();
    records.connection.pragma_update(None, "max_page_count", 1).unwrap();
    let stored = (0..1000)
        .take_while(|&time| enter(&mut records, &time.to_string(), Driver::Person, time).is_ok())
        .count();
    assert!((1..1000).contains(&stored));
    assert_eq!(Records::open(folder.path()).unwrap().list(None).unwrap().len(), stored);
}

#[test]
fn a_name_that_is_forgotten_is_gone_from_the_file_and_the_next_best_leads() {
    let folder = tempdir().unwrap();
    let mut records = Records::open(folder.path()).unwrap();
    enter(&mut records, "Rude Word", Driver::Person, 800).unwrap();
    enter(&mut records, "machine", Driver::Autopilot, 500).unwrap();
    enter(&mut records, "polite", Driver::Person, 900).unwrap();
    let names = |entries: Vec<Entry>| entries.into_iter().map(|entry| entry.name).collect::<Vec<_>>();
    assert_eq!(names(records.latest_leaders(5).unwrap()), ["Rude Word"]);

    records.forget(&[&records.list(None).unwrap()[0]]).unwrap();
    assert_eq!(names(records.leaders(course(), 5).unwrap()), ["polite", "machine"]);
    assert!(!String::from_utf8_lossy(&fs::read(&records.path).unwrap()).contains("Rude"));
}

#[test]
fn a_reader_holds_up_no_record_and_the_file_alone_is_a_backup() {
    let (folder, backup) = (tempdir().unwrap(), tempdir().unwrap());
    let mut records = Records::open(folder.path()).unwrap();
    let reader = Connection::open(&records.path).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM records").unwrap();
    enter(&mut records, "one", Driver::Person, 900).unwrap();
    drop(reader);
    enter(&mut records, "two", Driver::Person, 800).unwrap();
    fs::copy(&records.path, backup.path().join(FILE_NAME)).unwrap();
    assert_eq!(times(&Records::open(backup.path()).unwrap()), [800, 900]);
}
