use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::bones::{self, LIMBS};
use super::detect::{Detected, Given, NOT_HUMANOID, detect, one_character};
use super::doubt::Doubt;
use super::followers;
use super::geometry::rotation_of;
use super::offsets::Offsets;
use super::review::Review;
use super::rig::Rig;
use super::stance::{Stance, StanceSource, standing_fault};
use super::survey::Survey;
use crate::clip::Clip;
use crate::error::{Error, find_name, require};
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::{NodeRef, Skeleton};

/// Which of a model's nodes are its hips, head, limbs and fingers, and how it stands.
///
/// Bones go by their VRM 1.0 names: `hips`, `upperChest`, `head`, and after `left` or `right`,
/// `Shoulder`, `UpperArm`, `LowerArm`, `Hand`, `UpperLeg`, `LowerLeg`, `Foot`, `Toes`, and fingers
/// such as `IndexProximal`. The hips, arms, hands, legs and feet are required. The spine and neck
/// are all the joints that lie between the hips, the chest and the head. Clones share their data.
#[derive(Clone)]
pub struct Humanoid {
    pub(crate) rig: Arc<Rig>,
    pub(crate) given: Arc<Given>,
    given_stance: Option<Pose>,
    pub(crate) offsets: Offsets,
    doubts: Arc<[Doubt]>,
    /// What a bone map says of the stance.
    #[cfg(feature = "json")]
    pub(crate) stance_entry: Option<crate::documents::StanceEntry>,
}

impl Humanoid {
    /// Finds the bones by their names, their places and the skin that they carry.
    /// `Import::humanoid` also uses what a VRM file declares.
    ///
    /// # Errors
    /// If a required bone is not found. The error lists those that are missing.
    pub fn detect(model: &Model) -> Result<Self, Error> {
        Self::new(model, Given::default(), None)
    }

    /// Takes these pairs of bone name and node as given, and detects the rest.
    ///
    /// # Errors
    /// If a bone or node does not exist, a required bone is not found, two bones have one node,
    /// or a bone is above the one that should carry it.
    pub fn from_bones<'a>(
        model: &Model,
        given: impl IntoIterator<Item = (&'a str, impl Into<NodeRef>)>,
    ) -> Result<Self, Error> {
        Self::new(model, Given::new(model.skeleton(), given)?, None)
    }

    /// The same humanoid, standing in `pose`: upright, looking ahead, with flat feet and straight
    /// wrists. Its arms may point anywhere. This replaces the stance that was found.
    ///
    /// # Errors
    /// If `pose` is for another skeleton, or its legs have no length.
    pub fn with_stance(&self, pose: &Pose) -> Result<Self, Error> {
        require!(
            pose.skeleton().fits(self.rig.skeleton()),
            "the stance",
            "it is for another skeleton"
        );
        Ok(Self {
            offsets: self.offsets.clone(),
            ..Self::new(&self.rig.model, Given::clone(&self.given), Some(pose))?
        })
    }

    pub(crate) fn new(model: &Model, given: Given, stance: Option<&Pose>) -> Result<Self, Error> {
        Self::among(model, model, given, stance)
    }

    /// The same humanoid, if it rests standing. Otherwise its stance is worked out from these clips of its rig in
    /// place of its own, so that all the takes of one actor get one stance, and a run borrows that of an idle.
    ///
    /// # Errors
    /// If a clip is for another rig.
    pub fn with_stance_from(&self, takes: &[Clip]) -> Result<Self, Error> {
        if self.rig.stance.source != StanceSource::Motion || takes.is_empty() {
            return Ok(self.clone());
        }
        let model = &self.rig.model;
        let takes = model
            .clone()
            .without_clips()
            .with_clips(takes.iter().cloned())?;
        Ok(Self {
            #[cfg(feature = "json")]
            stance_entry: self.stance_entry.clone(),
            offsets: self.offsets.clone(),
            ..Self::among(model, &takes, Given::clone(&self.given), None)?
        })
    }

    fn among(
        model: &Model,
        takes: &Model,
        given: Given,
        stance: Option<&Pose>,
    ) -> Result<Self, Error> {
        let survey = one_character(Survey::new(model), &given);
        let given_stance = stance.cloned();
        let Detected {
            figure,
            bind_pose,
            rivals,
        } = detect(&survey, &given)?;
        let stance = match stance {
            Some(pose) => Stance::given(model, &figure, pose),
            None => Stance::choose(model, takes, &figure, bind_pose),
        };
        require!(
            figure.leg_length(&stance.pose).is_normal(),
            NOT_HUMANOID,
            "its legs have no length"
        );
        let mut followers = followers::find(&survey, &figure, &stance);
        let remote = std::mem::take(&mut followers.remote);
        let rig = Rig::new(&survey, figure, stance, followers);
        let review = Review {
            survey: &survey,
            rig: &rig,
            given: &given,
        };
        Ok(Self {
            doubts: review.doubts(&rivals, &remote).into(),
            rig: Arc::new(rig),
            given: Arc::new(given),
            given_stance,
            offsets: Offsets::default(),
            #[cfg(feature = "json")]
            stance_entry: None,
        })
    }

    /// From what [`declaration`](Self::declaration) gives.
    pub(crate) fn declared(
        model: &Model,
        bones: &[(String, Option<usize>)],
        stance: Option<&Pose>,
    ) -> Result<Self, Error> {
        Self::new(model, Given::declared(model.skeleton(), bones)?, stance)
    }

    /// The bones that were given, with none for one that is absent, and any stance that was.
    pub(crate) fn declaration(&self) -> (Vec<(String, Option<usize>)>, Option<Pose>) {
        let Given { nodes, absent } = *self.given;
        let given = (0..bones::COUNT).filter(|&bone| nodes[bone].is_some() || absent[bone]);
        (
            given
                .map(|bone| (bones::name(bone).to_owned(), nodes[bone]))
                .collect(),
            self.given_stance.clone(),
        )
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        self.rig.skeleton()
    }

    /// From the hip joint to the ankle, along the leg. Steps and reaches are measured in it.
    pub fn leg_length(&self) -> f32 {
        self.rig.leg_length
    }

    /// Why its stance is no way to stand on two legs, if it is plainly none.
    pub(crate) fn standing_fault(&self) -> Option<String> {
        standing_fault(&self.rig.figure, &self.rig.stance.pose)
    }

    /// Every bone's name: the trunk's, then the left side's, then the right's.
    pub fn bone_names() -> impl Iterator<Item = &'static str> + Clone {
        bones::names()
    }

    /// The node of a bone, if the bone exists and the rig has it.
    pub fn node(&self, bone: &str) -> Option<usize> {
        self.rig.figure.nodes[bones::names().position(|name| name == bone)?]
    }

    /// The three joints of the arm or leg that ends at this bone.
    pub(crate) fn limb(&self, end: &str) -> Result<[usize; 3], Error> {
        let ends = LIMBS.iter().map(|limb| bones::name(limb[2]));
        Ok(self
            .rig
            .figure
            .limb(LIMBS[find_name("hand or foot", end, ends)?]))
    }

    /// The direction in model space that the character faces.
    pub fn forward(&self) -> Vec3 {
        self.rig.stance.facing * Vec3::Z
    }

    /// The turn in model space that takes a node from the stance to the rest pose, which may be any moment of a clip.
    pub(crate) fn rest_turn(&self, node: usize) -> glam::Quat {
        let stance = &self.rig.stance;
        let at_rest = Pose::new(self.skeleton()).model_transform(node);
        rotation_of(at_rest) * (stance.facing * rotation_of(stance.pose[node])).conjugate()
    }

    /// The joints with skin that belong to a bone and do not hang from it, as a face does in Rigify.
    pub(crate) fn loose_on(&self, bone: usize) -> impl Iterator<Item = usize> {
        let own = self
            .rig
            .followers
            .iter()
            .filter(move |link| link.carrier == bone);
        own.map(|link| link.node).filter(move |&node| {
            !self.skeleton().is_within(node, bone) && !self.skeleton().is_above(node, bone)
        })
    }

    /// What may be wrong with the bones or the stance. Most rigs have none.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }
}

impl fmt::Debug for Humanoid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bones = bones::names().zip(self.rig.figure.nodes);
        f.debug_map()
            .entries(bones.filter_map(|(bone, node)| Some((bone, self.rig.skeleton().name(node?)))))
            .finish()
    }
}

/// The upper and lower joints of the arm or leg that ends at `end`, if the skeleton is a humanoid's. The end need not
/// hang from them.
pub(crate) fn limb_ending_at(skeleton: &Skeleton, end: usize) -> Option<[usize; 2]> {
    let model = Model::new(skeleton, Vec::new(), Vec::new()).ok()?;
    let figure = detect(&Survey::new(&model), &Given::default()).ok()?.figure;
    let [upper, lower, _] = LIMBS
        .map(|limb| figure.limb(limb))
        .into_iter()
        .find(|limb| limb[2] == end)?;
    Some([upper, lower])
}
