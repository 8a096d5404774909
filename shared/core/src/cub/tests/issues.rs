//! The errors and warnings of broken files, and the fallbacks of lenient mode.

use super::*;
use crate::map::limits;

#[test]
fn one_run_reports_every_issue_at_its_location() {
    let text = "NO n.png\nSO\nno m.png\nNORTH\nWE w.png\nF 1,,3\nC 1,2,3x\n11111\n1NXS0\n11111\nDO d.png\n\nbye";
    let expected = [
        "2:1 NoValue",
        "3:1 RepeatedKey",
        "4:1 UnknownKey",
        "6:5 ColourGap",
        "7:7 ColourNumber",
        "8:1 MissingKey",
        "9:3 UnknownCharacter",
        "9:4 SecondStart",
        "9:5 Leak",
        "11:1 HeaderAfterGrid",
        "13:1 TextAfterGrid",
    ];
    assert_eq!(errors(text, ParseMode::Normal), expected);
    assert_eq!(errors(text, ParseMode::Lenient), [""; 0]);
}

#[test]
fn a_colour_is_three_plain_numbers() {
    for colour in [
        "256,0,0", "-1,0,0", "+1,0,0", "1,2", "1,2,3,4", "1,2,3,", ",1,2,3", "1 2,3", "1.5,2,3",
        "0xff00ff", "a,b,c",
    ] {
        let found = errors(
            &format!("{}{ROOM}", HEADER.replace("1,2,3", colour)),
            ParseMode::Normal,
        );
        assert!(
            matches!(&found[..], [issue] if issue.starts_with("5:") && issue.contains("Colour")),
            "{colour}: {found:?}"
        );
    }
    assert_eq!(
        errors(
            &format!("{}{ROOM}", HEADER.replace("n.png", "1,2,3")),
            ParseMode::Normal
        ),
        ["1:4 ColourForImage"]
    );
}

#[test]
fn synonyms_are_one_key() {
    assert_eq!(
        errors(
            &format!("{HEADER}DO a.png\nD b.png\n{ROOM}"),
            ParseMode::Normal
        ),
        ["8:1 RepeatedKey"]
    );
}

#[test]
fn a_bad_tile_line_is_marked_where_it_goes_wrong() {
    for (line, column) in [
        ("XX goal", 6),
        ("X gaol", 8),
        ("X key pink", 12),
        ("X goal now", 13),
        ("X wall a b", 13),
        ("X portal", 14),
    ] {
        assert_eq!(
            errors(&format!("{HEADER}TILE {line}\n{ROOM}"), ParseMode::Normal),
            [format!("7:{column} Tile")]
        );
    }
}

#[test]
fn a_malformed_tile_line_is_the_only_issue() {
    for (lines, grid) in [
        ("TILE k key pink", "1111\n1Nk1\n1111"),
        ("TILE kk key", "1111\n1Nk1\n1111"),
        ("TILE 'k' key", "1111\n1Nk1\n1111"),
        ("TILE k floor 1,2 a.png b.png", "1111\n1Nk1\n1111"),
        ("TILE k sprite a.png # a torch", "1111\n1Nk1\n1111"),
        ("TILE # wal", "####\n#N0#\n####"),
        ("TILE E wall a.png b.png", "1EE1\n1N0E\n1111"),
        ("TILE s start up", "1111\n1s01\n1111"),
        ("TILE s strat", "1111\n1s01\n1111"),
        ("TILE . nothing at all", "1111.\n1N01.\n1111."),
        ("TILE p portal\nTILE ! lever p", "11111\n1N!p1\n11111"),
    ] {
        let parsed = parse(&format!("{HEADER}{lines}\n{grid}"), ParseMode::Normal, &[]);
        let issues = &parsed.issues.listed;
        assert!(
            matches!(
                issues[..],
                [ParseIssue {
                    kind: ParseIssueKind::Tile(_),
                    ..
                }]
            ),
            "{lines}: {issues:?}"
        );
        assert_eq!(parsed.images.len(), 4, "{lines}");
        assert!(parsed.map.is_some(), "{lines}");
    }
    let without_start = format!("{HEADER}TILE k key pink\n111\n1k1\n111");
    assert_eq!(
        errors(&without_start, ParseMode::Normal),
        ["7:12 Tile", "8:1 NoStart"]
    );
    let legend = "a a.png\nA aaaa\n0 f.png\n= 2/7\nAAAAA\nA@0=A\nAAAAA";
    assert_eq!(errors(legend, ParseMode::Normal), ["4:3 Legend"]);
}

#[test]
fn a_sprite_with_too_many_frames_has_one_issue() {
    let text = |frames| {
        format!(
            "{HEADER}TILE t sprite{}\n1111\n1Nt1\n1111",
            " a.png".repeat(frames)
        )
    };
    parse_clean(&text(limits::MAX_SPRITE_FRAMES));
    assert_eq!(
        errors(&text(limits::MAX_SPRITE_FRAMES + 1), ParseMode::Normal),
        ["7:399 TooManyFrames"]
    );
    assert_eq!(
        errors(&text(limits::MAX_SPRITE_FRAMES + 9), ParseMode::Normal),
        ["7:399 TooManyFrames"]
    );
}

#[test]
fn strict_mode_rejects_each_extension() {
    let text = format!("{HEADER}{ROOM}");
    for (subject, extension) in [
        ("NO n", "no n"),
        ("NO n", "NO./n"),
        ("NO n", "R 1 1\nNO n"),
        ("NO n", "# note\nNO n"),
        ("1,2,3", "1 2 3"),
        ("1,2,3", "f.png"),
        ("N0", "ND"),
    ] {
        let text = text.replace(subject, extension);
        parse_clean(&text);
        assert!(
            matches!(&errors(&text, ParseMode::Strict)[..], [issue] if issue.ends_with("NotInSubject")),
            "{extension}"
        );
    }
}

#[test]
fn leaks_count_whether_or_not_they_can_be_reached() {
    assert_eq!(
        errors(&format!("{HEADER}{ROOM}\n101\n111"), ParseMode::Normal),
        ["11:2 Leak"]
    );
    assert_eq!(
        errors(&format!("{HEADER}11111\n1N 01\n11111"), ParseMode::Normal),
        ["8:2 Leak", "8:4 Leak"]
    );
    parse_clean(&format!("{HEADER} 1\n1N1\n 1\n\n1"));
}

#[test]
fn lenient_mode_walls_leaks_in_and_still_knows_where_cells_were() {
    let parsed = parse(&format!("{HEADER}N01\n111"), ParseMode::Lenient, &[]);
    assert_eq!(
        [parsed.kind(0, 1), parsed.kind(1, 0), parsed.kind(1, 1)],
        [TileKind::Wall, TileKind::Wall, TileKind::Floor]
    );
    assert_eq!(parsed.leaks, [Cell::new(1, 1), Cell::new(2, 1)]);
    assert_eq!(
        parsed.locations.get(Cell::new(2, 1)),
        Some(SourceLocation::at(7, 2))
    );
}

#[test]
fn lenient_mode_guesses_at_characters_and_tabs() {
    let parsed = parse(
        &format!("{HEADER}    14441\n\t1NX41\n    11111"),
        ParseMode::Lenient,
        &[],
    );
    assert_eq!(
        [parsed.kind(6, 1), parsed.kind(7, 1)],
        [TileKind::Floor, TileKind::Wall]
    );
    assert_eq!(
        parsed.locations.get(Cell::new(6, 1)),
        Some(SourceLocation::at(8, 4))
    );
}

#[test]
fn walls_of_unknown_characters_are_part_of_the_grid() {
    for grid in [
        "4444\n1N01\n1111",
        "4545\n4N05\n5454",
        "xxxx\nxN0x\nxxxx",
        "1111\n#N01\n1111",
    ] {
        let text = format!("{HEADER}{grid}");
        assert!(
            errors(&text, ParseMode::Normal)
                .iter()
                .all(|issue| issue.ends_with("UnknownCharacter")),
            "{grid}"
        );
        let map = parse(&text, ParseMode::Lenient, &[]).map.unwrap();
        assert_eq!(
            (map.width(), map.height(), map.start().cell),
            (4, 3, Cell::new(1, 1)),
            "{grid}"
        );
    }
}

#[test]
fn stray_text_beside_the_grid_is_not_taken_for_a_row() {
    for stray in ["0 ./textures/WOOD_N.xpm", "100,20,30"] {
        assert_eq!(
            errors(&format!("{HEADER}{stray}\n{ROOM}"), ParseMode::Normal),
            ["7:1 UnknownKey"]
        );
    }
    assert_eq!(
        errors(&format!("{HEADER}{ROOM}hello there"), ParseMode::Normal),
        ["10:1 TextAfterGrid"]
    );
}

#[test]
fn a_lever_that_opens_nothing_gets_a_warning() {
    let parsed = parse(
        &format!("{HEADER}TILE ! lever z\n1111\n1N!1\n1111"),
        ParseMode::Normal,
        &[],
    );
    assert!(
        parsed.issues.errors().next().is_none()
            && parsed.issues.listed[0].kind == ParseIssueKind::IdleLever
    );
}

#[test]
fn no_mode_opens_a_map_without_a_grid_or_a_start() {
    assert_eq!(errors(HEADER, ParseMode::Lenient), ["6:1 NoGrid"]);
    assert_eq!(
        errors(&format!("{HEADER}111\n101\n111"), ParseMode::Lenient),
        ["7:1 NoStart"]
    );
}

#[test]
fn a_file_without_lines_gets_one_issue() {
    assert_eq!(errors(" \n\n", ParseMode::Normal), ["1:1 Empty"]);
    assert_eq!(
        errors(
            &format!("{HEADER}{ROOM}").replace('\n', "\r"),
            ParseMode::Normal
        ),
        ["1:1 BareReturns"]
    );
}

#[test]
fn each_limit_is_met_exactly() {
    let error_kinds = |grid: &str| -> Vec<_> {
        let parsed = parse(&format!("{HEADER}{grid}"), ParseMode::Lenient, &[]);
        parsed
            .issues
            .errors()
            .map(|issue| issue.kind.clone())
            .collect()
    };
    let side = limits::MAX_SIDE as usize;
    let wide = |width| format!("{}\n{ROOM}", "1".repeat(width));
    let tall = |height: usize| format!("{ROOM}{}1\n\n\n", "\n".repeat(height - 4));
    assert_eq!(
        (error_kinds(&wide(side)), error_kinds(&tall(side))),
        (vec![], vec![])
    );
    assert_eq!(
        error_kinds(&wide(side + 1)),
        [ParseIssueKind::PastLimit(MapLimit::Side)]
    );
    assert_eq!(
        error_kinds(&tall(side + 1)),
        [ParseIssueKind::PastLimit(MapLimit::Side)]
    );
    assert_eq!(
        error_kinds(&tall(2 * side)),
        [ParseIssueKind::PastLimit(MapLimit::Side)]
    );
    assert_eq!(
        error_kinds(&format!("{}{}", wide(side), tall(1000))),
        [ParseIssueKind::PastLimit(MapLimit::Cells)]
    );
    let comments = "#\n".repeat(limits::MAX_OTHER_LINES);
    assert_eq!(
        error_kinds(&format!("{ROOM}{comments}")),
        [ParseIssueKind::PastLimit(MapLimit::OtherLines)]
    );
    let keys = format!("1{}1\n", "K".repeat(300)).repeat(300);
    assert_eq!(
        error_kinds(&format!("{ROOM}{keys}")),
        [ParseIssueKind::PastLimit(MapLimit::Objects)]
    );
}

#[test]
fn a_flood_of_one_issue_does_not_hide_another() {
    let parsed = parse(
        &format!("{}{HEADER}111\n1N0\n111", "junk\n".repeat(1000)),
        ParseMode::Normal,
        &[],
    );
    assert_eq!(
        (parsed.issues.listed.len(), parsed.issues.unlisted),
        (13, 988)
    );
    assert!(matches!(
        parsed.issues.listed[12].kind,
        ParseIssueKind::Leak(_)
    ));
}
