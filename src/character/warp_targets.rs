//! Where in the world a character is to be when windows of its clips close.

use glam::{Quat, Vec3};

use super::placement::Placement;
use crate::animator::{Animator, EventId};
use crate::error::Error;
use crate::math::Transform;
use crate::snapshot::{Reader, Writer};

/// By rising window.
#[derive(Clone, Debug, Default)]
pub(super) struct WarpTargets(Vec<(EventId, Vec3, Quat)>);

impl WarpTargets {
    pub fn set(&mut self, window: EventId, target: Option<Transform>) {
        self.0.retain(|own| own.0 != window);
        if let Some(Transform {
            translation,
            rotation,
            ..
        }) = target
        {
            let place = self.0.partition_point(|own| own.0.bits() < window.bits());
            self.0.insert(place, (window, translation, rotation));
        }
    }

    /// Before each step, since the game may have moved the character, and something else may be playing.
    #[inline(always)]
    pub fn aim(&self, animator: &mut Animator, placement: &Placement) {
        for &(window, translation, rotation) in &self.0 {
            animator.warp_everywhere(window, Some(placement.local_goal(translation, rotation)));
        }
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        for (window, translation, rotation) in &self.0 {
            writer.flag(true);
            writer.whole(window.bits());
            writer.numbers(translation.as_ref(), &[0.0; 3]);
            writer.numbers(rotation.as_ref(), Quat::IDENTITY.as_ref());
        }
        writer.flag(false);
    }

    pub fn read(&mut self, reader: &mut Reader<'_>, keeps: bool) -> Result<(), Error> {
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
            let (mut translation, mut rotation) = (Vec3::ZERO, Quat::IDENTITY.to_array());
            reader.numbers(translation.as_mut())?;
            reader.numbers(&mut rotation)?;
            self.0.extend(keeps.then(|| {
                (
                    EventId::from_bits(window),
                    translation,
                    Quat::from_array(rotation),
                )
            }));
        }
        Ok(())
    }
}
