//! Hints, the list of controls, and full screen.

use super::*;
use crate::coach::Lesson;
use crate::ui::KeyCode::{F1, F11};

impl Player {
    /// The settings that the app last asked to have saved.
    fn saved_settings(&mut self) -> Option<Settings> {
        self.wait(100);
        let mut requests = self.app.take_requests().into_iter().rev();
        requests.find_map(|request| match request {
            PlatformRequest::SaveSettings(settings) => Some(settings),
            _ => None,
        })
    }

    fn picture(&mut self) -> Vec<u32> {
        self.screen = TestScreen::new([480, 300]);
        self.wait(100);
        self.screen.pixels.clone()
    }
}

#[test]
fn every_device_is_shown_how_to_move_until_it_has_moved() {
    for device in [
        InputDevice::Keyboard,
        InputDevice::Gamepad,
        InputDevice::Touch,
    ] {
        let mut player = Player::racing_alone();
        player.app.key_names_mut().device = device;
        let with_hint = player.picture();
        for step in [2.0, -2.0] {
            player.session.borrow_mut().view.scene.camera.pose.position[0] += step;
            player.wait(100);
        }
        let done = player.saved_settings().unwrap().lessons_done;
        assert!(done.contains(Lesson::Move) && !done.contains(Lesson::Turn));
        assert!(player.picture() != with_hint, "{device:?}");
    }
}

#[test]
fn the_list_of_controls_comes_only_when_asked_for_and_goes_by_itself() {
    let mut player = Player::racing_alone();
    let plain = player.picture();
    player.tap(&[F1]);
    assert!(player.picture() != plain);
    player.screen = TestScreen::new([1, 1]);
    player.wait(20_000);
    assert!(player.picture() == plain);
}

#[test]
fn full_screen_is_saved_whether_the_key_or_the_system_changes_it() {
    let mut player = Player::in_menu();
    assert_eq!(player.app.take_full_screen_request(), None);
    player.tap(&[F11]);
    assert_eq!(player.app.take_full_screen_request(), Some(true));
    // The window may take a while to follow.
    player.app.note_full_screen(false);
    assert!(player.saved_settings().unwrap().full_screen);
    player.app.note_full_screen(true);
    assert_eq!(player.app.take_full_screen_request(), None);

    player.app.note_full_screen(false);
    assert_eq!(player.app.take_full_screen_request(), None);
    assert!(!player.saved_settings().unwrap().full_screen);
}
