//! Taking jitter out of captured motion.

use glam::Vec4;

use crate::clip::{Channel, Clip, Property};
use crate::error::{Error, require};

const LONGEST_SECONDS: f32 = 2.0;
/// In keys a second, for a clip without a rate, and for any.
const RATES: [f32; 2] = [30.0, 240.0];

impl Clip {
    /// The clip without jitter that is briefer than about `seconds`, with linear keys on its frames. Slower motion keeps its timing
    /// and its reach, and the first and the last pose stay, so a loop is still closed. Steps are left as they are.
    ///
    /// # Errors
    /// If `seconds` is not above 0 or is over 2, or the keys would take over 1 GiB.
    pub fn smoothed(&self, seconds: f32) -> Result<Self, Error> {
        require!(
            seconds > 0.0 && seconds <= LONGEST_SECONDS,
            "the time to smooth over",
            "it must be above 0, and at most {LONGEST_SECONDS} s"
        );
        let rate = self.frame_rate().unwrap_or(RATES[0]).min(RATES[1]);
        let even = self.resampled(rate)?;
        let (kept, mut moving) = even.held_and_moving_channels();
        let kernel = gaussian(0.4 * seconds * rate);
        moving
            .iter_mut()
            .for_each(|channel| smooth(channel, &kernel));
        even.rebuilt([kept, moving].concat())
    }
}

/// The weights from the middle outwards, for a standard deviation in keys.
fn gaussian(deviation: f32) -> Vec<f32> {
    let away =
        (0..=(3.0 * deviation).ceil() as u16).map(|key| f32::from(key) / deviation.max(1e-3));
    let weights = Vec::from_iter(away.map(|away| libm::expf(-0.5 * away * away)));
    let total = 2.0 * weights.iter().sum::<f32>() - weights[0];
    weights.into_iter().map(|weight| weight / total).collect()
}

/// Tukey's twicing: what one blur takes is blurred too and put back, so that peaks are not flattened.
fn smooth(channel: &mut Channel, kernel: &[f32]) {
    let (width, is_rotation) = (
        channel.property.width(),
        channel.property == Property::Rotation,
    );
    let mut keys: Vec<Vec4> = Vec::new();
    for numbers in channel.values.chunks(width) {
        let mut key = Vec4::ZERO;
        key.as_mut()[..width].copy_from_slice(numbers);
        let is_flipped = is_rotation && keys.last().is_some_and(|last| last.dot(key) < 0.0);
        keys.push(if is_flipped { -key } else { key });
    }
    let once = blurred(&keys, kernel);
    let twice = blurred(&once, kernel);
    for ((numbers, once), twice) in channel.values.chunks_mut(width).zip(once).zip(twice) {
        numbers.copy_from_slice(&(2.0 * once - twice).to_array()[..width]);
    }
}

/// Past each end, the keys go on as their mirror image through that end, which keeps its value and its slope.
fn blurred(keys: &[Vec4], kernel: &[f32]) -> Vec<Vec4> {
    let last = keys.len() - 1;
    let before = |key: usize, by: usize| match key.checked_sub(by) {
        Some(own) => keys[own],
        None => 2.0 * keys[0] - keys[(by - key).min(last)],
    };
    let after = |key: usize, by: usize| match keys.get(key + by) {
        Some(&own) => own,
        None => 2.0 * keys[last] - keys[(2 * last).saturating_sub(key + by)],
    };
    let blur = |key: usize| {
        let sides = kernel.iter().enumerate().skip(1);
        let change = sides
            .map(|(by, &weight)| (before(key, by) + after(key, by) - 2.0 * keys[key]) * weight);
        keys[key] + change.sum::<Vec4>() * f32::from(key != 0 && key != last)
    };
    (0..=last).map(blur).collect()
}
