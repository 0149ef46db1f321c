use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::build::Build;
use super::chains::Chains;
use crate::anatomy::offsets::Offsets;
use crate::error::Error;
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// Which of a model's nodes are an animal's spine, neck, tail and legs. It may have up to 64 legs, each of two or three bones and
/// a paw. Clones share their data.
#[derive(Clone)]
pub struct Creature {
    pub(crate) build: Arc<Build>,
    pub(crate) given: Chains,
    pub(crate) given_stance: Option<Pose>,
    pub(crate) offsets: Offsets,
}

impl Creature {
    /// Finds them by the skin and the shape of the rest pose, in which it must stand with y up, along x or z.
    ///
    /// # Errors
    /// If a part is not found. The error says what to name in a bone map.
    pub fn detect(model: &Model) -> Result<Self, Error> {
        Self::declared(model, &Chains::default(), None)
    }

    pub(crate) fn declared(
        model: &Model,
        given: &Chains,
        stance: Option<&Pose>,
    ) -> Result<Self, Error> {
        Ok(Self {
            build: Arc::new(Build::new(model, given, stance)?),
            given: given.clone(),
            given_stance: stance.cloned(),
            offsets: Offsets::default(),
        })
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        self.build.skeleton()
    }

    /// From the rear to the front.
    pub fn spine(&self) -> &[usize] {
        &self.build.spine
    }

    /// From the spine outwards, up to and with the head.
    pub fn neck(&self) -> &[usize] {
        &self.build.neck
    }

    /// From the spine outwards.
    pub fn tail(&self) -> &[usize] {
        &self.build.tail
    }

    /// From the rear to the front, and the left before the right. Each is the joints of its bones, and then its paw.
    pub fn legs(&self) -> impl ExactSizeIterator<Item = &[usize]> + Clone {
        self.build.legs.iter().map(|leg| &leg.joints[..])
    }

    /// The legs' mean, from their tops along their bones and down to the floor.
    pub fn leg_length(&self) -> f32 {
        self.build.leg_length
    }

    /// The direction in model space that it faces.
    pub fn forward(&self) -> Vec3 {
        self.build.stance.facing * Vec3::Z
    }
}

impl fmt::Debug for Creature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            |chain: &[usize]| Vec::from_iter(chain.iter().map(|&node| self.skeleton().name(node)));
        f.debug_struct("Creature")
            .field("spine", &names(self.spine()))
            .field("neck", &names(self.neck()))
            .field("tail", &names(self.tail()))
            .field("legs", &Vec::from_iter(self.legs().map(names)))
            .finish()
    }
}
