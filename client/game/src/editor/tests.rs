use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use cubrace_core::digest::Digest;
use cubrace_core::geometry::Compass;
use cubrace_core::map::{KeyColour, TileKind};
use cubrace_core::rng::Rng;

use super::brush::BrushKind;
use super::tools::EditorTool;
use super::*;
use crate::ui::test_screen::{BUNDLE, SIZES, TestScreen};
use crate::ui::{KeyCode, UiEvent};

/// An editor, with a disk and a store of drafts in memory.
struct Author {
    editor: Editor,
    disk: HashMap<PathBuf, Vec<u8>>,
    drafts: HashMap<u64, MapDraft>,
    now: Duration,
}

fn editor_of(file: &str) -> Editor {
    static SEEDS: AtomicU64 = AtomicU64::new(0);
    Editor::new(
        EditorConfig {
            bundle: &BUNDLE,
            is_browser: false,
            is_hosting: false,
            fresh_seed: || SEEDS.fetch_add(1, Ordering::Relaxed),
        },
        Some(file.into()),
    )
}

impl Author {
    fn editing(contents: &[u8]) -> Self {
        let disk = [("a.cub".into(), contents.to_vec())].into();
        let mut author = Self {
            editor: editor_of("a.cub"),
            disk,
            drafts: HashMap::new(),
            now: Duration::ZERO,
        };
        author.settle();
        author
    }

    /// Answers the editor until it has nothing more to ask.
    fn settle(&mut self) {
        loop {
            self.now += Duration::from_secs(2);
            let requests = self.editor.poll(self.now);
            if requests.is_empty() {
                return;
            }
            for request in requests {
                if let Some(event) = self.answer(request) {
                    self.editor.handle_event(event);
                }
            }
        }
    }

    fn answer(&mut self, request: EditorRequest) -> Option<EditorEvent> {
        match request {
            EditorRequest::ReadFile(path) if path.ends_with("locked.cub") => {
                return Some(EditorEvent::FileRead {
                    contents: Err("no permission".into()),
                    path,
                });
            }
            EditorRequest::ReadFile(path) => {
                return Some(EditorEvent::FileRead {
                    contents: Ok(self.disk.get(&path).cloned()),
                    path,
                });
            }
            EditorRequest::Check(job) => {
                return Some(EditorEvent::Checked(Box::new(job.run(&BUNDLE))));
            }
            EditorRequest::ReadDrafts => {
                return Some(EditorEvent::DraftsRead(
                    self.drafts.values().cloned().collect(),
                ));
            }
            EditorRequest::Save(job) => {
                return Some(EditorEvent::Saved(
                    match self.disk.get(&job.path).map(|bytes| Digest::of(bytes)) {
                        Some(found) if job.replaces != Some(found) => SaveOutcome::Conflict(found),
                        _ => {
                            self.disk.insert(job.path.clone(), job.contents);
                            SaveOutcome::Saved {
                                path: job.path,
                                images_lost: 0,
                            }
                        }
                    },
                ));
            }
            EditorRequest::SaveDraft(draft) => drop(self.drafts.insert(draft.id, draft)),
            EditorRequest::DeleteDraft(id) => drop(self.drafts.remove(&id)),
            _ => {}
        }
        None
    }

    fn drag(&mut self, from: (i32, i32), to: (i32, i32)) {
        let Editor { tools, map, .. } = &mut self.editor;
        tools.press(map, Cell::new(from.0, from.1));
        tools.drag(map, Cell::new(to.0, to.1));
        tools.release(map);
    }

    fn place(&mut self, kind: BrushKind, cells: &[(i32, i32)]) {
        self.editor.tools.choose_brush(kind);
        for &cell in cells {
            self.drag(cell, cell);
        }
        self.settle();
    }

    fn press(&mut self, key: KeyCode) {
        TestScreen::unscaled().draw(|canvas| {
            self.editor
                .show(canvas, Some(UiEvent::Key(key, String::new())))
        });
        self.settle();
    }

    fn save(&mut self) {
        self.editor.handle_shortcut('s', false);
        self.settle();
    }

    fn text(&self) -> String {
        String::from_utf8(self.editor.map.document().to_bytes()).unwrap()
    }

    fn kind(&self, x: i32, y: i32) -> TileKind {
        self.editor
            .verdict
            .level
            .as_ref()
            .unwrap()
            .map()
            .kind(Cell::new(x, y))
    }

    fn edit_at_random(&mut self, rng: &mut Rng) {
        let cell = |rng: &mut Rng| (rng.below(14) as i32 - 1, rng.below(10) as i32 - 1);
        let editor = &mut self.editor;
        match rng.below(12) {
            0 => editor
                .tools
                .choose_tool(rng.choose(&EditorTool::ALL).unwrap().0),
            1 | 2 => editor
                .tools
                .choose_brush(rng.choose(&BrushKind::ALL).unwrap().0),
            3 => editor.tools.brush.colour = rng.choose(&KeyColour::ALL).unwrap(),
            4 => {
                editor.handle_shortcut(rng.choose(&['a', 'c', 'x', 'v', 'z', 'y']).unwrap(), false)
            }
            5 => editor
                .map
                .change(|document| {
                    document.resize(rng.choose(&Compass::ALL).unwrap(), rng.below(7) as i32 - 3)
                })
                .unwrap(),
            6 => editor.map.change(|document| {
                document.set_field(cubrace_core::cub::HeaderField::Floor, Some("1,2,3"))
            }),
            _ => self.drag(cell(rng), cell(rng)),
        }
    }
}

#[test]
fn any_edits_undone_give_the_original_bytes_and_redone_give_the_edited_ones() {
    let utf16: Vec<u8> = "\u{feff}F 1,2,3\r\n111\r\n1N1\r\n111"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files: [&[u8]; 6] = [
        STARTER.as_bytes(),
        &utf16,
        b"# caf\xe9\r\nno a.xpm\r\n\t1111 \r\n// x\r\n\t1N21",
        b"1 1 1\n1 N 1\n1 1 1\n",
        b"a a.png\nA aaaa\n0 f.png\nAAAA\nA@0A\nAAAA\n",
        b"",
    ];
    for seed in 0..180 {
        let original = files[seed % files.len()];
        let mut author = Author::editing(original);
        let mut rng = Rng::new(seed as u64);
        for _ in 0..40 {
            author.edit_at_random(&mut rng);
        }
        author.settle();
        let map = &mut author.editor.map;
        map.commit();
        let edited = map.document().to_bytes();
        let mut steps = 0;
        while map.can_undo() {
            map.undo();
            steps += 1;
        }
        assert_eq!(map.document().to_bytes(), original, "seed {seed}");
        (0..steps).for_each(|_| map.redo());
        assert_eq!(map.document().to_bytes(), edited, "seed {seed}");
    }
}

#[test]
fn surfaces_lights_and_fog_are_written_as_a_map_says_them() {
    use super::ui::LookTarget;
    use cubrace_core::cub::HeaderField;
    use cubrace_core::map::Surface;

    let mut author = Author::editing(STARTER.as_bytes());
    let fog = LookTarget::Field(HeaderField::Fog);
    author.editor.set_look(fog, Some("mist.png".into()));
    assert_eq!(author.text(), STARTER);
    author.editor.set_look(fog, Some("1,2,3".into()));
    author
        .editor
        .set_look(LookTarget::LightColour, Some("4 5 6".into()));
    author.place(BrushKind::Light, &[(2, 1)]);
    for (x, surface) in (3..).zip(Surface::ALL) {
        author.place(BrushKind::Surface(surface), &[(x, 1), (x, 2)]);
    }
    let lines = "FOG 1,2,3\nTILE L light 4,5,6\nTILE b boost\nTILE i ice\nTILE m mud\n\n";
    assert!(
        author.text().contains(lines) && author.text().contains("Lbim"),
        "{}",
        author.text()
    );
    author.editor.set_look(fog, None);
    assert!(!author.text().contains("FOG"));
}

#[test]
fn a_map_is_within_the_subject_for_as_long_as_its_tiles_are() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.place(BrushKind::Wall, &[(8, 1), (2, 2)]);
    author.place(BrushKind::Start, &[(1, 1)]);
    assert!(author.editor.verdict.is_within_subject && author.editor.verdict.par.is_some());
    author.editor.tools.brush.colour = KeyColour::Red;
    author.place(BrushKind::Key, &[(3, 1)]);
    assert!(!author.editor.verdict.is_within_subject && author.text().contains("TILE r key red\n"));
    author.place(BrushKind::Floor, &[(3, 1)]);
    assert!(author.editor.verdict.is_within_subject);
}

#[test]
fn clicks_wire_portals_and_levers() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.place(BrushKind::Portal, &[(1, 1), (17, 9)]);
    author.place(BrushKind::Lever, &[(4, 4), (1, 1)]);
    assert!(
        matches!(author.kind(1, 1), TileKind::Portal { to, opened_by } if to == Cell::new(17, 9) && opened_by.count() == 1)
    );
    assert_eq!(author.kind(17, 9).portal_exit(), Some(Cell::new(1, 1)));

    author.editor.tools.choose_tool(EditorTool::Wire);
    for cell in [(17, 9), (8, 8), (4, 4), (1, 1)] {
        author.drag(cell, cell);
    }
    author.settle();
    assert_eq!(author.kind(17, 9).portal_exit(), Some(Cell::new(8, 8)));
    assert!(
        matches!(author.kind(1, 1), TileKind::Portal { opened_by, .. } if opened_by.count() == 0)
    );
}

#[test]
fn a_portal_is_wired_to_one_light_of_several_and_stays_there() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.place(BrushKind::Portal, &[(1, 1), (17, 9)]);
    author.place(BrushKind::Light, &[(4, 1), (8, 8)]);
    let wire = |author: &mut Author, from, to| {
        author.editor.tools.choose_tool(EditorTool::Wire);
        author.drag(from, from);
        author.drag(to, to);
        author.settle();
    };
    wire(&mut author, (1, 1), (8, 8));
    wire(&mut author, (17, 9), (4, 1));
    // A wall is no exit, and another light does not take one over.
    wire(&mut author, (17, 9), (0, 0));
    author.place(BrushKind::Light, &[(2, 1)]);
    assert_eq!(author.kind(1, 1).portal_exit(), Some(Cell::new(8, 8)));
    assert_eq!(author.kind(17, 9).portal_exit(), Some(Cell::new(4, 1)));
    let spec_at = |x, y| author.editor.map.spec_at(Cell::new(x, y));
    assert_eq!(spec_at(8, 8), spec_at(2, 1));
}

#[test]
fn leaks_and_things_out_of_reach_are_marked_in_their_own_cells() {
    let mut author = Author::editing(STARTER.as_bytes());
    author
        .editor
        .map
        .change(|document| document.resize(Compass::North, 2))
        .unwrap();
    author.place(BrushKind::Floor, &[(0, 3)]);
    author.place(BrushKind::Wall, &[(12, 9)]);
    author.place(BrushKind::Checkpoint, &[(12, 7)]);
    assert_eq!(author.editor.verdict.leaks, [Cell::new(0, 3)]);
    assert_eq!(author.editor.verdict.unreachable, [Cell::new(12, 7)]);
}

#[test]
fn a_selection_is_moved_cut_and_pasted_with_its_meanings() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.editor.tools.brush.colour = KeyColour::Blue;
    author.place(BrushKind::Key, &[(3, 2)]);
    author.editor.tools.choose_tool(EditorTool::Select);
    author.drag((2, 2), (3, 2));
    author.drag((2, 2), (8, 1));
    assert!(
        author
            .text()
            .contains("\n10000010Eb000000001\n1000001000000000001\n"),
        "{}",
        author.text()
    );
    author.drag((1, 1), (1, 1));
    author.drag((9, 1), (9, 1));
    author.editor.handle_shortcut('x', false);
    author.editor.hovered = Some(Cell::new(1, 9));
    author.editor.handle_shortcut('v', false);
    author.settle();
    assert_eq!(
        [author.kind(9, 1), author.kind(1, 9)],
        [TileKind::Floor, TileKind::Key(KeyColour::Blue)]
    );
}

#[test]
fn a_fix_from_the_verdict_outlasts_the_next_move_of_a_selection() {
    let mut author = Author::editing(format!("FOG thick\n{STARTER}").as_bytes());
    author.editor.tools.choose_tool(EditorTool::Select);
    author.drag((1, 1), (2, 1));
    author.drag((1, 1), (1, 3));
    author.settle();
    // The button is at the right of the first issue, under the verdict's two headings.
    TestScreen::unscaled().draw(|canvas| {
        let live_view = ui::EditorLayout::new(canvas).live_view;
        let button = [live_view.right() - 40.0, live_view.bottom() + 78.0];
        author.editor.show(canvas, Some(UiEvent::Click(button)));
    });
    assert!(!author.text().contains("FOG"));
    author.drag((1, 3), (1, 4));
    assert!(!author.text().contains("FOG"));
}

#[test]
fn a_draft_outlives_a_crash_and_goes_once_it_is_saved() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.place(BrushKind::Wall, &[(8, 1)]);
    let edited = author.text();
    author.editor = editor_of("a.cub");
    author.settle();
    assert!(author.text() == edited && author.editor.has_unsaved_work());
    author.save();
    assert!(author.drafts.is_empty() && !author.editor.has_unsaved_work());
    assert_eq!(author.disk[&PathBuf::from("a.cub")], edited.as_bytes());
}

#[test]
fn two_editors_of_one_file_keep_their_drafts_apart() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.place(BrushKind::Wall, &[(8, 1)]);
    let first = std::mem::replace(&mut author.editor, editor_of("a.cub"));
    author.settle();
    author.place(BrushKind::Wall, &[(9, 1)]);
    author.editor = first;
    author.place(BrushKind::Wall, &[(10, 1)]);
    assert_eq!(author.drafts.len(), 2);
}

#[test]
fn a_save_names_its_linked_images_and_one_that_loses_any_stays_open() {
    let mut author = Author::editing(b"NO ./wall.png\nSO ./gone.png\n111\n1N1\n111\n");
    let bitmap = cubrace_core::map::Bitmap {
        width: 1,
        height: 1,
        rgba: vec![255; 4],
    };
    let editor = &mut author.editor;
    editor.handle_event(EditorEvent::ImageRead {
        written: "./wall.png".into(),
        image: Ok(ImageFile {
            bitmap,
            carried: None,
        }),
    });
    editor.save_as("other/b", Some(files::NextStep::Close));
    let Some(EditorRequest::Save(job)) = editor.requests.pop() else {
        panic!("nothing was saved")
    };
    assert_eq!(job.old_path, Some("a.cub".into()));
    assert_eq!(job.linked_images, ["./wall.png"]);
    editor.handle_event(EditorEvent::Saved(SaveOutcome::Saved {
        path: job.path,
        images_lost: 1,
    }));
    assert!(matches!(editor.status, Some(StatusMessage::Warning(_))));
    assert!(editor.take_exit().is_none());
}

#[test]
fn changes_made_during_a_slow_save_are_not_called_saved() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.editor.handle_shortcut('s', false);
    let slow_save = author.editor.requests.pop().unwrap();
    author.place(BrushKind::Wall, &[(8, 1)]);
    author.save();
    let warning = author.editor.status.take();
    assert!(matches!(warning, Some(StatusMessage::Warning(_))));

    let saved = author.answer(slow_save).unwrap();
    author.editor.handle_event(saved);
    assert!(matches!(
        author.editor.status,
        Some(StatusMessage::Warning(_))
    ));
    assert!(author.editor.has_unsaved_work());
}

#[test]
fn a_download_keeps_its_draft() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.editor.config.is_browser = true;
    author.place(BrushKind::Wall, &[(8, 1)]);
    author.save();
    assert!(!author.editor.has_unsaved_work());
    let kept: Vec<_> = author
        .drafts
        .values()
        .map(|draft| &draft.contents[..])
        .collect();
    assert_eq!(kept, [author.text().as_bytes()]);
}

#[test]
fn work_is_discarded_only_once_the_other_map_has_opened() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.place(BrushKind::Wall, &[(8, 1)]);
    for (file, is_kept) in [("locked.cub", true), ("b.cub", false)] {
        let map = cubrace_assets::MapRef::File(file.into());
        author.editor.discard_then(files::NextStep::Open(map));
        author.settle();
        assert_eq!(author.editor.has_unsaved_work(), is_kept);
        assert_eq!(author.drafts.len(), usize::from(is_kept));
    }
}

#[test]
fn leaving_asks_and_a_file_that_has_changed_is_not_replaced_by_enter() {
    let mut author = Author::editing(STARTER.as_bytes());
    author.place(BrushKind::Wall, &[(8, 1)]);
    author.disk.insert("a.cub".into(), b"theirs".to_vec());
    author.press(KeyCode::Escape);
    assert!(author.editor.take_exit().is_none());
    // Save, and then at the conflict "Save as", and then the default name.
    for _ in 0..3 {
        author.press(KeyCode::Enter);
    }
    assert_eq!(author.disk[&PathBuf::from("a.cub")], b"theirs");
    assert_eq!(
        author.disk[&PathBuf::from("my-map.cub")],
        author.text().as_bytes()
    );
    assert!(matches!(author.editor.take_exit(), Some(EditorExit::Close)));
}

#[test]
fn a_drive_begins_at_the_start_or_the_pointer_and_reaches_the_goal() {
    let mut author = Author::editing(
        format!(
            "{}11111111\n1E0000G1\n11111111",
            &STARTER[..STARTER.find("111").unwrap()]
        )
        .as_bytes(),
    );
    author.editor.hovered = Some(Cell::new(4, 1));
    for (key, x) in [(KeyCode::Enter, 1.5), (KeyCode::Space, 4.5)] {
        author.press(key);
        let Some(EditorExit::Drive(mut drive)) = author.editor.take_exit() else {
            panic!("no drive began")
        };
        assert_eq!(drive.view().scene.camera.pose.position, [x, 1.5]);
        drive.advance(Duration::from_secs(2), cubrace_core::sim::Buttons::FORWARD);
        assert!(matches!(
            drive.view().role,
            crate::view::PlayerRole::Finished { .. }
        ));
    }
}

#[test]
fn every_page_is_drawn_at_any_size() {
    let mut author = Author::editing(STARTER.as_bytes());
    for size in SIZES {
        let conflict = EditorPage::Conflict {
            path: "a".into(),
            found: Digest::of(b""),
            then: None,
        };
        for page in [
            None,
            Some(EditorPage::new_map(Vec::new())),
            Some(EditorPage::Size),
            Some(EditorPage::Look { title: "x".into() }),
            Some(conflict),
        ] {
            author.editor.page = page;
            let mut screen = TestScreen::new(size);
            screen.draw(|canvas| author.editor.show(canvas, None));
            assert!(screen.pixels.iter().any(|&pixel| pixel != 0));
        }
    }
}
