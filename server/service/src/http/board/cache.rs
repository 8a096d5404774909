//! The board's live data. It is cached, so that however many visitors ask, a room is queried only a few
//! times a second.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use cubrace_core::digest::Digest;
use cubrace_core::protocol::{Ballot, DEFAULT_ROOM, RoundId};
use cubrace_room::RoomOverview;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::camera::{BoardCamera, Shot};
use super::fog::RevealedCells;
use super::json::{self, BoardState};
use super::records::RecordTableReader;
use crate::admin::ServerState;
use crate::rooms::{LatestResults, RoomHandle, room_name};

/// How long a cached view is served before it is rebuilt.
const CACHE_LIFETIME: Duration = Duration::from_millis(100);
/// How long a room has to answer. Then the page is told that the server is in trouble.
const ROOM_TIMEOUT: Duration = Duration::from_secs(2);

/// Why there is nothing to show.
pub enum BoardError {
    /// No room has this name.
    NoSuchRoom(String),
    /// The room did not answer within [`ROOM_TIMEOUT`].
    RoomTimedOut,
}

/// The cached view and picture of each room that a visitor has asked for.
pub struct BoardCache {
    state: Arc<ServerState>,
    records: RecordTableReader,
    /// Each room's cache, by its name.
    rooms: parking_lot::Mutex<HashMap<String, Arc<RoomCache>>>,
}

/// One room's cache. Each part stays locked while it is rebuilt, so that requests which arrive
/// together share the work.
#[derive(Default)]
struct RoomCache {
    view: Mutex<RoomView>,
    camera: Mutex<BoardCamera>,
}

/// The responses for one room.
#[derive(Default)]
pub struct RoomView {
    built_at: Option<Instant>,
    pub state_json: Bytes,
    /// The body of `/results.json`, with the id of the results that it was made from.
    results_json: Option<(Digest, Bytes)>,
    /// The round and the course that `revealed` is of.
    round: Option<(RoundId, Digest)>,
    /// Names that round to the page. A room that reopens counts its rounds from 1 again.
    pub round_id: String,
    pub revealed: RevealedCells,
    pub ballot: Option<Arc<Ballot>>,
    shot: Option<Shot>,
}

impl RoomView {
    pub fn results_json(&self) -> Option<Bytes> {
        self.results_json.as_ref().map(|(_, json)| json.clone())
    }

    fn update_results(&mut self, latest: Option<&LatestResults>) {
        let id = self.results_json.as_ref().map(|(id, _)| *id);
        if id != latest.map(|latest| latest.id) {
            self.results_json =
                latest.map(|latest| (latest.id, json::results_json(latest).to_string().into()));
        }
    }

    /// Adds the cells that have been explored since the last call, and returns the room's overview.
    /// None if it has closed.
    async fn update_from(&mut self, room: &RoomHandle) -> Result<Option<RoomOverview>, BoardError> {
        let known_round = self.round;
        let known_cells = self.revealed.explored;
        let answer = room.run(move |task| {
            let overview = task.room.overview();
            let explored = task.room.explored_cells();
            // A room that has reopened may repeat a round's id, with fewer cells explored.
            let is_new_round = known_round != Some((overview.round, overview.course.digest))
                || known_cells > explored.len();
            let first_new = if is_new_round { 0 } else { known_cells };
            let cells = explored[first_new..].to_vec();
            (overview, is_new_round, cells)
        });
        let answer = timeout(ROOM_TIMEOUT, answer)
            .await
            .map_err(|_| BoardError::RoomTimedOut)?;
        let Some((overview, is_new_round, cells)) = answer else {
            return Ok(None);
        };
        if is_new_round {
            self.round = Some((overview.round, overview.course.digest));
            self.round_id = format!("{:.12}", Digest(cubrace_native::net::fresh_entropy().0));
            self.revealed = RevealedCells::default();
        }
        self.revealed.extend(overview.course.map(), &cells);
        Ok(Some(overview))
    }
}

impl BoardCache {
    pub fn new(state: Arc<ServerState>) -> Self {
        Self {
            records: RecordTableReader::new(state.rooms.clone()),
            state,
            rooms: Default::default(),
        }
    }

    /// Runs `read` on a fresh view of the room that was asked for.
    pub async fn with_view<T>(
        &self,
        wanted: Option<&str>,
        read: impl FnOnce(&RoomView) -> T,
    ) -> Result<T, BoardError> {
        let (name, cache) = self.get_or_create(wanted)?;
        let mut view = cache.view.lock().await;
        if view
            .built_at
            .is_none_or(|built_at| built_at.elapsed() >= CACHE_LIFETIME)
        {
            self.rebuild(&name, &mut view).await?;
        }
        Ok(read(&view))
    }

    /// The leader's view as a JPEG, or outside a race the view from the start. None if the room is closed.
    pub async fn picture(&self, wanted: Option<&str>) -> Result<Option<Bytes>, BoardError> {
        let (name, cache) = self.get_or_create(wanted)?;
        let Some(room) = self.state.rooms.rooms().remove(&name) else {
            return Ok(None);
        };
        let shot = cache.view.lock().await.shot;
        let mut camera = cache.camera.lock().await;
        if let Some(jpeg) = camera.recent() {
            return Ok(Some(jpeg));
        }
        let answer = room.run(move |task| {
            let view = shot.and_then(|shot| task.room.view_of(shot.racer));
            (task.room.course().clone(), view)
        });
        let answer = timeout(ROOM_TIMEOUT, answer)
            .await
            .map_err(|_| BoardError::RoomTimedOut)?;
        let Some((course, view)) = answer else {
            return Ok(None);
        };
        Ok(camera
            .draw(course, view, self.state.rooms.config.playlist.bundle())
            .await)
    }

    /// The name and the cache of the room that was asked for. With no name it is the default room,
    /// unless only others are in use.
    fn get_or_create(&self, wanted: Option<&str>) -> Result<(String, Arc<RoomCache>), BoardError> {
        let manager = &self.state.rooms;
        let open = manager.rooms();
        let is_in_use =
            |name: &str| open.contains_key(name) || manager.latest_results(name).is_some();
        let exists = |name: &str| name == DEFAULT_ROOM || is_in_use(name);
        let name = match (wanted, open.keys().next()) {
            (Some(wanted), _) => room_name(wanted),
            (None, Some(other)) if !is_in_use(DEFAULT_ROOM) => other.clone(),
            (None, _) => DEFAULT_ROOM.into(),
        };
        if !exists(&name) {
            return Err(BoardError::NoSuchRoom(name));
        }
        let mut rooms = self.rooms.lock();
        if !rooms.contains_key(&name) {
            rooms.retain(|name, _| exists(name));
        }
        let cache = rooms.entry(name.clone()).or_default().clone();
        Ok((name, cache))
    }

    async fn rebuild(&self, name: &str, view: &mut RoomView) -> Result<(), BoardError> {
        let overview = match self.state.rooms.rooms().get(name) {
            Some(room) => view.update_from(room).await?,
            None => None,
        };
        let latest = self.state.rooms.latest_results(name);
        view.update_results(latest.as_deref());
        if overview.is_none() {
            view.round = None;
            view.revealed = RevealedCells::default();
        }

        // Any other course in the records is someone's private history.
        let mut courses = Vec::new();
        if let Some(overview) = &overview {
            courses.push((overview.course.digest, overview.course.name.clone()));
            view.shot = Shot::choose(view.shot, &overview.field);
        }
        courses.extend(
            latest
                .iter()
                .map(|latest| (latest.course, latest.map.clone())),
        );
        let vote = overview
            .as_ref()
            .and_then(|overview| overview.vote.as_ref());
        view.ballot = vote.map(|(ballot, _)| ballot.clone());

        let state = BoardState {
            server: &self.state,
            room: name,
            overview: overview.as_ref(),
            round_id: &view.round_id,
            revealed: view.revealed.count(),
            followed: view.shot.map(|shot| shot.racer),
            results_id: latest.map(|latest| latest.id),
            records: &self.records.read(courses).await,
        };
        view.state_json = state.to_json().to_string().into();
        view.built_at = Some(Instant::now());
        Ok(())
    }
}
