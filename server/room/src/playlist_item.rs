//! What a playlist is made from.

use std::ffi::OsString;
use std::fmt;
use std::sync::Arc;

use cubrace_assets::MapRef;

use crate::course::Course;

/// One or more maps that a server is asked to race.
#[derive(Clone)]
pub enum PlaylistItem {
    /// A `MAP` from the command line, or a dropped path. A folder is listed afresh before each race,
    /// and `daily` takes the date then.
    Argument(OsString),
    /// One map, which the server loads.
    Map(MapRef),
    /// A map that has been loaded already, and is not read or solved again.
    Loaded(Arc<Course>),
}

impl fmt::Debug for PlaylistItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(argument) => argument.fmt(f),
            Self::Map(map) => map.fmt(f),
            Self::Loaded(course) => course.name.fmt(f),
        }
    }
}

impl PartialEq for PlaylistItem {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Argument(own), Self::Argument(other)) => own == other,
            (Self::Map(own), Self::Map(other)) => own == other,
            (Self::Loaded(own), Self::Loaded(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }
}
