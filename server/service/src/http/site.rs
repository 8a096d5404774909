//! The browser client's files, as a server hands them out or `server web` writes them.
//!
//! All but `index.html` have a hash of their contents in their paths. So a browser keeps them for good,
//! and asks only for that page again.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::OnceLock;

use bytes::Bytes;
use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::bundled_ghosts;
use cubrace_core::digest::Digest;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use hyper::{StatusCode, header};
use include_dir::{Dir, File};
use serde_json::json;

use super::response::{self, CSS, HTML, HttpRequest, HttpResponse, JAVASCRIPT};

const INDEX: &str = "index.html";
/// No other site may frame the game, which would join it unseen.
const PAGE_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
    img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// The hexadecimal digits of a hash in a path.
const HASH_DIGITS: usize = 12;

/// The files, by their paths.
pub struct WebSite(BTreeMap<String, SiteFile>);

pub struct SiteFile {
    media_type: &'static str,
    bytes: Bytes,
    is_gzipped: bool,
    /// The contents of a gzipped file, once someone has asked for them. All who do then share them.
    inflated: OnceLock<Bytes>,
    etag: String,
}

impl SiteFile {
    fn new(media_type: &'static str, bytes: impl Into<Bytes>, is_gzipped: bool) -> Self {
        let bytes = bytes.into();
        let etag = format!("W/\"{}\"", short_hash(&bytes));
        Self {
            media_type,
            bytes,
            is_gzipped,
            inflated: OnceLock::new(),
            etag,
        }
    }

    fn compressing(media_type: &'static str, plain: &[u8]) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        let gzipped = encoder.write_all(plain).and_then(|()| encoder.finish());
        Self::new(media_type, gzipped.expect("memory takes any file"), true)
    }

    /// The contents, uncompressed.
    pub fn plain_bytes(&self) -> Bytes {
        if !self.is_gzipped {
            return self.bytes.clone();
        }
        let inflate = || {
            let mut plain = Vec::new();
            GzDecoder::new(&self.bytes[..])
                .read_to_end(&mut plain)
                .expect("the built-in files are whole");
            plain.into()
        };
        self.inflated.get_or_init(inflate).clone()
    }
}

impl WebSite {
    /// `game_name` is that of the server's game. With none, the page offers only solo play.
    pub fn new(bundle: &'static AssetBundle, game_name: Option<&str>) -> Self {
        let mut files = BTreeMap::new();
        let mut art_hashes = BTreeMap::new();
        for name in bundle.textures.names() {
            let Some(png) = bundle.textures.png(&name) else {
                continue;
            };
            let hash = short_hash(&png);
            let file = SiteFile::new("image/png", Bytes::from_owner(png), false);
            files.insert(format!("art/{name}.{hash}.png"), file);
            art_hashes.insert(name, hash);
        }

        // The page is told each searched run's time, and fetches the run only to race it.
        let mut ghosts = BTreeMap::new();
        for ghost in bundled_ghosts(bundle) {
            let hash = short_hash(ghost.file);
            let file = SiteFile::new("application/octet-stream", ghost.file, false);
            files.insert(format!("ghosts/{hash}.replay"), file);
            ghosts.insert(
                format!("{:.16}", ghost.course),
                json!({ "time": ghost.time, "hash": hash }),
            );
        }

        // The code is in one folder, so that its modules can name each other plainly.
        let code: Vec<_> = files_below(&bundle.web)
            .into_iter()
            .filter_map(code_file)
            .collect();
        let contents: String = code
            .iter()
            .map(|(name, file)| format!("{name}{}", file.etag))
            .collect();
        let folder = format!("app/{}", short_hash(contents.as_bytes()));
        let mut preloads = String::new();
        for (name, file) in code {
            if name.ends_with(".js") && name != "boot.js" {
                preloads += &format!("<link rel=\"modulepreload\" href=\"{folder}/{name}\" />");
            }
            files.insert(format!("{folder}/{name}"), file);
        }

        // No name can end the script element that this is in.
        let config = json!({ "game": game_name, "art": art_hashes, "ghosts": ghosts })
            .to_string()
            .replace('<', "\\u003c");
        let template = bundle
            .web
            .get_file(INDEX)
            .and_then(File::contents_utf8)
            .unwrap_or_default();
        let index = template
            .replace("{{app}}", &folder)
            .replace("{{preloads}}", &preloads)
            .replace("{{config}}", &config);
        files.insert(INDEX.into(), SiteFile::compressing(HTML, index.as_bytes()));
        Self(files)
    }

    pub fn files(&self) -> &BTreeMap<String, SiteFile> {
        &self.0
    }

    /// None if the request is for none of these files.
    pub(super) fn respond(&self, request: &HttpRequest) -> Option<HttpResponse> {
        let name = match request.uri().path().strip_prefix('/')? {
            "" => INDEX,
            name => name,
        };
        let file = self.0.get(name)?;
        let has_it = response::header_items(request, header::IF_NONE_MATCH, b',')
            .any(|etag| etag == file.etag);
        let takes_gzip = response::header_items(request, header::ACCEPT_ENCODING, b',')
            .any(|coding| coding == "gzip");
        let mut response;
        if has_it {
            response = response::ok(file.media_type, Bytes::new());
            *response.status_mut() = StatusCode::NOT_MODIFIED;
        } else if file.is_gzipped && takes_gzip {
            response = response::ok(file.media_type, file.bytes.clone());
            response::set_header(&mut response, header::CONTENT_ENCODING, "gzip");
        } else {
            response = response::ok(file.media_type, file.plain_bytes());
        }
        let caching = if name == INDEX {
            "no-cache"
        } else {
            "public, max-age=31536000, immutable"
        };
        response::set_header(&mut response, header::CACHE_CONTROL, caching);
        response::set_header(&mut response, header::ETAG, &file.etag);
        response::set_header(&mut response, header::VARY, "Accept-Encoding");
        response::set_header(&mut response, header::CONTENT_SECURITY_POLICY, PAGE_POLICY);
        Some(response)
    }
}

fn files_below(folder: &'static Dir<'static>) -> Vec<&'static File<'static>> {
    folder
        .files()
        .chain(folder.dirs().flat_map(files_below))
        .collect()
}

/// A file of the client's code with its name, unless it is of a kind that is not served. A `.gz` has
/// been compressed ahead of time.
pub(super) fn code_file(file: &'static File<'static>) -> Option<(String, SiteFile)> {
    let path = file.path().to_str()?;
    let name = path.strip_suffix(".gz").unwrap_or(path);
    let media_type = match Path::new(name).extension()?.to_str()? {
        "js" => JAVASCRIPT,
        "css" => CSS,
        "wasm" => "application/wasm",
        "ttf" => "font/ttf",
        "txt" => response::TEXT,
        _ => return None,
    };
    let served = if name == path {
        SiteFile::compressing(media_type, file.contents())
    } else {
        SiteFile::new(media_type, file.contents(), true)
    };
    Some((name.to_owned(), served))
}

fn short_hash(bytes: &[u8]) -> String {
    format!("{:.HASH_DIGITS$}", Digest::of(bytes))
}
