//! `AMBIENT`, `FOG`, and the tiles `light`, `boost`, `ice` and `mud`.

use super::*;
use crate::map::{Rgb, Surface};

const EVERYTHING: &str = "\
AMBIENT 10,20,30
fog 40, 50, 60
TILE L light 255,200,120
TILE T light 1,2,3 a.png b.png
TILE b boost
TILE i ice
TILE m mud bog.png reeds.png
11111111
1NbiLT01
1mbKi0G1
11111111
";

#[test]
fn a_light_is_floor_with_a_colour_and_perhaps_a_sprite() {
    let parsed = parse_clean(&format!("{HEADER}{EVERYTHING}"));
    let parts = parsed.map.as_ref().unwrap().parts();
    assert_eq!(parts.ambient, Some(Rgb([10, 20, 30])));
    assert_eq!(parts.fog, Some(Rgb([40, 50, 60])));
    for (x, colour, frames) in [(4, [255, 200, 120], 0), (5, [1, 2, 3], 2)] {
        let look = parsed.appearance(x, 1);
        assert_eq!(parsed.kind(x, 1), TileKind::Floor);
        assert_eq!((look.light, look.sprite.len()), (Some(Rgb(colour)), frames));
    }
    assert!(!map_of(&format!("{HEADER}{ROOM}")).parts().is_lit());
}

#[test]
fn a_light_needs_a_colour() {
    for rest in ["", "lamp.png", "1,2,300"] {
        let text = format!("{HEADER}TILE L light {rest}\n{ROOM}");
        let errors = errors(&text, ParseMode::Normal);
        assert!(
            matches!(&errors[..], [one] if one.ends_with("Tile")),
            "{errors:?}"
        );
    }
}

#[test]
fn a_surface_has_its_own_floor_and_lends_it_to_nothing() {
    let parsed = parse_clean(&format!("{HEADER}{EVERYTHING}"));
    for ((x, y), surface, path) in [
        ((2, 1), Surface::Boost, "art:floor/boost"),
        ((3, 1), Surface::Ice, "art:floor/sheet-ice"),
        ((1, 2), Surface::Mud, "bog.png"),
    ] {
        assert_eq!(parsed.kind(x, y), TileKind::Surface(surface));
        assert_eq!(parsed.path(parsed.appearance(x, y).floor), path);
    }
    assert_eq!(
        parsed.path(parsed.appearance(1, 2).ceiling.unwrap()),
        "reeds.png"
    );
    for (x, y) in [(1, 1), (3, 2), (4, 1)] {
        assert_eq!(parsed.appearance(x, y).floor, Paint::Colour(Rgb([1, 2, 3])));
    }
    assert_eq!(parsed.map.unwrap().objects().len(), 2);
}

#[test]
fn a_wide_surface_is_under_the_ceiling_of_the_floor_around_it() {
    let grid = "111111111\n1N0,iiii1\n100,iiii1\n100,iiii1\n111111111\n";
    let parsed = parse_clean(&format!(
        "{HEADER}SKY k.png\nTILE , floor 9,9,9\nTILE i ice\n{grid}"
    ));
    assert!(parsed.appearance(2, 2).ceiling.is_some());
    assert!((4..8).all(|x| parsed.appearance(x, 2).ceiling.is_none()));
}

#[test]
fn another_programs_fog_or_ambient_is_a_warning() {
    for line in [
        "FOG ./x.xpm",
        "FOG 0.5",
        "fog on",
        "AMBIENT 0.2",
        "AMBIENT wind.wav",
        "FOG_COLOR 1,2,3",
    ] {
        let parsed = parse(&format!("{HEADER}{line}\n{ROOM}"), ParseMode::Normal, &[]);
        let kinds: Vec<_> = parsed
            .issues
            .listed
            .iter()
            .map(|issue| &issue.kind)
            .collect();
        assert!(
            matches!(kinds[..], [ParseIssueKind::IgnoredKey(_)]),
            "{line}"
        );
        assert!(!parsed.map.unwrap().parts().is_lit());
    }
}

#[test]
fn light_and_surfaces_are_written_back() {
    let first = parse_clean(&format!("{HEADER}{EVERYTHING}"));
    let map = first.map.as_ref().unwrap();
    let second = parse_clean(&write(map, |id| first.path(Paint::Image(id)).to_owned()));
    let copy = second.map.as_ref().unwrap();
    assert_eq!(copy.course_hash(), map.course_hash());
    assert_eq!(copy.parts().ambient, map.parts().ambient);
    assert_eq!(copy.parts().fog, map.parts().fog);
    for (Cell { x, y }, kind) in map.parts().kinds() {
        let (before, after) = (first.appearance(x, y), second.appearance(x, y));
        assert_eq!(
            (after.light, after.sprite.len()),
            (before.light, before.sprite.len())
        );
        if kind.surface().is_some() {
            assert_eq!(second.path(after.floor), first.path(before.floor));
        }
    }
}
