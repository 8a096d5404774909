//! The renderer's tests. A [`Fixture`] sets up a level and a camera, and takes a [`Screenshot`].

mod allocation;
mod classic_bugs;
mod equivalence;
mod light;
mod picture;
mod smoothness;

use std::sync::Arc;

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::cub::sketch;
use cubrace_core::map::{
    Bitmap, ImageId, Level, LevelImage, Map, MapParts, Paint, Rgb, Tile, TileKind,
};
use include_dir::include_dir;

use crate::scene::{Entity, EntityKind, Pose, Scene};
use crate::{Frame, RenderLevel, RenderOptions, Renderer};

static BUNDLE: AssetBundle = AssetBundle {
    textures: &include_dir!("$CARGO_MANIFEST_DIR/../../textures"),
    ..AssetBundle::EMPTY
};

const FLOOR: u32 = 0x30_3030;
const CEILING: u32 = 0x60_6060;
const WALL: u32 = 0xc0_c0c0;
const RED: u32 = 0xff_0000;
const GREEN: u32 = 0x00_ff00;
const BLUE: u32 = 0x00_00ff;
/// Alpha counts down from opaque in these tests' images, so that plain colours are opaque.
const SEE_THROUGH: u32 = 0xff00_0000;

fn rgb(pixel: u32) -> Rgb {
    let [_, red, green, blue] = pixel.to_be_bytes();
    Rgb([red, green, blue])
}

fn colour(pixel: u32) -> Paint {
    Paint::Colour(rgb(pixel))
}

fn racer(x: f64, y: f64, heading: f64) -> Entity {
    let kind = EntityKind::Racer {
        name: "Comet".into(),
        colour: rgb(RED),
        running: false,
        ghost: false,
    };
    Entity {
        pose: Pose {
            position: [x, y],
            heading,
        },
        kind,
    }
}

/// A map that a test can change, with a scene and a renderer.
struct Fixture {
    parts: MapParts,
    images: Vec<LevelImage>,
    scene: Scene,
    options: RenderOptions,
    renderer: Renderer,
}

impl Fixture {
    /// The map drawn in `text`, unshaded and in plain colours, seen from its start.
    fn new(text: &str) -> Self {
        let map = sketch(text);
        let mut fixture = Self {
            scene: Scene::at_start(&map),
            parts: map.into_parts(),
            images: Vec::new(),
            options: RenderOptions {
                shading: false,
                ..RenderOptions::default()
            },
            renderer: Renderer::new(Some(1)),
        };
        for tile in &mut fixture.parts.tiles {
            tile.appearance.floor = colour(FLOOR);
            tile.appearance.ceiling = Some(colour(CEILING));
        }
        fixture.paint_faces(TileKind::Wall, [colour(WALL); 4]);
        fixture
    }

    /// Adds an image to the level.
    fn image(
        &mut self,
        width: u32,
        height: u32,
        mut pixel: impl FnMut(u32, u32) -> u32,
    ) -> ImageId {
        let pixels =
            (0..width * height).map(|index| pixel(index % width, index / width) ^ SEE_THROUGH);
        let rgba = pixels
            .flat_map(|pixel| pixel.rotate_left(8).to_be_bytes())
            .collect();
        self.add(LevelImage::Pixels(Bitmap {
            width,
            height,
            rgba,
        }))
    }

    fn add(&mut self, image: LevelImage) -> ImageId {
        self.images.push(image);
        ImageId(self.images.len() as u16 - 1)
    }

    fn paint_faces(&mut self, kind: TileKind, faces: [Paint; 4]) {
        let tiles = self.parts.tiles.iter_mut().filter(|tile| tile.kind == kind);
        for tile in tiles {
            tile.appearance.faces = Some(faces);
        }
    }

    /// Gives one cell a tile of its own, to change.
    fn tile(&mut self, x: u32, y: u32) -> &mut Tile {
        let id = &mut self.parts.cells[(y * self.parts.width + x) as usize];
        let tile = self.parts.tiles[usize::from(id.0)].clone();
        id.0 = self.parts.tiles.len() as u16;
        self.parts.tiles.push_mut(tile)
    }

    fn place_camera(&mut self, x: f64, y: f64, heading: f64) -> &mut Self {
        self.scene.camera.pose = Pose {
            position: [x, y],
            heading,
        };
        self
    }

    fn level(&self) -> RenderLevel {
        let level = Level::new(
            Map::try_from(self.parts.clone()).unwrap(),
            self.images.clone(),
        )
        .unwrap();
        RenderLevel::new(Arc::new(level), &BUNDLE)
    }

    fn screenshot(&mut self) -> Screenshot {
        self.screenshot_of_size(321, 200)
    }

    fn screenshot_of_size(&mut self, width: usize, height: usize) -> Screenshot {
        let level = self.level();
        let mut pixels = vec![u32::MAX; width * height];
        self.renderer.draw(
            &level,
            &self.scene,
            self.options,
            &mut Frame {
                pixels: &mut pixels,
                width,
                height,
            },
        );
        assert!(
            pixels.iter().all(|&pixel| pixel <= 0xff_ffff),
            "a pixel was left out, or has alpha"
        );
        Screenshot {
            pixels,
            width,
            height,
        }
    }
}

/// A frame that has been drawn.
#[derive(PartialEq)]
struct Screenshot {
    pixels: Vec<u32>,
    width: usize,
    height: usize,
}

impl Screenshot {
    fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width + x]
    }

    fn centre(&self) -> u32 {
        self.at(self.width / 2, self.height / 2)
    }

    fn row(&self, y: usize) -> impl Iterator<Item = u32> {
        (0..self.width).map(move |x| self.at(x, y))
    }

    fn column(&self, x: usize) -> impl Iterator<Item = u32> {
        (0..self.height).map(move |y| self.at(x, y))
    }

    /// The colours along the horizon, from the left.
    fn horizon(&self) -> Vec<u32> {
        runs(self.row(self.height / 2))
    }

    fn count(&self, colour: u32) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == colour).count()
    }

    /// How many pixels are neither plain wall, floor nor ceiling.
    fn other_pixels(&self) -> usize {
        self.pixels.len() - self.count(WALL) - self.count(FLOOR) - self.count(CEILING)
    }
}

/// The colour of each run of equal pixels.
fn runs(pixels: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut pixels: Vec<_> = pixels.collect();
    pixels.dedup();
    pixels
}
