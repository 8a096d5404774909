//! The board's style, scripts, fonts and art, which hold nothing of the game.

use cubrace_assets::bundle::AssetBundle;

use crate::http::response::{self, CSS, HttpResponse, JAVASCRIPT};
use crate::http::site::code_file;

const SCRIPTS: [(&str, &str); 8] = [
    ("course.js", include_str!("page/course.js")),
    ("dom.js", include_str!("page/dom.js")),
    ("link.js", include_str!("page/link.js")),
    ("main.js", include_str!("page/main.js")),
    ("podium.js", include_str!("page/podium.js")),
    ("stage.js", include_str!("page/stage.js")),
    ("table.js", include_str!("page/table.js")),
    ("tables.js", include_str!("page/tables.js")),
];

/// The file at this path, if it is one of the board's.
pub fn respond(path: &str, bundle: &'static AssetBundle) -> Option<HttpResponse> {
    let name = path.strip_prefix("/board/")?;
    if let Some((_, script)) = SCRIPTS.iter().find(|(script, _)| *script == name) {
        return Some(response::ok(JAVASCRIPT, *script));
    }
    match name {
        "page.css" => Some(response::ok(CSS, include_str!("page/page.css"))),
        "upright.ttf" | "italic.ttf" => {
            let (_, font) = code_file(bundle.web.get_file(format!("built/{name}.gz"))?)?;
            Some(response::ok("font/ttf", font.plain_bytes()))
        }
        _ => art(&format!("ui/{}", name.strip_suffix(".png")?), bundle),
    }
}

fn art(name: &str, bundle: &AssetBundle) -> Option<HttpResponse> {
    Some(response::ok(
        "image/png",
        bundle.textures.png(name)?.into_owned(),
    ))
}
