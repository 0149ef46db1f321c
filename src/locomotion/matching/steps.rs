//! Measuring each step of a take: where it lands, and the shape of its swing.

use std::ops::Range;

use glam::{FloatExt, Vec3};

use super::samples::Sample;
use super::segment::{Step, sided};
use crate::locomotion::body::Body;
use crate::locomotion::gait::PIECES;
use crate::math::easing::{smoothstep, wrapped};
use crate::math::level::{direction_of, turned};

/// In seconds: the latest that a landed foot is related to the root, and the swing and the stride of a step that shows neither.
const LONGEST_SETTLING: f32 = 0.33;
const USUAL: [f32; 2] = [0.4, 1.1];
/// The most that a foot is behind or ahead of an even swing, as a share of its way. More comes of a body that starts or stops,
/// which the character need not do at the same moment.
const LAG: f32 = 0.12;

/// In leg lengths, the most that a swing bends from one of its pieces to the next.
const SHARPEST: f32 = 0.08;

/// Samples with their roots.
pub(super) struct Walk<'a> {
    pub body: &'a Body,
    pub samples: &'a [Sample],
    pub roots: &'a [(Vec3, f32)],
    /// From one to the next.
    pub seconds: f32,
}

impl Walk<'_> {
    /// A swing that is cut off by an end is taken to be like the nearest whole one.
    pub fn steps(&self, swings: &[Vec<Range<usize>>; 2]) -> [Vec<Step>; 2] {
        let count = self.samples.len();
        let whole = [0, 1].map(|foot| {
            let own = &swings[foot];
            let is_whole = |&index: &usize| own[index].start > 0 && own[index].end < count;
            Vec::from_iter(
                (0..own.len())
                    .filter(is_whole)
                    .map(|index| self.step(foot, own, index)),
            )
        });
        [0, 1].map(|foot| {
            let like = |pick: fn(&[Step]) -> Option<&Step>, swing: &Range<usize>| {
                let opposite = pick(&whole[1 - foot]).map(|&step| {
                    let (place, heading) = sided((step.place, step.heading), true);
                    Step {
                        place,
                        heading,
                        ..step
                    }
                });
                let step = pick(&whole[foot]).copied().or(opposite);
                let step = step.unwrap_or_else(|| self.plain_step(foot));
                let seen = (swing.len() + 1) as f32 * self.seconds;
                (step, (step.landing - step.lift).max(seen))
            };
            let mut steps = whole[foot].clone();
            let own = &swings[foot];
            if let Some(swing) = own.first().filter(|own| own.start == 0 && own.end < count) {
                let (step, seconds) = like(<[Step]>::first, swing);
                let step = self.landed(step, foot, own, 0);
                let lift = step.landing - seconds;
                steps.insert(0, Step { lift, ..step });
            }
            if let Some(swing) = own.last().filter(|own| own.end == count) {
                let (step, seconds) = like(<[Step]>::last, swing);
                let lift = (swing.start as f32 - 1.0) * self.seconds;
                steps.push(Step {
                    lift,
                    landing: lift + seconds,
                    ..step
                });
            }
            steps
        })
    }

    /// The foot's base, between samples too.
    fn base(&self, foot: usize, sample: f32, swing: f32) -> Vec3 {
        let index = (sample as usize).min(self.samples.len() - 2);
        let [from, to] = [index, index + 1]
            .map(|index| self.body.soles[foot].base(&self.samples[index].soles[foot], swing));
        from.lerp(to, sample - index as f32)
    }

    fn step(&self, foot: usize, swings: &[Range<usize>], index: usize) -> Step {
        let [first, last] = [swings[index].start - 1, swings[index].end].map(|own| own as f32);
        let [from, to] = [first, last].map(|sample| self.base(foot, sample, 0.0));
        let (along, length) = (to - from).with_y(0.0).normalize_and_length();
        let outwards = Vec3::Y.cross(along) * [1.0, -1.0][foot];
        let neighbour = (swings.get(index + 1)).or(swings.get(index.wrapping_sub(1)));
        let mut step = Step {
            lift: first * self.seconds,
            cycle: neighbour.map_or(USUAL[1], |other| {
                let apart = if other.start == 0 {
                    other.end.abs_diff(swings[index].end)
                } else {
                    other.start.abs_diff(swings[index].start)
                };
                (apart as f32 * self.seconds).clamp(0.4, 1.6)
            }),
            trailing: (from - self.roots[first as usize].0).with_y(0.0).length(),
            length,
            ..Step::default()
        };
        // A short step has no way to speak of.
        let trust = smoothstep(0.05, 0.3, length / self.body.leg_length);
        for piece in 0..=PIECES {
            let time = piece as f32 / PIECES as f32;
            let base = self.base(foot, first.lerp(last, time), time);
            let share_along = |axis: Vec3| (base - from).dot(axis) / length.max(f32::MIN_POSITIVE);
            let even = smoothstep(0.0, 1.0, time);
            step.ways[piece] = even + trust * (share_along(along) - even).clamp(-LAG, LAG);
            step.detours[piece] = trust * share_along(outwards).clamp(-0.4, 0.4);
            step.lifts[piece] = (base.y - from.y.lerp(to.y, time)).max(0.0);
        }
        calm(&mut step, self.body.leg_length);
        self.landed(step, foot, swings, index)
    }

    /// With the landing of one of these swings.
    fn landed(&self, step: Step, foot: usize, swings: &[Range<usize>], index: usize) -> Step {
        let landing = swings[index].end;
        let stance = match swings.get(index + 1) {
            Some(next) => (next.start - landing) as f32 * self.seconds,
            None => (step.cycle - (landing as f32 * self.seconds - step.lift).min(USUAL[0] * 1.3))
                .max(0.1),
        };
        let settled = landing + ((0.5 * stance).min(LONGEST_SETTLING) / self.seconds) as usize;
        let settled = settled.min(self.samples.len() - 1);
        let (root, heading) = self.roots[settled];
        let place = (self.base(foot, settled as f32, 0.0) - root).with_y(0.0);
        Step {
            landing: landing as f32 * self.seconds,
            settling: (settled - landing) as f32 * self.seconds,
            place: turned(place, direction_of(-heading)),
            heading: wrapped(self.samples[settled].soles[foot].heading() - heading),
            ..step
        }
    }

    /// Without length, so that it is played with a shape of its own.
    fn plain_step(&self, foot: usize) -> Step {
        Step {
            landing: USUAL[0],
            cycle: USUAL[1],
            settling: LONGEST_SETTLING,
            place: Vec3::X * [0.1, -0.1][foot] * self.body.leg_length,
            ..Step::default()
        }
    }
}

/// Smooths a swing that wanders, as a dancer's or a noisy one does. It may be played in far less time than it took.
fn calm(step: &mut Step, leg: f32) {
    for (table, scale) in [
        (&mut step.ways, step.length),
        (&mut step.detours, step.length),
        (&mut step.lifts, 1.0),
    ] {
        for _ in 0..PIECES {
            let before = *table;
            for (piece, [a, b, c]) in before.array_windows().enumerate() {
                let (bend, most) = (
                    a + c - 2.0 * b,
                    SHARPEST * leg / scale.max(f32::MIN_POSITIVE),
                );
                table[piece + 1] += 0.25 * (bend - bend.max(-most).min(most));
            }
        }
    }
}
