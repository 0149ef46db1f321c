//! Smaller clips, within a bound on how far anything may move.

mod metric;
mod thinning;

use metric::ErrorMetric;
#[cfg(feature = "parallel")]
use rayon::prelude::*;
use thinning::{flattened, thin};

use super::Model;
use crate::clip::{Channel, Clip, finest_tolerance};
use crate::error::{Error, require};

/// Errors add up along a chain in no straight line, so only this share of the bound is allowed at
/// the moments that are checked.
const CHECKED_SHARE: f32 = 0.97;
/// The rounds in which allowances move both ways, and the most in which they then only fall.
const BALANCING_ROUNDS: usize = 8;
const MOST_TIGHTENINGS: usize = 20;
/// The shares of a channel's tolerance that dropping keys is tried with. Dropped keys and fewer bits
/// draw on the same bound, and either may be the better buy.
const THINNINGS: [f32; 2] = [0.0, 1.0];
/// A channel that needs more bits than a code has may take this many times its allowance, and leave less to the
/// others, before it is kept exact at three times the size.
const MOST_OVERDRAFT: f32 = 2.5;

impl Model {
    /// The same model with smaller clips, in which no skinned vertex and no node is more than
    /// `max_error` model units from where the exact clip puts it. Each clip is checked on its keys
    /// and between them; one that cannot be made smaller stays exact. With the `parallel` feature, clips
    /// are shared among rayon's threads, with the same results.
    ///
    /// # Errors
    /// If `max_error` is negative or not finite.
    pub fn compressed(&self, max_error: f32) -> Result<Self, Error> {
        require!(
            (0.0..f32::INFINITY).contains(&max_error),
            "max_error",
            "it is negative or not finite"
        );
        #[cfg(feature = "parallel")]
        let clips = self.clips().par_iter();
        #[cfg(not(feature = "parallel"))]
        let clips = self.clips().iter();
        let clips: Result<Vec<Clip>, Error> =
            clips.map(|clip| self.compress(clip, max_error)).collect();
        self.clone().without_clips().with_clips(clips?)
    }

    fn compress(&self, clip: &Clip, max_error: f32) -> Result<Clip, Error> {
        if clip.is_additive() || max_error == 0.0 {
            return Ok(clip.clone());
        }
        let channels = clip.channels();
        let search = Search {
            metric: ErrorMetric::new(self, clip, &channels),
            finest: channels.iter().map(finest_tolerance).collect(),
            clip,
            channels,
            bound: CHECKED_SHARE * max_error,
        };
        let attempt = if search.metric.sees_every_key() {
            search.balanced()?
        } else {
            search.cautious()?
        };
        let smaller = search
            .tightened(attempt)?
            .filter(|found| found.memory_size() < clip.memory_size());
        Ok(smaller.unwrap_or_else(|| clip.clone()))
    }
}

/// For the smallest form of one clip.
struct Search<'a> {
    clip: &'a Clip,
    channels: Vec<Channel>,
    /// Each channel's [`finest_tolerance`].
    finest: Vec<f32>,
    metric: ErrorMetric<'a>,
    bound: f32,
}

#[derive(Clone)]
struct Attempt {
    clip: Clip,
    thinning: f32,
    /// For each node, how far each of its channels may move things.
    allowances: Vec<f32>,
    /// For each node, the most that anything in its subtree has moved, at the keys.
    errors: Vec<f32>,
}

impl Attempt {
    fn size(&self) -> usize {
        self.clip.memory_size()
    }
}

impl Search<'_> {
    /// Limbs differ in how many errors add up along them, so each round steers the allowances by what
    /// the last one measured.
    fn balanced(&self) -> Result<Attempt, Error> {
        let balance = |thinning: f32| {
            let mut last = self.attempt(
                vec![0.3 * self.bound; self.clip.skeleton().node_count()],
                thinning,
            )?;
            let mut best: Option<Attempt> = None;
            for _ in 0..BALANCING_ROUNDS {
                last = self.steered(last, 1.3)?;
                if self.allows(&last.errors)
                    && best.as_ref().is_none_or(|best| last.size() < best.size())
                {
                    best = Some(last.clone());
                }
            }
            Ok::<_, Error>(best.unwrap_or(last))
        };
        let [plain, thinned] = THINNINGS.map(balance);
        Ok(std::cmp::min_by_key(plain?, thinned?, Attempt::size))
    }

    /// Shares the bound among the channels of the longest line through each node, so that it holds
    /// even where all of them err the same way at once.
    fn cautious(&self) -> Result<Attempt, Error> {
        let skeleton = self.clip.skeleton();
        let mut counts = vec![0_u32; skeleton.node_count()];
        for channel in self
            .channels
            .iter()
            .filter(|channel| channel.times.len() > 1)
        {
            counts[channel.node] += 1;
        }
        let edges = || {
            skeleton
                .depth_first()
                .filter_map(|node| Some((node, skeleton.parent(node)?)))
        };
        edges().for_each(|(node, parent)| counts[node] += counts[parent]);
        edges()
            .rev()
            .for_each(|(node, parent)| counts[parent] = counts[parent].max(counts[node]));
        // Each of a channel's three numbers may be off by its tolerance, and a little more.
        let allowances = counts
            .into_iter()
            .map(|count| self.bound / (2 * count.max(1)) as f32);
        self.attempt(allowances.collect(), 0.0)
    }

    /// Lowers allowances until the bound holds between the keys too.
    fn tightened(&self, mut attempt: Attempt) -> Result<Option<Clip>, Error> {
        for _ in 0..MOST_TIGHTENINGS {
            if self.allows(&attempt.errors) {
                attempt.errors = self.metric.errors_between_keys(&attempt.clip);
                if self.allows(&attempt.errors) {
                    return Ok(Some(attempt.clip));
                }
            }
            attempt = self.steered(attempt, 1.0)?;
        }
        Ok(None)
    }

    fn steered(&self, mut last: Attempt, most_growth: f32) -> Result<Attempt, Error> {
        for (allowance, &error) in last.allowances.iter_mut().zip(&last.errors) {
            let most = if error > self.bound {
                0.95
            } else {
                most_growth
            };
            *allowance *= libm::powf(self.bound / error, 0.6).clamp(0.25, most);
        }
        self.attempt(last.allowances, last.thinning)
    }

    fn attempt(&self, allowances: Vec<f32>, thinning: f32) -> Result<Attempt, Error> {
        let reduce = |(channel, &finest): (&Channel, &f32)| {
            let mut tolerance = allowances[channel.node] / self.metric.leverage(channel);
            if self.metric.sees_every_key() && finest < MOST_OVERDRAFT * tolerance {
                tolerance = tolerance.max(finest);
            }
            (
                flattened(channel, tolerance).unwrap_or_else(|| channel.clone()),
                tolerance,
            )
        };
        let mut channels = Vec::from_iter(self.channels.iter().zip(&self.finest).map(reduce));
        thin(&mut channels, thinning);
        let clip = self.clip.with_packed_channels(channels.into_iter())?;
        Ok(Attempt {
            errors: self.metric.errors_at_keys(&clip),
            clip,
            thinning,
            allowances,
        })
    }

    fn allows(&self, errors: &[f32]) -> bool {
        errors.iter().all(|&error| error <= self.bound)
    }
}
