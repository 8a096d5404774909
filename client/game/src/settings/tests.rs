//! The text of the settings file. The platform crates test its storage.

use super::*;
use crate::ui::KeyCode;

#[test]
fn a_partial_file_from_notepad_keeps_the_other_defaults() {
    let file = "\u{feff}volume = 5\r\n\r\n[keys]\r\nforward = \"ArrowUp\"\r\n";
    let settings = Settings::parse(file.as_bytes()).unwrap();
    assert_eq!(
        (settings.volume.get(), settings.field_of_view.get()),
        (5, 66)
    );
    assert_eq!(
        settings.keys.control(KeyCode::ArrowUp),
        Some(Control::Forward)
    );
    assert_eq!(settings.keys.key(Control::ZoomIn), KeyCode::KeyW);
}

#[test]
fn either_shift_walks() {
    assert_eq!(
        Bindings::default().control(KeyCode::ShiftRight),
        Some(Control::Walk)
    );
}

/// The file after the player makes a change.
fn after(file: impl AsRef<[u8]>, change: impl FnOnce(&mut Settings)) -> Vec<u8> {
    let before = Settings::parse(file.as_ref()).unwrap();
    let mut changed = before.clone();
    change(&mut changed);
    let edited = changed.edit_file(file.as_ref(), &before).unwrap();
    assert_eq!(Settings::parse(&edited).unwrap(), changed);
    edited
}

fn turn_down(settings: &mut Settings) {
    settings.volume = Bounded::clamped(9);
}

#[test]
fn only_the_changed_key_is_edited() {
    for (before, expected) in [
        (
            "\u{feff}# mine\r\n  volume   = 5 # quiet\r\nname='Zoë'\n\r\n[keys] # mine\r\nuse = 'KeyE'\r\n",
            "\u{feff}# mine\r\n  volume   = 9 # quiet\r\nname='Zoë'\n\r\n[keys] # mine\r\nuse = 'KeyE'\r\n",
        ),
        (
            "name = 'A'\r\n\r\n# keys\r\n[keys]\r\n",
            "name = 'A'\r\nvolume = 9\r\n\r\n# keys\r\n[keys]\r\n",
        ),
        ("# nothing yet", "# nothing yet\nvolume = 9\n"),
    ] {
        assert_eq!(
            String::from_utf8(after(before, turn_down)).unwrap(),
            expected
        );
    }
    assert_eq!(
        after(b"# Zo\xeb\nvolume = 5\n", turn_down),
        b"# Zo\xeb\nvolume = 9\n"
    );
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        after(utf16("\u{feff}volume = 5\r\n"), turn_down),
        utf16("\u{feff}volume = 9\r\n")
    );
    let uncapped = after(
        "# above\nframe_cap = 60 # beside\nvolume = 5\n",
        |settings| settings.frame_cap = None,
    );
    assert_eq!(uncapped, b"# above\n# beside\nvolume = 5\n");
}

#[test]
fn a_binding_is_edited_however_the_table_is_written() {
    let rebind = |settings: &mut Settings| settings.keys.bind(Control::Use, KeyCode::KeyE);
    assert_eq!(
        after("volume = 5\n", rebind),
        b"volume = 5\n\n[keys]\nuse = \"KeyE\"\n"
    );
    assert_eq!(
        after("keys = { use = 'KeyF' }\n", rebind),
        b"keys = { use = \"KeyE\" }\n"
    );
    assert_eq!(
        after("keys.chat = 'KeyY'\n", rebind),
        b"keys.chat = 'KeyY'\nkeys.use = \"KeyE\"\n"
    );
    // This file moves `zoom_in` to W without naming it, and there it must stay.
    after("[keys]\nforward = 'ArrowUp'\n", |settings| {
        settings.keys.bind(Control::Forward, KeyCode::KeyI)
    });
    after("[keys]\nuse = 'KeyE'\nchat = 'KeyY'\n", |settings| {
        settings.keys.bind(Control::Use, KeyCode::KeyY)
    });
}

#[test]
fn a_browsers_settings_with_no_choice_about_the_controls_open() {
    let stored = r#"{"version":1,"name":"Ann","frame_cap":null,"show_controls":null}"#;
    let settings: Settings = serde_json::from_str(stored).unwrap();
    assert_eq!((&settings.name[..], settings.show_controls), ("Ann", false));
}
