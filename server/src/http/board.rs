//! What the projector's page shows. However many ask, a room is looked at only a few times a second.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use cubrace_shared::protocol::DEFAULT_ROOM;
use image::ImageFormat;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use crate::admin::Office;
use crate::course::Course;
use crate::hub::{RoomHandle, room_name};
use crate::maps;
use crate::records::{Entry, Records};
use crate::room::{Contender, Overview};

const FRESH_FOR: Duration = Duration::from_millis(100);
/// The page says that the room is empty, rather than hang with it.
const PATIENCE: Duration = Duration::from_secs(2);
const RECORDS_SHOWN: u32 = 10;
const GOALS_SHOWN: usize = 64;

pub struct Board {
    office: Arc<Office>,
    /// A connection of its own, so that the page and the races never wait for each other.
    records: parking_lot::Mutex<Option<Records>>,
    /// By room. With none open, under no name.
    sheets: Mutex<HashMap<Option<String>, Sheet>>,
}

struct Sheet {
    made: Instant,
    state: Bytes,
    course: Option<Arc<Course>>,
    picture: Option<Bytes>,
}

impl Board {
    pub fn new(office: Arc<Office>) -> Self {
        Self { office, records: Default::default(), sheets: Mutex::default() }
    }

    pub async fn state(&self, room: Option<&str>) -> Bytes {
        self.with_sheet(room, |sheet| sheet.state.clone()).await
    }

    /// The room's map from above, without its route.
    pub async fn picture(&self, room: Option<&str>) -> Option<Bytes> {
        self.with_sheet(room, |sheet| {
            let course = sheet.course.as_ref()?;
            Some(sheet.picture.get_or_insert_with(|| picture_of(course)).clone())
        })
        .await
    }

    /// The room asked for, else the default one, else any.
    async fn with_sheet<T>(&self, wanted: Option<&str>, read: impl FnOnce(&mut Sheet) -> T) -> T {
        let (rooms, mut sheets) = (self.office.hub.rooms(), self.sheets.lock().await);
        let preferred = wanted.map(room_name).into_iter().chain([DEFAULT_ROOM.into()]);
        let name = preferred.chain(rooms.keys().cloned()).find(|name| rooms.contains_key(name));
        sheets.retain(|name, _| name.as_ref().is_none_or(|name| rooms.contains_key(name)));
        let sheet = match sheets.remove(&name) {
            Some(fresh) if fresh.made.elapsed() < FRESH_FOR => fresh,
            stale => {
                let overview = look_at(name.as_ref().map(|name| &rooms[name])).await;
                let state = self.describe(rooms.keys().collect(), name.as_deref(), overview.as_ref());
                let course = overview.map(|overview| overview.course);
                let same_course = stale.filter(|stale| {
                    stale.course.as_ref().zip(course.as_ref()).is_some_and(|(old, new)| Arc::ptr_eq(old, new))
                });
                let picture = same_course.and_then(|stale| stale.picture);
                Sheet { made: Instant::now(), state: state.to_string().into(), course, picture }
            }
        };
        read(sheets.entry(name).or_insert(sheet))
    }

    fn describe(&self, rooms: Vec<&String>, room: Option<&str>, overview: Option<&Overview>) -> Value {
        let hub = &self.office.hub;
        let mut records = self.records.lock();
        if records.is_none() {
            *records = Records::open_existing(&hub.options.data).ok().flatten();
        }
        let leaders = records
            .as_ref()
            .zip(overview)
            .map(|(records, shown)| records.leaders(shown.course.digest, RECORDS_SHOWN));
        let latest = records.as_ref().map(|records| records.latest_leaders(RECORDS_SHOWN));
        let [leaders, latest] = [leaders, latest].map(|entries| {
            entries.and_then(Result::ok).unwrap_or_default().iter().map(describe_record).collect::<Value>()
        });
        let contenders = overview.iter().flat_map(|overview| &overview.contenders);
        json!({
            "server": self.office.name,
            "racers": hub.racers(),
            "rooms": rooms,
            "room": room,
            "map": overview.map(|overview| describe_course(&overview.course)),
            "race": overview.map(|overview| overview.stage),
            "standings": contenders.map(describe_contender).collect::<Value>(),
            "records": leaders,
            "latest_records": latest,
        })
    }
}

async fn look_at(room: Option<&RoomHandle>) -> Option<Overview> {
    timeout(PATIENCE, room?.visit(|task| task.room.overview())).await.ok()?
}

fn picture_of(course: &Course) -> Bytes {
    let mut png = Cursor::new(Vec::new());
    maps::plot(course.map(), None, &[]).write_to(&mut png, ImageFormat::Png).expect("memory takes any PNG");
    png.into_inner().into()
}

fn describe_course(course: &Course) -> Value {
    let map = course.map();
    json!({
        "name": course.name,
        "course": course.digest.to_string(),
        "width": map.width(),
        "height": map.height(),
        "goals": map.goals().take(GOALS_SHOWN).map(|goal| json!([goal.x, goal.y])).collect::<Value>(),
        "par_ms": course.par,
    })
}

fn describe_contender(contender: &Contender) -> Value {
    let rounded = |value: f64| (value * 100.0).round() / 100.0;
    json!({
        "id": contender.id,
        "name": contender.profile.name,
        "driver": contender.profile.driver,
        "colour": format!("#{:06x}", contender.profile.colour.pixel()),
        "place": contender.place,
        "time_ms": contender.time,
        "points": contender.points,
        "at": contender.body.map(|body| body.position.in_cells().map(rounded)),
        "heading": contender.body.map(|body| body.heading.degrees().round()),
    })
}

/// Without the racer's key, which is the keeper's business.
fn describe_record(entry: &Entry) -> Value {
    json!({ "map": entry.map, "name": entry.name, "driver": entry.driver, "time_ms": entry.time_ms })
}
