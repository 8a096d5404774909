//! The author's own images: reading those that the map names, adding more, and which are saved with it.

use std::sync::Arc;

use cubrace_assets::art_name;
use cubrace_core::text::capitalise;

use super::ui::EditorPage;
use super::{Editor, EditorRequest, ImageFile};

impl Editor {
    /// The images that the map names and that have been read, by the paths that it writes.
    fn used_images(&self) -> impl Iterator<Item = (&String, &ImageFile)> {
        self.map
            .symbols()
            .images()
            .iter()
            .filter_map(|image| match self.images.get(&image.path) {
                Some(Some(Ok(file))) => Some((&image.path, &**file)),
                _ => None,
            })
    }

    /// The used images that are saved with the map, with their files' bytes.
    pub(super) fn carried_images(&self) -> impl Iterator<Item = (&String, &Arc<[u8]>)> {
        self.used_images()
            .filter_map(|(written, file)| Some((written, file.carried.as_ref()?)))
    }

    /// The paths of the used images that the map names where they lie.
    pub(super) fn linked_images(&self) -> Vec<String> {
        let linked = self
            .used_images()
            .filter(|(_, file)| file.carried.is_none());
        linked.map(|(written, _)| written.clone()).collect()
    }

    /// Asks for the images that the map names and that have not been asked for.
    pub(super) fn request_images(&mut self) {
        let paths = self.map.symbols().images().iter().map(|image| &image.path);
        let written: Vec<String> = paths
            .filter(|path| art_name(path).is_none() && !self.images.contains_key(*path))
            .cloned()
            .collect();
        if !written.is_empty() {
            self.images
                .extend(written.iter().map(|path| (path.clone(), None)));
            self.requests.push(EditorRequest::ReadImages {
                map: self.file.path.clone(),
                written,
            });
        }
    }

    pub(super) fn on_image_added(&mut self, added: Result<(String, ImageFile), String>) {
        match added {
            Ok((written, image)) => {
                self.images
                    .insert(written.clone(), Some(Ok(Arc::new(image))));
                self.checked_revision = None;
                match self.page {
                    Some(EditorPage::Art { target, .. }) => self.set_look(target, Some(written)),
                    _ => self.tell("The image is now among those under Art and Look"),
                }
            }
            Err(cause) => self.warn(capitalise(format_args!(
                "that image cannot be used: {cause}"
            ))),
        }
    }
}

/// A written path without the parts that lead out of the map's folder. The rest is still found by its ending.
pub fn path_within_folder(written: &str) -> String {
    let names = written
        .split(['/', '\\'])
        .filter(|name| !matches!(*name, "" | "." | "..") && !name.contains(':'));
    names.collect::<Vec<_>>().join("/")
}
