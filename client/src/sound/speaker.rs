//! The [`Speaker`] owns the sound device, on a thread of its own because opening one can be slow.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::mixer::{Mixer, Voice};
use super::synth::synthesise;
use super::{Place, Sound};

/// Sounds that may wait. Any more are dropped: a late sound is worse than none.
const QUEUE: usize = 32;
/// After this much silence the device is stopped, so that an idle menu costs nothing.
const REST_AFTER: Duration = Duration::from_secs(8);
/// All but the null one, which would mix for nobody.
const BACKENDS: [Backend; 7] = [
    Backend::Wasapi,
    Backend::DSound,
    Backend::CoreAudio,
    Backend::PulseAudio,
    Backend::Alsa,
    Backend::Sndio,
    Backend::Oss,
];

pub struct Speaker(SyncSender<Sound>);

impl Speaker {
    /// The device is opened for the first sound, so never at volume 0.
    pub fn start() -> Self {
        let (sender, sounds) = mpsc::sync_channel(QUEUE);
        std::thread::spawn(move || {
            if let Ok(first) = sounds.recv()
                && let Err(error) = serve(first, &sounds)
            {
                tracing::info!("playing without sound: {error}");
            }
        });
        Self(sender)
    }

    /// `volume` is from 0 to 1, as the ear hears it.
    pub fn play(&self, sound: Sound, volume: f32) {
        if volume > 0.0 {
            let place = Place(sound.place.0.map(|ear| ear * volume * volume));
            // It fails if there is no device, which is no fault.
            let _ = self.0.try_send(Sound { place, ..sound });
        }
    }
}

fn serve(first: Sound, sounds: &Receiver<Sound>) -> MaResult<()> {
    let (to_mixer, voices) = mpsc::sync_channel(QUEUE);
    let mut mixer = Mixer::default();
    // With no sound card, ALSA would fill the terminal with its complaints.
    let has_card = Path::new("/dev/snd").exists();
    let backends = BACKENDS.into_iter().filter(|backend| has_card || !matches!(backend, Backend::Alsa));
    let context = ContextBuilder::new().preferred_backends(backends).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .with_callback(move |_, out| {
            voices.try_iter().for_each(|voice| mixer.add(voice));
            mixer.fill(out);
        })?;
    let mut made = HashMap::<_, Arc<[f32]>>::new();
    for waking in std::iter::once(first).chain(sounds) {
        device.device_start()?;
        let following = std::iter::from_fn(|| sounds.recv_timeout(REST_AFTER).ok());
        for Sound { effect, place } in std::iter::once(waking).chain(following) {
            let samples = made.entry(effect).or_insert_with(|| synthesise(&effect.score()).into()).clone();
            let _ = to_mixer.try_send(Voice { samples, place });
        }
        device.device_stop()?;
    }
    Ok(())
}
