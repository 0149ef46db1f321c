//! Smaller clips, within a bound on how far anything may move.

mod gauge;
mod thinning;

use gauge::Gauge;
use thinning::{flattened, thin};

use super::Model;
use crate::clip::{Channel, Clip};
use crate::error::{Error, require};

/// Errors add up along a chain in no straight line, so only this share of the bound is allowed at
/// the moments that are checked.
const CHECKED_SHARE: f32 = 0.97;
/// The rounds in which tolerances move both ways, and the most in all.
const BALANCING_ROUNDS: usize = 10;
const MOST_ROUNDS: usize = 30;
/// The shares of a channel's tolerance that dropping keys is tried with.
const THINNINGS: [f32; 2] = [0.0, 1.0];

impl Model {
    /// The same model with smaller clips, in which no skinned vertex and no node is more than
    /// `max_error` model units from where the exact clip puts it. Each clip is checked on its keys
    /// and between them; one that cannot be made smaller stays exact.
    ///
    /// # Errors
    /// If `max_error` is negative or not finite.
    pub fn compressed(&self, max_error: f32) -> Result<Self, Error> {
        require!(
            (0.0..f32::INFINITY).contains(&max_error),
            "max_error",
            "it is negative or not finite"
        );
        let clips = self
            .clips()
            .iter()
            .map(|clip| self.compress(clip, max_error));
        self.clone()
            .without_clips()
            .with_clips(clips.collect::<Result<Vec<_>, _>>()?)
    }

    fn compress(&self, clip: &Clip, max_error: f32) -> Result<Clip, Error> {
        let mut best = clip.clone();
        if clip.is_additive() || max_error == 0.0 {
            return Ok(best);
        }
        let channels = clip.channels();
        let gauge = Gauge::new(self, clip, &channels);
        let bound = CHECKED_SHARE * max_error;
        // Dropped keys and fewer bits draw on the same bound, and either may be the better buy.
        for thinning in THINNINGS {
            // For each node, how far each of its channels may move things. Limbs differ in how many
            // errors add up along them, so each round steers these by what the last one measured.
            let mut allowances = vec![0.3 * bound; self.skeleton().node_count()];
            for round in 0..MOST_ROUNDS {
                let tolerance =
                    |channel: &Channel| allowances[channel.node] / gauge.leverage(channel);
                let candidate = reduced(clip, &channels, tolerance, thinning)?;
                let errors = gauge.errors(&candidate);
                let is_within = errors.iter().all(|&error| error <= bound);
                if is_within && candidate.memory_size() < best.memory_size() {
                    best = candidate;
                }
                if is_within && round >= BALANCING_ROUNDS {
                    break;
                }
                let most_growth = if round < BALANCING_ROUNDS { 1.3 } else { 1.0 };
                for (allowance, error) in allowances.iter_mut().zip(errors) {
                    let change = libm::powf(bound / error, 0.7).clamp(0.25, most_growth);
                    *allowance *= if error > bound {
                        change.min(0.9)
                    } else {
                        change
                    };
                }
            }
        }
        Ok(best)
    }
}

/// `clip`, with each of its `channels` stored within about its tolerance.
fn reduced(
    clip: &Clip,
    channels: &[Channel],
    tolerance: impl Fn(&Channel) -> f32,
    thinning: f32,
) -> Result<Clip, Error> {
    let reduce = |channel: &Channel| {
        let tolerance = tolerance(channel);
        (
            flattened(channel, tolerance).unwrap_or_else(|| channel.clone()),
            tolerance,
        )
    };
    let mut channels: Vec<(Channel, f32)> = channels.iter().map(reduce).collect();
    thin(&mut channels, thinning);
    clip.with_packed_channels(channels.into_iter())
}
