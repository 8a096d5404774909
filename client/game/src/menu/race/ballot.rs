//! The vote on the next map: a card for each, with the view from its start.

use cubrace_core::maze::MapTitle;
use cubrace_core::protocol::{Ballot, BallotOption};

use super::RaceMenuAction;
use crate::replica::PlayerCommand;
use crate::ui::{Canvas, Colour, Form, Rect, ScreenShape, TextStyle};
use crate::view::VoteView;

pub fn height(shape: ScreenShape) -> f32 {
    shape.pick(244.0, 166.0, 166.0)
}

pub fn show(form: &mut Form, mut rect: Rect, vote: &VoteView) -> Option<RaceMenuAction> {
    let caption = TextStyle::caption().colour(Colour::CYAN);
    form.canvas
        .label("VOTE FOR THE NEXT MAP", rect.cut_top(20.0, 2.0), caption);
    let cards = rect.grid(1, Ballot::MAX_OPTIONS, 5.0);
    let mut action = None;
    for ((index, option), card) in (0..).zip(&vote.ballot.options).zip(cards) {
        if form
            .with_key(("vote", index), |form| form.card(card))
            .pressed
        {
            action = Some(RaceMenuAction::Command(PlayerCommand::Vote(index)));
            // Enter is next wanted for "Ready".
            form.reset_focus();
        }
        draw_option(
            form.canvas,
            card,
            option,
            vote.count[usize::from(index)],
            vote.own == Some(index),
        );
    }
    action
}

fn draw_option(canvas: &mut Canvas, card: Rect, option: &BallotOption, votes: u32, is_own: bool) {
    let mut rest = card.inset(4.0, 4.0);
    let [width, height] = BallotOption::PICTURE_SIZE.map(|side| side as f32);
    canvas.encoded_image(
        &option.picture,
        rest.cut_left(rest.height * width / height, 10.0),
    );

    let colour = if is_own { Colour::MINT } else { Colour::CREAM };
    let count_style = TextStyle::display(22.0).colour(colour).right_aligned();
    rest.cut_right(6.0, 0.0);
    let count_width = canvas.label(&votes.to_string(), rest, count_style);
    rest.cut_right(count_width, 4.0);

    let mut lines = rest.centred(rest.width, 36.0);
    let title_style = TextStyle::bold(canvas.shape().pick(15.0, 13.0, 15.0)).colour(colour);
    canvas.label(
        &MapTitle::of(&option.name).title,
        lines.cut_top(20.0, 0.0),
        title_style,
    );
    let note = match option.par {
        _ if is_own => "✓ Your vote".into(),
        Some(par) => format!("Par {} s", par.0.div_ceil(1000)),
        None => String::new(),
    };
    canvas.label(&note, lines, TextStyle::plain(12.0).colour(Colour::MUTED));
}
