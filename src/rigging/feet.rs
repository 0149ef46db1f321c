use glam::{Affine3A, DAffine3, DVec3, Vec3};

use super::kernels::footing::{Footing, Probe, Stand};
use super::kernels::geometry::inverse;
use super::space::{self, frame, relative_as_drawn};
use super::{TwoBone, TwoBoneOptions};
use crate::error::Error;
use crate::math::Ray;
use crate::pose::{Pose, unit_weight};
use crate::skeleton::{NodeRef, Skeleton};
use crate::snapshot::{self, RecordFormat};

const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNf",
    version: 1,
    name: "the saved foot placement",
    mismatch: "it is for another skeleton or other legs",
};

/// Where a [`Ray`] met the ground, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundHit {
    point: Vec3,
    normal: Vec3,
}

impl GroundHit {
    /// A point, and the ground's normal there, of any length.
    #[inline]
    pub fn new(point: Vec3, normal: Vec3) -> Self {
        Self { point, normal }
    }
}

/// How [`FootPlacement`] follows the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootOptions {
    /// How far above and below the character's floor the ground is sought, as a share of the leg's
    /// length, up to 1. The default is 0.6.
    pub reach: f32,
    /// The most that a foot tilts, in radians, up to 1.4. The default is 0.7.
    pub tilt_limit: f32,
    /// The seconds in which a foot closes 63% of a change in the ground. The default is 0.04.
    pub smoothing: f32,
    /// How much of the change is made; fade it out for a jump. The default is 1.
    pub weight: f32,
}

impl Default for FootOptions {
    fn default() -> Self {
        Self {
            reach: 0.6,
            tilt_limit: 0.7,
            smoothing: 0.04,
            weight: 1.0,
        }
    }
}

/// Stands one character on uneven ground: moves each foot to the ground's height, tilts it to the
/// slope, and lowers the pelvis so that the lowest foot reaches.
///
/// Clips are taken to be made for a level floor at y = 0, on which the rest pose stands. The game
/// keeps the character's placement on the ground. A [`FootLock`](super::FootLock) holds feet against sliding.
#[derive(Clone, Debug)]
pub struct FootPlacement {
    skeleton: Skeleton,
    pelvis: usize,
    feet: Vec<Foot>,
    is_settled: bool,
    fingerprint: u64,
}

#[derive(Clone, Debug)]
struct Foot {
    leg: TwoBone,
    leg_length: f64,
    rest_height: f64,
    /// Where the pose has the leg's [mount](TwoBone::mount) and the ankle.
    mount: DAffine3,
    ankle: DVec3,
    footing: Footing,
}

impl FootPlacement {
    /// Takes any number of legs, and the node above them that is lowered.
    ///
    /// # Errors
    /// If the pelvis does not exist, or a leg is not below it or is for another skeleton.
    pub fn new(
        skeleton: &Skeleton,
        pelvis: impl Into<NodeRef>,
        legs: impl IntoIterator<Item = TwoBone>,
    ) -> Result<Self, Error> {
        let pelvis = pelvis.into().resolve(skeleton, "pelvis")?;
        let rest = Pose::new(skeleton);
        let legs = Vec::from_iter(legs);
        let foot = |leg: TwoBone| {
            let ankle = frame(&rest, leg.joints()[2]).translation;
            Foot {
                leg_length: leg.length(&rest),
                leg,
                rest_height: ankle.y.max(0.0),
                mount: DAffine3::IDENTITY,
                ankle,
                footing: Footing::LEVEL,
            }
        };
        Ok(Self {
            fingerprint: TwoBone::fingerprint_of_legs(skeleton, pelvis, &legs)?,
            skeleton: skeleton.clone(),
            pelvis,
            feet: legs.into_iter().map(foot).collect(),
            is_settled: false,
        })
    }

    /// Appends the smoothed ground under each foot to `bytes`, for [`restore`](Self::restore).
    pub fn save(&self, bytes: &mut Vec<u8>) {
        snapshot::write(&FORMAT, self.fingerprint, bytes, |writer| {
            writer.flag(self.is_settled);
            for foot in &self.feet {
                writer.f64(foot.footing.height, 0.0);
                writer.vector(foot.footing.normal, DVec3::Y);
                writer.optional(foot.footing.world_foothold, |writer, point| {
                    writer.vector(point, DVec3::ZERO)
                });
            }
        });
    }

    /// Returns exactly to what was [saved](Self::save), without allocating.
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer version, or for other legs. Nothing has then changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.read(bytes, snapshot::BOTH_PASSES)
    }

    pub(crate) fn read(&mut self, bytes: &[u8], passes: &[bool]) -> Result<(), Error> {
        snapshot::read(&FORMAT, self.fingerprint, bytes, passes, |reader, keeps| {
            let is_settled = reader.flag()?;
            for foot in &mut self.feet {
                let height = reader.f64(0.0)?;
                let normal = reader.vector(DVec3::Y)?;
                let foothold = reader.optional(|reader| reader.vector(DVec3::ZERO))?;
                reader.check(height.abs() <= 2.0 * foot.leg_length, "the ground's height")?;
                reader.check(normal.length() < 1.001, "the ground's normal")?;
                if keeps {
                    foot.footing = Footing {
                        height,
                        normal,
                        world_foothold: foothold,
                    };
                }
            }
            if keeps {
                self.is_settled = is_settled;
            }
            Ok(())
        })
    }

    /// Makes the next [`solve`](Self::solve) take the ground as it is, without smoothing.
    pub fn reset(&mut self) {
        self.is_settled = false;
    }

    /// Fits a freshly evaluated pose to the ground, `dt` seconds after the last call. `placement`
    /// leads from model space to the world. `cast` gets a ray down through each foot, in world
    /// space; where it finds nothing, the foot stays as the clip has it.
    pub fn solve(
        &mut self,
        pose: &mut Pose,
        placement: impl Into<Affine3A>,
        dt: f32,
        options: FootOptions,
        mut cast: impl FnMut(Ray) -> Option<GroundHit>,
    ) {
        self.skeleton.check_fits(pose.skeleton());
        let to_world = placement.into().as_daffine3();
        let Some(to_model) = inverse(to_world) else {
            return;
        };
        let kept = if self.is_settled && options.smoothing > 0.0 {
            f64::from(unit_weight(libm::expf(-dt.max(0.0) / options.smoothing)))
        } else {
            0.0
        };
        self.is_settled = true;
        let top = self.skeleton.parent(self.pelvis);
        let above_pelvis = relative_as_drawn(pose, top, None);
        let pelvis = above_pelvis * pose.locals.affine(self.pelvis);
        for foot in &mut self.feet {
            foot.mount = match foot.leg.above() {
                above if above == Some(self.pelvis) => pelvis,
                above => pelvis * relative_as_drawn(pose, above, Some(self.pelvis)),
            }
            .as_daffine3();
            foot.ankle = foot.leg.end_on(foot.mount, pose);
            let reach = foot.leg_length * f64::from(unit_weight(options.reach));
            let probe = Probe {
                to_world,
                to_model,
                ankle: foot.ankle,
                reach,
            };
            let ground = cast(probe.ray())
                .and_then(|hit| probe.ground(hit.point.as_dvec3(), hit.normal.as_dvec3()));
            foot.footing.follow(&probe, ground, kept);
        }

        let weight = f64::from(unit_weight(options.weight));
        if weight == 0.0 {
            return;
        }
        let drop = DVec3::Y
            * weight
            * self
                .feet
                .iter()
                .map(|foot| foot.footing.height)
                .fold(0.0, f64::min);
        if drop.y < 0.0 {
            space::slide(pose, self.pelvis, above_pelvis.as_daffine3(), drop);
        }
        for foot in &mut self.feet {
            foot.mount.translation += drop;
            let heights = [foot.ankle.y, foot.rest_height];
            let Stand { rise, tilt } =
                foot.footing
                    .stand(heights, foot.leg_length, options.tilt_limit, weight);
            let holding = TwoBoneOptions {
                holds_end: true,
                ..Default::default()
            };
            foot.leg.solve_on(
                foot.mount,
                pose,
                foot.ankle + DVec3::Y * rise,
                holding,
                tilt,
            );
        }
    }
}
