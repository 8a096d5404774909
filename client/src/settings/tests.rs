use std::fs;

use cubrace_server::folders::Folders;
use winit::keyboard::KeyCode;

use super::*;

fn folders_with(text: &str) -> (tempfile::TempDir, Folders) {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("settings.toml"), text).unwrap();
    let folders = Folders::within(home.path().into());
    (home, folders)
}

#[test]
fn what_is_saved_is_loaded() {
    let home = tempfile::tempdir().unwrap();
    let folders = Folders::within(home.path().join("new"));
    let mut settings = Settings::load(&folders).unwrap();
    assert_eq!(settings.name, "Racer");
    (settings.name, settings.colour) = ("Zoë \"Z\"".into(), Some(Rgb([0, 128, 255])));
    settings.frame_cap = Some(Bounded::nearest(144));
    settings.keys.bind(Control::Use, KeyCode::KeyE);
    settings.save(&folders).unwrap();
    assert_eq!(Settings::load(&folders).unwrap(), settings);
}

#[test]
fn a_partial_file_from_notepad_keeps_the_other_defaults() {
    let (_home, folders) = folders_with("\u{feff}volume = 5\r\n\r\n[keys]\r\nforward = \"ArrowUp\"\r\n");
    let settings = Settings::load(&folders).unwrap();
    assert_eq!((settings.volume.get(), settings.field_of_view.get()), (5, 66));
    assert_eq!(settings.keys.control(KeyCode::ArrowUp), Some(Control::Forward));
    assert_eq!(settings.keys.key(Control::ZoomIn), KeyCode::KeyW);
}

#[test]
fn a_faulty_file_names_its_line_and_is_never_overwritten() {
    for (text, complaint) in [
        ("name = \"A\"\nfield_of_view = 400", "line 2: 400 is not from 40 to 120"),
        ("\n\nvolume = ", "line 3: "),
        ("colour = \"red\"", "line 1: a colour is"),
        ("\nvolum = 3", "line 2: unknown field `volum`"),
        ("[keys]\nuse = \"Spacebar\"", "line 2: \"Spacebar\" is not a key"),
        ("[keys]\nuse = \"KeyE\"\nwalk = \"KeyE\"", "KeyE is given to both Use and Walk"),
        ("aura = 1\nversion = 2", "line 2: this release reads version 1, not 2"),
        (&"#".repeat(70_000), "larger than the limit of 64 KiB"),
    ] {
        let (home, folders) = folders_with(text);
        let error = format!("{:#}", Settings::load(&folders).unwrap_err());
        assert!(error.contains(complaint) && error.contains("settings.toml"), "{error}");
        assert!(Settings::default().save(&folders).is_err());
        assert_eq!(fs::read_to_string(home.path().join("settings.toml")).unwrap(), text);
    }
}

#[test]
fn either_shift_walks() {
    assert_eq!(Bindings::default().control(KeyCode::ShiftRight), Some(Control::Walk));
}
