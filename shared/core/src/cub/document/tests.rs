use super::*;

const ODD: &str = "\u{feff}// mine\r\n  no\t./a.xpm \r\nF1,2,3\r\nFT f.png\r\n\r\n1111  \r\n# a note\r\n1N01\r\n\t11";

fn edited(text: &str, edit: impl FnOnce(&mut MapDocument)) -> String {
    let mut document = MapDocument::from_bytes(text.as_bytes()).unwrap();
    edit(&mut document);
    String::from_utf8(document.to_bytes()).unwrap()
}

#[test]
fn any_encoding_is_written_back_as_it_was_read() {
    let utf16: Vec<u8> = ODD.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [ODD.as_bytes(), &utf16, b"# caf\xe9\n111\r\r\n1N1", b""] {
        assert_eq!(MapDocument::from_bytes(bytes).unwrap().to_bytes(), bytes);
    }
}

#[test]
fn an_edit_changes_only_its_own_characters() {
    assert_eq!(
        edited(ODD, |document| document.set(Cell::new(2, 1), 'K')),
        ODD.replace("1N01", "1NK1")
    );
    let north = HeaderField::Wall(Compass::North);
    assert_eq!(
        edited(ODD, |document| document.set_field(north, Some("b.png"))),
        ODD.replace("./a.xpm", "b.png")
    );
    let floor = |document: &mut MapDocument| document.set_field(HeaderField::Floor, Some("9,9,9"));
    assert_eq!(
        edited(ODD, floor),
        ODD.replace("F1,2,3\r\nFT f.png", "F 9,9,9")
    );
    assert_eq!(
        edited(ODD, |document| document.declare('r', "key red")),
        ODD.replace("f.png\r\n", "f.png\r\nTILE r key red\r\n")
    );
}

#[test]
fn a_spaced_grid_stays_spaced_as_it_grows() {
    let grown = edited("1 1 1\n1 N 1\n1 1 1", |document| {
        for side in Compass::ALL {
            document.resize(side, 1).unwrap();
        }
        document.set(Cell::new(4, 4), '1');
        document.set(Cell::new(3, 2), ' ');
    });
    assert_eq!(grown, "\n  1 1 1\n  1 N\n  1 1 1\n        1");
}

#[test]
fn a_grid_is_cut_from_either_side_and_never_grows_past_the_limit() {
    let cut = edited("1234\n1N01\n1111\n", |document| {
        for side in Compass::ALL {
            document.resize(side, -1).unwrap();
        }
        assert_eq!(document.resize(Compass::East, 20_000), Err(MapLimit::Side));
    });
    assert_eq!(cut, "N0\n");
}

#[test]
fn a_map_keeps_to_its_own_characters() {
    let symbols = |text: &str| SymbolTable::of(&MapDocument::from_bytes(text.as_bytes()).unwrap());
    assert_eq!(
        symbols("DO d.png\n11111\n1N201\n").find("door gold"),
        Some('2')
    );
    let legend = symbols("a a.png\nA aaaa\n3 f.png\nAAAA\nA@3A\n");
    assert_eq!(
        ["wall", "floor", "start east", "goal"].map(|kind| legend.find(kind)),
        [Some('A'), Some('3'), Some('@'), None]
    );
}
