//! A humanoid from a bone map, and as one.

use super::bones::{self, HIPS, LIMBS};
use super::detect::Given;
use super::humanoid::Humanoid;
use crate::documents::{BoneEntry, BoneMap, NodeEntry, StanceEntry, StanceName};
use crate::error::{Error, Origin, find_name};
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::NodeRef;

impl Humanoid {
    /// Takes the bones and the stance that a bone map gives, and detects the rest.
    ///
    /// # Errors
    /// As for [`BoneMap::from_json`], if a name is wrong, or as for [`from_bones`](Self::from_bones).
    pub fn from_json(model: &Model, json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::from_bone_map(model, &[], &BoneMap::from_json(json)?)
    }

    /// The map goes over the bones that a file declares.
    pub(crate) fn from_bone_map(
        model: &Model,
        declared: &[(String, Option<usize>)],
        map: &BoneMap,
    ) -> Result<Self, Error> {
        let mut given = Given::declared(model.skeleton(), declared)?;
        for (name, entry, origin) in map.bones.sorted(&Origin::root().key("bones")) {
            let bone =
                find_name("bone", name, bones::names()).map_err(|error| origin.locate(error))?;
            given.nodes[bone] = match entry {
                BoneEntry::Node(node) => Some(
                    NodeRef::from(node)
                        .resolve(model.skeleton(), "")
                        .map_err(|error| origin.locate(error))?,
                ),
                BoneEntry::Absent if bone == HIPS || LIMBS.as_flattened().contains(&bone) => {
                    return Err(
                        origin.fault("every humanoid has this bone; leave it out to have it found")
                    );
                }
                BoneEntry::Absent => None,
            };
            given.absent[bone] = given.nodes[bone].is_none();
        }
        let stance = map
            .stance
            .as_ref()
            .map(|entry| read_stance(model, entry))
            .transpose()?;
        let mut humanoid = Self::new(model, given, stance.flatten().as_ref())?;
        humanoid.stance_entry = map.stance.clone();
        Ok(humanoid)
    }

    /// The bone map, one bone to a line, with the [doubts](Self::doubts) for its reader. A stance
    /// from [`with_stance`](Self::with_stance) is not in it.
    pub fn to_json(&self) -> String {
        let skeleton = self.rig.skeleton();
        let entry = |node: usize| {
            let name = skeleton.name(node);
            let namesakes = skeleton
                .depth_first()
                .filter(|&other| skeleton.name(other) == name);
            BoneEntry::Node(
                if (1..=256).contains(&name.len()) && namesakes.count() == 1 {
                    NodeEntry::Name(name.to_owned())
                } else {
                    NodeEntry::Index(node as u32)
                },
            )
        };
        let mut map = BoneMap {
            doubts: Some(self.doubts().iter().map(ToString::to_string).collect()),
            stance: self
                .stance_entry
                .clone()
                .or(Some(StanceEntry::Named(StanceName::Auto))),
            ..BoneMap::default()
        };
        let bones = bones::names().zip(self.rig.figure.nodes);
        map.bones.entries = bones
            .map(|(bone, node)| (bone.to_owned(), node.map_or(BoneEntry::Absent, entry)))
            .collect();
        map.to_json()
    }
}

/// None if it is left to be found.
fn read_stance(model: &Model, entry: &StanceEntry) -> Result<Option<Pose>, Error> {
    let (origin, mut pose) = (Origin::root().key("stance"), Pose::new(model.skeleton()));
    let frame = match entry {
        StanceEntry::Named(name) => return Ok((*name == StanceName::Rest).then_some(pose)),
        StanceEntry::Frame(frame) => frame,
    };
    let clip = match (model.clips(), &frame.clip) {
        // A BVH file's clip has no name of its own.
        ([only], _) if only.name().is_empty() => only,
        (_, Some(name)) => model.clip(name).map_err(origin.at("clip"))?,
        (_, None) => return Err(origin.fault(r#"it needs "clip""#)),
    };
    let time = frame.time.unwrap_or(0.0);
    if !(0.0..=clip.duration()).contains(&time) {
        return Err(origin.fault(format_args!(
            "the time is {time}, and the clip lasts {} s",
            clip.duration()
        )));
    }
    clip.sample(time, &mut pose);
    Ok(Some(pose))
}
