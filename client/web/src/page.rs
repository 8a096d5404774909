//! What the page's JavaScript does for the game. Each block is one module of `web/`.

use std::time::Duration;

use cubrace_assets::{FRESH_SEEDS, UtcDate};
use cubrace_core::password::Entropy;
use js_sys::Uint8Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../environment.js")]
extern "C" {
    /// Milliseconds since the page opened, counting any time asleep.
    fn elapsed() -> f64;
    #[wasm_bindgen(js_name = unixTime)]
    fn unix_time() -> f64;
    #[wasm_bindgen(js_name = fillRandom)]
    fn fill_random(bytes: &mut [u8]);
    #[wasm_bindgen(js_name = urlParameter)]
    pub fn url_parameter(name: &str) -> Option<String>;
    /// None on a static web host.
    #[wasm_bindgen(js_name = gameName)]
    pub fn game_name() -> Option<String>;
    #[wasm_bindgen(js_name = serverAddress)]
    pub fn server_address() -> String;
    #[wasm_bindgen(js_name = isHidden)]
    pub fn is_hidden() -> bool;
    #[wasm_bindgen(js_name = hasTouchScreen)]
    pub fn has_touch_screen() -> bool;
    pub fn print(line: &str);
    pub fn reload();
    /// Has the game polled as soon as the running code has returned.
    pub fn wake();
    /// Lets the browser draw, and handle input.
    #[wasm_bindgen(js_name = nextTask)]
    pub async fn next_task();
}

#[wasm_bindgen(raw_module = "../screen.js")]
extern "C" {
    pub fn present(rgba: &[u32], width: usize, height: usize);
    #[wasm_bindgen(js_name = toggleFullScreen)]
    pub fn toggle_full_screen();
    #[wasm_bindgen(js_name = isFullScreen)]
    pub fn is_full_screen() -> bool;
    #[wasm_bindgen(js_name = saveScreenshot)]
    pub fn save_screenshot();
    /// Covers the game with a sentence.
    #[wasm_bindgen(js_name = showMessage)]
    pub fn show_message(text: &str);
}

#[wasm_bindgen(raw_module = "../art.js")]
extern "C" {
    #[wasm_bindgen(js_name = artNames)]
    pub fn art_names() -> Vec<String>;
    #[wasm_bindgen(js_name = hasArt)]
    pub fn has_art(name: &str) -> bool;
    /// Starts to fetch a file that has not come.
    #[wasm_bindgen(js_name = artBytes)]
    pub fn art_bytes(name: &str) -> Option<Vec<u8>>;
    /// Waits until no art is being fetched.
    #[wasm_bindgen(js_name = artSettled)]
    pub async fn art_settled();
}

#[wasm_bindgen(raw_module = "../ghosts.js")]
extern "C" {
    #[wasm_bindgen(js_name = ghostTime)]
    pub fn ghost_time(course: &str) -> Option<u32>;
    #[wasm_bindgen(js_name = fetchGhost, catch)]
    pub async fn fetch_ghost(course: &str) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen(raw_module = "../socket.js")]
extern "C" {
    /// A WebSocket to the page's own server. It wakes the game for each message.
    pub type GameSocket;
    #[wasm_bindgen(constructor)]
    pub fn new(path: &str) -> GameSocket;
    #[wasm_bindgen(method)]
    pub fn send(this: &GameSocket, bytes: &[u8]);
    #[wasm_bindgen(method)]
    pub fn receive(this: &GameSocket) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter, js_name = isClosed)]
    pub fn is_closed(this: &GameSocket) -> bool;
    #[wasm_bindgen(method)]
    pub fn close(this: &GameSocket);
}

#[wasm_bindgen(raw_module = "../storage.js")]
extern "C" {
    /// `area` is "local", which lasts, or "session", which is the tab's.
    #[wasm_bindgen(js_name = readText)]
    pub fn read_text(area: &str, key: &str) -> Option<String>;
    /// None removes it.
    #[wasm_bindgen(catch, js_name = writeText)]
    pub fn write_text(area: &str, key: &str, text: Option<&str>) -> Result<(), JsValue>;
    /// Gives the bytes, or undefined.
    #[wasm_bindgen(catch, js_name = readBlob)]
    pub async fn read_blob(store: &str, key: &str) -> Result<JsValue, JsValue>;
    /// The same, but it soon gives up waiting.
    #[wasm_bindgen(catch, js_name = readCachedBlob)]
    pub async fn read_cached_blob(store: &str, key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = writeBlob)]
    pub async fn write_blob(store: &str, key: &str, bytes: Vec<u8>) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = deleteBlob)]
    pub async fn delete_blob(store: &str, key: &str) -> Result<(), JsValue>;

    /// Gives an array of the keys, newest first.
    #[wasm_bindgen(catch, js_name = listBlobs)]
    pub async fn list_blobs(store: &str) -> Result<JsValue, JsValue>;
    /// Gives an array of every blob's bytes.
    #[wasm_bindgen(catch, js_name = readAllBlobs)]
    pub async fn read_all_blobs(store: &str) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen(raw_module = "../files.js")]
extern "C" {
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files(is_folder: bool);
    /// Hands the browser a file to download.
    #[wasm_bindgen(js_name = saveFile)]
    pub fn save_file(name: &str, bytes: Vec<u8>);

    /// The files of one drop or one pick.
    #[wasm_bindgen(typescript_type = "import('../files.js').GivenFiles")]
    pub type GivenFiles;
    #[wasm_bindgen(method)]
    pub fn paths(this: &GivenFiles) -> Vec<String>;
    /// Gives a file's bytes, if it has at most `limit`.
    #[wasm_bindgen(method, catch)]
    pub async fn read(this: &GivenFiles, path: &str, limit: f64) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen(raw_module = "../sound.js")]
extern "C" {
    #[wasm_bindgen(js_name = defineSound)]
    pub fn define_sound(id: u32, samples: &[f32], sample_rate: f32);
    #[wasm_bindgen(js_name = playSound)]
    pub fn play_sound(id: u32, left: f32, right: f32);
}

pub fn now() -> Duration {
    Duration::from_secs_f64(elapsed() / 1000.0)
}

pub fn fresh_entropy() -> Entropy {
    let mut bytes = [0; 32];
    fill_random(&mut bytes);
    Entropy(bytes)
}

pub fn fresh_seed() -> u64 {
    let mut bytes = [0; 8];
    fill_random(&mut bytes);
    u64::from_le_bytes(bytes) % FRESH_SEEDS
}

pub fn today() -> UtcDate {
    UtcDate::from_unix_time(unix_time() as u64)
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key here is text")
}

/// The bytes that a promise gave. None for undefined.
pub fn to_bytes(value: JsValue) -> Option<Vec<u8>> {
    Some(value.dyn_into::<Uint8Array>().ok()?.to_vec())
}

/// The message of an error that was thrown.
pub fn describe(error: JsValue) -> String {
    js_sys::Error::from(error)
        .message()
        .as_string()
        .unwrap_or_default()
}
