//! A definition's nodes and meshes, for the game to upload.

use std::any::Any;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::{NoUninit, Pod};
use sinew::mesh::{MorphTarget, SkinningMethod, Topology};
use sinew::{CharacterDef, Pose};

use crate::arguments::{first, required};
use crate::definition::{DEFINITIONS, Definition, SinewDefinition};
use crate::material::{Materials, SinewImage, SinewMaterial};
use crate::math::{SinewTransform, SinewVec2, SinewVec3, SinewVec4};
use crate::names::Names;
use crate::status::{SinewStatus, guard, unknown};

/// All that a game draws of a definition, and its names. A list that is empty is null.
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewModel {
    pub parts: *const SinewPart,
    pub part_count: usize,
    pub materials: *const SinewMaterial,
    pub material_count: usize,
    pub images: *const SinewImage,
    pub image_count: usize,
    pub nodes: *const SinewNode,
    pub node_count: usize,
    /// Without a graph file, each of these is a state.
    pub clips: *const SinewClip,
    pub clip_count: usize,
    /// What was repaired or ignored in its file, and what may be a mistake in its graph.
    pub warnings: *const *const c_char,
    pub warning_count: usize,
    /// The matrices in one character's palette: one for each joint that moves a vertex, of any part.
    pub joint_count: usize,
    /// The corners of the box around it at rest, in model space. Both are zero if it shows nothing.
    pub bounds: [SinewVec3; 2],
}

/// A place in the skeleton's tree.
#[repr(C)]
pub struct SinewNode {
    /// It may be empty, and may repeat.
    pub name: *const c_char,
    /// An index, or -1 for a root.
    pub parent: i32,
    /// Relative to the parent.
    pub rest: SinewTransform,
}

/// An animation.
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewClip {
    pub name: *const c_char,
    pub seconds: f32,
}

/// A mesh with one material. Each list but the indices has an entry for each vertex, or is null if the mesh lacks it.
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewPart {
    /// Indices into the model's lists. The node has the part's name.
    pub node: usize,
    pub material: usize,
    pub topology: SinewTopology,
    pub indices: *const u32,
    pub index_count: usize,
    pub vertex_count: usize,
    pub positions: *const SinewVec3,
    /// Without them, shade triangles flat.
    pub normals: *const SinewVec3,
    pub tangents: *const SinewVec4,
    /// (0, 0) is the first pixel of an image.
    pub uvs: [*const SinewVec2; 2],
    /// They multiply the material's base colour.
    pub colors: *const SinewVec4,
    /// Every vertex's first set, then every vertex's second, and so on. A rigid part has one too, so that one shader draws all.
    pub influences: *const SinewInfluences,
    /// At least 1. The first set has the heaviest joints.
    pub influence_set_count: usize,
    pub skinning: SinewSkinning,
    /// Each delta times its target's weight is added to a vertex before it is skinned.
    pub morph_targets: *const SinewMorphTarget,
    pub morph_target_count: usize,
}

/// What a part's indices draw.
#[repr(C)]
#[expect(missing_docs)]
pub enum SinewTopology {
    Points,
    Lines,
    /// They are anticlockwise from the front, unless `SinewPartLook.is_mirrored`.
    Triangles,
}

/// How the matrices of a vertex's joints are blended. The shader functions take these numbers.
#[repr(C)]
#[expect(missing_docs)]
pub enum SinewSkinning {
    Linear = 0,
    DualQuaternion = 1,
    /// Scale stretches about the mesh's origin, and not about each vertex.
    MayaDualQuaternion = 2,
}

/// Four of the joints that move a vertex.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewInfluences {
    /// Indices into a palette. One without weight is 0.
    pub joints: [u32; 4],
    /// Those of all of a vertex's sets sum to 1.
    pub weights: [f32; 4],
}

/// A blend shape.
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewMorphTarget {
    pub name: *const c_char,
    /// The vertices that it moves, in rising order.
    pub deltas: *const SinewMorphDelta,
    pub delta_count: usize,
}

/// What a morph target adds to one vertex at a weight of 1.
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewMorphDelta {
    pub vertex: u32,
    pub position: SinewVec3,
    pub normal: SinewVec3,
    pub tangent: SinewVec3,
}

/// Gives its model, which lasts with all that it points to until the definition is freed. The first call decodes the images.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_definition_model(
    definition: SinewDefinition,
    model: Option<&mut MaybeUninit<*const SinewModel>>,
) -> SinewStatus {
    guard(|| {
        let model = required(model, "model")?.write(std::ptr::null());
        let definition = DEFINITIONS.read(definition.handle())?;
        *model = definition
            .description
            .get_or_init(|| Description::new(&definition))
            .model;
        Ok(())
    })
}

/// Its pointers lead into its store, or into the definition that holds it.
pub(crate) struct Description {
    model: *const SinewModel,
    _store: Store,
}

// SAFETY: it holds plain data, which nothing changes.
unsafe impl Send for Description {}
unsafe impl Sync for Description {}

/// Keeps what C is pointed to.
#[derive(Default)]
pub(crate) struct Store {
    pub names: Names,
    lists: Vec<Box<dyn Any>>,
}

impl Store {
    pub fn keep<T: 'static>(&mut self, list: Vec<T>) -> *const T {
        let pointer = first(&list);
        self.lists.push(Box::new(list));
        pointer
    }
}

impl Description {
    fn new(definition: &Definition) -> Self {
        let (mut store, mut materials) = (Store::default(), Materials::default());
        let model = definition.own.model();
        let (skeleton, mut warnings) = (model.skeleton(), definition.warnings.clone());
        let parts = (0..model.parts().len())
            .map(|index| part(&definition.own, index, &mut materials, &mut store));
        let parts = parts.collect();
        warnings.append(&mut materials.warnings);
        let nodes = (0..skeleton.node_count()).map(|node| SinewNode {
            name: store.names.get(skeleton.name(node)),
            parent: skeleton.parent(node).map_or(-1, |parent| parent as i32),
            rest: skeleton.rest(node).into(),
        });
        let nodes = nodes.collect();
        let clips = model.clips().iter().map(|clip| SinewClip {
            name: store.names.get(clip.name()),
            seconds: clip.duration(),
        });
        let clips = clips.collect();
        let warnings = Vec::from_iter(warnings.iter().map(|warning| store.names.get(warning)));
        let bounds =
            Some(model.exact_bounds(&Pose::new(skeleton))).filter(|bounds| !bounds.is_empty());
        let described = SinewModel {
            part_count: model.parts().len(),
            parts: store.keep(parts),
            material_count: materials.materials.len(),
            materials: store.keep(materials.materials),
            image_count: materials.images.len(),
            images: store.keep(materials.images),
            node_count: skeleton.node_count(),
            nodes: store.keep(nodes),
            clip_count: model.clips().len(),
            clips: store.keep(clips),
            warning_count: warnings.len(),
            warnings: store.keep(warnings),
            joint_count: definition.own.skin().joints().len(),
            bounds: bounds.map_or_else(Default::default, |bounds| {
                [bounds.min.into(), bounds.max.into()]
            }),
        };
        Self {
            model: store.keep(vec![described]),
            _store: store,
        }
    }
}

fn part(
    definition: &CharacterDef,
    index: usize,
    materials: &mut Materials,
    store: &mut Store,
) -> SinewPart {
    let part = &definition.model().parts()[index];
    let data = part.mesh.data();
    let targets = data
        .morph_targets
        .iter()
        .map(|target| morph_target(target, store))
        .collect();
    SinewPart {
        node: part.node,
        material: materials.index_of(&data.material, store),
        topology: match data.topology {
            Topology::Points => SinewTopology::Points,
            Topology::Lines => SinewTopology::Lines,
            Topology::Triangles => SinewTopology::Triangles,
            other => unknown(other),
        },
        indices: first(&data.indices),
        index_count: data.indices.len(),
        vertex_count: data.positions.len(),
        positions: shared(&data.positions),
        normals: shared(&data.normals),
        tangents: shared(&data.tangents),
        uvs: data.uvs.each_ref().map(|uvs| shared(uvs)),
        // MToon ignores them.
        colors: shared(if data.material.mtoon.is_some() {
            &[]
        } else {
            &data.colors
        }),
        influences: store.keep(influences(definition, index)),
        influence_set_count: data.influences.len().max(1),
        skinning: match data.skinning {
            SkinningMethod::Linear => SinewSkinning::Linear,
            SkinningMethod::DualQuaternion => SinewSkinning::DualQuaternion,
            SkinningMethod::MayaDualQuaternion => SinewSkinning::MayaDualQuaternion,
            other => unknown(other),
        },
        morph_target_count: data.morph_targets.len(),
        morph_targets: store.keep(targets),
    }
}

fn shared<Own: NoUninit, C: Pod>(list: &[Own]) -> *const C {
    first(bytemuck::cast_slice(list))
}

fn influences(definition: &CharacterDef, part: usize) -> Vec<SinewInfluences> {
    let (data, places) = (
        definition.model().parts()[part].mesh.data(),
        definition.palette_places(part),
    );
    let placed = |joints: [u32; 4], weights: [f32; 4]| SinewInfluences {
        joints: std::array::from_fn(|index| {
            let place = (weights[index] > 0.0).then(|| places[joints[index] as usize]);
            place.flatten().unwrap_or(0)
        }),
        weights,
    };
    if data.influences.is_empty() {
        return data
            .positions
            .iter()
            .map(|_| placed([0; 4], [1.0, 0.0, 0.0, 0.0]))
            .collect();
    }
    data.influences
        .iter()
        .flatten()
        .map(|four| placed(four.joints, four.weights))
        .collect()
}

fn morph_target(target: &MorphTarget, store: &mut Store) -> SinewMorphTarget {
    let deltas = target.deltas.iter().map(|delta| SinewMorphDelta {
        vertex: delta.vertex,
        position: delta.position.into(),
        normal: delta.normal.into(),
        tangent: delta.tangent.into(),
    });
    SinewMorphTarget {
        name: store.names.get(&target.name),
        deltas: store.keep(deltas.collect()),
        delta_count: target.deltas.len(),
    }
}
