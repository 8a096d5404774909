//! [`SettingsPage`] edits the settings, in the menu and in a race. Each change applies at once.

use cubrace_core::map::{KeyColour, Rgb};
use cubrace_core::text::{DEFAULT_NAME, MAX_NAME_CHARS};

use super::PageAction;
use super::page_layout::{NOTE_STYLE, PageLayout};
use crate::replica::GhostChoice;
use crate::settings::{Bindings, Bounded, Control, Settings};
use crate::ui::{Colour, Form, KeyCode, KeyNames, Rect, ScreenShape, TextStyle, UiEvent};

pub const SIZE: [f32; 2] = [760.0, 572.0];
const FRAME_CAPS: [i64; 6] = [30, 60, 90, 120, 144, 240];

/// A tab of the settings. Its name is its label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SettingsTab {
    #[default]
    General,
    Keys,
    /// The room's members. Only the pause menu of a shared game has it, and draws it.
    Racers,
    /// The mode and the vote. Only the pause menu of a host has it, and draws it.
    Game,
}

impl SettingsTab {
    /// The tabs that hold settings. A phone has no room for the keys, nor any keys.
    pub fn for_screen(shape: ScreenShape) -> Vec<Self> {
        if shape.is_phone() {
            vec![Self::General]
        } else {
            vec![Self::General, Self::Keys]
        }
    }
}

/// The state of the settings page.
#[derive(Default)]
pub struct SettingsPage {
    pub tab: SettingsTab,
    /// The control that the next key is for.
    binding: Option<Control>,
}

impl SettingsPage {
    pub fn is_binding(&self) -> bool {
        self.binding.is_some()
    }

    /// Shows it as a whole page of the main menu.
    pub fn show(
        &mut self,
        form: &mut Form,
        settings: &mut Settings,
        names: &KeyNames,
    ) -> Option<PageAction> {
        let mut layout = PageLayout::draw(form.canvas, "Settings", SIZE);
        self.bind_awaited_key(form, &mut settings.keys);
        self.show_tabs(form, layout.heading, &SettingsTab::for_screen(layout.shape));
        let back = layout.back_button(form);
        form.canvas.label(
            "Changes are saved as you go.",
            layout.footer,
            NOTE_STYLE.right_aligned(),
        );
        self.show_body(form, layout.body, settings, names);
        back
    }

    /// Binds the awaited key, before any widget can take it. Esc, or a click, gives up.
    pub fn bind_awaited_key(&mut self, form: &mut Form, keys: &mut Bindings) {
        let Some(control) = self.binding else { return };
        match form.take_event(|event| Some(event.clone())) {
            Some(UiEvent::Key(key, _)) if key != KeyCode::Escape || control == Control::Leave => {
                keys.bind(control, key)
            }
            Some(UiEvent::Key(..) | UiEvent::Click(_)) => {}
            _ => return,
        }
        self.binding = None;
    }

    /// Shows the row of tabs.
    pub fn show_tabs(&mut self, form: &mut Form, mut heading: Rect, tabs: &[SettingsTab]) {
        if !tabs.contains(&self.tab) {
            self.tab = SettingsTab::General;
        }
        if tabs.len() == 1 {
            return;
        }
        let strip = heading.cut_right(110.0 * tabs.len() as f32, 0.0);
        form.tabs(strip, (&mut self.tab, tabs), |tab| format!("{tab:?}"));
    }

    /// Shows the current tab.
    pub fn show_body(
        &mut self,
        form: &mut Form,
        body: Rect,
        settings: &mut Settings,
        names: &KeyNames,
    ) {
        match self.tab {
            SettingsTab::General => show_general(form, body, settings),
            SettingsTab::Keys => self.show_keys(form, body, &mut settings.keys, names),
            SettingsTab::Racers | SettingsTab::Game => {}
        }
    }

    fn show_keys(&mut self, form: &mut Form, body: Rect, keys: &mut Bindings, names: &KeyNames) {
        let mut cells = body
            .grid(2, 1, 10.0)
            .flat_map(|column| column.grid(1, Control::ALL.len() / 2 + 1, 4.0));
        for ((control, _, label), rect) in Control::ALL.into_iter().zip(&mut cells) {
            if form.card(rect).pressed {
                self.binding = Some(control);
            }
            let (key, colour) = if self.binding == Some(control) {
                ("Press a key…".into(), Colour::GOLD)
            } else {
                (names.name_of(keys.key(control)), Colour::CYAN)
            };
            form.canvas
                .label(label, rect.inset(12.0, 0.0), TextStyle::plain(14.0));
            form.canvas.label(
                &key,
                rect.inset(12.0, 0.0),
                TextStyle::bold(14.0).colour(colour).right_aligned(),
            );
        }
        if let Some(rect) = cells.next()
            && form.destructive_button(rect, "Reset all keys")
        {
            *keys = Bindings::default();
        }
    }
}

fn show_general(form: &mut Form, body: Rect, settings: &mut Settings) {
    let shape = form.canvas.shape();
    let (columns, rows) = shape.pick((1, 11), (2, 5), (1, 10));
    let mut cells = body
        .grid(columns, 1, 10.0)
        .flat_map(|column| column.grid(1, rows, 6.0));
    let mut row = || cells.next().expect("there is a cell for each setting");
    form.text_field(
        row(),
        "Name",
        (&mut settings.name, MAX_NAME_CHARS),
        DEFAULT_NAME,
    );
    colour_choice(form, row(), &mut settings.colour);
    let ghosts = [
        GhostChoice::None,
        GhostChoice::Own,
        GhostChoice::Record,
        GhostChoice::Platinum,
    ];
    form.choice(
        row(),
        "Ghost",
        (&mut settings.ghost, &ghosts),
        |ghost| match ghost {
            GhostChoice::None => "None".into(),
            GhostChoice::Own => "My best".into(),
            GhostChoice::Record => "The record".into(),
            GhostChoice::Platinum => "Platinum, or my best".into(),
        },
    );
    slider(
        form,
        row(),
        shape.pick("Mouse sensitivity", "Sensitivity", "Sensitivity"),
        &mut settings.sensitivity,
        (10, "%"),
    );
    slider(
        form,
        row(),
        "Field of view",
        &mut settings.field_of_view,
        (2, "°"),
    );
    slider(
        form,
        row(),
        "Render scale",
        &mut settings.render_scale,
        (5, "%"),
    );
    let caps: Vec<_> = [None]
        .into_iter()
        .chain(FRAME_CAPS.map(|cap| Some(Bounded::clamped(cap))))
        .collect();
    form.choice(
        row(),
        "Frame cap",
        (&mut settings.frame_cap, &caps),
        |cap| {
            cap.map_or("The display's rate".into(), |cap| {
                format!("{} a second", cap.get())
            })
        },
    );
    slider(form, row(), "Volume", &mut settings.volume, (5, "%"));
    form.switch(row(), "Full screen", &mut settings.full_screen);
    form.switch(row(), "Reduce motion", &mut settings.reduce_motion);
    if shape.is_phone() {
        return;
    }
    form.choice(
        row(),
        "Up and down arrows",
        (&mut settings.arrows_move, &[false, true]),
        |moves| if moves { "Move" } else { "Zoom" }.into(),
    );
}

fn slider<const MIN: i64, const MAX: i64>(
    form: &mut Form,
    rect: Rect,
    label: &str,
    value: &mut Bounded<MIN, MAX>,
    (step, unit): (i64, &str),
) {
    *value = Bounded::clamped(form.slider(rect, label, value.get(), (MIN..=MAX, step, unit)));
}

fn colour_choice(form: &mut Form, rect: Rect, chosen: &mut Option<Rgb>) {
    let colours: Vec<_> = [None]
        .into_iter()
        .chain(KeyColour::ALL.map(|colour| Some(colour.rgb())))
        .collect();
    form.choice(rect, "Colour", (chosen, &colours), |chosen| {
        let Some(rgb) = chosen else {
            return "Automatic".into();
        };
        match KeyColour::ALL
            .into_iter()
            .find(|colour| colour.rgb() == rgb)
        {
            Some(named) => format!("{named:?}"),
            None => "Custom".into(),
        }
    });
    if let Some(colour) = *chosen {
        form.canvas
            .disc([rect.x + 84.0, rect.centre()[1]], 8.0, colour.into());
    }
}
