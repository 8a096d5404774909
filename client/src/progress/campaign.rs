//! The [`Campaign`] is the numbered levels, each a [`Chapter`] with its picture and best time.

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use cubrace_server::bundle::Bundle;
use cubrace_server::folders::Folders;
use cubrace_server::maps::{self, ReadOptions};
use cubrace_shared::map::Level;
use cubrace_shared::time::Millis;

use super::Medal;
use crate::bests;
use crate::render::{Frame, Renderer, Stage, Style};
use crate::scene::Scene;
use crate::ui::Picture;

/// Pixels: a level's card in a window 1440 high.
const PICTURE: [usize; 2] = [512, 224];

pub struct Chapter {
    /// As a `MAP` argument names it.
    pub argument: String,
    pub name: String,
    pub level: Arc<Level>,
    pub par: Option<Millis>,
    pub best: Option<Millis>,
    /// The view from the start, once it has been drawn.
    pub picture: Option<Picture>,
}

impl Chapter {
    pub fn medal(&self) -> Option<Medal> {
        Medal::earned(self.best?, self.par?)
    }
}

pub struct Campaign {
    pub chapters: Vec<Chapter>,
    /// Pictures on their way from the thread that draws them, in the chapters' order.
    pictures: Option<Receiver<Picture>>,
}

impl Campaign {
    pub fn load(bundle: &'static Bundle, folders: &Folders) -> Self {
        let chapter = |source: maps::MapSource| {
            let maps::Loaded { name, level, par, .. } =
                maps::load(&source, &ReadOptions::default(), bundle).ok()?;
            let best = bests::best_time(folders, level.map());
            Some(Chapter {
                argument: source.to_string(),
                name,
                level: level.into(),
                par,
                best,
                picture: None,
            })
        };
        let chapters: Vec<_> = maps::campaign(bundle).into_iter().filter_map(chapter).collect();
        let levels: Vec<_> = chapters.iter().map(|chapter| chapter.level.clone()).collect();
        let (sender, pictures) = mpsc::channel();
        std::thread::spawn(move || {
            levels.into_iter().try_for_each(|level| sender.send(picture(level, bundle)))
        });
        Self { chapters, pictures: Some(pictures) }
    }

    pub fn reread_bests(&mut self, folders: &Folders) {
        self.chapters
            .iter_mut()
            .for_each(|chapter| chapter.best = bests::best_time(folders, chapter.level.map()));
    }

    /// Takes in the pictures that are ready. Returns whether any was still awaited.
    pub fn collect_pictures(&mut self) -> bool {
        let Some(pictures) = &self.pictures else { return false };
        let next = |chapter: &mut Chapter| pictures.try_recv().map(|picture| chapter.picture = Some(picture));
        let outcome = self.chapters.iter_mut().filter(|chapter| chapter.picture.is_none()).try_for_each(next);
        if outcome != Err(TryRecvError::Empty) {
            self.pictures = None;
        }
        true
    }

    pub fn awaits_pictures(&self) -> bool {
        self.pictures.is_some()
    }

    /// The first level that has not been finished.
    pub fn next(&self) -> Option<usize> {
        self.chapters.iter().position(|chapter| chapter.best.is_none())
    }

    pub fn finished(&self) -> usize {
        self.chapters.iter().filter(|chapter| chapter.best.is_some()).count()
    }

    pub fn count(&self, medal: Medal) -> usize {
        self.chapters.iter().filter(|chapter| chapter.medal() == Some(medal)).count()
    }

    /// The levels from `first` to the end, as `MAP` arguments.
    pub fn arguments_from(&self, first: usize) -> Vec<OsString> {
        self.chapters[first..].iter().map(|chapter| chapter.argument.as_str().into()).collect()
    }
}

fn picture(level: Arc<Level>, bundle: &Bundle) -> Picture {
    let ([width, height], mut scene) = (PICTURE, Scene::at_start(level.map()));
    scene.camera.fov = 80.0;
    let mut pixels = vec![0; width * height];
    let mut frame = Frame { pixels: &mut pixels, width, height };
    Renderer::new(Some(1)).draw(&Stage::new(level, bundle), &scene, Style::default(), &mut frame);
    Picture::opaque(width, pixels)
}
