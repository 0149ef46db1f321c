//! What a game has asked of a character, beside its animator.

use glam::Vec3;

use super::placement::Placement;
use super::warp_targets::WarpTargets;
use crate::error::Error;
use crate::snapshot::{Reader, Writer};

#[derive(Clone, Debug)]
pub(super) struct Controls {
    pub placement: Placement,
    /// Whether the next pose is a cut from the last.
    pub has_teleported: bool,
    /// In the world.
    pub look_target: Option<Vec3>,
    pub warp_targets: WarpTargets,
    pub foot_weight: f32,
    /// For each of the definition's.
    pub expressions: Vec<f32>,
}

impl Controls {
    pub fn new(expression_count: usize) -> Self {
        Self {
            placement: Placement::default(),
            has_teleported: true,
            look_target: None,
            warp_targets: WarpTargets::default(),
            foot_weight: 1.0,
            expressions: vec![0.0; expression_count],
        }
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        self.placement.write(writer);
        writer.flag(self.has_teleported);
        writer.optional(self.look_target, |writer, target| {
            writer.numbers(target.as_ref(), &[0.0; 3])
        });
        self.warp_targets.write(writer);
        writer.f32(self.foot_weight, 1.0);
        self.expressions
            .iter()
            .for_each(|&weight| writer.f32(weight, 0.0));
    }

    pub fn read(&mut self, reader: &mut Reader<'_>, keeps: bool) -> Result<(), Error> {
        let placement = Placement::read(reader)?;
        let has_teleported = reader.flag()?;
        let look_target = reader.optional(|reader| {
            let mut target = Vec3::ZERO;
            reader.numbers(target.as_mut()).map(|()| target)
        })?;
        self.warp_targets.read(reader, keeps)?;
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
            (self.placement, self.has_teleported, self.look_target) =
                (placement, has_teleported, look_target);
        }
        Ok(())
    }
}
