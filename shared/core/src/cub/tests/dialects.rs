//! What each dialect accepts, and the map that it gives.

use super::*;
use crate::geometry::Compass;
use crate::map::{Circuit, CircuitSet, FireAim, FireSpec, KeyColour, Rgb};

#[test]
fn the_subjects_format_opens_in_every_mode() {
    let text = format!("{HEADER}\n  111\n11101\n1W011\n1111\n\n");
    assert_eq!(errors(&text, ParseMode::Strict), [""; 0]);
    let parsed = parse_clean(&text);
    assert_eq!(parsed.faces(2, 0), ["n.png", "e.png", "s.png", "w.png"]);
    assert_eq!(parsed.appearance(2, 2).floor, Paint::Colour(Rgb([1, 2, 3])));
    assert_eq!(
        parsed.appearance(2, 2).ceiling,
        Some(Paint::Colour(Rgb([4, 5, 6])))
    );
    assert_eq!(
        parsed.locations.get(Cell::new(1, 2)),
        Some(SourceLocation::at(10, 2))
    );
    let map = parsed.map.unwrap();
    assert_eq!(
        (map.width(), map.height(), map.start().heading),
        (5, 4, Compass::West.heading())
    );
}

#[test]
fn a_header_may_be_spelt_in_many_ways() {
    for header in [
        "no n.png\n  So\ts.png  \nWE   w.png\nEA e.png\n# F 9,9,9\n// note\nf 001 , 2,3\nC\t4 5 6\n",
        "NOn.png\nSOs.png\nWEw.png\nEAe.png\nF1,2,3\nC4,5,6\nR 640 480\n",
        "N n.png\nS s.png\nW w.png\nE e.png\nF 1,2,3\nC 4,5,6\n",
    ] {
        assert_eq!(
            map_of(&format!("{header}{ROOM}")),
            map_of(&format!("{HEADER}{ROOM}")),
            "{header}"
        );
    }
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let text = format!("{HEADER}{ROOM}");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes(), &utf16] {
        assert_eq!(map_of(&crate::text::decode(bytes)), map_of(&text));
    }
}

#[test]
fn images_override_or_stand_in_for_floor_and_ceiling() {
    let parsed = parse_clean(&format!("{HEADER}FT my floor.png\nCT c.png\n{ROOM}"));
    assert_eq!(parsed.path(parsed.appearance(2, 1).floor), "my floor.png");
    assert_eq!(
        parsed.path(parsed.appearance(2, 1).ceiling.unwrap()),
        "c.png"
    );

    let outdoors = parse_clean(&format!(
        "{}SKY sky.png\nNAME  A\u{1b} yard\n{ROOM}",
        HEADER.replace("C 4,5,6\n", "")
    ));
    assert_eq!(outdoors.appearance(2, 1).ceiling, None);
    assert_eq!(outdoors.images[4].role, ImageRole::Sky);
    assert_eq!(
        outdoors.map.unwrap().parts().title.as_deref(),
        Some("A yard")
    );
}

#[test]
fn two_and_three_depend_on_the_header() {
    let grid = "11111\n1N231\n11111";
    let both = parse_clean(&format!("{HEADER}S barrel.png\nDO door.png\n{grid}"));
    assert_eq!(
        (both.kind(2, 1), both.appearance(2, 1).sprite.len()),
        (TileKind::Floor, 1)
    );
    assert_eq!(
        (both.kind(3, 1), both.faces(3, 1)[0]),
        (TileKind::Door(KeyColour::Gold), "door.png")
    );
    assert_eq!(
        parse_clean(&format!("{HEADER}DO door.png\n{grid}")).kind(2, 1),
        TileKind::Door(KeyColour::Gold)
    );
    assert_eq!(
        errors(
            &format!("{HEADER}DO door.png\n11111\n1N2D1\n11111"),
            ParseMode::Normal
        ),
        ["9:3 UnknownCharacter"]
    );
}

#[test]
fn a_grid_with_every_second_column_blank_counts_its_cells() {
    let spaced = parse_clean(&format!("{HEADER}1 1 1 1\n1 N 0 1\n1 1 1 1"));
    assert_eq!(
        spaced.locations.get(Cell::new(2, 1)),
        Some(SourceLocation::at(8, 5))
    );
    assert_eq!(spaced.map.unwrap(), map_of(&format!("{HEADER}{ROOM}")));
}

#[test]
fn tile_lines_declare_walls_floors_and_objects() {
    let parsed = parse_clean(&format!(
        "{HEADER}TILE # wall a.png b.png \"c c.png\" d.png\nTILE F wall 200, 40, 40\nTILE , floor grass.png\n\
         TILE r key red\nTILE R door RED red.png\nTILE y key yellow\nTILE o solid o.png\nTILE = firepit east\n\
         ##########\nFN,r,Ryo=F\n##########"
    ));
    assert_eq!(parsed.faces(0, 0), ["a.png", "d.png", "b.png", "c c.png"]);
    assert_eq!(
        parsed.appearance(0, 1).faces,
        Some([Paint::Colour(Rgb([200, 40, 40])); 4])
    );
    assert_eq!(
        (
            parsed.kind(3, 1),
            parsed.path(parsed.appearance(3, 1).floor)
        ),
        (TileKind::Key(KeyColour::Red), "grass.png")
    );
    assert_eq!(
        (parsed.kind(5, 1), parsed.faces(5, 1)[0]),
        (TileKind::Door(KeyColour::Red), "red.png")
    );
    assert_eq!(
        (parsed.kind(6, 1), parsed.kind(7, 1)),
        (TileKind::Key(KeyColour::Gold), TileKind::Solid)
    );
    assert_eq!(
        parsed.kind(8, 1),
        TileKind::Firepit(FireSpec {
            aim: FireAim::Straight(Compass::East),
            harmless: false
        })
    );
}

#[test]
fn an_option_overrides_the_files_own_tile() {
    let parsed = parse(
        &format!("{HEADER}TILE X wall\n1111\n1NX1\n1111"),
        ParseMode::Normal,
        &["X goal".parse().unwrap()],
    );
    assert_eq!(
        (parsed.kind(2, 1), parsed.issues.listed.len()),
        (TileKind::Goal, 0)
    );
    assert!("X gaol".parse::<TileOverride>().is_err());
}

#[test]
fn a_portal_leads_to_the_first_other_cell_of_its_target() {
    let tiles =
        "TILE ( portal )\nTILE ) portal (\nTILE o portal o\nTILE ? portal *\nTILE ! lever (\n";
    let parsed = parse(
        &format!("{HEADER}{tiles}11111111111\n1N!())ooo?1\n11111111111"),
        ParseMode::Normal,
        &[],
    );
    let portal = |x, opened_by| TileKind::Portal {
        to: Cell::new(x, 1),
        opened_by,
    };
    assert_eq!(
        parsed.kind(3, 1),
        portal(4, CircuitSet::EMPTY.with(Circuit(0)))
    );
    assert_eq!(
        [5, 6, 7, 8].map(|x| parsed.kind(x, 1)),
        [3, 7, 6, 6].map(|x| portal(x, CircuitSet::EMPTY))
    );
    assert_eq!(
        (
            parsed.kind(9, 1),
            parsed.issues.listed.len(),
            parsed.issues.errors().count()
        ),
        (TileKind::Floor, 1, 0)
    );
}

const LEGEND: &str = "A abcd\n# 1/0\n= 2/9\n! 1/<\n< 1/>\n> 1/<\n$ 3/2\n\
                      a a.png\nb b.png\nc c.png\nd d.png\nz sky.png\n0 sand.png\n1 tiles.png roof.png\n\
                      AAAAAAAAA\nA0@0!<>0A\nA011#1=1A\nAAAAAAAAA\n";

#[test]
fn a_legend_declares_everything() {
    let parsed = parse_clean(LEGEND);
    assert_eq!(parsed.faces(0, 0), ["b.png", "c.png", "d.png", "a.png"]);
    assert_eq!(
        (
            parsed.path(parsed.appearance(1, 1).floor),
            parsed.appearance(1, 1).ceiling
        ),
        ("sand.png", None)
    );
    assert_eq!(
        parsed.path(parsed.appearance(4, 2).ceiling.unwrap()),
        "roof.png"
    );
    assert_eq!(
        parsed.kind(4, 2),
        TileKind::Fireball(FireSpec {
            aim: FireAim::Straight(Compass::West),
            harmless: true
        })
    );
    assert_eq!(
        parsed.kind(6, 2),
        TileKind::Firepit(FireSpec {
            aim: FireAim::Homing,
            harmless: false
        })
    );
    assert_eq!(
        parsed.kind(6, 1),
        TileKind::Portal {
            to: Cell::new(5, 1),
            opened_by: CircuitSet::EMPTY.with(Circuit(0))
        }
    );
    let map = parsed.map.as_ref().unwrap();
    assert_eq!(
        (map.start().heading, parsed.path(map.parts().sky.unwrap())),
        (Compass::East.heading(), "sky.png")
    );
}

#[test]
fn a_legend_leaves_nothing_undeclared() {
    assert_eq!(
        errors(&LEGEND.replace("= 2/9\n", "\n"), ParseMode::Normal),
        ["17:7 UnknownCharacter"]
    );
    assert_eq!(
        errors(&LEGEND.replace("abcd", "abcx"), ParseMode::Normal),
        ["1:6 UnnamedImage"]
    );
    assert_eq!(errors(LEGEND, ParseMode::Strict), ["1:1 NotInSubject"]);
}

#[test]
fn another_programs_key_is_a_warning_but_stray_text_is_an_error() {
    let with = |line: &str| format!("{HEADER}{line}\n{ROOM}");
    for line in ["MUSIC theme.wav", "DOOR_OPEN ./open.xpm", "speed 3"] {
        assert_eq!(errors(&with(line), ParseMode::Normal), [""; 0], "{line}");
        assert_eq!(
            parse(&with(line), ParseMode::Normal, &[])
                .issues
                .listed
                .len(),
            1,
            "{line}"
        );
        assert_eq!(
            errors(&with(line), ParseMode::Strict),
            ["7:1 UnknownKey"],
            "{line}"
        );
    }
    for line in ["MUSIC", "N ./north.png", "> hello"] {
        assert_eq!(
            errors(&with(line), ParseMode::Normal),
            ["7:1 UnknownKey"],
            "{line}"
        );
    }
}

#[test]
fn long_spellings_name_the_floor_the_ceiling_the_door_and_the_sky() {
    let parsed = parse_clean(&format!(
        "{HEADER}FLOOR f.png\nCE c.png\nDOOR d.png\nSKYBOX k.png\n11111\n1N201\n11111"
    ));
    let look = parsed.appearance(1, 1);
    let sky = parsed.map.as_ref().unwrap().parts().sky.unwrap();
    assert_eq!(
        [look.floor, look.ceiling.unwrap(), sky].map(|paint| parsed.path(paint)),
        ["f.png", "c.png", "k.png"]
    );
    assert_eq!(parsed.faces(2, 1), ["d.png"; 4]);
}
