//! Drawing, measuring and wrapping text.

use std::borrow::Cow;

use super::font::{FontFace, GlyphMetrics, SUBPIXEL_POSITIONS};
use super::{Canvas, Colour, Rect};

/// The height of Inter's capitals, in ems. Text is centred vertically on them.
const CAP_HEIGHT: f32 = 0.727;
const ELLIPSIS: &str = "…";

/// The size, face, colour and alignment of text. It begins cream and left-aligned.
#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    /// Units per em.
    size: f32,
    face: FontFace,
    colour: Colour,
    /// From 0 for the left of its rectangle to 1 for the right.
    align: f32,
    shadowed: bool,
}

impl TextStyle {
    pub const fn plain(size: f32) -> Self {
        Self {
            size,
            face: FontFace::Plain,
            colour: Colour::CREAM,
            align: 0.0,
            shadowed: false,
        }
    }

    pub const fn bold(size: f32) -> Self {
        Self {
            face: FontFace::Bold,
            ..Self::plain(size)
        }
    }

    /// Heavy and slanted, for headings.
    pub const fn display(size: f32) -> Self {
        Self {
            face: FontFace::Display,
            ..Self::plain(size)
        }
    }

    /// Small and muted, for the words above a list or a number.
    pub const fn caption() -> Self {
        Self::bold(12.0).colour(Colour::MUTED)
    }

    pub const fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub const fn centred(self) -> Self {
        Self { align: 0.5, ..self }
    }

    /// Aligned to the right.
    pub const fn right_aligned(self) -> Self {
        Self { align: 1.0, ..self }
    }

    /// With a drop shadow, for text that is drawn straight over the race.
    pub const fn shadowed(self) -> Self {
        Self {
            shadowed: true,
            ..self
        }
    }

    pub const fn line_height(self) -> f32 {
        self.size * 1.42
    }
}

impl Canvas<'_> {
    /// Draws one line, centred vertically in `rect` and truncated to fit. Returns its width.
    pub fn label(&mut self, text: &str, rect: Rect, style: TextStyle) -> f32 {
        let (text, width) = self.truncate(text, rect.width, style);
        let x = rect.x + (rect.width - width) * style.align;
        let y = rect.centre()[1];
        if style.shadowed {
            let offset = (style.size / 20.0).max(1.0);
            let shadow = Colour {
                rgb: Colour::INK.rgb,
                ..style.colour
            };
            self.draw_glyphs(&text, x + 0.6 * offset, y + offset, style.colour(shadow));
        }
        self.draw_glyphs(&text, x, y, style);
        width
    }

    /// Like [`Self::label`], but a line that is too wide is first made smaller, down to 60% of its size.
    pub fn fitted_label(&mut self, text: &str, rect: Rect, style: TextStyle) -> f32 {
        let width = self.measure(text, style);
        let scale = if width > rect.width {
            (0.94 * rect.width / width).max(0.6)
        } else {
            1.0
        };
        self.label(
            text,
            rect,
            TextStyle {
                size: style.size * scale,
                ..style
            },
        )
    }

    /// Draws wrapped text from the top of `rect`, as many lines as fit.
    pub fn paragraph(&mut self, text: &str, mut rect: Rect, style: TextStyle) {
        let max_lines = (rect.height / style.line_height() + 0.01) as usize;
        for line in self
            .wrap(text, rect.width, style)
            .into_iter()
            .take(max_lines)
        {
            self.label(line, rect.cut_top(style.line_height(), 0.0), style);
        }
    }

    /// Splits `text` into lines no wider than `width`. It breaks at spaces, or within a word that
    /// is wider than a line.
    pub fn wrap<'t>(&mut self, text: &'t str, width: f32, style: TextStyle) -> Vec<&'t str> {
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            loop {
                let (line, after) = rest.split_at(self.line_break(rest, width, style));
                lines.push(line);
                rest = after.trim_start();
                if rest.is_empty() {
                    break;
                }
            }
        }
        lines
    }

    /// The index at which the first line of `text` ends.
    fn line_break(&mut self, text: &str, width: f32, style: TextStyle) -> usize {
        // A line takes at least one character, or wrapping would never end.
        let fitting = self
            .fitting_len(text, width, style)
            .max(text.ceil_char_boundary(1));
        if fitting >= text.len() {
            return fitting;
        }
        // The first character that does not fit may itself be the space.
        match text[..text.ceil_char_boundary(fitting + 1)].rfind(' ') {
            Some(space) if space > 0 => space,
            _ => fitting,
        }
    }

    /// The width of `text` on one line.
    pub fn measure(&mut self, text: &str, style: TextStyle) -> f32 {
        let ems: f32 = kerning_pairs(text)
            .map(|pair| self.metrics(pair, style).advance)
            .sum();
        ems * self.units_per_em(style)
    }

    /// Shortens `text` with an ellipsis if it is wider than `max_width`. Returns it with its width.
    fn truncate<'t>(
        &mut self,
        text: &'t str,
        max_width: f32,
        style: TextStyle,
    ) -> (Cow<'t, str>, f32) {
        let width = self.measure(text, style);
        if width <= max_width + 0.5 {
            return (text.into(), width);
        }
        let max_width = max_width - self.measure(ELLIPSIS, style);
        let kept = &text[..self.fitting_len(text, max_width, style)];
        let short = [kept.trim_end(), ELLIPSIS].concat();
        let width = self.measure(&short, style);
        (short.into(), width)
    }

    /// How many bytes of `text` fit in `max_width`.
    fn fitting_len(&mut self, text: &str, max_width: f32, style: TextStyle) -> usize {
        let mut ems_left = max_width / self.units_per_em(style);
        let mut len = 0;
        for (character, next) in kerning_pairs(text) {
            ems_left -= self.metrics((character, next), style).advance;
            if ems_left < 0.0 {
                break;
            }
            len += character.len_utf8();
        }
        len
    }

    /// Draws one line that begins at `x`, with its capitals centred on the height `middle`.
    fn draw_glyphs(&mut self, text: &str, x: f32, middle: f32, style: TextStyle) {
        if !self.is_drawing() {
            return;
        }
        let pixels = self.pixels_per_em(style);
        let baseline = (middle * self.scale + pixels * CAP_HEIGHT / 2.0).round() as i32;
        let mut x = (x * self.scale).round();
        for pair in kerning_pairs(text) {
            let metrics = self.metrics(pair, style);
            let subpixel = ((x - x.floor()) * f32::from(SUBPIXEL_POSITIONS)) as u8;
            let glyph = self
                .resources
                .font
                .glyph(style.face, metrics.id, pixels as u16, subpixel);
            let corner = [
                x.floor() as i32 + glyph.offset[0],
                baseline + glyph.offset[1],
            ];
            self.surface
                .draw_mask(&glyph.mask, corner, self.surface.clip, style.colour.into());
            x += metrics.advance * pixels;
        }
    }

    fn metrics(&mut self, (character, next): (char, char), style: TextStyle) -> GlyphMetrics {
        self.resources.font.metrics(style.face, character, next)
    }

    /// The font size in pixels, which is whole so that few sizes need caching.
    fn pixels_per_em(&self, style: TextStyle) -> f32 {
        (style.size * self.scale).round().max(1.0)
    }

    fn units_per_em(&self, style: TextStyle) -> f32 {
        self.pixels_per_em(style) / self.scale
    }
}

/// Each character with the one after it.
fn kerning_pairs(text: &str) -> impl Iterator<Item = (char, char)> {
    text.chars().zip(text.chars().skip(1).chain([' ']))
}
