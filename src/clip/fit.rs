//! Telling a clip of another rig from one of the same, where their trees have one shape.

use std::collections::HashSet;
use std::fmt::Display;

use super::{Clip, Property};
use crate::error::{Error, require};
use crate::skeleton::{Skeleton, plain};

/// The share by which one bone's length may differ between two files of a rig, and by which all together may.
const BONE_SLACK: f32 = 0.02;
const BUILD_SLACK: f32 = 0.04;
/// A file that rests in another pose has its hips, and perhaps a prop or two, elsewhere.
const MOST_MOVED: usize = 3;

impl Clip {
    /// Fails unless the clip is for this rig, perhaps from another file of it that rests in another pose.
    pub(crate) fn check_rig(&self, skeleton: &Skeleton, place: impl Display) -> Result<(), Error> {
        let (own, name) = (self.skeleton(), self.name());
        if own.is_same(skeleton) {
            return Ok(());
        }
        require!(
            own.fits(skeleton),
            place,
            "clip {name:?} is for another skeleton"
        );
        if let Some(node) = self.misnamed_node(skeleton) {
            let [own, other] = [own, skeleton].map(|skeleton| skeleton.name(node));
            let reason = format!(
                "clip {name:?} is for another skeleton, which has {own:?} where this has {other:?}; retarget it"
            );
            return Err(Error::invalid(place, reason));
        }
        if let Some(node) = self.misfitting_bone(skeleton) {
            let bone = skeleton.name(node);
            let reason = format!(
                "clip {name:?} is for another skeleton, whose bones have other lengths, such as the one that ends at {bone:?}; retarget it"
            );
            return Err(Error::invalid(place, reason));
        }
        Ok(())
    }

    /// A node that it animates. Others, such as meshes, are renamed from file to file.
    fn misnamed_node(&self, skeleton: &Skeleton) -> Option<usize> {
        let differs = |&node: &usize| {
            let [own, other] = [self.skeleton(), skeleton].map(|skeleton| skeleton.name(node));
            own != other && !own.is_empty() && !other.is_empty() && plain(own) != plain(other)
        };
        skeleton.depth_first().find(differs)?;
        self.channels()
            .iter()
            .map(|channel| channel.node)
            .find(differs)
    }

    /// The one that differs most, if the two are of other builds. What the clip itself moves may rest anywhere.
    fn misfitting_bone(&self, skeleton: &Skeleton) -> Option<usize> {
        // An additive clip's rest pose is a difference.
        if self.is_additive() {
            return None;
        }
        let length = |skeleton: &Skeleton, node: usize| skeleton.rest(node).translation.length();
        let gap = |node: usize| (length(self.skeleton(), node) - length(skeleton, node)).abs();
        let bones = || {
            skeleton
                .depth_first()
                .filter(|&node| skeleton.parent(node).is_some())
        };
        let differs = |&node: &usize| gap(node) > BONE_SLACK * length(skeleton, node) + 1e-6;
        let mut misfits = Vec::from_iter(bones().filter(differs));
        if misfits.is_empty() {
            return None;
        }
        let moved: HashSet<usize> = (self.channels().iter())
            .filter(|channel| channel.property == Property::Translation && channel.times.len() > 1)
            .map(|channel| channel.node)
            .collect();
        misfits.retain(|node| !moved.contains(node));
        let whole: f32 = bones().map(|node| length(skeleton, node)).sum();
        let are_many = misfits.len() > MOST_MOVED.min(bones().count() / 2).max(1);
        let is_visible = misfits.iter().map(|&node| gap(node)).sum::<f32>() > BUILD_SLACK * whole;
        let worst = misfits
            .into_iter()
            .max_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        worst.filter(|_| are_many && is_visible)
    }
}
