//! The leader's own view, as a picture that the page asks for again and again.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use cubrace_assets::bundle::AssetBundle;
use cubrace_core::geometry::{Heading, Point};
use cubrace_core::protocol::RacerId;
use cubrace_core::standings::DriverKind;
use cubrace_render::scene::{Entity, EntityKind, Pose, Scene};
use cubrace_room::course::Course;
use cubrace_room::{FieldRow, RacerView};
use tokio::task::spawn_blocking;
use tokio::time::Instant;

use crate::pictures::LevelPainter;

const PICTURE_SIZE: [usize; 2] = [640, 360];
/// All who ask within this time get the same picture, which bounds the cost.
const FRAME_INTERVAL: Duration = Duration::from_millis(33);
/// The camera stays with a racer for this long, so that a close race does not make it flicker.
const MIN_SHOT: Duration = Duration::from_secs(4);

/// Whom the camera follows, and since when.
#[derive(Clone, Copy)]
pub struct Shot {
    pub racer: RacerId,
    began_at: Instant,
}

impl Shot {
    /// Chooses whom to follow: the best placed of those on the course. A person comes before any bot or
    /// autopilot, which would show everyone the way, and someone who is still in a knockout before those
    /// who are out.
    pub fn choose(previous: Option<Self>, field: &[FieldRow]) -> Option<Self> {
        let running = || field.iter().filter(|row| row.pose.is_some());
        let leader = running()
            .min_by_key(|row| (row.profile.driver != DriverKind::Person, row.is_out))?
            .id;
        if let Some(shot) = previous
            && (shot.racer == leader
                || shot.began_at.elapsed() < MIN_SHOT && running().any(|row| row.id == shot.racer))
        {
            return Some(shot);
        }
        Some(Self {
            racer: leader,
            began_at: Instant::now(),
        })
    }
}

/// Draws one room's pictures.
#[derive(Default)]
pub struct BoardCamera {
    painter: Option<LevelPainter>,
    latest: Option<(Instant, Bytes)>,
}

impl BoardCamera {
    /// The last picture, if it is too soon for another.
    pub fn recent(&self) -> Option<Bytes> {
        let (drawn_at, jpeg) = self.latest.as_ref()?;
        (drawn_at.elapsed() < FRAME_INTERVAL).then(|| jpeg.clone())
    }

    /// Draws a racer's view or, with none, the view from the course's start.
    pub async fn draw(
        &mut self,
        course: Arc<Course>,
        view: Option<RacerView>,
        bundle: &'static AssetBundle,
    ) -> Option<Bytes> {
        let began_at = Instant::now();
        let painter = self
            .painter
            .take()
            .filter(|painter| Arc::ptr_eq(painter.level(), &course.level));
        let draw = move || {
            let mut painter =
                painter.unwrap_or_else(|| LevelPainter::new(course.level.clone(), bundle));
            let scene = view.map_or_else(|| Scene::at_start(course.map()), scene_of);
            let jpeg = Bytes::from(painter.jpeg(scene, PICTURE_SIZE));
            (painter, jpeg)
        };
        let (painter, jpeg) = spawn_blocking(draw).await.ok()?;
        self.painter = Some(painter);
        self.latest = Some((began_at, jpeg.clone()));
        Some(jpeg)
    }
}

fn scene_of(view: RacerView) -> Scene {
    let pose = |position: Point, heading: Heading| Pose {
        position: position.in_cells(),
        heading: heading.degrees(),
    };
    let mut scene = Scene {
        seconds: view.tick.as_seconds(),
        ..Scene::default()
    };
    scene.camera.pose = pose(view.pose.0, view.pose.1);
    scene.set_world(&view.world, view.tick.0 as f64);
    scene.add_racer_state(&view.racer, 1.0);
    for (profile, position, heading) in view.rivals {
        let kind = EntityKind::Racer {
            name: profile.name.into(),
            colour: profile.colour,
            running: true,
            ghost: false,
        };
        scene.entities.push(Entity {
            pose: pose(position, heading),
            kind,
        });
    }
    scene
}
