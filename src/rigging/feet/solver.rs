//! One character's feet: what is fixed, and what is remembered.

use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::foot::{Contact, Foot};
use super::options::{FootLockOptions, FootOptions};
use super::plan::Plan;
use crate::anatomy::sole::Sole;
use crate::error::Error;
use crate::math::easing::Damped;
use crate::model::Model;
use crate::pose::{Pose, unit_weight};
use crate::rigging::TwoBone;
use crate::rigging::ancestry::Ancestry;
use crate::simd::prefetch_all;
use crate::skeleton::{NodeRef, Skeleton};
use crate::snapshot::{self, Fields, Fingerprint, Plain, Reader, RecordFormat, Writer};

/// After so many seconds without moving, a character's feet settle.
pub(super) const REST: f32 = 0.25;

#[derive(Clone, Debug)]
pub(crate) struct FootSolver {
    pub(super) rig: Arc<Legs>,
    pub(super) feet: Vec<Foot>,
    pub(super) body: Body,
}

#[derive(Clone, Debug)]
pub(super) struct Legs {
    pub skeleton: Skeleton,
    pub pelvis: usize,
    pub legs: Vec<Leg>,
    /// Between the tops of the legs at rest, if there are enough of those for the body to tilt with the ground.
    pub middle: Option<Vec3>,
    /// Of the pelvis, the legs' joints and the toes.
    pub ancestry: Ancestry,
    /// Of the pelvis and the legs.
    fingerprint: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Leg {
    pub limb: TwoBone,
    pub sole: Sole,
    /// Where the knee goes as it bends, in the hip joint's space.
    pub knee_direction: Vec3,
}

impl Legs {
    /// There is at least one.
    #[inline]
    pub fn leg_length(&self) -> f32 {
        self.legs[0].sole.leg_length
    }
}

/// What is remembered beside the feet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    /// The last placement. None starts afresh.
    pub to_world: Option<DAffine3>,
    /// Whether any ground was found, so that heights stay in the world.
    pub is_grounded: bool,
    pub travel: Vec3,
    pub seconds_at_rest: f32,
    /// How far the pelvis is raised. None takes it to its place at once.
    pub rise: Option<Damped<f32>>,
    /// The slope that a body on more than two legs lies along. None takes it there at once.
    pub slope: Option<Damped<Vec3>>,
}

/// What one frame is solved for.
pub(crate) struct Frame {
    pub to_world: DAffine3,
    pub dt: f32,
    /// None holds no foot.
    pub lock: Option<FootLockOptions>,
    pub placement: FootOptions,
    /// Only for two legs.
    pub plan: Option<Plan>,
}

impl Frame {
    /// The plan that the feet follow.
    #[inline]
    pub(super) fn gait(&self) -> Option<&Plan> {
        self.plan.as_ref().filter(|plan| plan.weight > 0.5)
    }

    /// Of the lock, and of the placement.
    #[inline]
    pub(super) fn weights(&self) -> [f32; 2] {
        [
            self.lock.map_or(0.0, |lock| unit_weight(lock.weight)),
            unit_weight(self.placement.weight),
        ]
    }

    #[inline]
    pub(super) fn seconds(&self) -> f32 {
        if self.dt.is_finite() {
            self.dt.max(0.0)
        } else {
            0.0
        }
    }
}

impl FootSolver {
    /// `sole` gives that of the leg with an index, if it is known better than from the joints or the `model`'s skin at rest.
    pub fn new(
        skeleton: &Skeleton,
        model: Option<&Model>,
        pelvis: usize,
        limbs: Vec<TwoBone>,
        sole: impl Fn(usize) -> Option<Sole>,
    ) -> Result<Self, Error> {
        let (fingerprint, rest) = (
            TwoBone::fingerprint_of_legs(skeleton, pelvis, &limbs)?,
            Pose::new(skeleton),
        );
        let leg = |(index, limb): (usize, TwoBone)| Leg {
            sole: sole(index).unwrap_or_else(|| {
                Sole::at_rest(skeleton, model, limb.joints()[2], limb.length(&rest) as f32)
            }),
            knee_direction: limb.bend_in_root(&rest),
            limb,
        };
        let legs = Vec::from_iter(limbs.into_iter().enumerate().map(leg));
        let joints = legs
            .iter()
            .flat_map(|leg| leg.limb.joints().into_iter().chain(leg.sole.toes));
        let tops = legs
            .iter()
            .map(|leg| rest.model_position(leg.limb.joints()[0]));
        Ok(Self {
            feet: vec![Foot::default(); legs.len()],
            body: Body::default(),
            rig: Arc::new(Legs {
                skeleton: skeleton.clone(),
                ancestry: Ancestry::new(skeleton, joints.chain([pelvis])),
                middle: (legs.len() > 2).then(|| tops.sum::<Vec3>() / legs.len() as f32),
                pelvis,
                legs,
                fingerprint,
            }),
        })
    }

    /// With soles that are guessed from the joints.
    pub(super) fn of_legs(
        skeleton: &Skeleton,
        pelvis: NodeRef,
        legs: Vec<TwoBone>,
    ) -> Result<Self, Error> {
        let pelvis = pelvis.resolve(skeleton, "pelvis")?;
        Self::new(skeleton, None, pelvis, legs, |_| None)
    }

    /// Takes each sole from the skin.
    pub fn fit_soles(&mut self, model: &Model) {
        let Legs { skeleton, legs, .. } = Arc::make_mut(&mut self.rig);
        skeleton.check_fits(model.skeleton());
        for Leg { sole, .. } in legs {
            *sole = Sole::at_rest(skeleton, Some(model), sole.ankle, sole.leg_length);
        }
    }

    /// Of the pelvis and the legs.
    pub fn fingerprint(&self) -> u64 {
        self.rig.fingerprint
    }

    pub fn leg_count(&self) -> usize {
        self.feet.len()
    }

    pub fn sole(&self, leg: usize) -> &Sole {
        &self.rig.legs[leg].sole
    }

    #[inline]
    pub fn prefetch(&self) {
        prefetch_all(&self.feet[..]);
    }

    pub fn is_planted(&self, leg: usize) -> bool {
        self.feet[leg].contact == Contact::Planted
    }

    pub fn reset(&mut self) {
        self.body = Body::default();
        self.feet.fill(Foot::default());
    }

    /// Takes what `old` remembers, if it has the same legs. `old_nodes` has each node's index there.
    pub fn carry_over(&mut self, old: &Self, old_nodes: &[Option<usize>]) {
        let ankle = |leg: &Leg| leg.sole.ankle;
        let ankles = self.rig.legs.iter().map(|leg| old_nodes[ankle(leg)]);
        if ankles.eq(old.rig.legs.iter().map(ankle).map(Some)) {
            self.feet.clone_from(&old.feet);
            self.body = old.body;
        }
    }

    /// The ground has moved so in the world, and the feet go with it.
    pub fn carry(&mut self, motion: DAffine3) {
        self.body.to_world = self
            .body
            .to_world
            .map(|before| motion * before)
            .filter(DAffine3::is_finite);
    }

    /// Whether all that it remembers is finite, and of a sane size.
    #[inline(never)]
    pub(super) fn is_sound(&mut self) -> bool {
        self.body.is_sound() && self.feet.iter_mut().all(Foot::is_sound)
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        self.body.write(writer);
        self.feet.iter().for_each(|foot| foot.write(writer));
    }

    pub fn read(&mut self, reader: &mut Reader<'_>, keeps: bool) -> Result<(), Error> {
        let body = Body::read(reader, "the pelvis")?;
        for place in &mut self.feet {
            let foot = Foot::read(reader, "a foot")?;
            if keeps {
                *place = foot;
            }
        }
        if keeps {
            self.body = body;
        }
        Ok(())
    }

    /// Appends what it remembers, as a record of its own.
    pub(super) fn save(&self, format: &RecordFormat, bytes: &mut Vec<u8>) {
        snapshot::write(format, self.fingerprint(), bytes, |writer| {
            self.write(writer)
        });
    }

    /// Reads such a record. Nothing changes if that fails.
    pub(super) fn restore(
        &mut self,
        format: &RecordFormat,
        bytes: &[u8],
        read_version_1: fn(&mut Self, &mut Reader<'_>, bool) -> Result<(), Error>,
    ) -> Result<(), Error> {
        snapshot::read(
            format,
            self.fingerprint(),
            bytes,
            snapshot::BOTH_PASSES,
            |reader, keeps| match reader.version {
                1 => read_version_1(self, reader, keeps),
                _ => self.read(reader, keeps),
            },
        )
    }

    pub fn add_to(&self, hash: &mut Fingerprint) {
        hash.whole(self.fingerprint());
        self.rig
            .legs
            .iter()
            .for_each(|leg| _ = hash.numbers(&leg.sole.reaches).number(leg.sole.half_width));
    }
}

impl Plain for Body {
    #[inline]
    fn list(&mut self, fields: &mut impl Fields) {
        fields.optional(&mut self.to_world, Fields::placement);
        fields.flag(&mut self.is_grounded);
        fields.vectors([&mut self.travel]);
        fields.number(&mut self.seconds_at_rest);
        fields.optional(&mut self.rise, |fields, rise| fields.damped([rise]));
        fields.optional(&mut self.slope, |fields, own| {
            fields.vectors([&mut own.value, &mut own.rate])
        });
    }
}
