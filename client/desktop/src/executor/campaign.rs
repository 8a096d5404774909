//! Reading the player's best times on the campaign's levels, which blocks.

use std::path::Path;

use cubrace_core::digest::Digest;
use cubrace_core::time::Millis;
use cubrace_game::platform::PlatformEvent;
use cubrace_native::net::Identity;
use cubrace_service::records::RecordStore;
use tracing::warn;

use super::describe;

pub fn read_best_times(data: &Path, courses: &[Digest]) -> PlatformEvent {
    let times = personal_bests(data, courses).map_err(describe);
    if let Err(error) = &times {
        warn!("the best times cannot be read: {error}");
    }
    PlatformEvent::BestTimesRead(times)
}

/// The best time on each course, in this machine's records. Times set on other people's servers are
/// not among them.
fn personal_bests(data: &Path, courses: &[Digest]) -> anyhow::Result<Vec<Option<Millis>>> {
    let Some(records) = RecordStore::open_existing(data)? else {
        return Ok(vec![None; courses.len()]);
    };
    let racer = Identity::load_or_create_racer(data)?.fingerprint();
    courses
        .iter()
        .map(|&course| Ok(records.personal_best(course, racer)?))
        .collect()
}

#[cfg(test)]
mod tests {
    use cubrace_core::map::Rgb;
    use cubrace_core::replay::InputTrack;
    use cubrace_core::standings::{DriverKind, RacerProfile};
    use cubrace_service::records::VerifiedRun;

    use super::*;

    #[test]
    fn best_times_come_from_the_records_and_a_damaged_database_is_named() {
        let home = tempfile::tempdir().unwrap();
        let data = home.path();
        let courses = [Digest::of(b"first"), Digest::of(b"second")];
        assert_eq!(personal_bests(data, &courses).unwrap(), [None, None]);

        let run = VerifiedRun {
            kind: cubrace_room::RunKind::Clean,
            key: Identity::load_or_create_racer(data).unwrap().fingerprint(),
            profile: &RacerProfile {
                name: "Comet".into(),
                colour: Rgb::WHITE,
                driver: DriverKind::Person,
            },
            time: Millis(9000),
            track: &InputTrack::late_by(0),
        };
        RecordStore::open(data)
            .unwrap()
            .store_runs(courses[0], "first", &[run])
            .unwrap();
        let times = personal_bests(data, &courses).unwrap();
        assert_eq!(times, [Some(Millis(9000)), None]);

        std::fs::write(data.join("records.sqlite"), "somebody's notes").unwrap();
        let error = personal_bests(data, &courses).unwrap_err();
        assert!(error.to_string().contains("records.sqlite"));
    }
}
