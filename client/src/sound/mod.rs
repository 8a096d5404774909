//! Each [`Effect`] is synthesised, given a [`Place`] left or right, and played by the [`Speaker`].
//! With no sound device, nothing happens.

mod effect;
mod listener;
mod mixer;
mod speaker;
mod synth;

pub use effect::Effect;
pub use listener::Listener;
pub use mixer::Place;
pub use speaker::Speaker;

/// An effect, and where it comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub effect: Effect,
    pub place: Place,
}

impl From<Effect> for Sound {
    fn from(effect: Effect) -> Self {
        Self { effect, place: Place::HERE }
    }
}
