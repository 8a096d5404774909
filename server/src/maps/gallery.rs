//! A [`Gallery`] holds a map's images: found, decoded, and scaled down to what a level may carry.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use cubrace_shared::cub::{ART_PREFIX, ImageRef, ImageUse};
use cubrace_shared::map::{Bitmap, Image, ImageId, Level, Map, Paint, limits};
use image::imageops::FilterType;
use image::{DynamicImage, RgbaImage};

use super::Report;
use super::decode::{ImageFault, decode_image};
use super::fault::LoadFault;
use super::search::Tree;
use crate::bundle::Bundle;

/// A wall seldom covers more of the screen than this. A sky goes all the way round, and keeps more.
const KEPT_SIDE: u32 = 512;
/// Eight of the largest images, which bounds the time that small files of huge pictures can take.
const DECODED_PIXELS: u64 = 1 << 29;

#[derive(Default)]
pub struct Gallery {
    pictures: Vec<Picture>,
    /// For each of the map's references, its picture.
    named: Vec<usize>,
    by_file: HashMap<(PathBuf, u32), usize>,
    decoded_pixels: u64,
}

enum Picture {
    Bundled(String),
    Decoded(RgbaImage),
}

impl Gallery {
    /// Bundled art stands in for each image that is at fault.
    pub fn collect(
        references: &[ImageRef],
        map: Option<&Path>,
        bundle: &Bundle,
        report: &mut Report,
    ) -> Self {
        let tree = map.and_then(|map| Tree::around(map, std::env::home_dir().as_deref()).ok());
        let mut gallery = Self::default();
        for reference in references {
            let index = gallery.fetch(reference, tree.as_ref(), bundle).unwrap_or_else(|fault| {
                report.add(reference.place, fault);
                gallery.hang(Picture::Bundled(stand_in(reference.used_as).to_owned()))
            });
            gallery.named.push(index);
        }
        gallery
    }

    fn fetch(
        &mut self,
        reference: &ImageRef,
        tree: Option<&Tree>,
        bundle: &Bundle,
    ) -> Result<usize, LoadFault> {
        let written = reference.path.as_str();
        let art = written.to_ascii_lowercase().strip_prefix(ART_PREFIX).map(|name| name.replace('\\', "/"));
        let file = match (art, tree) {
            (Some(name), _) if bundle.art_file(&name).is_some() => {
                return Ok(self.hang(Picture::Bundled(name)));
            }
            (None, Some(tree)) => tree.find(written)?,
            _ => return Err(LoadFault::NoSuchArt(written.into())),
        };
        let side = if reference.used_as == ImageUse::Sky { limits::IMAGE_SIDE } else { KEPT_SIDE };
        if let Some(&index) = self.by_file.get(&(file.clone(), side)) {
            return Ok(index);
        }
        let image = self.decode(&file).map_err(|fault| LoadFault::BadImage(written.into(), fault))?;
        let index = self.hang(Picture::Decoded(shrunk(image, side)));
        self.by_file.insert((file, side), index);
        self.fit_the_limit();
        Ok(index)
    }

    fn decode(&mut self, file: &Path) -> Result<DynamicImage, ImageFault> {
        if self.decoded_pixels >= DECODED_PIXELS {
            return Err(ImageFault::TooMuchInAll);
        }
        decode_image(file)
            .inspect(|image| self.decoded_pixels += u64::from(image.width()) * u64::from(image.height()))
    }

    fn hang(&mut self, picture: Picture) -> usize {
        self.pictures.push(picture);
        self.pictures.len() - 1
    }

    /// Halves the largest image until they all fit.
    fn fit_the_limit(&mut self) {
        let mut decoded: Vec<_> = (self.pictures.iter_mut())
            .filter_map(|picture| match picture {
                Picture::Decoded(image) => Some(image),
                Picture::Bundled(_) => None,
            })
            .collect();
        while decoded.iter().map(|image| image.pixels().len()).sum::<usize>() > limits::PIXELS {
            let Some(largest) = decoded.iter_mut().max_by_key(|image| image.pixels().len()) else { return };
            let side = largest.width().max(largest.height()) / 2;
            **largest = shrunk(std::mem::take(*largest).into(), side);
        }
    }

    /// The level carries only the images that the map shows, in the order in which it first shows
    /// them, so it is the same however the header was ordered or its paths were spelt.
    pub fn furnish(self, map: Map) -> Level {
        let mut pictures: Vec<_> = self.pictures.into_iter().map(|picture| Some(picture.into())).collect();
        let mut images: Vec<Image> = Vec::new();
        let mut new_ids = HashMap::new();
        let mut renumber = |id: &mut ImageId| {
            let index = self.named[usize::from(id.0)];
            *id = *new_ids.entry(index).or_insert_with(|| {
                images.extend(pictures[index].take());
                ImageId(images.len() as u16 - 1)
            });
        };
        let mut parts = map.into_parts();
        parts.tiles.iter_mut().flat_map(|tile| &mut tile.look.sprite).for_each(&mut renumber);
        let paints = parts.tiles.iter_mut().flat_map(|tile| {
            let look = &mut tile.look;
            look.faces.iter_mut().flatten().chain([&mut look.floor]).chain(&mut look.ceiling)
        });
        for paint in paints.chain(&mut parts.sky) {
            if let Paint::Image(id) = paint {
                renumber(id);
            }
        }
        Map::try_from(parts)
            .and_then(|map| Level::new(map, images))
            .expect("the images were fitted to the limits")
    }
}

impl From<Picture> for Image {
    fn from(picture: Picture) -> Self {
        match picture {
            Picture::Bundled(name) => Self::Bundled(name),
            Picture::Decoded(image) => {
                Self::Pixels(Bitmap { width: image.width(), height: image.height(), rgba: image.into_raw() })
            }
        }
    }
}

fn stand_in(used_as: ImageUse) -> &'static str {
    match used_as {
        ImageUse::Sprite => "prop/barrel",
        ImageUse::Floor => "floor/stone",
        ImageUse::Wall => "wall/stone",
        ImageUse::Sky => "sky/day",
    }
}

/// With its shape kept, and neither side longer than `side`.
fn shrunk(image: DynamicImage, side: u32) -> RgbaImage {
    let longest = image.width().max(image.height());
    if longest <= side {
        return image.into_rgba8();
    }
    let [width, height] = [image.width(), image.height()].map(|length| (length * side / longest).max(1));
    // Averaging blocks is quick, but leaves steps unless the blocks are whole or large.
    let scale = |image: DynamicImage| match longest.is_multiple_of(side) || longest > 3 * side {
        true => image.thumbnail_exact(width, height).into_rgba8(),
        false => image.resize_exact(width, height, FilterType::Triangle).into_rgba8(),
    };
    if !image.color().has_alpha() {
        return scale(image);
    }
    // Weighted by alpha, or the unseen colour of clear pixels would fringe a sprite.
    let weighted = map_colours(image.into_rgba8(), |colour, alpha| (colour * alpha + 127) / 255);
    map_colours(scale(weighted.into()), |colour, alpha| (colour * 255 / alpha.max(1)).min(255))
}

fn map_colours(mut image: RgbaImage, change: impl Fn(u32, u32) -> u32) -> RgbaImage {
    for [colours @ .., alpha] in image.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
        *colours = colours.map(|colour| change(colour.into(), (*alpha).into()) as u8);
    }
    image
}
