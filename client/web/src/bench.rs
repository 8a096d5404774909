//! `?bench=MAP`: times the renderer as `client bench` does, and then the way to the canvas.

use std::hint::black_box;
use std::sync::Arc;

use cubrace_assets::{LoadOptions, campaign, load_built_in};
use cubrace_game::benchmark::{DEFAULT_FRAMES, Samples, turning_scene};
use cubrace_game::frame_size::{FrameSize, FrameSizeError};
use cubrace_render::{Frame, PixelBuffer, RenderLevel, RenderOptions, Renderer};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::bundle::{self, BUNDLE};
use crate::{options, page};

/// How many frames are timed together, because a page's clock is as coarse as a frame is short.
const BATCH: u32 = 10;

#[derive(Serialize)]
struct BenchReport {
    width: usize,
    height: usize,
    frames: u32,
    frame_ms: f64,
    /// Converting a frame's pixels, and putting them on the canvas.
    present_ms: f64,
}

/// Runs the benchmark, and shows its figures or its error on the page.
#[wasm_bindgen(js_name = runBench)]
pub async fn run_bench(map: String) {
    match measure(&map).await {
        Ok(report) => {
            if options::is_set("json") {
                page::print(&page::to_json(&report));
            }
            page::show_message(&format!(
                "{}x{}: {:.3} ms a frame, and {:.3} ms to show it",
                report.width, report.height, report.frame_ms, report.present_ms
            ));
        }
        Err(error) => page::show_message(&error),
    }
}

async fn measure(name: &str) -> Result<BenchReport, String> {
    let size = page::url_parameter("size").unwrap_or_else(|| "1920x1080".into());
    let FrameSize { width, height } = size
        .parse()
        .map_err(|error: FrameSizeError| error.to_string())?;
    let map = if name.is_empty() {
        Ok(campaign(&BUNDLE).remove(0))
    } else {
        bundle::find_map(name)
    };
    let loaded =
        map.and_then(|map| load_built_in(&map, page::fresh_seed, &LoadOptions::default(), &BUNDLE));
    let level = Arc::new(loaded.map_err(|error| error.summary())?.level);
    bundle::fetch_art(&level).await;
    let level = RenderLevel::new(level, &BUNDLE);

    let mut renderer = Renderer::new(Some(1));
    let mut buffer = PixelBuffer::new(width * height);
    let mut frame = Frame {
        pixels: buffer.pixels(),
        width,
        height,
    };
    let mut draw = |frame: &mut Frame, index| {
        let scene = turning_scene(level.level().map(), index, DEFAULT_FRAMES);
        renderer.draw(&level, &scene, RenderOptions::default(), black_box(frame));
    };
    // A browser optimises code only once it has run for a while, and then in the background.
    for _ in 0..3 {
        (0..DEFAULT_FRAMES)
            .step_by(3)
            .for_each(|index| draw(&mut frame, index));
        page::next_task().await;
    }
    let frame_ms = median_ms(|index| draw(&mut frame, index));
    let present_ms = median_ms(|_| {
        frame.convert_to_rgba();
        page::present(frame.pixels, width, height);
    });
    Ok(BenchReport {
        width,
        height,
        frames: DEFAULT_FRAMES,
        frame_ms,
        present_ms,
    })
}

fn median_ms(mut work: impl FnMut(u32)) -> f64 {
    let samples = Samples::collect(DEFAULT_FRAMES / BATCH, |batch| {
        let began = page::now();
        (batch * BATCH..(batch + 1) * BATCH).for_each(&mut work);
        (page::now() - began) / BATCH
    });
    samples.percentile_ms(50)
}
