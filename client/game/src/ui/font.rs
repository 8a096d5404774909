//! The UI's typeface, Inter. Each [`Glyph`] is rasterised at the size that it is shown, and cached.

use std::collections::HashMap;

use ab_glyph::{Font as _, VariableFont};
use cubrace_render::surface::Mask;
use damascene_fonts_inter::{INTER_VARIABLE, INTER_VARIABLE_ITALIC};
use swash::shape::ShapeContext;
use swash::{FontRef, GlyphId};

/// The size at which a cache is cleared. It is several screens' worth.
const MAX_CACHE_ENTRIES: usize = 4096;
/// How many positions within a pixel a glyph may begin at, so that small text is evenly spaced.
pub const SUBPIXEL_POSITIONS: u8 = 3;

/// The files of Inter.
#[derive(Clone, Copy)]
pub struct Typeface {
    pub upright: &'static [u8],
    pub italic: &'static [u8],
}

impl Typeface {
    /// The whole of it. A browser downloads a subset instead.
    pub const FULL: Self = Self {
        upright: INTER_VARIABLE,
        italic: INTER_VARIABLE_ITALIC,
    };

    fn file(self, face: FontFace) -> &'static [u8] {
        if face == FontFace::Display {
            self.italic
        } else {
            self.upright
        }
    }

    fn outlines(self, face: FontFace) -> ab_glyph::FontRef<'static> {
        let mut font =
            ab_glyph::FontRef::try_from_slice(self.file(face)).expect("the embedded font is valid");
        for (axis, value) in face.variations() {
            font.set_variation(axis, value);
        }
        font
    }
}

/// A weight and slant of the typeface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FontFace {
    Plain,
    Bold,
    /// Heavy and slanted, like the logo.
    Display,
}

impl FontFace {
    const ALL: [Self; 3] = [Self::Plain, Self::Bold, Self::Display];

    /// The variable font's weight and optical size. `client/web/subset_fonts.py` keeps only these.
    fn variations(self) -> [(&'static [u8; 4], f32); 2] {
        match self {
            Self::Plain => [(b"wght", 460.0), (b"opsz", 14.0)],
            Self::Bold => [(b"wght", 680.0), (b"opsz", 14.0)],
            Self::Display => [(b"wght", 880.0), (b"opsz", 20.0)],
        }
    }
}

/// A character's glyph and its width.
#[derive(Clone, Copy, Default)]
pub struct GlyphMetrics {
    pub id: GlyphId,
    /// The distance to the next glyph, in ems.
    pub advance: f32,
}

/// A rasterised glyph.
#[derive(Default)]
pub struct Glyph {
    pub mask: Mask,
    /// Pixels from the glyph's origin on the baseline to the mask's top-left corner.
    pub offset: [i32; 2],
}

#[derive(PartialEq, Eq, Hash)]
struct MetricsKey {
    face: FontFace,
    character: char,
    next: char,
}

#[derive(PartialEq, Eq, Hash)]
struct GlyphKey {
    face: FontFace,
    id: GlyphId,
    pixels_per_em: u16,
    subpixel: u8,
}

/// The typeface, with its caches.
pub struct Font {
    /// For each of [`FontFace::ALL`].
    shaping_fonts: [FontRef<'static>; 3],
    outline_fonts: [ab_glyph::FontRef<'static>; 3],
    shape_context: ShapeContext,
    metrics: HashMap<MetricsKey, GlyphMetrics>,
    glyphs: HashMap<GlyphKey, Glyph>,
}

impl Font {
    pub fn new(typeface: Typeface) -> Self {
        Self {
            shaping_fonts: FontFace::ALL.map(|face| {
                FontRef::from_index(typeface.file(face), 0).expect("the embedded font is valid")
            }),
            outline_fonts: FontFace::ALL.map(|face| typeface.outlines(face)),
            shape_context: ShapeContext::new(),
            metrics: HashMap::new(),
            glyphs: HashMap::new(),
        }
    }

    /// The metrics of `character`, kerned against the `next` one. Digits are all one width and are
    /// never kerned, so that clocks hold still.
    pub fn metrics(&mut self, face: FontFace, character: char, next: char) -> GlyphMetrics {
        let next = if character.is_ascii_digit() || next.is_ascii_digit() {
            ' '
        } else {
            next
        };
        let font = self.shaping_fonts[face as usize];
        if self.metrics.len() > MAX_CACHE_ENTRIES {
            self.metrics.clear();
        }
        let key = MetricsKey {
            face,
            character,
            next,
        };
        *self
            .metrics
            .entry(key)
            .or_insert_with_key(|key| shape(&mut self.shape_context, font, key))
    }

    /// A glyph, shifted right by `subpixel` of the [`SUBPIXEL_POSITIONS`].
    pub fn glyph(
        &mut self,
        face: FontFace,
        id: GlyphId,
        pixels_per_em: u16,
        subpixel: u8,
    ) -> &Glyph {
        let font = &self.outline_fonts[face as usize];
        if self.glyphs.len() > MAX_CACHE_ENTRIES {
            self.glyphs.clear();
        }
        let key = GlyphKey {
            face,
            id,
            pixels_per_em,
            subpixel,
        };
        self.glyphs
            .entry(key)
            .or_insert_with_key(|key| rasterise(font, key))
    }
}

/// Shapes a pair of characters, and returns the metrics of the first.
fn shape(context: &mut ShapeContext, font: FontRef, key: &MetricsKey) -> GlyphMetrics {
    // Tabular digits, and no ligatures: each character must keep a glyph of its own.
    let features = [
        ("tnum", u16::from(key.character.is_ascii_digit())),
        ("calt", 0),
        ("liga", 0),
    ];
    let mut shaper = context
        .builder(font)
        .variations(
            key.face
                .variations()
                .map(|(axis, value)| (swash::tag_from_bytes(axis), value)),
        )
        .features(features)
        .build();
    shaper.add_str(&String::from_iter([key.character, key.next]));
    let mut first = None;
    shaper.shape_with(|cluster| first = first.or(cluster.glyphs.first().copied()));
    let Some(glyph) = first else {
        return GlyphMetrics::default();
    };
    let units_per_em = f32::from(font.metrics(&[]).units_per_em);
    GlyphMetrics {
        id: glyph.id,
        advance: glyph.advance / units_per_em,
    }
}

/// Rasterises a glyph. Swash could do it too, but its hinting and bitmap code would add a tenth to a guest's download.
fn rasterise(font: &ab_glyph::FontRef, key: &GlyphKey) -> Glyph {
    // A scale is the height of a line, and not of an em.
    let line_in_ems = font.height_unscaled() / font.units_per_em().unwrap_or(1.0);
    let shift = f32::from(key.subpixel) / f32::from(SUBPIXEL_POSITIONS);
    let glyph = ab_glyph::GlyphId(key.id)
        .with_scale_and_position(f32::from(key.pixels_per_em) * line_in_ems, (shift, 0.0));
    let Some(outline) = font.outline_glyph(glyph) else {
        return Glyph::default();
    };
    let bounds = outline.px_bounds();
    let width = bounds.width() as usize;
    let height = bounds.height() as usize;
    let mut coverage = vec![0; width * height];
    outline.draw(|x, y, covered| {
        coverage[y as usize * width + x as usize] = (255.0 * covered).round() as u8;
    });
    Glyph {
        mask: Mask::new(width, height, |x, y| coverage[y * width + x]),
        offset: [bounds.min.x as i32, bounds.min.y as i32],
    }
}
