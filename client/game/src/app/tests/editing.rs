//! The light of the editor's live view, which is baked in the background.

use cubrace_render::{Frame, LightJob};

use super::*;
use crate::editor::{EditorEvent, EditorRequest};

const SIZE: [usize; 2] = [960, 600];
const LIT_ROOM: &str = "F 200,200,200\nC 200,200,200\nAMBIENT 40,40,40\nTILE L light 255,200,100\n
1111111111111
1000000000001
1000000000001
1E000000000L1
1000000000001
1000000000001
1111111111111
";

impl Player {
    /// Answers the editor, and returns the light jobs, which it leaves unanswered.
    fn answer_editor(&mut self) -> Vec<LightJob> {
        let mut jobs = Vec::new();
        loop {
            let requests = self.app.take_requests();
            if requests.is_empty() {
                return jobs;
            }
            for request in requests {
                let request = match request {
                    PlatformRequest::Editor(request) => request,
                    PlatformRequest::BakeLight(job) => {
                        jobs.push(job);
                        continue;
                    }
                    _ => continue,
                };
                let event = match request {
                    EditorRequest::ReadDrafts => EditorEvent::DraftsRead(Vec::new()),
                    EditorRequest::ReadFile(path) => EditorEvent::FileRead {
                        path,
                        contents: Ok(Some(LIT_ROOM.into())),
                    },
                    EditorRequest::Check(job) => EditorEvent::Checked(Box::new(job.run(&BUNDLE))),
                    _ => continue,
                };
                self.receive(PlatformEvent::Editor(event));
            }
        }
    }

    fn bake(&mut self, jobs: Vec<LightJob>) -> Vec<LightJob> {
        assert_eq!(jobs.len(), 1);
        for job in jobs {
            self.receive(PlatformEvent::LightBaked(job.run()));
        }
        self.answer_editor()
    }

    fn paint_at(&mut self, point: [f32; 2]) -> Vec<LightJob> {
        self.send(WindowInput::Pointer(point));
        self.send(WindowInput::ButtonDown);
        self.send(WindowInput::ButtonUp);
        self.answer_editor()
    }

    fn editor_pixels(&mut self) -> Vec<u32> {
        let [width, height] = SIZE;
        let mut pixels = vec![0; width * height];
        self.app.draw(&mut Frame {
            pixels: &mut pixels,
            width,
            height,
        });
        pixels
    }
}

#[test]
fn edits_are_lit_by_one_job_at_a_time_and_end_as_if_opened_afresh() {
    let mut player = Player::new(InitialScreen::Edit("a.cub".into()), DriverKind::Person);
    assert!(player.answer_editor().is_empty());
    player.editor_pixels();

    let first = player.paint_at([480.0, 260.0]);
    assert!(player.paint_at([520.0, 340.0]).is_empty());
    let second = player.bake(first);
    let stale = player.editor_pixels();
    assert!(player.bake(second).is_empty());
    let baked = player.editor_pixels();
    assert!(baked != stale);

    player.app.editing.as_mut().unwrap().viewport = Viewport::new(|| Duration::ZERO);
    assert!(baked == player.editor_pixels());
}
