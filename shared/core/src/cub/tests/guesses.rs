//! What characters that no line declares are taken for.

use super::*;

/// Each guess, as its character and its meaning.
fn guesses(rows: &[&str]) -> Vec<String> {
    let parsed = parse(
        &format!("{HEADER}{}", rows.join("\n")),
        ParseMode::Lenient,
        &[],
    );
    let describe = |guess: &TileGuess| format!("{} {}", guess.symbol, guess.meaning);
    parsed.guesses.iter().map(describe).collect()
}

#[test]
fn a_gap_in_a_wall_is_a_door_however_it_is_drawn() {
    let rows = [
        "111111111",
        "1N00|0001",
        "100010001",
        "11--11Z11",
        "100000001",
        "111111111",
    ];
    assert_eq!(guesses(&rows), ["| door", "- door", "Z door"]);
    assert_eq!(guesses(&["1111111", "1E02001", "1111111"]), ["2 door"]);
}

#[test]
fn an_item_in_a_corridor_or_in_the_open_is_a_marker() {
    assert_eq!(guesses(&["1111111", "1E0C001", "1111111"]), ["C marker"]);
    assert_eq!(
        guesses(&["11111", "1E001", "10201", "10001", "11111"]),
        ["2 marker"]
    );
}

#[test]
fn runs_are_walls_unless_they_would_shut_the_start_in() {
    let rows = ["1111111", "1E00001", "1055501", "1000001", "1444441"];
    assert_eq!(guesses(&rows), ["5 wall", "4 wall"]);
    assert_eq!(guesses(&["11111", "1E..1", "1...1", "11111"]), [". floor"]);
}

#[test]
fn k_and_g_are_guesses_only_beside_characters_of_the_maps_own() {
    let grid = |row: &'static str| ["11111111111", row, "11111111111"];
    assert_eq!(guesses(&grid("1EK0D00G001")), [""; 0]);
    assert_eq!(
        guesses(&grid("1EK0D00G0X1")),
        ["K key", "G goal", "X marker"]
    );
    assert_eq!(guesses(&grid("1E0D0K000X1")), ["K marker", "X marker"]);
    assert_eq!(
        guesses(&grid("1EK00G0G0X1")),
        ["K marker", "G marker", "X marker"]
    );
}

#[test]
fn only_a_map_that_is_otherwise_sound_lacks_only_meanings() {
    let lacks = |grid: &str| {
        parse(&format!("{HEADER}{grid}"), ParseMode::Normal, &[]).lacks_only_meanings()
    };
    assert!(lacks("11111\n1E201\n11111"));
    assert!(!lacks("11111\n1E001\n11111"));
    assert!(!lacks("11111\n1E200\n11111"));
}
