//! What a game has asked of a character, beside its animator.

use glam::{Quat, Vec3, Vec4};

use super::definition::Definition;
use super::limbs::Reach;
use super::meeting::Meeting;
use super::parts::PartLooks;
use super::placement::Placement;
use super::rehearsal::Rehearsal;
use super::travel::Travel;
use super::warp_targets::WarpTargets;
use crate::error::Error;
use crate::snapshot::{Plain, Reader, Writer};

/// What each frame reads comes first.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Controls {
    /// If it can be steered.
    pub travel: Option<Box<Travel>>,
    /// Whether the next pose is a cut from the last.
    pub has_teleported: bool,
    /// Whether the present one was.
    pub shows_cut: bool,
    /// Whether it is in a tier for the GPU, and whether that has taken it over.
    pub is_far: bool,
    pub is_on_gpu: bool,
    pub foot_weight: f32,
    pub warp_targets: WarpTargets,
    /// Room for its part in a paired action, from its first on.
    pub meeting: Option<Box<Option<Meeting>>>,
    pub parts: PartLooks,
    pub placement: Placement,
    /// In the world.
    pub look_target: Option<Vec3>,
    /// For each of the definition's.
    pub expressions: Vec<f32>,
    /// For each of the definition's limbs, in the world.
    pub reaches: Vec<Reach>,
    pub rehearsal: Option<Box<Rehearsal>>,
}

impl Controls {
    pub fn new(definition: &Definition) -> Self {
        Self {
            placement: Placement::default(),
            has_teleported: true,
            is_far: false,
            is_on_gpu: false,
            look_target: None,
            warp_targets: WarpTargets::default(),
            foot_weight: 1.0,
            expressions: vec![0.0; definition.expressions.len()],
            reaches: vec![Reach::default(); definition.limbs.all.len()],
            meeting: None,
            rehearsal: None,
            parts: PartLooks::default(),
            shows_cut: true,
            travel: definition.graph.locomotion().map(|_| Box::default()),
        }
    }

    /// What the two definitions have by name keeps its value.
    pub fn carry_over(&mut self, old: &Definition, new: &Definition) {
        let expression = |name: &str| old.expressions.iter().position(|own| own.name() == name);
        let weights = new
            .expressions
            .iter()
            .map(|own| expression(own.name()).map_or(0.0, |index| self.expressions[index]));
        self.expressions = weights.collect();
        let limb = |index: usize, [from, to]: [&Definition; 2]| {
            to.limbs
                .names()
                .position(|own| own == from.limbs.all[index].end.name)
        };
        let reaches = (0..new.limbs.all.len()).map(|index| {
            limb(index, [new, old]).map_or_else(Reach::default, |index| self.reaches[index])
        });
        self.reaches = reaches.collect();
        self.warp_targets
            .carry_over(|index| limb(index, [old, new]));
        for Meeting { part, .. } in self.meeting.iter_mut().flat_map(|own| &mut **own) {
            part.limb = part.limb.and_then(|index| limb(index, [old, new]));
        }
        self.is_far &= new.pacer.uses_gpu();
        self.travel = new
            .graph
            .locomotion()
            .map(|_| self.travel.take().unwrap_or_default());
        self.parts = self
            .parts
            .carried_over(old.asset.model(), new.asset.model());
    }

    pub fn meeting(&self) -> Option<&Meeting> {
        self.meeting.as_deref()?.as_ref()
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        self.placement.write(writer);
        writer.flag(self.has_teleported);
        writer.flag(self.shows_cut);
        writer.flag(self.is_far);
        writer.flag(self.is_on_gpu);
        writer.optional(self.look_target, |writer, target| {
            writer.numbers(target.as_ref(), &[0.0; 3])
        });
        self.warp_targets.write(writer);
        self.parts.write(writer);
        self.travel.iter().for_each(|travel| travel.write(writer));
        writer.optional(self.meeting(), |writer, meeting| meeting.write(writer));
        for reach in &self.reaches {
            writer.numbers(reach.position.extend(reach.weight).as_ref(), &[0.0; 4]);
            writer.optional(reach.rotation, |writer, own| {
                writer.numbers(own.as_ref(), &[0.0; 4])
            });
        }
        writer.f32(self.foot_weight, 1.0);
        self.expressions
            .iter()
            .for_each(|&weight| writer.f32(weight, 0.0));
    }

    pub fn read(
        &mut self,
        reader: &mut Reader<'_>,
        definition: &Definition,
        keeps: bool,
    ) -> Result<(), Error> {
        let placement = Placement::read(reader)?;
        let (has_teleported, shows_cut) = (reader.flag()?, reader.flag()?);
        let (is_far, is_on_gpu) = (reader.flag()?, reader.flag()?);
        let look_target = reader.optional(|reader| {
            let mut target = Vec3::ZERO;
            reader.numbers(target.as_mut()).map(|()| target)
        })?;
        self.warp_targets.read(reader, &definition.limbs, keeps)?;
        self.parts.read(reader, definition.asset.model(), keeps)?;
        if let Some(place) = &mut self.travel {
            let travel = Travel::read(reader, "its locomotion")?;
            if keeps {
                **place = travel;
            }
        }
        let meeting = reader.optional(Meeting::read)?;
        let limb = meeting.and_then(|own| own.part.limb);
        reader.check(
            limb.is_none_or(|limb| limb < self.reaches.len()),
            "a paired action's limb",
        )?;
        if keeps && (meeting.is_some() || self.meeting.is_some()) {
            **self.meeting.get_or_insert_default() = meeting;
        }
        let numbers = |reader: &mut Reader<'_>| {
            let mut own = Vec4::ZERO;
            reader.numbers(own.as_mut()).map(|()| own)
        };
        for place in &mut self.reaches {
            let (reach, rotation) = (
                numbers(reader)?,
                reader.optional(numbers)?.map(Quat::from_vec4),
            );
            reader.check((0.0..=1.0).contains(&reach.w), "a weight")?;
            reader.check(
                rotation.is_none_or(Quat::is_normalized),
                "a limb's rotation",
            )?;
            if keeps {
                *place = Reach {
                    position: reach.truncate(),
                    weight: reach.w,
                    rotation,
                };
            }
        }
        let mut weight = |place: &mut f32, usual: f32| {
            let weight = reader.f32(usual)?;
            if keeps {
                *place = weight;
            }
            reader.check((0.0..=1.0).contains(&weight), "a weight")
        };
        weight(&mut self.foot_weight, 1.0)?;
        self.expressions
            .iter_mut()
            .try_for_each(|place| weight(place, 0.0))?;
        if keeps {
            (self.shows_cut, self.is_far, self.is_on_gpu) = (shows_cut, is_far, is_on_gpu);
            (self.placement, self.has_teleported, self.look_target) =
                (placement, has_teleported, look_target);
        }
        Ok(())
    }
}
