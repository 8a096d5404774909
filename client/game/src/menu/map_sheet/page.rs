//! The sheet's layout and widgets.

use cubrace_assets::{TourChoice, printable_path};
use cubrace_core::cub::TileMeaning;
use cubrace_core::map::Map;
use cubrace_core::text::{capitalise, pluralise};
use cubrace_core::time::Millis;
use cubrace_render::scene::Scene;

use super::{MapSheet, SheetAction};
use crate::hud::TopDownMap;
use crate::menu::page_layout::{FULL_SIZE, GAP, NOTE_STYLE, PageLayout, ROW_HEIGHT};
use crate::ui::{Canvas, Colour, Form, KeyCode, Rect, ScreenShape, TextStyle, UiEvent};

/// The colours that tie each guess to its cells.
const GUESS_COLOURS: [Colour; 6] = [
    Colour::CYAN,
    Colour::MINT,
    Colour::CORAL,
    Colour::GOLD,
    Colour::hex(0xff_8ad0),
    Colour::CREAM,
];
/// In a smaller cell than this, in units, a character cannot be read.
const MIN_LETTERED_CELL: f32 = 9.0;

impl MapSheet {
    /// Draws the sheet, and answers `event` if there is one.
    pub fn show(&mut self, canvas: &mut Canvas, event: Option<UiEvent>) -> Option<SheetAction> {
        let before = self.answers.clone();
        let mut focus = self.focus;
        let action = Form::run(canvas, &mut focus, event, |form| self.show_form(form));
        self.focus = focus;
        if self.answers.tiles != before.tiles {
            self.update_preview();
        }
        action
    }

    fn show_form(&mut self, form: &mut Form) -> Option<SheetAction> {
        let title = printable_path(self.path.file_name().unwrap_or_default().as_ref());
        let mut layout = PageLayout::draw(form.canvas, &title, FULL_SIZE);
        let back = layout.leaving_button();
        let mut action = self.show_race_buttons(form, &mut layout);

        let picture = match layout.shape {
            ScreenShape::Narrow => layout.body.cut_top(0.4 * layout.body.height, GAP),
            ScreenShape::Full | ScreenShape::Short => {
                layout.body.cut_left(layout.body.width - 350.0, 16.0)
            }
        };
        self.draw_note(
            form.canvas,
            layout.body.cut_top(2.0 * NOTE_STYLE.line_height(), GAP),
        );
        let copy_row = layout.body.cut_bottom(ROW_HEIGHT, GAP);
        let walls_row = layout.body.cut_bottom(ROW_HEIGHT, GAP);
        self.show_guesses(form, &mut layout);
        let walls = (&mut self.answers.swaps_walls, &[false, true][..]);
        form.choice(walls_row, "Wall sides", walls, |swaps| {
            if swaps { "Swapped" } else { "As written" }.into()
        });
        if form.button(copy_row, "Save a copy with these answers") {
            action = Some(SheetAction::SaveCopy);
            form.reset_focus();
        }
        if form.button(back, "Back") || form.take_key(KeyCode::Escape) {
            action = Some(SheetAction::Back);
        }
        self.show_grid(form, picture);
        action
    }

    fn offers_tour_first(&self) -> bool {
        self.is_always_tour || self.preview.is_better_as_tour()
    }

    /// Shows the buttons that start the race. The first has the focus, so that Enter accepts every guess.
    fn show_race_buttons(&self, form: &mut Form, layout: &mut PageLayout) -> Option<SheetAction> {
        let tour = self.preview.tour.as_ref();
        let mut offers = vec![(TourChoice::Never, "To the goal", self.preview.par)];
        offers.extend(tour.map(|tour| (TourChoice::Always, "Race the tour", tour.par)));
        if self.offers_tour_first() {
            offers.reverse();
        }
        if self.preview.error.is_some() {
            offers.clear();
        } else if self.is_always_tour {
            offers.truncate(1);
        }
        let mut action = None;
        for (choice, label, par) in offers {
            let rect = layout
                .footer
                .cut_right(layout.shape.pick(210.0, 200.0, 122.0), GAP);
            let label = match par {
                Some(Millis(par)) if layout.shape != ScreenShape::Narrow => {
                    format!("{label}  ·  {} s", par.div_ceil(1000))
                }
                _ => label.into(),
            };
            if form.with_key(choice as u8, |form| form.button(rect, &label)) {
                action = Some(SheetAction::Race(choice));
            }
        }
        action
    }

    fn draw_note(&self, canvas: &mut Canvas, rect: Rect) {
        if let Some(error) = &self.preview.error {
            canvas.paragraph(&format!("{error}."), rect, NOTE_STYLE.colour(Colour::CORAL));
        } else if self.guesses.is_empty() {
            canvas.paragraph("This map is over in seconds. Its tour adds flags, to be taken in order before the goal.", rect, NOTE_STYLE);
        } else {
            canvas.paragraph("This map has characters of its own. Change any guess that is wrong, here or on the grid.", rect, NOTE_STYLE);
        }
    }

    fn show_guesses(&mut self, form: &mut Form, layout: &mut PageLayout) {
        let per_page = (((layout.body.height + GAP) / (ROW_HEIGHT + GAP)) as usize).max(1);
        let pager = layout.heading.cut_right(110.0, 0.0);
        for index in form.pager(pager, &mut self.page, self.guesses.len(), per_page) {
            let guess = &self.guesses[index];
            let mut row = layout.next_row();
            let chip = row.cut_left(ROW_HEIGHT, GAP);
            form.canvas
                .rounded_rect(chip, 8.0, GUESS_COLOURS[index % GUESS_COLOURS.len()]);
            form.canvas.label(
                &guess.symbol.to_string(),
                chip,
                TextStyle::bold(20.0).colour(Colour::INK).centred(),
            );
            let meaning = self
                .answers
                .tiles
                .entry(guess.symbol)
                .or_insert(guess.meaning);
            form.with_key(guess.symbol, |form| {
                form.choice(
                    row,
                    &pluralise(guess.count, "cell"),
                    (meaning, &TileMeaning::ALL),
                    capitalise,
                )
            });
        }
    }

    fn shown_map(&self) -> Option<&Map> {
        match &self.preview.tour {
            Some(tour) if self.offers_tour_first() => Some(&tour.map),
            _ => self.preview.map.as_ref(),
        }
    }

    /// Draws the map with the guessed cells marked. A click on one gives its character the next meaning.
    fn show_grid(&mut self, form: &mut Form, rect: Rect) {
        let Some(map) = self.shown_map() else { return };
        let scene = Scene::at_start(map);
        let start = scene.camera.pose;
        let top_down =
            TopDownMap::fitting(rect, TopDownMap::corners_of(map), (0.01, start.position));
        top_down.draw(form.canvas, map, &scene, |_| true);
        let origin = self.preview.origin;
        for (guess, colour) in self.guesses.iter().zip(GUESS_COLOURS.into_iter().cycle()) {
            for cell in &guess.cells {
                draw_guessed_cell(
                    form.canvas,
                    top_down.cell_rect(cell.offset(origin.x, origin.y)),
                    guess.symbol,
                    colour,
                );
            }
        }
        top_down.draw_racer(form.canvas, start, Colour::CREAM);

        let scale = form.canvas.scale();
        let clicked = form.take_event(|event| {
            let UiEvent::Click(pixel) = event else {
                return None;
            };
            let cell = top_down
                .cell_at(pixel.map(|at| at / scale))
                .offset(-origin.x, -origin.y);
            self.guesses
                .iter()
                .find(|guess| guess.cells.contains(&cell))
        });
        if let Some(meaning) = clicked.and_then(|guess| self.answers.tiles.get_mut(&guess.symbol)) {
            *meaning = TileMeaning::ALL[(*meaning as usize + 1) % TileMeaning::ALL.len()];
        }
    }
}

/// Marks a cell with its guessed character. Its rim keeps the colour of what it is taken for.
fn draw_guessed_cell(canvas: &mut Canvas, rect: Rect, symbol: char, colour: Colour) {
    if rect.width < MIN_LETTERED_CELL {
        canvas.fill(
            rect.centred(rect.width.max(2.0), rect.width.max(2.0)),
            colour,
        );
        return;
    }
    canvas.rounded_rect(
        rect.inset(0.12 * rect.width, 0.12 * rect.width),
        3.0,
        colour,
    );
    canvas.label(
        &symbol.to_string(),
        rect.inset(-4.0, 0.0),
        TextStyle::bold(0.6 * rect.height)
            .colour(Colour::INK)
            .centred(),
    );
}
