//! A humanoid or a creature from a bone map, and as one.

use glam::Quat;

use super::bones::{self, HIPS, LIMBS};
use super::creature::{Chains, Creature};
use super::detect::Given;
use super::humanoid::Humanoid;
use super::node_names::{Declared, NodeNames};
use super::offsets::Offsets;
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
        humanoid.offsets = read_offsets(&NodeNames::of(&humanoid), map)?;
        Ok(humanoid)
    }

    /// The bone map, one bone to a line, with the [doubts](Self::doubts) for its reader. A stance
    /// from [`with_stance`](Self::with_stance) is not in it.
    pub fn to_json(&self) -> String {
        let skeleton = self.rig.skeleton();
        let entry = |node: usize| BoneEntry::Node(NodeEntry::of(skeleton, node));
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
        map.offsets.entries.clone_from(&self.offsets.entries);
        // The oldest version that holds it, so that more readers take it.
        if map.offsets.entries.is_empty() {
            map.sinew_bones = 1;
        }
        map.to_json()
    }
}

impl Creature {
    /// Takes the chains and the stance that a bone map gives, and finds the rest.
    ///
    /// # Errors
    /// As for [`BoneMap::from_json`] and [`detect`](Self::detect), or if a name is wrong.
    pub fn from_json(model: &Model, json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::from_bone_map(model, &Chains::default(), &BoneMap::from_json(json)?)
    }

    /// The map goes over the chains that a file declares.
    pub(crate) fn from_bone_map(
        model: &Model,
        declared: &Chains,
        map: &BoneMap,
    ) -> Result<Self, Error> {
        let stance = map
            .stance
            .as_ref()
            .map(|entry| read_stance(model, entry))
            .transpose()?;
        Ok(Self {
            offsets: read_offsets(&NodeNames::new(model.clone(), Declared::default()), map)?,
            ..Self::declared(
                model,
                &read_chains(model, declared, map)?,
                stance.flatten().as_ref(),
            )?
        })
    }

    /// The bone map that names all of its chains.
    pub fn to_json(&self) -> String {
        let entries = |chain: &[usize]| {
            Vec::from_iter(
                chain
                    .iter()
                    .map(|&node| NodeEntry::of(self.skeleton(), node)),
            )
        };
        let mut map = BoneMap {
            spine: Some(entries(self.spine())),
            neck: Some(entries(self.neck())),
            tail: Some(entries(self.tail())),
            legs: Some(self.legs().map(entries).collect()),
            ..BoneMap::default()
        };
        map.offsets.entries.clone_from(&self.offsets.entries);
        map.to_json()
    }
}

pub(crate) fn read_chains(
    model: &Model,
    declared: &Chains,
    map: &BoneMap,
) -> Result<Chains, Error> {
    let chain = |entries: &[NodeEntry], origin: Origin| {
        let node = |(index, entry): (usize, &NodeEntry)| {
            (NodeRef::from(entry).resolve(model.skeleton(), ""))
                .map_err(|error| origin.index(index).locate(error))
        };
        entries
            .iter()
            .enumerate()
            .map(node)
            .collect::<Result<Vec<_>, _>>()
    };
    let or = |key: &str, entries: &Option<Vec<NodeEntry>>, declared: &Option<Vec<usize>>| {
        let own = entries
            .as_ref()
            .map(|entries| chain(entries, Origin::root().key(key)));
        Ok::<_, Error>(own.transpose()?.or_else(|| declared.clone()))
    };
    let leg = |(index, entries): (usize, &Vec<NodeEntry>)| {
        chain(entries, Origin::root().key("legs").index(index))
    };
    let legs = map
        .legs
        .as_ref()
        .map(|legs| legs.iter().enumerate().map(leg).collect());
    Ok(Chains {
        spine: or("spine", &map.spine, &declared.spine)?,
        neck: or("neck", &map.neck, &declared.neck)?,
        tail: or("tail", &map.tail, &declared.tail)?,
        legs: legs.transpose()?.or_else(|| declared.legs.clone()),
    })
}

fn read_offsets(names: &NodeNames, map: &BoneMap) -> Result<Offsets, Error> {
    let mut turns = Vec::new();
    for (name, degrees, origin) in map.offsets.sorted(&Origin::root().key("offsets")) {
        let node = names
            .node(&name.into(), "")
            .map_err(|error| origin.locate(error))?;
        if !degrees.iter().all(|own| own.abs() <= 360.0) {
            return Err(origin.fault("each angle must be from -360 to 360 degrees"));
        }
        let [x, y, z] = degrees.map(f32::to_radians);
        turns.push((
            node,
            Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x),
        ));
    }
    Ok(Offsets {
        turns: turns.into(),
        entries: map.offsets.entries.clone(),
    })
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
