//! Morphing and skinning on the CPU.

use std::cell::RefCell;

use bytemuck::{NoUninit, Pod};
use sinew::Matrix3x4;
use sinew::mesh::SkinnedVertices;

use crate::arguments::{buffer, index, list, required};
use crate::definition::{DEFINITIONS, SinewDefinition};
use crate::math::{SinewMatrix, SinewVec3, SinewVec4};
use crate::status::{Failure, Result, SinewStatus, guard};

/// The game's buffers for a part's vertices, in model space.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewVertices {
    pub positions: *mut SinewVec3,
    /// These two may be null. They are left as they are if the part lacks them.
    pub normals: *mut SinewVec3,
    pub tangents: *mut SinewVec4,
    /// The vertices that each has room for.
    pub capacity: usize,
}

thread_local! {
    /// The palette in the order of a mesh's own joints, and its vertices.
    static SCRATCH: RefCell<(Vec<Matrix3x4>, SkinnedVertices)> = RefCell::default();
}

/// Morphs and skins a part, from one character's palette. `morph_weights` has one for each of the part's targets, or is null with a
/// count of 0 for no morphing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_definition_skin(
    definition: SinewDefinition,
    part: usize,
    palette: *const SinewMatrix,
    joint_count: usize,
    morph_weights: *const f32,
    morph_weight_count: usize,
    vertices: Option<&SinewVertices>,
) -> SinewStatus {
    guard(|| {
        let (definition, vertices) = (
            &DEFINITIONS.read(definition.handle())?.own,
            required(vertices, "vertices")?,
        );
        let parts = definition.model().parts();
        let mesh = &parts[index(part, parts.len(), "part")?].mesh;
        check_count(joint_count, definition.skin().joints().len(), "joint_count")?;
        if morph_weight_count != 0 {
            check_count(
                morph_weight_count,
                mesh.data().morph_targets.len(),
                "morph_weight_count",
            )?;
        }
        let palette: &[Matrix3x4] =
            bytemuck::cast_slice(unsafe { list(palette, joint_count, "palette") }?);
        let weights = unsafe { list(morph_weights, morph_weight_count, "morph_weights") }?;
        SCRATCH.with_borrow_mut(|(own, skinned)| unsafe {
            own.clear();
            let places = definition.palette_places(part).iter();
            own.extend(
                places.map(|place| {
                    place.map_or(Matrix3x4::IDENTITY, |place| palette[place as usize])
                }),
            );
            mesh.skin(own, weights, skinned);
            write(
                &skinned.positions,
                vertices.positions,
                vertices.capacity,
                "vertices.positions",
            )?;
            if !vertices.normals.is_null() {
                write(
                    &skinned.normals,
                    vertices.normals,
                    vertices.capacity,
                    "vertices.normals",
                )?;
            }
            if !vertices.tangents.is_null() {
                write(
                    &skinned.tangents,
                    vertices.tangents,
                    vertices.capacity,
                    "vertices.tangents",
                )?;
            }
            Ok(())
        })
    })
}

fn check_count(given: usize, right: usize, name: &str) -> Result {
    if given != right {
        return Err(Failure::size(format_args!(
            "`{name}` is {given}, and the model has {right}"
        )));
    }
    Ok(())
}

unsafe fn write<Own: NoUninit, C: Pod>(
    items: &[Own],
    pointer: *mut C,
    capacity: usize,
    name: &str,
) -> Result {
    unsafe { buffer(pointer, capacity, items.len(), name) }?
        .write_copy_of_slice(bytemuck::cast_slice(items));
    Ok(())
}
