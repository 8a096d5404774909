//! Makes a solved map a tour, if that is wanted, and sets its par time.

use cubrace_core::autopilot::par_time;
use cubrace_core::map::Map;
use cubrace_core::solver::{Route, find_route};
use cubrace_core::time::Millis;
use cubrace_core::tour::{SHORT_PAR, tour_of};

use crate::TourChoice;

/// A map as it will be raced, with its route and its par time.
pub struct TimedMap {
    pub map: Map,
    pub route: Option<Route>,
    pub par: Option<Millis>,
}

impl TimedMap {
    /// The map, or its tour if `choice` asks for one and there is room.
    pub fn new(map: Map, route: Option<Route>, choice: TourChoice) -> Self {
        if choice == TourChoice::Always
            && let Some(tour) = Self::tour(&map)
        {
            return tour;
        }
        let par = route.as_ref().and_then(|route| par_time(&map, route));
        if choice == TourChoice::IfShort
            && par.is_some_and(|par| par < SHORT_PAR)
            && let Some(tour) = Self::tour(&map)
        {
            return tour;
        }
        Self { map, route, par }
    }

    /// The tour of a map that can be finished. None if it has no room for one.
    pub fn tour(map: &Map) -> Option<Self> {
        let map = tour_of(map)?;
        let route = find_route(&map)?;
        Some(Self {
            par: par_time(&map, &route),
            route: Some(route),
            map,
        })
    }
}
