//! The SQL that reads and writes records. Each query of a race or of the web page is one index
//! search, whatever the file's size.
//!
//! Equal times are ordered by row id, which is the order in which they were set and, unlike
//! `set_at`, is in the index. Every autopilot has the same time, so there can be very many.
//!
//! `LIMIT -1` limits nothing, but makes SQLite sort in a temporary B-tree with a small cache. Its
//! usual sorter maps all that it sorts into memory.

/// One racer's best run on a course.
pub const OWN_RUN: &str = "
    SELECT time_ms, name, track FROM records WHERE course = ?1 AND rules = ?2 AND driver = ?3 AND racer = ?4";

/// The best run on a course, by one kind of driver.
pub const BEST_RUN: &str = "
    SELECT time_ms, name, track FROM records WHERE course = ?1 AND rules = ?2 AND driver = ?3
    ORDER BY time_ms, rowid LIMIT 1";

/// The top times on a course, by one kind of driver.
pub const FASTEST: &str = "
    SELECT maps.name, records.name, driver, time_ms, course, racer, rules, FALSE
    FROM records JOIN maps USING (course) WHERE course = ?1 AND rules = ?2 AND driver = ?3
    ORDER BY time_ms, records.rowid LIMIT ?4";

pub const COURSES_BY_NAME: &str = "SELECT course FROM maps ORDER BY name, course LIMIT -1";

/// Every time on a course: the latest rules first, then people first, then clean ones first, then
/// fastest first.
pub const LIST_COURSE: &str = "
    SELECT maps.name, times.name, driver, time_ms, course, racer, rules, assisted FROM (
        SELECT rowid AS id, course, rules, driver, racer, name, time_ms, FALSE AS assisted
        FROM records WHERE course = ?1
        UNION ALL
        SELECT rowid, course, rules, driver, racer, name, time_ms, TRUE
        FROM assisted_times WHERE course = ?1
    ) AS times JOIN maps USING (course)
    ORDER BY rules DESC, driver != 'person', driver, assisted, time_ms, id LIMIT -1";

/// The row id, key and name of every time and result, and the number of its table.
pub const OWNERS: &str = "
    SELECT rowid, racer, name, 0 FROM records
    UNION ALL SELECT rowid, racer, name, 1 FROM assisted_times
    UNION ALL SELECT rowid, racer, name, 2 FROM results";

/// For each of those tables, deletes a row if it still belongs to this key.
pub const DELETE: [&str; 3] = [
    "DELETE FROM records WHERE rowid = ?1 AND racer = ?2",
    "DELETE FROM assisted_times WHERE rowid = ?1 AND racer = ?2",
    "DELETE FROM results WHERE rowid = ?1 AND racer = ?2",
];

/// Stores the name under which a course was last raced.
pub const UPSERT_MAP: &str = "INSERT OR REPLACE INTO maps VALUES (?1, ?2)";

/// Stores a racer's new best time on a course.
pub const UPSERT_RECORD: &str =
    "INSERT OR REPLACE INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6, unixepoch(), ?7)";

/// Stores an assisted time, unless the racer has a better one on the course.
pub const UPSERT_ASSISTED: &str = "
    INSERT INTO assisted_times VALUES (?1, ?2, ?3, ?4, ?5, ?6, unixepoch())
    ON CONFLICT DO UPDATE SET name = ?5, time_ms = ?6, set_at = unixepoch() WHERE ?6 < time_ms";

pub const INSERT_RACE: &str = "INSERT INTO races VALUES (NULL, unixepoch(), ?1, ?2, ?3, ?4)";

pub const INSERT_RESULT: &str = "INSERT INTO results VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";

/// Every result, in the order in which they were stored: oldest race first, and then by place.
pub const LIST_RESULTS: &str = "
    SELECT race, map, name, driver, place, time_ms, points, final_place, mode, room, ended_at
    FROM results CROSS JOIN races ON races.id = results.race
    ORDER BY results.rowid";

pub const UPSERT_SERIES: &str = "INSERT OR REPLACE INTO series VALUES (?1, ?2, unixepoch(), ?3)";

/// A room's series, if it was saved in the last so many seconds.
pub const RECENT_SERIES: &str = "
    SELECT state FROM series WHERE game = ?1 AND room = ?2 AND saved_at > unixepoch() - ?3";

pub const SERIES_WITH_RACER: &str = "SELECT rowid, state FROM series WHERE instr(state, ?1)";

pub const UPDATE_SERIES: &str = "UPDATE series SET state = ?2 WHERE rowid = ?1";

pub const DELETE_OLD_SERIES: &str = "DELETE FROM series WHERE saved_at <= unixepoch() - ?1";
