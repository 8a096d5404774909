//! The replay viewer. A [`ReplayViewer`] keeps the playback time and the camera, and produces the
//! same [`RaceView`] as a live race does. Its `ReplaySeeker` simulates the race up to any tick.

mod seeker;
mod timeline_bar;
mod top_down;

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use cubrace_core::protocol::{LiveStandings, RacerId, RoomMember};
use cubrace_core::replay::{RecordedRacer, Replay};
use cubrace_core::solver::{self, DistanceField};
use cubrace_core::standings::rank;
use cubrace_core::time::{Millis, TICKS_PER_SECOND, Tick};
use cubrace_render::scene::{Entity, EntityKind, Scene};

use crate::finish_camera;
use crate::replica::interpolate_pose;
use crate::settings::Control;
use crate::view::{FeedbackEvent, PlayerRole, RacePhase, RaceView};
use seeker::ReplaySeeker;

/// The control that races the run being watched.
pub const RACE_CONTROL: Control = Control::Respawn;
const SPEEDS: [f64; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const DEFAULT_SPEED_INDEX: usize = 3;
/// How far one press of a seek key moves.
const SEEK_TICKS: f64 = 3.0 * TICKS_PER_SECOND as f64;

/// A replay being watched.
pub struct ReplayViewer {
    seeker: ReplaySeeker,
    /// Ranks the racers who have not finished. None for a lone racer, or a map with no route.
    distances: Option<DistanceField>,
    /// The playback position, in ticks with a fraction.
    time: f64,
    /// An index into [`SPEEDS`].
    speed_index: usize,
    paused: bool,
    /// The racer whom the camera follows, as an index into the final placings.
    followed_placing: usize,
    /// Whether to show the top-down view in place of the first-person one.
    pub is_top_down: bool,
    /// The race as of the last call to [`Self::advance`].
    pub view: RaceView,
}

impl ReplayViewer {
    /// Starts playing `replay` from the beginning, following the winner.
    pub fn new(replay: Replay) -> Self {
        let racers = &replay.recording.racers;
        let members = (0..)
            .map(RacerId)
            .zip(racers)
            .map(|(id, racer)| (id, room_member(id, racer)))
            .collect();
        let view = RaceView {
            level: Some(replay.level.clone()),
            phase: RacePhase::Racing,
            members: Arc::new(members),
            ..RaceView::default()
        };
        let map = replay.level.map();
        let distances = if racers.len() > 1 {
            solver::find_route(map).map(|route| DistanceField::new(map, &route))
        } else {
            None
        };
        let mut viewer = Self {
            seeker: ReplaySeeker::new(replay),
            distances,
            time: 0.0,
            speed_index: DEFAULT_SPEED_INDEX,
            paused: false,
            followed_placing: 0,
            is_top_down: false,
            view,
        };
        viewer.advance(Duration::ZERO);
        viewer
    }

    pub fn replay(&self) -> &Replay {
        &self.seeker.replay
    }

    /// Whether the picture changes by itself, because the replay is playing or seeking.
    pub fn is_animating(&self) -> bool {
        self.is_playing() || self.is_seeking()
    }

    /// Plays on for `elapsed` of real time and updates the view. Returns the events of the racer
    /// being followed, except those that a seek passes over.
    pub fn advance(&mut self, elapsed: Duration) -> Vec<FeedbackEvent> {
        let was_seeking = self.is_seeking();
        if self.is_playing() && !was_seeking {
            let ticks = elapsed.as_secs_f64() * SPEEDS[self.speed_index] * TICKS_PER_SECOND as f64;
            self.seek(self.time + ticks);
        }
        let followed = self.followed_racer();
        let mut events = Vec::new();
        self.seeker.run_towards(self.target_tick(), |racer, event| {
            if racer == followed && !was_seeking {
                events.push(FeedbackEvent::Own(event));
            }
        });
        self.update_view();
        events
    }

    /// Handles the press of a key. The race's controls have other meanings here.
    pub fn handle_control(&mut self, control: Control) {
        let racers = self.view.members.len();
        match control {
            Control::Use | Control::Ready => self.toggle_playback(),
            Control::TurnLeft => self.seek(self.time - SEEK_TICKS),
            Control::TurnRight => self.seek(self.time + SEEK_TICKS),
            Control::Restart => self.seek(0.0),
            Control::Slower => self.speed_index = self.speed_index.saturating_sub(1),
            Control::Faster => self.speed_index = (self.speed_index + 1).min(SPEEDS.len() - 1),
            Control::ZoomIn => {
                self.followed_placing = (self.followed_placing + racers - 1) % racers
            }
            Control::ZoomOut => self.followed_placing = (self.followed_placing + 1) % racers,
            Control::Standings => self.is_top_down = !self.is_top_down,
            _ => {}
        }
    }

    /// Pauses or resumes. At the end, plays again from the start.
    fn toggle_playback(&mut self) {
        if self.time >= self.length() {
            self.time = 0.0;
            self.paused = false;
        } else {
            self.paused = !self.paused;
        }
    }

    fn seek(&mut self, time: f64) {
        self.time = time.clamp(0.0, self.length());
    }

    /// The replay's length, in ticks.
    fn length(&self) -> f64 {
        self.seeker.replay.recording.length.0 as f64
    }

    fn is_playing(&self) -> bool {
        !self.paused && self.time < self.length()
    }

    fn is_seeking(&self) -> bool {
        self.seeker.tick() != self.target_tick()
    }

    /// The tick to simulate up to. The picture is interpolated between it and the one before.
    fn target_tick(&self) -> Tick {
        Tick(self.time.ceil() as u64)
    }

    /// The index of the racer whom the camera follows.
    pub fn followed_racer(&self) -> usize {
        self.seeker.replay.recording.placings[self.followed_placing].racer
    }

    fn update_view(&mut self) {
        let followed = self.followed_racer();
        let playback = &self.seeker.playback;
        let racer = playback.racer(followed);
        // During a long seek the simulation lags behind, and the picture shows how far it has got.
        let tick = self.seeker.tick().0 as f64;
        let time = self.time.clamp(tick - 1.0, tick);
        let scene = self.build_scene(time, time + 1.0 - tick);

        self.view.standings = self.live_standings();
        self.view.clock = racer
            .finish_time
            .unwrap_or(Millis((1000.0 * scene.seconds) as u64));
        self.view.scene = scene;
        self.view.keys = racer.keys;
        self.view.body = Some(racer.body);
        self.view.role = PlayerRole::Watching(RacerId(followed as u16));
        self.view.show_world(playback.world(followed), time);
    }

    /// The scene at `time`, which is a `fraction` of the way from the previous tick to this one.
    fn build_scene(&self, time: f64, fraction: f64) -> Scene {
        let ReplaySeeker {
            replay,
            playback,
            previous_bodies,
            ..
        } = &self.seeker;
        let followed = self.followed_racer();
        let interpolate = |index: usize| {
            let bodies = [previous_bodies[index], playback.racer(index).body];
            interpolate_pose(
                bodies.map(|body| (body.position, body.heading)),
                1,
                fraction,
            )
        };

        let mut scene = Scene {
            seconds: time / TICKS_PER_SECOND as f64,
            ..Scene::default()
        };
        for (index, racer) in playback.racers().enumerate() {
            if index == followed || !playback.is_present(index) || racer.finish_time.is_some() {
                continue;
            }
            let interpolated = interpolate(index);
            let profile = &replay.recording.racers[index].profile;
            scene.entities.push(Entity {
                pose: interpolated.pose,
                kind: EntityKind::Racer {
                    name: profile.name.as_str().into(),
                    colour: profile.colour,
                    running: interpolated.running,
                    ghost: false,
                },
            });
        }

        scene.camera.pose = interpolate(followed).pose;
        if let Some(finish) = playback.racer(followed).finish_time {
            let since_finish = if self.time < self.length() {
                Duration::from_secs_f64(scene.seconds)
                    .saturating_sub(Duration::from_millis(finish.0))
            } else {
                // The recording ends with the last finish, which leaves the camera no time to move.
                Duration::MAX
            };
            finish_camera::back_away(&mut scene.camera.pose, replay.level.map(), since_finish);
        }
        scene.add_racer_state(playback.racer(followed), fraction);
        scene
    }

    fn live_standings(&self) -> LiveStandings {
        let map = self.seeker.replay.level.map();
        let racers = self.seeker.playback.racers();
        let placings = rank(map, self.distances.as_ref(), racers);
        let top = placings
            .iter()
            .map(|placing| placing.with_racer(RacerId(placing.racer as u16)));
        LiveStandings {
            top: top.collect(),
            racers: placings.len() as u32,
            ..LiveStandings::default()
        }
    }
}

/// A recorded racer as a member of a room, which is how the HUD finds names and colours.
fn room_member(id: RacerId, racer: &RecordedRacer) -> RoomMember {
    RoomMember {
        id,
        profile: racer.profile.clone(),
        is_spectator: false,
        is_ready: true,
        is_away: false,
        points: 0,
        is_out: false,
        is_muted: false,
    }
}
