//! The first page: the way on through the campaign, the other pages, and any games on the LAN.

use cubrace_assets::DAILY;
use cubrace_room::PlaylistItem;

use super::host::HostPage;
use super::page_layout::{GAP, NOTE_STYLE};
use super::replays::ReplaysPage;
use super::settings_page::SettingsPage;
use super::setup::{MazeSetupPage, SetupDefaults};
use super::{MenuChoice, Page, PageAction, lan};
use crate::campaign::Campaign;
use crate::platform::{LanGame, PlatformKind};
use crate::ui::{Canvas, Colour, Form, Rect, ScreenShape, TextStyle};

const MAX_GAMES_SHOWN: usize = 4;
const VERSION: &str = concat!("v", env!("CARGO_PKG_VERSION"));

/// Where the home page's parts go.
struct HomeLayout {
    logo: Rect,
    play_button: Rect,
    /// The other buttons, and the footnote after them.
    cells: Vec<Rect>,
}

impl HomeLayout {
    fn new(canvas: &Canvas, buttons: usize) -> Self {
        let page = canvas.page();
        let (logo, mut area) = match canvas.shape() {
            ScreenShape::Full => (
                Rect::new(page.x + 44.0, page.y + 34.0, 400.0, 100.0),
                Rect::new(page.x + 52.0, page.y + 156.0, 300.0, 430.0),
            ),
            ScreenShape::Short => {
                let mut area = page.centred(480.0, 356.0);
                (area.cut_top(76.0, 10.0).centred(304.0, 76.0), area)
            }
            ScreenShape::Narrow => {
                let mut area = page.centred(320.0, 540.0);
                (area.cut_top(80.0, 32.0), area)
            }
        };
        let play_button = area.cut_top(62.0, 12.0);
        let (columns, height) = canvas.shape().pick((1, 34.0), (2, 44.0), (1, 46.0));
        let footnote_height = 24.0;
        let rows = buttons.div_ceil(columns);
        let grid_height = (rows as f32 * (height + GAP)).min(area.height - footnote_height);
        let grid = area.cut_top(grid_height - GAP, GAP);
        let mut cells: Vec<_> = grid.grid(columns, rows, GAP).take(buttons).collect();
        cells.push(area.with_height(footnote_height));
        Self {
            logo,
            play_button,
            cells,
        }
    }
}

pub fn show(
    form: &mut Form,
    campaign: &Campaign,
    games: &[LanGame],
    defaults: &SetupDefaults,
) -> Option<PageAction> {
    let buttons = buttons(defaults, form.canvas.shape());
    let layout = HomeLayout::new(form.canvas, buttons.len());
    draw_background(form.canvas);
    form.canvas.bundled_image("ui/logo", layout.logo, 1.0);

    let mut action = play_button(form, layout.play_button, campaign);
    let footnote_rect = layout.cells[buttons.len()];
    for ((label, button_action), rect) in buttons.into_iter().zip(layout.cells) {
        if form.button(rect, label) {
            action = action.or(Some(button_action));
        }
    }
    let style = TextStyle::plain(13.0).colour(Colour::MUTED);
    if form.canvas.shape().is_phone() {
        form.canvas.label(VERSION, footnote_rect, style.centred());
    } else {
        form.canvas.label(
            &format!("Drop a .cub map here to race it  ·  {VERSION}"),
            footnote_rect,
            style,
        );
    }

    let page = form.canvas.page();
    let games_rect = Rect::new(page.right() - 372.0, page.y + 156.0, 320.0, 400.0);
    action.or(game_list(form, games_rect, games))
}

/// The buttons under the large one, as far as the platform can do what they offer.
fn buttons(defaults: &SetupDefaults, shape: ScreenShape) -> Vec<(&'static str, PageAction)> {
    let open = PageAction::Open;
    let daily = MenuChoice::Solo {
        map: PlaylistItem::Argument(DAILY.into()),
        bots: defaults.bots,
    };
    let mut buttons = vec![
        ("Levels", open(Page::Levels { page: 0 })),
        (
            "Random maze",
            open(Page::Maze(MazeSetupPage::new(defaults))),
        ),
        ("Daily maze", PageAction::Choose(daily)),
    ];
    match &defaults.platform {
        PlatformKind::Desktop => buttons.extend([
            ("Join a game", open(Page::Lan)),
            ("Host a game", open(Page::Host(HostPage::new(defaults)))),
        ]),
        PlatformKind::Browser { game } => {
            if game.is_some() {
                buttons.push(("Join the game", open(Page::Join)));
            }
            buttons.push(("Open a map", open(Page::Files)));
        }
    }
    buttons.extend([
        ("Replays", open(Page::Replays(ReplaysPage::default()))),
        ("Settings", open(Page::Settings(SettingsPage::default()))),
    ]);
    if !shape.is_phone() {
        buttons.push(("Map editor", PageAction::Choose(MenuChoice::Edit)));
    }
    if !defaults.platform.is_browser() {
        buttons.push(("Quit", PageAction::Choose(MenuChoice::Quit)));
    }
    buttons
}

/// Darkens the backdrop behind the buttons.
fn draw_background(canvas: &mut Canvas) {
    if canvas.shape().is_phone() {
        canvas.dim(0.7);
        return;
    }
    let shade = Colour::INK.faded(0.86);
    let mut rest = canvas.screen();
    canvas.fill(rest.cut_left(canvas.page().x + 240.0, 0.0), shade);
    canvas.gradient(rest.cut_left(440.0, 0.0), shade, true);
}

/// The large button that goes on with the campaign. It can be pressed before the levels have loaded.
fn play_button(form: &mut Form, rect: Rect, campaign: &Campaign) -> Option<PageAction> {
    if campaign.is_loaded() && campaign.levels.is_empty() {
        return None;
    }
    let response = form.custom_widget(rect);
    let (background, foreground) = if response.focused {
        (Colour::GOLD, Colour::INK)
    } else {
        (Colour::RAISED, Colour::GOLD)
    };
    form.canvas.rounded_rect(rect, 10.0, background);
    let mut rest = rect.inset(18.0, 7.0);
    let arrow_centre = rest.cut_right(20.0, 4.0).centre();
    form.canvas.arrow(arrow_centre, 90.0, 13.0, foreground);
    let verb = if campaign.finished_count() == 0 {
        "Play"
    } else if campaign.first_unfinished().is_some() {
        "Continue"
    } else {
        "Play again"
    };
    form.canvas.label(
        verb,
        rest.cut_top(29.0, 0.0),
        TextStyle::display(24.0).colour(foreground),
    );
    if campaign.has_read_best_times {
        let index = campaign.first_unfinished().unwrap_or(0);
        let name = &campaign.levels[index].course.name;
        let style = if response.focused {
            NOTE_STYLE.colour(foreground)
        } else {
            NOTE_STYLE
        };
        let text = format!("Level {}: {name}", index + 1);
        form.canvas.label(&text, rest, style);
    }
    response.pressed.then_some(PageAction::ContinueCampaign)
}

/// A panel of the first few games on the LAN, if there are any.
fn game_list(form: &mut Form, mut column: Rect, games: &[LanGame]) -> Option<PageAction> {
    let games = &games[..games.len().min(MAX_GAMES_SHOWN)];
    if games.is_empty() {
        return None;
    }
    form.canvas.panel(Rect {
        height: 38.0 + 61.0 * games.len() as f32 + 7.0,
        ..column
    });
    column = column.inset(14.0, 10.0);
    form.canvas.label(
        "GAMES ON THIS NETWORK",
        column.cut_top(22.0, 6.0),
        TextStyle::caption().colour(Colour::MINT),
    );
    let mut action = None;
    for game in games {
        action = action.or(lan::game_card(form, column.cut_top(54.0, GAP), game));
    }
    action
}
