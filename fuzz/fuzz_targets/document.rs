//! The editor opens any file and writes it back unchanged, and after any edits it can open what it
//! saves.

#![no_main]

use cubrace_core::cub::{HeaderField, MapDocument, SymbolTable};
use cubrace_core::geometry::{Cell, Compass};
use cubrace_core::text;

const SYMBOLS: [char; 8] = ['0', '1', 'N', 'G', 'D', 'K', ' ', 'é'];
const DECLARATIONS: [&str; 4] = ["wall", "goal", "key red", "floor ice"];
const FIELDS: [HeaderField; 7] = [
    HeaderField::Name,
    HeaderField::Wall(Compass::North),
    HeaderField::Floor,
    HeaderField::Ceiling,
    HeaderField::Sky,
    HeaderField::Ambient,
    HeaderField::Fog,
];
const MAX_EDITS: usize = 16;

fn pick<T: Copy>(choices: &[T], byte: u8) -> T {
    choices[usize::from(byte) % choices.len()]
}

fn edit(document: &mut MapDocument, [kind, a, b]: [u8; 3]) {
    match kind % 8 {
        0 => {
            let cell = Cell::new(i32::from(a % 16), i32::from(a / 16));
            document.set(cell, pick(&SYMBOLS, b));
            assert!(!document.contains(cell) || document.get(cell) == pick(&SYMBOLS, b));
        }
        1 => _ = document.resize(pick(&Compass::ALL, a), i32::from(b % 9) - 4),
        2 => document.set_field(pick(&FIELDS, a), Some("1,2,3")),
        3 => document.set_field(pick(&FIELDS, a), None),
        4 => {
            let symbols = SymbolTable::of(document);
            let declaration = pick(&DECLARATIONS, a);
            if symbols.find(declaration).is_none() {
                document.declare(symbols.spare("x"), declaration);
            }
        }
        5 => document.remove_line(a.into()),
        6 => document.remove_unused_declarations(&document.used_symbols()),
        _ => _ = document.cell_at(a.into(), b.into()),
    }
}

// A map, and then after a zero byte three bytes for each edit. So any map is a seed.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let end = bytes.iter().rposition(|&byte| byte == 0);
    let (file, edits) = bytes.split_at(end.unwrap_or(bytes.len()));
    let Ok(mut document) = MapDocument::from_bytes(file) else {
        return;
    };
    // Damage to UTF-16 is saved as the replacement characters that it is read as.
    let saved = document.to_bytes();
    let is_utf16 = matches!(file, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    assert!(saved == file || (is_utf16 && text::decode(&saved) == text::decode(file)));
    let (edits, _) = edits.get(1..).unwrap_or_default().as_chunks();
    for &step in edits.iter().take(MAX_EDITS) {
        edit(&mut document, step);
    }
    MapDocument::from_bytes(&document.to_bytes()).unwrap();
});
