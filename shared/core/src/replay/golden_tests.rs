//! Pins what is stored: the course hash, replay files and the tracks in the records database.
//!
//! A failure here means that existing records or replays would be lost. Fix the code, not the
//! value. The exception is a new compressor, which may write other bytes as long as these are still
//! read.

use std::sync::Arc;

use super::{InputTrack, RecordedRacer, Recording, Replay};
use crate::cub::sketch;
use crate::geometry::{Cell, Compass, Heading};
use crate::map::{
    Bitmap, Circuit, CircuitSet, FireAim, FireSpec, ImageId, KeyColour, Level, LevelImage, Map,
    MapParts, Paint, Rgb, SpawnPoint, Tile, TileAppearance, TileId, TileKind,
};
use crate::sim::{Buttons, Input, OneShotAction};
use crate::standings::{DriverKind, Placing, RacerProfile, agree_on_finishers};
use crate::time::{Millis, Tick};

const COURSE_HASH: &str = "8a0e80293e6ec1a1a82c604655439001fe89315bc9823b04ddf3987ae7a56469";
const REPLAY_FILE: &str = "\
    435542524143450a0100000001000000ab8ffeef9d9e223d59e17cd0650f9db205edd4f070c6c54101304181bd6a\
    e4e3cd934b4ec33010863db65312b7055adeeff7bb500ec0820d976057aa082a554d6903885d0fc011ba446c3804\
    48dc80e3e0b6669c6612b12f022f3c5f7e4f7edb635bf9f77eeb31bca935ae415da42c2f838fd727a19f81c17f6a\
    5c482733e67a2a9bcb8f4f4c168a53d333b373f30b8b4bcb2bab6beb1b9b5bdb3bbb7bfb078747a5e39332ffbdf6\
    63557fdd4e1963d031d8e171758c3db3286230c670603c1e1771ccc4712c8eb938ba64e4d2882445020199497293\
    98340487802690e4832331908f433e0ef938e4e3908f433e0ef978fc8b9c3cae7bc94ef063c06c05ec87c29418b3\
    29a24a73a34aa82c919a20aa696e82ca1692d404514d731354b6d8a426886a9a9ba04a9790ae205d40425c4bd0ec\
    dd9e2e67eaa152af97db61d0f081838b92e8f50746669a7eab1d349867585e1bc3f46d21da0176380f00d61d409f\
    75a50dc6e08fa0dfaac39ce8e6442f1e7bae4bc3ff983eef8aab2004cfc0082dbdca5d18346bf520e49ee12334ce\
    b4abad5a33149e112374edbd14019f03e67e0a2c78dfde2b7b07b86042b26f";
const SURFACES_COURSE_HASH: &str =
    "a6501fbc5acdb521fa7cd5f4d5e5049fce49c058b88cf4bafff0b03d193e2353";
const FORMAT_4_FILE: &str = "\
    435542524143450a0400000001000000bba59aaeaa11afe3955cf27ae794fc1663a7312e3c8c891d4bfeea5b6c83\
    285ead513b6ec3300c7d241ddb0ad0efd443f4081d72045fa10d8cd64011bb8e5ab4ab671f2183a70ebe44ee90eb\
    288142c5f92c19cd817c12c9f7243c4cf39fbcfeb31fc5e21d48e509a7209668129f8f0911fabe47dbb6e8ba0e4d\
    d320cb32c26fb701e33abe551a8d03be039879c0f780880c58252ebbec3053b128aef27a592e603c6e9cf7705f0f\
    ca145e4553d234614dee651585e27d1aca7a3ecc84fe51573fe19e873db8d94ade4a4bc6d38894e6f5db9655f159\
    5a369e47248e97f3baa8ac182f23b26eff1f0987958d10d32e38ab86810512ae59484d4f743a494d68ee01";
const STORED_TRACK: &str = "\
    258bb10d00210c031df42f21240af660040a766102f661170673111268ee0a9f3355c1592002189218fe60605b9f\
    4b35baf6788def1e5e06d6f703fb3a";

fn from_hex(hex: &str) -> Vec<u8> {
    let byte_at = |index| u8::from_str_radix(&hex[index..index + 2], 16).unwrap();
    (0..hex.len()).step_by(2).map(byte_at).collect()
}

fn every_tile_kind() -> Vec<TileKind> {
    let mut kinds = vec![
        TileKind::Void,
        TileKind::Wall,
        TileKind::Floor,
        TileKind::Solid,
        TileKind::Goal,
        TileKind::Checkpoint,
        TileKind::Wanderer,
        TileKind::Lever(Circuit(0)),
        TileKind::Lever(Circuit(7)),
    ];
    kinds.extend(KeyColour::ALL.map(TileKind::Door));
    kinds.extend(KeyColour::ALL.map(TileKind::Key));
    // The exits lie on either side of the largest coordinate that takes one byte.
    for (x, circuits) in [(125, 0..0), (126, 1..3), (127, 0..8)] {
        kinds.push(TileKind::Portal {
            to: Cell::new(x, 1),
            opened_by: circuits
                .map(Circuit)
                .fold(CircuitSet::EMPTY, CircuitSet::with),
        });
    }
    let straight = Compass::ALL.map(FireAim::Straight);
    for aim in straight.into_iter().chain([FireAim::Homing]) {
        for harmless in [false, true] {
            kinds.push(TileKind::Firepit(FireSpec { aim, harmless }));
            kinds.push(TileKind::Fireball(FireSpec { aim, harmless }));
        }
    }
    kinds
}

/// A corridor that holds one of every tile.
fn map_of_everything() -> Map {
    const WIDTH: usize = 140;
    const VOID: TileId = TileId(0);
    const WALL: TileId = TileId(1);
    const FLOOR: TileId = TileId(2);

    let colour = Paint::Colour(Rgb([1, 128, 255]));
    let [bundled, pixels] = [ImageId(0), ImageId(1)];
    let plain = TileAppearance {
        faces: None,
        floor: colour,
        ceiling: None,
        sprite: Vec::new(),
        light: None,
    };
    let mut tiles = Vec::new();
    for kind in every_tile_kind() {
        let look = plain.clone();
        tiles.push(Tile {
            kind,
            appearance: look,
        });
    }
    tiles[usize::from(WALL.0)].appearance = TileAppearance {
        faces: Some([colour, Paint::Image(bundled), Paint::Image(pixels), colour]),
        floor: Paint::Image(pixels),
        ceiling: Some(Paint::Colour(Rgb::WHITE)),
        sprite: vec![pixels, bundled],
        light: None,
    };

    let mut cells = vec![WALL; 3 * WIDTH];
    cells[0] = VOID;
    cells[WIDTH + 1..2 * WIDTH - 1].fill(FLOOR);
    for id in 1..tiles.len() {
        cells[WIDTH + id] = TileId(id as u16);
    }
    let parts = MapParts {
        title: Some("Everything".into()),
        author: Some("Zoë".into()),
        width: WIDTH as u32,
        height: 3,
        cells,
        tiles,
        start: SpawnPoint {
            cell: Cell::new(130, 1),
            heading: Compass::West.heading(),
        },
        sky: Some(Paint::Image(bundled)),
        ambient: None,
        fog: None,
        goal_is_automatic: true,
    };
    Map::try_from(parts).unwrap()
}

/// A late start, every button and action, turns both ways, a long run and an absence.
fn track_of_everything() -> InputTrack {
    let mut track = InputTrack::late_by(70_000);
    for (buttons, heading) in [
        (Buttons::NONE, 0),
        (Buttons::FORWARD, 5),
        (Buttons::BACK, 2),
        (Buttons::LEFT, 20_000),
        (Buttons::RIGHT, 52_768),
        (Buttons::WALK | Buttons::FORWARD, 40_000),
    ] {
        track.push(Some(Input::holding(buttons, Heading(heading))));
    }
    let standing = Input::standing(Heading(40_000));
    for action in [
        OneShotAction::Open,
        OneShotAction::Close,
        OneShotAction::Respawn,
    ] {
        track.push(Some(Input {
            action: Some(action),
            ..standing
        }));
    }
    for _ in 0..300 {
        track.push(Some(standing));
    }
    track.push(None);
    track
}

fn replay_of_everything() -> Replay {
    let images = vec![
        LevelImage::Bundled("wall/stone".into()),
        LevelImage::Pixels(Bitmap {
            width: 2,
            height: 1,
            rgba: vec![0, 1, 2, 3, 252, 253, 254, 255],
        }),
    ];
    let mut entrants = Vec::new();
    let mut placings = Vec::new();
    for (racer, driver) in DriverKind::ALL.into_iter().enumerate() {
        let profile = RacerProfile {
            name: driver.name().into(),
            colour: Rgb([racer as u8, 9, 255]),
            driver,
        };
        let track = track_of_everything();
        entrants.push(RecordedRacer::new(profile, track));
        placings.push(Placing {
            racer,
            place: racer as u32 + 1,
            time: [Some(Millis(978)), Some(Millis(1 << 33)), None, None][racer],
        });
    }
    Replay {
        map_name: "everything".into(),
        level: Arc::new(Level::new(map_of_everything(), images).unwrap()),
        recording: Arc::new(Recording {
            mode: Default::default(),
            racers: entrants,
            spans: None,
            length: Tick(70_310),
            placings,
        }),
    }
}

#[test]
fn the_kept_replays_give_their_times_and_are_written_back_byte_for_byte() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/replays");
    let mut count = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let bytes = std::fs::read(&path).unwrap();
        let replay = Replay::from_bytes(&bytes).unwrap();
        assert!(replay.to_bytes() == bytes, "{}", path.display());
        let placings = replay.recording.resimulate(replay.level.map(), None);
        assert!(
            agree_on_finishers(&placings.unwrap(), &replay.recording.placings),
            "{}",
            path.display()
        );
        count += 1;
    }
    assert!(count >= 14);
}

#[test]
fn the_course_hash_never_changes() {
    assert_eq!(map_of_everything().course_hash().to_string(), COURSE_HASH);
}

#[test]
fn format_1_never_changes() {
    let replay = replay_of_everything();
    let bytes = from_hex(REPLAY_FILE);
    assert_eq!(Replay::from_bytes(&bytes).unwrap(), replay);
    assert_eq!(replay.to_bytes(), bytes);
}

#[test]
fn format_4_and_the_course_hash_of_surfaces_never_change() {
    let map = sketch(
        "AMBIENT 1,2,3
         FOG 4,5,6
         TILE L light 7,8,9
         TILE b boost 1,1,1
         TILE i ice 2,2,2
         TILE m mud 3,3,3
         11111111
         1ELbimG1
         11111111",
    );
    let replay = Replay {
        level: Arc::new(Level::new(map, Vec::new()).unwrap()),
        ..replay_of_everything()
    };
    assert_eq!(
        replay.level.map().course_hash().to_string(),
        SURFACES_COURSE_HASH
    );
    let bytes = from_hex(FORMAT_4_FILE);
    assert_eq!(Replay::from_bytes(&bytes).unwrap(), replay);
    assert_eq!(replay.to_bytes(), bytes);
}

#[test]
fn a_stored_track_never_changes() {
    let track = track_of_everything();
    let bytes = from_hex(STORED_TRACK);
    assert_eq!(InputTrack::from_stored_bytes(&bytes).unwrap(), track);
    assert_eq!(track.to_stored_bytes(), bytes);
}
