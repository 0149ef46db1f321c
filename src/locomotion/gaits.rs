//! A character's idle, gaits and maneuvers, and their blend for a speed and a direction.

use std::f32::consts::PI;

use arrayvec::ArrayVec;
use glam::{FloatExt, Vec3};

use super::analysis::{Analysis, Stance, reversed, sort};
use super::body::Body;
use super::drive::Drive;
use super::gait::{Gait, through, within};
use super::maneuver::Maneuver;
use crate::anatomy::Humanoid;
use crate::clip::Clip;
use crate::error::{Error, require};
use crate::math::easing::{smoothstep, wrapped};

/// Gaits whose bearings are within this many radians go the same way.
pub(super) const ALIKE: f32 = 0.3;
/// The longest that a stride is stretched.
const LONGEST_STRIDE: f32 = 1.2;

#[derive(Debug)]
pub(crate) struct Gaits {
    pub body: Body,
    /// Tells it from the graph's other sets.
    pub key: usize,
    pub idle: usize,
    pub idle_duration: f32,
    /// The idle's.
    pub(super) stance: Stance,
    pub(super) families: Vec<Family>,
    pub(super) maneuvers: Vec<Maneuver>,
}

/// The gaits that go one way, by rising speed.
#[derive(Debug)]
pub(super) struct Family {
    pub bearing: f32,
    pub gaits: Vec<Gait>,
}

/// Up to two gaits of each of two families, with weights that sum to 1.
pub(super) struct Blend<'a> {
    gaits: ArrayVec<(&'a Gait, f32), 4>,
    /// These are their means.
    speed: f32,
    own_frequency: f32,
    pub duty: f32,
    /// Each foot's base and heading in the middle of its stance.
    pub stances: [(Vec3, f32); 2],
}

impl Gaits {
    /// Gives the clips too, as they are played.
    pub fn new(
        humanoid: &Humanoid,
        clips: &[Clip],
        key: usize,
    ) -> Result<(Self, Vec<Clip>), Error> {
        let (body, mut families, mut maneuvers) = (Body::new(humanoid), Vec::new(), Vec::new());
        let (played, idle, stance) = sort(&body, clips, |role| {
            match role {
                Analysis::Gait(gait) => Family::add(&mut families, *gait, clips)?,
                Analysis::Maneuver(maneuver) => maneuvers.push(maneuver),
                Analysis::Idle(_) | Analysis::Stride(_) => {}
            }
            Ok(())
        })?;
        require!(
            !families.is_empty(),
            "the gaits",
            "none of the clips is a loop that walks or runs"
        );
        // A walk that is played backwards passes for a walk backwards.
        let forward = families
            .iter()
            .find(|family| family.bearing.abs() < 0.25 * PI)
            .map(|family| family.gaits[0].clip);
        let goes_back = families
            .iter()
            .any(|family| family.bearing.abs() > 0.7 * PI);
        if let Some(gait) = forward
            .filter(|_| !goes_back)
            .and_then(|clip| reversed(&body, &played[clip], clip))
        {
            Family::add(&mut families, gait, clips)?;
        }
        families.sort_by(|a, b| a.bearing.abs().total_cmp(&b.bearing.abs()));
        Ok((
            Self {
                body,
                key,
                idle,
                idle_duration: clips[idle].duration(),
                stance,
                families,
                maneuvers,
            },
            played,
        ))
    }

    /// The family that goes most nearly forwards has it.
    pub(super) fn slowest(&self) -> &Gait {
        &self.families[0].gaits[0]
    }

    /// The bearing of the family that suits a way of going best. The `present` one is kept unless another is clearly better.
    pub(super) fn best_bearing(&self, bearing: f32, speed: f32, present: f32) -> f32 {
        let cost = |family: &Family| {
            let haste = speed / family.gaits[family.gaits.len() - 1].speed;
            let bias = if family.bearing == present {
                -0.15
            } else {
                0.0
            } + 0.02 * family.bearing.abs()
                + if family.gaits[0].is_reversed {
                    0.4
                } else {
                    0.0
                };
            wrapped(bearing - family.bearing).abs() + 1.5 * (haste - 1.5).clamp(0.0, 1.1) + bias
        };
        self.families
            .iter()
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .map_or(0.0, |family| family.bearing)
    }

    /// Those with weight.
    #[inline(always)]
    fn weighted(&self, drive: &Drive) -> ArrayVec<(&Gait, f32), 4> {
        let (share, mut gaits) = (smoothstep(0.0, 1.0, drive.changed), ArrayVec::new());
        for (bearing, weight) in [(drive.choices[0], 1.0 - share), (drive.choices[1], share)] {
            if weight > 0.0 {
                for (gait, own) in self.family_nearest(bearing).around(drive.pace) {
                    if own > 0.0 {
                        gaits.push((gait, own * weight));
                    }
                }
            }
        }
        gaits
    }

    #[inline]
    fn family_nearest(&self, bearing: f32) -> &Family {
        let distance = |family: &Family| wrapped(bearing - family.bearing).abs();
        let mut nearest = &self.families[0];
        for family in &self.families[1..] {
            if distance(family) < distance(nearest) {
                nearest = family;
            }
        }
        nearest
    }

    pub(super) fn blend(&self, drive: &Drive) -> Blend<'_> {
        let mut blend = Blend {
            gaits: self.weighted(drive),
            speed: 0.0,
            own_frequency: 0.0,
            duty: 0.0,
            stances: [(Vec3::ZERO, 0.0); 2],
        };
        for &(gait, weight) in &blend.gaits {
            blend.speed += weight * gait.speed;
            blend.own_frequency += weight * gait.frequency;
            blend.duty += weight * gait.duty;
            for ((base, heading), foot) in blend.stances.iter_mut().zip(&gait.feet) {
                *base += weight * foot.stance.with_y(0.0);
                *heading += weight * foot.heading;
            }
        }
        blend
    }

    /// Lists each clip that shows, with its time and its weight.
    pub fn for_each_sample(&self, drive: &Drive, visit: &mut dyn FnMut(usize, f32, f32)) {
        let mut rest = 1.0;
        if let Some((own, playing)) = self.maneuver(drive) {
            rest -= smoothstep(0.0, 1.0, playing.weight);
            visit(own.clip, playing.time.clamp(0.0, own.duration), 1.0 - rest);
        }
        let vigour = drive.vigour.clamp(0.0, 1.0);
        if rest * (1.0 - vigour) > 0.0 {
            let time = if self.idle_duration > 0.0 {
                within(drive.idle_time, self.idle_duration)
            } else {
                0.0
            };
            visit(self.idle, time, rest * (1.0 - vigour));
        }
        for (gait, weight) in self.weighted(drive) {
            if rest * (vigour * weight) > 0.0 {
                visit(
                    gait.clip,
                    gait.time(drive.cycle, drive.phase),
                    rest * (vigour * weight),
                );
            }
        }
    }

    pub(super) fn maneuver(&self, drive: &Drive) -> Option<(&Maneuver, super::drive::Playing)> {
        let playing = drive
            .maneuver
            .filter(|playing| playing.set == self.key && playing.weight > 0.0)?;
        Some((self.maneuvers.get(playing.index)?, playing))
    }
}

impl Family {
    fn add(families: &mut Vec<Self>, gait: Gait, clips: &[Clip]) -> Result<(), Error> {
        let Some(family) = families
            .iter_mut()
            .find(|family| wrapped(family.bearing - gait.bearing).abs() < ALIKE)
        else {
            families.push(Self {
                bearing: gait.bearing,
                gaits: vec![gait],
            });
            return Ok(());
        };
        if let Some(twin) = family
            .gaits
            .iter()
            .find(|other| (other.speed - gait.speed).abs() < 0.02 * gait.speed)
        {
            let names = [twin, &gait].map(|gait| clips[gait.clip].name());
            let reason = format!(
                "{:?} and {:?} go the same way at the same speed, {:.2}; keep one",
                names[0], names[1], gait.speed
            );
            return Err(Error::invalid("the gaits", reason));
        }
        family.gaits.insert(
            family
                .gaits
                .partition_point(|other| other.speed < gait.speed),
            gait,
        );
        family.bearing = family.gaits[0].bearing;
        Ok(())
    }

    /// The gaits on either side of a speed. Each stays pure near its own.
    #[inline(always)]
    fn around(&self, speed: f32) -> [(&Gait, f32); 2] {
        let next = self.gaits.partition_point(|gait| gait.speed < speed);
        let [slower, faster] = [next.saturating_sub(1), next.min(self.gaits.len() - 1)]
            .map(|index| &self.gaits[index]);
        let linear = if faster.speed > slower.speed {
            (speed - slower.speed) / (faster.speed - slower.speed)
        } else {
            0.0
        };
        let share = linear.lerp(smoothstep(0.0, 1.0, linear), 0.5);
        [(slower, 1.0 - share), (faster, share)]
    }
}

impl Blend<'_> {
    /// Cycles a second at a speed.
    pub fn frequency(&self, speed: f32) -> f32 {
        let haste = speed / self.speed;
        self.own_frequency * haste / stride_factor(haste)
    }

    /// The length of two steps in the clips.
    pub fn stride(&self) -> f32 {
        self.speed / self.own_frequency
    }

    /// The share of its way that a foot has come after this share of its swing, and its height.
    pub fn swing(&self, foot: usize, time: f32) -> (f32, f32) {
        self.gaits
            .iter()
            .fold((0.0, 0.0), |(way, lift), (gait, weight)| {
                (
                    way + weight * through(&gait.feet[foot].ways, time),
                    lift + weight * through(&gait.feet[foot].lifts, time),
                )
            })
    }
}

/// How many times as long a stride is at `haste` times its own speed. It changes by a little more than the pace does.
pub(super) fn stride_factor(haste: f32) -> f32 {
    if haste < 1.0 {
        libm::expf(0.6 * libm::logf(haste.max(1e-3)))
    } else {
        haste.sqrt().min(LONGEST_STRIDE)
    }
}
