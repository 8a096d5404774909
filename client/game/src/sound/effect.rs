//! Every [`SoundEffect`], and the notes that it is made of.

use super::synth::SynthNote;
use super::synth::Timbre::{self, Bell, Noise, Sine, Square};

/// One of the sounds that the game can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SoundEffect {
    /// The focus has moved in a menu.
    MenuMove,
    /// Something has been chosen in a menu.
    MenuSelect,
    /// A beep of the countdown.
    CountdownBeep,
    Go,
    Footstep,
    /// A stride on ice.
    IceStep,
    MudStep,
    Boost,
    /// A wall has taken a boost away.
    Scrape,
    Key,
    Locked,
    DoorOpening,
    DoorClosing,
    Lever,
    Portal,
    Checkpoint,
    /// A firepit has launched a fireball.
    Launch,
    Hit,
    Respawn,
    Finish,
    Chat,
    /// A drum roll while the podium rises, and then a fanfare.
    Podium,
}

/// The pitch of the note C5, in hertz. The tunes are all in C major, so any two may overlap.
const C5: f32 = 523.25;

impl SoundEffect {
    /// The notes to synthesise.
    pub fn notes(self) -> Vec<SynthNote> {
        let note = SynthNote::new;
        let thud = |at| note(Sine, 110.0, 0.14, 0.35).sliding_to(50.0).at(at);
        match self {
            Self::MenuMove => vec![note(Sine, 2.0 * C5, 0.04, 0.1)],
            Self::MenuSelect => tune(Bell, &[7, 12], 0.05, 0.12, 0.1),
            Self::CountdownBeep => tune(Square, &[0], 0.0, 0.25, 0.22),
            Self::Go => tune(Square, &[0, 7, 12], 0.0, 0.7, 0.14),
            Self::Footstep => vec![
                note(Noise, 320.0, 0.07, 0.07),
                note(Sine, 90.0, 0.06, 0.07).sliding_to(55.0),
            ],
            Self::IceStep => vec![
                note(Noise, 6500.0, 0.34, 0.24)
                    .sliding_to(3800.0)
                    .swelling(),
                note(Sine, 6.0 * C5, 0.2, 0.012).sliding_to(5.0 * C5),
            ],
            Self::MudStep => vec![
                note(Noise, 180.0, 0.2, 0.2).sliding_to(900.0).swelling(),
                note(Sine, 140.0, 0.1, 0.14).sliding_to(55.0),
                note(Sine, 170.0, 0.07, 0.08).sliding_to(480.0).at(0.13),
            ],
            Self::Boost => vec![
                note(Noise, 700.0, 0.25, 0.35).sliding_to(4000.0).swelling(),
                note(Square, C5 / 4.0, 0.35, 0.12).sliding_to(2.0 * C5),
                note(Noise, 2800.0, 1.3, 0.16).sliding_to(500.0).at(0.14),
            ],
            Self::Scrape => vec![
                note(Noise, 5500.0, 0.3, 0.3).sliding_to(900.0),
                note(Square, 0.75 * C5, 0.3, 0.08).sliding_to(70.0),
                note(Square, 0.8 * C5, 0.3, 0.08).sliding_to(76.0),
                thud(0.0),
            ],
            Self::Key => tune(Bell, &[7, 12, 16, 19], 0.055, 0.4, 0.14),
            Self::Locked => vec![
                note(Square, 147.0, 0.12, 0.25),
                note(Square, 110.0, 0.22, 0.25).at(0.12),
            ],
            Self::DoorOpening => vec![
                note(Noise, 250.0, 0.45, 0.5).sliding_to(900.0).swelling(),
                thud(0.0),
            ],
            Self::DoorClosing => vec![
                note(Noise, 800.0, 0.4, 0.4).sliding_to(220.0).swelling(),
                thud(0.32),
            ],
            Self::Lever => {
                let mut notes = vec![note(Noise, 3000.0, 0.04, 0.2), thud(0.03)];
                notes.extend(tune(Square, &[-12, -5], 0.1, 0.3, 0.14));
                notes
            }
            Self::Portal => vec![
                note(Bell, C5 / 2.0, 0.5, 0.2).sliding_to(3.0 * C5),
                note(Noise, 500.0, 0.5, 0.3).sliding_to(5000.0).swelling(),
            ],
            Self::Checkpoint => tune(Bell, &[4, 12], 0.1, 0.55, 0.2),
            Self::Launch => vec![note(Noise, 1400.0, 0.5, 0.3).sliding_to(200.0), thud(0.0)],
            Self::Hit => vec![
                note(Noise, 2600.0, 0.55, 0.35).sliding_to(120.0),
                note(Square, 220.0, 0.4, 0.2).sliding_to(50.0),
            ],
            Self::Respawn => vec![note(Bell, 2.0 * C5, 0.3, 0.18).sliding_to(C5 / 2.0)],
            Self::Finish => {
                let mut notes = tune(Square, &[-5, 0, 4, 7], 0.11, 0.25, 0.17);
                let chord = tune(Bell, &[0, 7, 12, 16], 0.0, 1.3, 0.11);
                notes.extend(chord.into_iter().map(|note| note.at(0.44)));
                notes
            }
            Self::Chat => tune(Sine, &[16, 12], 0.07, 0.14, 0.13),
            Self::Podium => {
                let mut notes = vec![
                    note(Noise, 300.0, 1.6, 0.3)
                        .sliding_to(1200.0)
                        .swelling()
                        .at(1.1),
                    thud(1.1),
                    thud(1.9),
                ];
                let call = tune(Square, &[0, 0, 4, 7, 4, 7], 0.0, 0.16, 0.16);
                let chord = tune(Bell, &[0, 7, 12, 16, 19], 0.0, 1.6, 0.1);
                notes.extend(
                    (0u8..)
                        .zip(call)
                        .map(|(beat, note)| note.at(2.7 + 0.13 * f32::from(beat))),
                );
                notes.extend(chord.into_iter().map(|note| note.at(3.5)));
                notes
            }
        }
    }
}

/// A note for each of `semitones` above C5, `interval` seconds apart. With no interval, a chord.
fn tune(timbre: Timbre, semitones: &[i8], interval: f32, length: f32, gain: f32) -> Vec<SynthNote> {
    let mut notes = Vec::new();
    for (index, &semitone) in semitones.iter().enumerate() {
        let pitch = C5 * (f32::from(semitone) / 12.0).exp2();
        notes.push(SynthNote::new(timbre, pitch, length, gain).at(index as f32 * interval));
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::SoundEffect::*;
    use crate::sound::synth::synthesise;

    #[test]
    fn every_effect_is_audible_does_not_clip_and_ends_in_silence() {
        let effects = [
            CountdownBeep,
            Go,
            Footstep,
            IceStep,
            MudStep,
            Boost,
            Scrape,
            Key,
            Locked,
            DoorOpening,
            DoorClosing,
            Lever,
            Portal,
            Checkpoint,
            Launch,
            Hit,
            Respawn,
            Finish,
            Chat,
            Podium,
            MenuMove,
            MenuSelect,
        ];
        for effect in effects {
            let samples = synthesise(&effect.notes());
            let peak = samples
                .iter()
                .fold(0.0f32, |peak, sample| peak.max(sample.abs()));
            assert!((0.05..1.0).contains(&peak), "{effect:?} peaks at {peak}");
            assert!(
                samples[0].abs() < 0.001 && samples[samples.len() - 1].abs() < 0.001,
                "{effect:?} clicks"
            );
        }
    }
}
