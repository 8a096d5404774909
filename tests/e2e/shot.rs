//! `client shot`, on maps and images written here.

use std::fs;
use std::process::{Command, Output};

use image::{Rgb, RgbImage};
use tempfile::TempDir;

const FLOOR: Rgb<u8> = Rgb([10, 20, 30]);
const CEILING: Rgb<u8> = Rgb([40, 50, 60]);
const WHITE: Rgb<u8> = Rgb([255; 3]);
const SIDES: [(&str, u16, Rgb<u8>); 4] = [
    ("NO", 0, Rgb([200, 0, 0])),
    ("EA", 90, Rgb([0, 200, 0])),
    ("SO", 180, Rgb([0, 0, 200])),
    ("WE", 270, Rgb([200, 200, 0])),
];

/// A folder with `room.cub`, whose walls are white on the left and their side's colour on the right.
pub struct Room(TempDir);

impl Room {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut text = String::from("F 10,20,30\nC 40,50,60\n");
        for (side, _, colour) in SIDES {
            let image = RgbImage::from_fn(2, 2, |x, _| if x == 0 { WHITE } else { colour });
            image.save(folder.path().join(format!("{side}.png"))).unwrap();
            text += &format!("{side} {side}.png\n");
        }
        fs::write(folder.path().join("room.cub"), text + "\n11111\n10001\n10N01\n10001\n11111\n").unwrap();
        Self(folder)
    }

    pub fn client(&self, line: &str) -> Output {
        let mut client = Command::new(env!("CARGO_BIN_EXE_client"));
        client.current_dir(self.0.path()).args(line.split(' ')).args(["--data", "data"]);
        client.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap()
    }

    #[track_caller]
    pub fn assert_refuses(&self, line: &str, status: i32, cause: &str) {
        let output = self.client(line);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}: {complaint}");
        assert!(complaint.starts_with("Error\n") && complaint.contains(cause), "{line}: {complaint}");
        assert!(output.stdout.is_empty());
    }

    fn shot(&self, arguments: &str) -> RgbImage {
        let output = self.client(&format!("shot {arguments} -o shot.png"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        image::open(self.0.path().join("shot.png")).unwrap().into_rgb8()
    }
}

#[test]
fn each_wall_key_names_the_way_that_one_looks_and_reads_left_to_right() {
    let room = Room::new();
    for (side, heading, colour) in SIDES {
        let shot = room.shot(&format!("room.cub --plain --size 200x200 --at 2.5,2.5,{heading}"));
        let seen = [(100, 0), (90, 100), (110, 100), (100, 199)].map(|(x, y)| shot[(x, y)]);
        assert_eq!(seen, [CEILING, WHITE, colour, FLOOR], "{side}");
    }
}

#[test]
fn a_shot_is_from_the_start_at_the_window_s_size_unless_told() {
    let room = Room::new();
    let usual = room.shot("room.cub --plain");
    assert!(usual == room.shot("room.cub --plain --at 2.5,2.5,-360 --size 1280x720 --fov 66"));
    assert!(usual != room.shot("room.cub --plain --fov 90"));
    assert_eq!(room.shot("room.cub --size 1x1").dimensions(), (1, 1));
}

#[test]
fn a_plain_shot_has_neither_shading_nor_an_automatic_goal() {
    let room = Room::new();
    let is_plain = |pixel: &Rgb<u8>| {
        [FLOOR, CEILING, WHITE].contains(pixel) || SIDES.iter().any(|side| side.2 == *pixel)
    };
    let facing_the_goal = "room.cub --at 3.5,3.5,315";
    assert!(room.shot(&format!("{facing_the_goal} --plain")).pixels().all(is_plain));
    assert!(!is_plain(&room.shot(facing_the_goal)[(640, 400)]));
}

#[test]
fn bundled_levels_and_mazes_need_no_files() {
    let room = Room::new();
    let [level, maze] = ["morning-garden", "maze:3"].map(|map| room.shot(&format!("{map} --size 64x36")));
    assert!(level != maze);
}

#[test]
fn a_bad_request_is_refused_with_its_cause() {
    let room = Room::new();
    room.assert_refuses("shot lost.cub -o a.png", 1, "lost.cub");
    room.assert_refuses("shot room.cub -o nowhere/a.png", 1, "nowhere/a.png");
    room.assert_refuses("shot room.cub -o a.png --at 9,-1,0", 1, "outside the map");
    for wrong in ["--at 1,2", "--at nan,2,3"] {
        room.assert_refuses(&format!("shot room.cub -o a.png {wrong}"), 2, "X,Y,HEADING");
    }
    for wrong in ["0x5", "9000x5", "wide"] {
        room.assert_refuses(&format!("shot room.cub -o a.png --size {wrong}"), 2, "1 to 8192");
    }
    room.assert_refuses("shot room.cub -o a.png --fov 180", 2, "1 to 179");
    fs::copy(room.0.path().join("room.cub"), room.0.path().join("twin.cub")).unwrap();
    room.assert_refuses("shot . -o a.png", 1, "2 maps");
}
