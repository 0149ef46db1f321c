//! Where in the world a character, or one of its limbs, is to be when windows of its clips close.

use glam::{Quat, Vec3};

use super::limbs::{Limb, Limbs, Reach};
use super::placement::Placement;
use super::rehearsal::Rehearsal;
use crate::animator::{Animator, EventId};
use crate::error::Error;
use crate::math::Transform;
use crate::math::easing::smoothstep;
use crate::math::level::{heading_of, yaw};
use crate::snapshot::{Fields, Plain, Reader, Writer};

/// In seconds: how long before its window closes a limb starts to reach, the least that that takes, and how long it takes to let go.
const REACHING: [f32; 2] = [0.3, 0.1];
const LETTING_GO: f32 = 0.25;
/// A limb lets go once its clip has moved it by this share of its length.
const STRAYING: f32 = 0.15;

/// By rising window.
#[derive(Clone, Debug, Default)]
pub(super) struct WarpTargets(Vec<(EventId, Target)>);

#[derive(Clone, Copy, Debug, Default)]
struct Target {
    position: Vec3,
    rotation: Quat,
    /// If it is for a limb.
    grip: Option<Grip>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Grip {
    limb: usize,
    /// From 0 to 1, how far the limb reaches for it.
    share: f32,
    /// The seconds until the window closes, as they were before the step.
    until_closed: Option<f32>,
    /// While it holds on: where its clip had the limb as the window closed, from the target.
    anchor: Option<Vec3>,
    /// Whether the game has taken the target away, so that it stays only for the limb to let go.
    is_withdrawn: bool,
}

/// What a step needs of a character.
pub(super) struct Performer<'a> {
    pub animator: &'a mut Animator,
    pub placement: &'a mut Placement,
    pub limbs: &'a Limbs,
    pub rehearsal: &'a mut Option<Box<Rehearsal>>,
}

impl Performer<'_> {
    /// Where its clips have a limb's end in model space, after so many seconds.
    fn foresee(&mut self, limb: &Limb, seconds: f32) -> Vec3 {
        let rehearsal = Rehearsal::of(self.animator, self.rehearsal);
        rehearsal.play_on(seconds);
        limb.end.in_model_space(rehearsal.pose()).translation.into()
    }
}

impl WarpTargets {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn set(&mut self, window: EventId, limb: Option<usize>, target: Option<Transform>) {
        let place = self.0.partition_point(|own| own.0.bits() < window.bits());
        let old = self
            .0
            .get(place)
            .is_some_and(|own| own.0 == window)
            .then(|| self.0.remove(place).1);
        let grip = old.and_then(|own| own.grip);
        let own = match target {
            Some(target) => Some(Target {
                position: target.translation,
                rotation: target.rotation,
                grip: limb.map(|limb| Grip {
                    limb,
                    is_withdrawn: false,
                    ..grip.filter(|own| own.limb == limb).unwrap_or_default()
                }),
            }),
            None => old
                .zip(grip.filter(|own| own.share > 0.0))
                .map(|(old, grip)| Target {
                    grip: Some(Grip {
                        is_withdrawn: true,
                        until_closed: None,
                        anchor: None,
                        ..grip
                    }),
                    ..old
                }),
        };
        self.0.splice(place..place, own.map(|own| (window, own)));
    }

    /// Before each step, since the game may have moved the character, and something else may be playing.
    pub fn aim(&mut self, performer: &mut Performer<'_>) {
        for (
            window,
            Target {
                position,
                rotation,
                grip,
            },
        ) in &mut self.0
        {
            let mut place = *position;
            if let Some(grip) = grip {
                let edges = performer
                    .animator
                    .window_ahead(*window)
                    .filter(|_| !grip.is_withdrawn);
                grip.until_closed = edges.map(|[_, end]| end);
                let Some(seconds) = grip.until_closed else {
                    continue;
                };
                let end = performer.foresee(&performer.limbs.all[grip.limb], seconds);
                place -= yaw(heading_of(*rotation * Vec3::Z))
                    * (end * performer.placement.transform().scale);
            }
            let goal = performer.placement.local_goal(place, *rotation);
            performer.animator.warp_everywhere(*window, Some(goal));
        }
    }

    /// After a step of so many seconds of playback.
    pub fn pass(&mut self, performer: &mut Performer<'_>, seconds: f32) {
        for (_, Target { position, grip, .. }) in &mut self.0 {
            let Some(grip) = grip else { continue };
            let (limb, left) = (
                &performer.limbs.all[grip.limb],
                grip.until_closed.take().map(|own| own - seconds),
            );
            let has_closed = left.is_some_and(|left| left <= 1e-6);
            if has_closed || grip.anchor.is_some() {
                let end = performer.foresee(limb, 0.0);
                let scale = performer.placement.transform().scale;
                let from_target = performer.placement.transform().rotation
                    * ((end - performer.placement.local_point(*position)) * scale);
                let anchor = grip.anchor.filter(|_| !has_closed).unwrap_or(from_target);
                grip.anchor = Some(anchor).filter(|own| {
                    own.distance(from_target) < STRAYING * limb.length * scale.abs().max_element()
                        && own.length() < 1e6
                });
            }
            let wanted = if grip.anchor.is_some() {
                1.0
            } else {
                left.map_or(0.0, |left| 1.0 - left / REACHING[0])
            };
            grip.share = wanted
                .min(grip.share + seconds / REACHING[1])
                .max(grip.share - seconds / LETTING_GO)
                .clamp(0.0, 1.0);
        }
        self.0.retain(|(_, own)| {
            own.grip
                .is_none_or(|grip| !grip.is_withdrawn || grip.share > 0.0)
        });
    }

    /// Every limb lets go at once.
    pub fn teleport(&mut self) {
        for grip in self.0.iter_mut().flat_map(|own| &mut own.1.grip) {
            (grip.share, grip.anchor) = (0.0, None);
        }
    }

    /// In model space.
    pub fn reaches(&self, limb: usize, placement: &Placement) -> impl Iterator<Item = Reach> {
        self.0.iter().filter_map(move |(_, own)| {
            let grip = own.grip.filter(|grip| grip.limb == limb)?;
            Some(Reach {
                position: placement.local_point(own.position),
                rotation: None,
                weight: smoothstep(0.0, 1.0, grip.share),
            })
        })
    }

    /// `limb` gives a limb's index in another definition. The targets of those that it lacks go.
    pub fn carry_over(&mut self, limb: impl Fn(usize) -> Option<usize>) {
        self.0.retain_mut(|(_, own)| {
            (own.grip.iter_mut())
                .all(|grip| limb(grip.limb).map(|index| grip.limb = index).is_some())
        });
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        for (window, target) in &self.0 {
            writer.flag(true);
            writer.whole(window.bits());
            writer.numbers(target.position.as_ref(), &[0.0; 3]);
            writer.numbers(target.rotation.as_ref(), Quat::IDENTITY.as_ref());
            writer.optional(target.grip, |writer, grip| grip.write(writer));
        }
        writer.flag(false);
    }

    pub fn read(
        &mut self,
        reader: &mut Reader<'_>,
        limbs: &Limbs,
        keeps: bool,
    ) -> Result<(), Error> {
        if keeps {
            self.0.clear();
        }
        let mut last = None;
        while reader.flag()? {
            let window = reader.whole()?;
            reader.check(
                last.replace(window) < Some(window),
                "a warp target's window",
            )?;
            let (mut position, mut rotation) = (Vec3::ZERO, Quat::IDENTITY.to_array());
            reader.numbers(position.as_mut())?;
            reader.numbers(&mut rotation)?;
            let grip = reader.optional(|reader| Grip::read(reader, "a warp target"))?;
            reader.check(
                grip.is_none_or(|own| own.limb < limbs.all.len()),
                "a warp target's limb",
            )?;
            let target = Target {
                rotation: Quat::from_array(rotation),
                position,
                grip,
            };
            self.0
                .extend(keeps.then_some((EventId::from_bits(window), target)));
        }
        Ok(())
    }
}

impl Plain for Grip {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.index(&mut self.limb, 1 << 16);
        fields.number(&mut self.share);
        fields.optional(&mut self.anchor, |fields, anchor| fields.vectors([anchor]));
        fields.flag(&mut self.is_withdrawn);
    }
}
