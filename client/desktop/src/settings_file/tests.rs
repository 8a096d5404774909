use std::fs;

use cubrace_core::map::Rgb;
use cubrace_game::settings::{Bounded, Control};
use cubrace_game::ui::KeyCode;

use super::*;

fn folders_with(text: &str) -> (tempfile::TempDir, AppDirs) {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("settings.toml"), text).unwrap();
    let folders = AppDirs::in_folder(home.path().into());
    (home, folders)
}

#[test]
fn what_is_saved_is_loaded() {
    let home = tempfile::tempdir().unwrap();
    let folders = AppDirs::in_folder(home.path().join("new"));
    let mut settings = load(&folders).unwrap();
    assert_eq!(settings.name, "Racer");
    settings.name = "Zoë \"Z\"".into();
    settings.colour = Some(Rgb([0, 128, 255]));
    settings.frame_cap = Some(Bounded::clamped(144));
    settings.keys.bind(Control::Use, KeyCode::KeyE);
    save(&settings, &folders).unwrap();
    assert_eq!(load(&folders).unwrap(), settings);
}

#[test]
fn an_invalid_file_names_its_line_and_is_never_overwritten() {
    for (text, expected) in [
        (
            "name = \"A\"\nfield_of_view = 400",
            "line 2: 400 is not from 40 to 120",
        ),
        ("\n\nvolume = ", "line 3: "),
        ("colour = \"red\"", "line 1: a colour is"),
        ("\nvolum = 3", "line 2: unknown field `volum`"),
        (
            "[keys]\nuse = \"Spacebar\"",
            "line 2: \"Spacebar\" is not a key",
        ),
        (
            "[keys]\nuse = \"KeyE\"\nwalk = \"KeyE\"",
            "KeyE is given to both Use and Walk",
        ),
        (
            "aura = 1\nversion = 2",
            "line 2: this release reads version 1, not 2",
        ),
        (&"#".repeat(70_000), "larger than the limit of 64 KiB"),
    ] {
        let (home, folders) = folders_with(text);
        let error = format!("{:#}", load(&folders).unwrap_err());
        assert!(
            error.contains(expected) && error.contains("settings.toml"),
            "{error}"
        );
        assert!(save(&Settings::default(), &folders).is_err());
        assert_eq!(
            fs::read_to_string(home.path().join("settings.toml")).unwrap(),
            text
        );
    }
}

/// The file after the player makes a change.
fn after(file: impl AsRef<[u8]>, change: impl FnOnce(&mut Settings)) -> Vec<u8> {
    let (home, folders) = folders_with("");
    let path = home.path().join("settings.toml");
    fs::write(&path, file).unwrap();
    let before = load(&folders).unwrap();
    let mut now = before.clone();
    change(&mut now);
    save_changes(&before, &now, &folders).unwrap();
    assert_eq!(load(&folders).unwrap(), now);
    fs::read(path).unwrap()
}

#[test]
fn an_edit_that_was_made_meanwhile_stays() {
    let (home, folders) = folders_with("volume = 5\n");
    let before = load(&folders).unwrap();
    let path = home.path().join("settings.toml");
    fs::write(
        &path,
        "volume = 5\nname = 'Edited'\n[keys]\nchat = 'KeyY'\n",
    )
    .unwrap();
    let mut now = before.clone();
    now.volume = Bounded::clamped(9);
    save_changes(&before, &now, &folders).unwrap();
    assert_eq!(
        fs::read_to_string(path).unwrap(),
        "volume = 9\nname = 'Edited'\n[keys]\nchat = 'KeyY'\n"
    );
}

#[test]
fn hints_that_are_done_are_remembered_outside_the_file() {
    let home = tempfile::tempdir().unwrap();
    let folders = AppDirs::in_folder(home.path().into());
    let settings = {
        let mut settings = Settings::default();
        settings.lessons_done = LessonSet::parse("cubrace hints 1\nturn\nlever\n").unwrap();
        settings
    };
    assert_ne!(settings, Settings::default());
    save(&settings, &folders).unwrap();
    assert_eq!(load(&folders).unwrap(), settings);
    assert!(!settings_path(&folders).exists());
}

#[test]
fn a_newer_or_damaged_file_of_hints_is_left_alone() {
    for stored in ["cubrace hints 2\nmove\n", "cubrace hints 1\nmo", ""] {
        let (_home, folders) = folders_with("volume = 9\n");
        fs::write(hints_path(&folders), stored).unwrap();
        let mut settings = load(&folders).unwrap();
        assert_eq!(settings.lessons_done, LessonSet::default());
        settings.lessons_done = LessonSet::parse("cubrace hints 1\nturn\n").unwrap();
        settings.volume = Bounded::clamped(20);
        save(&settings, &folders).unwrap();
        assert_eq!(fs::read_to_string(hints_path(&folders)).unwrap(), stored);
        assert_eq!(load(&folders).unwrap().volume, settings.volume);
    }
}

#[test]
fn full_screen_is_in_the_file_only_while_it_is_on() {
    let old = "version = 1\nshow_controls = false\n";
    let on = format!("{old}full_screen = true\n");
    assert_eq!(
        after(old, |settings| settings.full_screen = true),
        on.as_bytes()
    );
    assert_eq!(
        after(&on, |settings| settings.full_screen = false),
        old.as_bytes()
    );
}
