//! Any bytes are refused as a player's stored file, or give a value that survives being saved.

#![no_main]

use cubrace_core::text;
use cubrace_game::coach::LessonSet;
use cubrace_game::editor::MapDraft;
use cubrace_game::map_answers::MapAnswers;
use cubrace_game::settings::Settings;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(draft) = MapDraft::from_bytes(bytes) {
        assert_eq!(MapDraft::from_bytes(&draft.to_bytes()), Some(draft));
    }
    let text = text::decode(bytes);
    if let Some(answers) = MapAnswers::from_toml(&text) {
        assert_eq!(MapAnswers::from_toml(&answers.to_toml()), Some(answers));
    }
    if let Some(lessons) = LessonSet::parse(&text) {
        assert_eq!(LessonSet::parse(&lessons.to_text()), Some(lessons));
    }
    if let Ok(settings) = Settings::parse(bytes) {
        let reset = Settings::default().edit_file(bytes, &settings).unwrap();
        assert!(
            !Settings::parse(&reset)
                .unwrap()
                .differs_in_file(&Settings::default())
        );
    }
});
