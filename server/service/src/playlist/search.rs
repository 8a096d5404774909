//! Finding a map by the name that racers see, or by that of its file.

use std::sync::Arc;

use cubrace_assets::MapRef;
use cubrace_room::course::Course;

use super::{ListedMap, Playlist};

impl Playlist {
    /// The map with this file name or title, in any letter case: of the list, or else a bundled one. Titles
    /// come second, because to know one takes a load.
    pub(super) fn find_by_name(&self, name: &str) -> Option<(Option<MapRef>, Arc<Course>)> {
        let wanted = name.trim().to_lowercase();
        let (mut maps, _) = self.list();
        maps.retain(|map| !matches!(map, ListedMap::ToLoad(MapRef::FreshMaze)));
        maps.extend(
            cubrace_assets::campaign(self.bundle)
                .into_iter()
                .map(ListedMap::ToLoad),
        );

        let load = |map: &ListedMap| match map {
            ListedMap::Loaded(course) => Some((None, course.clone())),
            ListedMap::ToLoad(source) => {
                Some((Some(source.clone()), self.loader.get(source).course().ok()?))
            }
        };
        let by_file = maps
            .iter()
            .filter(|map| has_file_name(map, &wanted))
            .find_map(load);
        by_file.or_else(|| {
            let mut loaded = maps.iter().filter_map(load);
            loaded.find(|(_, course)| course.name.to_lowercase() == wanted)
        })
    }
}

/// Whether the map's file is called `wanted`, with or without its extension.
fn has_file_name(map: &ListedMap, wanted: &str) -> bool {
    let ListedMap::ToLoad(source) = map else {
        return false;
    };
    let Some(file) = source.file() else {
        return false;
    };
    let mut names = [file.file_name(), file.file_stem()].into_iter().flatten();
    names.any(|name| name.to_string_lossy().to_lowercase() == wanted)
}
