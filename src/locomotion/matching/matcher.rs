//! One character's matching from frame to frame: when it searches, what it plays, and how fast.

use glam::{FloatExt, Vec3};

use super::coverage::{SECTORS, Stand, bearing_of};
use super::features::cost;
use super::footwork::{Cue, Stride};
use super::motion::Matching;
use super::segment::sided;
use super::situation::Situation;
use super::stack::{Cursor, Stack, Voice};
use crate::locomotion::gaits::stride_factor;
use crate::locomotion::steering::Wish;
use crate::locomotion::stepper::{Landings, Stepper, Swings};
use crate::math::easing::{closed_share, smoothstep, wrapped};
use crate::rigging::feet::FootPlan;
use crate::snapshot::{Fields, Plain};

/// The seconds from one search to the next.
const INTERVAL: f32 = 0.1;
/// A frame is jumped to only if it costs less than this share of what plays, less this much.
const SWITCH: [f32; 2] = [0.8, 0.6];
/// A segment is left when so many seconds of it remain, so that it lasts through the fade.
const LAST_SECONDS: f32 = 0.36;
/// Frames up to so many seconds behind and ahead of what plays are not jumped to. That would stall it, or make it jitter.
const NEAR: [f32; 2] = [0.7, 0.25];
/// The slowest and the fastest playback.
const RATES: [f32; 2] = [0.6, 2.1];
/// The fastest playback for the sake of a foot that is being left behind.
const HASTIEST: f32 = 1.65;
/// The seconds ahead over which the take's speed is compared with the character's.
const PACING: f32 = 0.35;
/// Two swings are in step if they differ by less than this share.
const IN_STEP: f32 = 0.15;
/// A stop has so many seconds to reach its own stand, before the idle takes over.
const SETTLING: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::locomotion) struct Matcher {
    until_search: f32,
    /// The seconds for which it has been at rest, up to [`SETTLING`].
    rested: f32,
    /// The way of going that the takes are asked for.
    sector: usize,
    strides: [Stride; 2],
}

impl Matcher {
    /// It goes on with these swings. Characters with different seeds search in different frames.
    pub fn new(seed: u64, swings: Swings) -> Self {
        let share = (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 24) as f32;
        Self {
            until_search: INTERVAL * share,
            strides: swings.map(Stride::from_swing),
            ..Self::default()
        }
    }

    pub fn swings(&self, feet: &[Stepper; 2]) -> Swings {
        [0, 1].map(|foot| feet[foot].flight.map(|_| self.strides[foot].swing_so_far()))
    }

    pub(super) fn sector(&self) -> usize {
        self.sector
    }

    /// Gives how far the hips are to turn, for a way of going that the takes lack.
    pub fn choose_bearing(&mut self, matching: &Matching, wish: &Wish) -> f32 {
        let coverage = &matching.subset().coverage;
        self.sector = coverage.best_sector(wish.bearing, wish.velocity.length(), self.sector);
        wrapped(wish.bearing - bearing_of(self.sector))
    }

    /// Puts the feet where the take has them, after finding one if there is none.
    pub fn resume(&mut self, situation: &Situation<'_>, stack: &mut Stack) -> [Stepper; 2] {
        let matching = situation.matching;
        if !matching.plays(stack) {
            *stack = self.first_stack(situation, None);
        }
        keep_within(matching, stack);
        [0, 1].map(|foot| {
            let stepper;
            (self.strides[foot], stepper) =
                Stride::resumed(&Cue::new(situation, stack.newest(), foot));
            stepper
        })
    }

    /// One piece of a step.
    pub fn play(
        &mut self,
        situation: &Situation<'_>,
        stack: &mut Stack,
        feet: &mut [Stepper; 2],
        seconds: f32,
    ) -> Landings {
        if !situation.matching.plays(stack) {
            *stack = self.first_stack(situation, Some(feet));
            self.strides = self.swings(feet).map(Stride::from_swing);
        }
        stack.pass(seconds);
        keep_within(situation.matching, stack);
        self.rested = (self.rested + seconds).min(SETTLING) * f32::from(situation.is_at_rest());
        let idle_rate = (self.rested > 0.0)
            .then(|| idle_rate(situation.matching, stack.newest()))
            .flatten();
        self.until_search = self.until_search.min(INTERVAL) - seconds;
        if self.until_search <= 0.0 {
            self.until_search = (self.until_search + INTERVAL).max(0.0);
            if idle_rate.is_none() && !stack.is_full() {
                let next = self.choose(situation, stack.newest(), feet);
                next.into_iter().for_each(|voice| stack.push(voice));
            }
        }
        let cues = [0, 1].map(|foot| Cue::new(situation, stack.newest(), foot));
        let landings = [0, 1].map(|foot| {
            let (other, stride) = (feet[1 - foot], self.strides[1 - foot]);
            let other = (&cues[1 - foot], &other, &stride);
            self.strides[foot].step(&cues[foot], &mut feet[foot], other, seconds)
        });
        let (rate, quickness) = match idle_rate {
            Some(rate) => (rate, 0.15),
            None => (
                rate_for(situation, stack.newest().cursor, &cues, feet),
                0.05,
            ),
        };
        let voice = stack.newest_mut();
        voice.rate = voice.rate.lerp(rate, closed_share(seconds, quickness));
        landings
    }

    pub fn plan(&self, matching: &Matching, feet: &[Stepper; 2], slope: Vec3) -> [FootPlan; 2] {
        [0, 1].map(|foot| self.strides[foot].plan(matching, &feet[foot], foot, slope))
    }

    /// A take to begin with, that is in step with `feet` if there are any.
    #[cold]
    fn first_stack(&self, situation: &Situation<'_>, feet: Option<&[Stepper; 2]>) -> Stack {
        let (matching, mut idle) = (situation.matching, situation.matching.idle_voice());
        // So that a crowd does not breathe as one.
        let Stand { seconds, .. } = &matching.subset().coverage.idle;
        idle.cursor.time =
            (seconds.start).lerp(seconds.end, (self.until_search / INTERVAL).clamp(0.0, 1.0));
        if situation.is_at_rest() {
            return matching.stack_of(idle);
        }
        let swings = feet.map(|feet| self.swings(feet));
        let is_in_step = |cursor: Cursor| {
            let fits = |(foot, swing): (usize, Option<(f32, f32)>)| {
                let side = foot ^ usize::from(cursor.is_mirrored);
                let own = matching.segment(cursor).swung_share(side, cursor.time);
                match (own, swing) {
                    (Some(own), Some((time, _))) => (own - time).abs() < IN_STEP,
                    (None, None) => true,
                    (Some(time), None) | (None, Some((time, _))) => {
                        time.min(1.0 - time) < 0.5 * IN_STEP
                    }
                }
            };
            swings.into_iter().flatten().enumerate().all(fits)
        };
        // The first search has only the idle's pose to go by.
        let mut cursor = idle.cursor;
        for _ in 0..2 {
            let [_, query] = situation.query(cursor, self.sector, feet);
            cursor = nearest(matching, &query, f32::INFINITY, &is_in_step).unwrap_or(cursor);
        }
        matching.stack_of(playing(cursor))
    }

    /// What is to play in place of `voice`, if anything.
    #[inline(never)]
    fn choose(
        &self,
        situation: &Situation<'_>,
        voice: &Voice,
        feet: &[Stepper; 2],
    ) -> Option<Voice> {
        let (matching, cursor) = (situation.matching, voice.cursor);
        let (subset, segment) = (matching.subset(), matching.segment(cursor));
        let is_foreign = !subset.has(cursor.segment);
        if self.rested > 0.0 {
            let stand = subset.coverage.stand_from(cursor.segment, cursor.time);
            let is_coming_to_stand = stand.is_some_and(|Stand { seconds, .. }| {
                seconds.start <= cursor.time + SETTLING - self.rested
                    && cursor.time + 0.5 < seconds.end
            });
            if is_coming_to_stand {
                return None;
            }
            let is_stepping = feet.iter().any(|foot| foot.flight.is_some());
            if !is_stepping || self.rested == SETTLING {
                return Some(nearer_idle(
                    matching,
                    cursor,
                    !is_stepping && stand.is_some(),
                ));
            }
        }
        let is_ending = segment.period.is_none() && cursor.time > segment.seconds() - LAST_SECONDS;
        let [present, query] = situation.query(cursor, self.sector, Some(feet));
        let within = if is_foreign || is_ending || voice.is_evened {
            f32::INFINITY
        } else {
            SWITCH[0] * cost(&present, &query) - SWITCH[1]
        };
        (within > 0.0).then_some(())?;
        let found = nearest(matching, &query, within, &|to| {
            !is_near(matching, cursor, to)
        })?;
        Some(Voice {
            rate: voice.rate.max(RATES[0]),
            ..playing(found)
        })
    }
}

/// The best moment that `suits` and costs less than `within`. If that is infinite and none suits, the best of all.
fn nearest(
    matching: &Matching,
    query: &[f32],
    within: f32,
    suits: &impl Fn(Cursor) -> bool,
) -> Option<Cursor> {
    let (store, subset) = (matching.store(), matching.subset());
    let index = subset.index(store);
    let found = index.nearest(query, within, &|row| suits(subset.cursor(store, row)));
    let found = found
        .or_else(|| (within == f32::INFINITY).then(|| index.nearest(query, within, &|_| true))?);
    Some(subset.cursor(store, found?.0))
}

/// Whether jumping from one moment to another would only stall or hurry the same motion.
pub(super) fn is_near(matching: &Matching, from: Cursor, to: Cursor) -> bool {
    let (segment, ahead) = (matching.segment(from), to.time - from.time);
    (from.segment, from.is_mirrored) == (to.segment, to.is_mirrored)
        && match segment.period {
            Some(_) => (ahead + NEAR[0]).rem_euclid(segment.seconds()) < NEAR[0] + NEAR[1],
            None => (-NEAR[0]..NEAR[1]).contains(&ahead),
        }
}

fn playing(cursor: Cursor) -> Voice {
    Voice {
        cursor,
        rate: 1.0,
        ..Voice::default()
    }
}

fn keep_within(matching: &Matching, stack: &mut Stack) {
    for Voice { cursor, .. } in stack.voices_mut() {
        cursor.time = matching.segment(*cursor).within(cursor.time);
    }
}

/// The idle, or its mirror image if that stands more as the take does at `cursor`.
fn nearer_idle(matching: &Matching, cursor: Cursor, is_gentle: bool) -> Voice {
    let idle = matching.idle_voice();
    let ankles = |own: Cursor| {
        [0, 1].map(|foot| {
            let side = foot ^ usize::from(own.is_mirrored);
            sided(matching.segment(own).foot(side, own.time), own.is_mirrored).0
        })
    };
    let [plain, mirrored] = [false, true].map(|is_mirrored| {
        let [own, other] = [
            cursor,
            Cursor {
                is_mirrored,
                ..idle.cursor
            },
        ]
        .map(ankles);
        own[0].distance_squared(other[0]) + own[1].distance_squared(other[1])
    });
    Voice {
        cursor: Cursor {
            is_mirrored: matching.store().mirrors && mirrored < plain,
            ..idle.cursor
        },
        is_gentle,
        ..idle
    }
}

/// If a voice is in the idle: the rate that keeps it there. An idle that is no loop plays to and fro, slowing at its ends.
fn idle_rate(matching: &Matching, voice: &Voice) -> Option<f32> {
    let Stand { segment, seconds } = &matching.subset().coverage.idle;
    let (time, length) = (voice.cursor.time, seconds.end - seconds.start);
    let is_within = (seconds.start - 0.1..=seconds.end + 0.1).contains(&time);
    let is_evened = voice.is_evened == matching.idle_voice().is_evened;
    (voice.cursor.segment == *segment && is_within && is_evened).then_some(())?;
    let own = matching.segment(voice.cursor);
    if own.period.is_some() && length >= own.seconds() {
        return Some(1.0);
    }
    let (top, margin) = ((length / 3.0).min(1.0), (0.25 * length).clamp(1e-3, 0.5));
    let [behind, ahead] = [time - seconds.start, seconds.end - time];
    let goes_back = ahead < 0.4 * margin || (voice.rate < 0.0 && behind > 0.4 * margin);
    let left = if goes_back { behind } else { ahead };
    Some(
        top * 0.3_f32.lerp(1.0, smoothstep(0.0, margin, left)) * if goes_back { -1.0 } else { 1.0 },
    )
}

/// The rate at which the take keeps up with the character. Longer or shorter steps make up the rest.
fn rate_for(
    situation: &Situation<'_>,
    cursor: Cursor,
    cues: &[Cue<'_>; 2],
    feet: &[Stepper; 2],
) -> f32 {
    let (steering, leg) = (situation.steering, situation.leg());
    let effort = |(way, turn): (Vec3, f32)| way.length() + leg * (0.25 * turn.abs() + 0.3 * PACING);
    let then = steering.after(PACING, situation.options);
    let haste = effort((
        then.position - steering.position,
        then.heading.value - steering.heading.value,
    )) / effort(
        situation
            .matching
            .segment(cursor)
            .travel(cursor.time, PACING),
    );
    let mut rate = (haste / stride_factor(haste)).clamp(RATES[0], RATES[1]);
    match cues.iter().find_map(Cue::cycle) {
        Some(cycle) => {
            let velocity = steering.velocity.value;
            rate = cycle
                * (situation.terrain).quickened(rate / cycle, velocity, velocity.length(), leg);
        }
        None => rate = rate.min(1.5),
    }
    for (cue, foot) in cues.iter().zip(feet) {
        rate = rate.max(cue.rate_needed(foot).min(HASTIEST));
    }
    rate.min(RATES[1])
}

impl Plain for Matcher {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.numbers([&mut self.until_search, &mut self.rested]);
        fields.index(&mut self.sector, SECTORS);
        self.strides.iter_mut().for_each(|own| own.list(fields));
    }
}
