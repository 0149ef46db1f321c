//! The data that makes up a character.

mod compression;
mod distinct;
mod hiding;
mod morphs;
mod parts;
mod raycast;
mod rebinding;
mod used_joints;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use distinct::Distinct;
use glam::Affine3A;
pub use morphs::MorphId;
pub use raycast::RayHit;
pub(crate) use used_joints::UsedJoints;

use crate::clip::Clip;
use crate::error::{Error, find_name, require};
use crate::math::Bounds;
use crate::mesh::{Mesh, MeshData, SkinnedVertices};
use crate::pose::{ModelPose, Pose};
use crate::skeleton::{Node, Skeleton};
use crate::skin::Skin;

/// A mesh on a node: one thing to draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The node that gives the morph weights, and that carries the mesh if it has no skin.
    pub node: usize,
    /// Which of the node's meshes this is: in a glTF file, the primitive's index.
    pub primitive: usize,
    /// The vertices.
    pub mesh: Mesh,
    /// The index of the model's skin that moves the mesh. The node's own transform is then ignored.
    pub skin: Option<usize>,
}

impl Part {
    /// A mesh without influences, carried by a node.
    pub fn rigid(node: usize, mesh: Mesh) -> Self {
        Self {
            node,
            primitive: 0,
            mesh,
            skin: None,
        }
    }

    /// A mesh moved by the model's skin with this index; without influences, by its first joint.
    pub fn skinned(node: usize, mesh: Mesh, skin: usize) -> Self {
        Self {
            skin: Some(skin),
            ..Self::rigid(node, mesh)
        }
    }
}

/// A character's unchanging data: its skeleton, meshes, skins and clips. Clones share their data,
/// and can be sent between threads.
#[derive(Clone)]
pub struct Model {
    body: Arc<Body>,
    clips: Arc<[Clip]>,
}

struct Body {
    skins: Vec<Skin>,
    parts: Vec<Part>,
    whole_skin: Skin,
    palette_ranges: Vec<Range<usize>>,
}

impl Model {
    /// Builds a model without clips.
    ///
    /// # Errors
    /// If a skin is for another skeleton, or a part's node, skin, joints or morph weights do not
    /// exist, or a part has influences but no skin.
    pub fn new(skeleton: &Skeleton, skins: Vec<Skin>, parts: Vec<Part>) -> Result<Self, Error> {
        for (index, skin) in skins.iter().enumerate() {
            require!(
                skin.skeleton.fits(skeleton),
                format!("skins[{index}]"),
                "it is for another skeleton"
            );
        }
        let mut whole_skin = Skin::new(skeleton, [])?;
        let mut placed = HashMap::new();
        let mut named = HashSet::new();
        let mut morph_names = HashMap::new();
        let mut palette_ranges = Vec::with_capacity(parts.len());
        for (index, part) in parts.iter().enumerate() {
            check_part(index, part, skeleton, &skins)?;
            if named.insert((part.node, std::ptr::from_ref(part.mesh.data()))) {
                let targets = part.mesh.data().morph_targets.iter();
                for (slot, target) in skeleton.morph_range(part.node).zip(targets) {
                    if !target.name.is_empty() {
                        morph_names.entry(slot).or_insert(target.name.as_str());
                    }
                }
            }
            let range = placed.entry(part.skin.ok_or(part.node)).or_insert_with(|| {
                let start = whole_skin.nodes.len();
                if let Some(skin) = part.skin {
                    whole_skin.nodes.extend(&skins[skin].nodes);
                    whole_skin.offsets.extend(&skins[skin].offsets);
                } else {
                    whole_skin.nodes.push(part.node);
                    whole_skin.offsets.push(Affine3A::IDENTITY.into());
                }
                start..whole_skin.nodes.len()
            });
            palette_ranges.push(range.clone());
        }
        whole_skin.skeleton = skeleton.with_morph_names(&morph_names);
        Ok(Self {
            body: Arc::new(Body {
                skins,
                parts,
                whole_skin,
                palette_ranges,
            }),
            clips: Arc::new([]),
        })
    }

    /// A model of one node, which carries a mesh without influences: a prop, or scenery.
    ///
    /// # Errors
    /// If the mesh has influences.
    pub fn from_mesh(mesh: Mesh) -> Result<Self, Error> {
        let morph_weights = vec![0.0; mesh.data().morph_targets.len()];
        let skeleton = Skeleton::new([Node {
            morph_weights,
            ..Node::default()
        }])?;
        Self::new(&skeleton, Vec::new(), vec![Part::rigid(0, mesh)])
    }

    /// The same model with these clips after its own. A name finds the first clip that has it, so
    /// [rename](Clip::with_name) those that clash. What a clip does not key comes from the rest pose
    /// of the skeleton that it was built with.
    ///
    /// # Errors
    /// If a clip is for another rig: one of another shape, with other names for the nodes that the clip animates, or with
    /// bones of other lengths. [Retarget](crate::retarget) such a clip.
    pub fn with_clips(self, clips: impl IntoIterator<Item = Clip>) -> Result<Self, Error> {
        let clips: Vec<Clip> = clips.into_iter().collect();
        for (index, clip) in clips.iter().enumerate() {
            clip.check_rig(self.skeleton(), format_args!("clips[{index}]"))?;
        }
        let clips = self.clips.iter().cloned().chain(clips).collect();
        Ok(Self { clips, ..self })
    }

    /// The same model with no clips.
    #[must_use]
    pub fn without_clips(self) -> Self {
        Self {
            clips: Arc::new([]),
            ..self
        }
    }

    pub(crate) fn without_parts(self) -> Self {
        let bare = Self::new(self.skeleton(), self.skins().to_vec(), Vec::new());
        Self {
            clips: self.clips,
            ..bare.expect("its skins were checked")
        }
    }

    /// The same model with each part's vertices changed by `edit`: to set their
    /// [`SkinningMethod`](crate::mesh::SkinningMethod), for one.
    ///
    /// # Errors
    /// As for [`Mesh::new`] and [`new`](Self::new).
    pub fn with_edited_meshes(
        &self,
        mut edit: impl FnMut(&Part, &mut MeshData),
    ) -> Result<Self, Error> {
        let edited = |part: &Part| {
            let mut data = part.mesh.data().clone();
            edit(part, &mut data);
            Ok(Part {
                mesh: Mesh::new(data)?,
                ..part.clone()
            })
        };
        let parts = self
            .parts()
            .iter()
            .map(edited)
            .collect::<Result<_, Error>>()?;
        Ok(Self {
            clips: self.clips.clone(),
            ..Self::new(self.skeleton(), self.skins().to_vec(), parts)?
        })
    }

    /// The node tree.
    pub fn skeleton(&self) -> &Skeleton {
        &self.body.whole_skin.skeleton
    }

    /// Whether the two differ only in their clips.
    #[cfg(feature = "gpu")]
    pub(crate) fn shares_body_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.body, &other.body)
    }

    /// The skins that parts refer to.
    pub fn skins(&self) -> &[Skin] {
        &self.body.skins
    }

    /// Everything to draw.
    pub fn parts(&self) -> &[Part] {
        &self.body.parts
    }

    /// The animations.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The first clip with this name.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn clip(&self, name: &str) -> Result<&Clip, Error> {
        Ok(&self.clips[find_name("clip", name, self.clips.iter().map(Clip::name))?])
    }

    /// The skin whose palette moves the whole model: the joints of every skin in use, and one
    /// joint for each node that carries a rigid mesh.
    pub fn whole_skin(&self) -> &Skin {
        &self.body.whole_skin
    }

    /// The run of [`whole_skin`](Self::whole_skin)'s palette that moves a part.
    ///
    /// # Panics
    /// If there is no such part.
    pub fn palette_range(&self, part: usize) -> Range<usize> {
        self.body.palette_ranges[part].clone()
    }

    /// Skins every part on the CPU, one after another, hidden ones too. This allocates;
    /// [`Mesh::skin`] need not.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn skinned_vertices(&self, pose: &Pose) -> impl Iterator<Item = SkinnedVertices> {
        let palette = self.whole_skin().palette(&ModelPose::new(pose));
        self.parts().iter().enumerate().map(move |(index, part)| {
            let mut vertices = SkinnedVertices::default();
            part.mesh.skin(
                &palette[self.palette_range(index)],
                pose.morph_weights(part.node),
                &mut vertices,
            );
            vertices
        })
    }

    /// The smallest box around the skinned vertices of the visible parts. [`Mesh::bounds`] is
    /// looser and far cheaper.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn exact_bounds(&self, pose: &Pose) -> Bounds {
        let model_pose = ModelPose::new(pose);
        self.skinned_vertices(pose)
            .zip(self.parts())
            .filter(|(_, part)| model_pose.is_visible(part.node))
            .flat_map(|(vertices, _)| vertices.positions)
            .collect()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("skeleton", self.skeleton())
            .field("parts", &self.parts().len())
            .field("clips", &self.clips)
            .finish_non_exhaustive()
    }
}

fn check_part(index: usize, part: &Part, skeleton: &Skeleton, skins: &[Skin]) -> Result<(), Error> {
    let node = part.node;
    let data = part.mesh.data();
    let place = || format!("parts[{index}]");
    require!(
        node < skeleton.node_count(),
        place(),
        "there is no node {node}"
    );
    let targets = data.morph_targets.len();
    let weights = skeleton.morph_range(node).len();
    require!(
        targets <= weights,
        place(),
        "the mesh has {targets} morph targets and its node {weights} weights"
    );
    let Some(skin) = part.skin else {
        require!(
            data.influences.is_empty(),
            place(),
            "the mesh has influences but no skin"
        );
        return Ok(());
    };
    require!(skin < skins.len(), place(), "there is no skin {skin}");

    let needed = part.mesh.palette_length();
    let joints = skins[skin].nodes.len();
    require!(
        needed <= joints,
        place(),
        "the mesh uses joint {} and its skin has {joints}",
        needed - 1
    );
    Ok(())
}
