//! What a posed character gives: palettes, sockets, and its parts' morph weights and looks.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::glam::Vec3;
use sinew::{Character, ModelPose, Part, Transform2D};

use crate::arguments::{buffer, first, index, required, text};
use crate::definition::SinewDefinition;
use crate::math::{SinewMatrix, SinewVec3, SinewVec4};
use crate::set::{SinewCharacter, SinewSet};
use crate::status::{Result, SinewStatus, guard};

/// The palettes of a set's characters of one definition. A palette leads from the parts' vertices to model space.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewPalettes {
    /// The first character's `joint_count` matrices, then the second's, and so on.
    pub matrices: *const SinewMatrix,
    pub joint_count: usize,
    pub characters: *const SinewCharacter,
    pub character_count: usize,
}

/// How one character shows a part in this frame.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewPartLook {
    /// By its clips, or by `sinew_character_set_hidden`.
    pub is_hidden: bool,
    /// Whether its placement or its joints turn its triangles clockwise.
    pub is_mirrored: bool,
    /// It multiplies the base colour, and a toon material's shade.
    pub tint: SinewVec3,
    /// These stand in for its material's, which an avatar's expressions change.
    pub base_color: SinewVec4,
    pub emissive: SinewVec3,
    pub shade_color: SinewVec3,
    pub matcap_color: SinewVec3,
    pub rim_color: SinewVec3,
    pub outline_color: SinewVec3,
    /// This stands in for the `transform` of its base colour's texture.
    pub uv_transform: [f32; 6],
}

/// Works out the palettes of all of a set's characters of one definition, several at a time. They last until the next call of this
/// with the same set and definition.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_set_palettes(
    set: SinewSet,
    definition: SinewDefinition,
    palettes: Option<&mut MaybeUninit<SinewPalettes>>,
) -> SinewStatus {
    guard(|| {
        let none = SinewPalettes {
            matrices: std::ptr::null(),
            joint_count: 0,
            characters: std::ptr::null(),
            character_count: 0,
        };
        let (palettes, wanted) = (
            required(palettes, "palettes")?.write(none),
            definition.get()?,
        );
        set.change(|own| {
            if !own.roster(definition, &wanted).is_current {
                let members = own
                    .characters
                    .iter()
                    .filter(|(_, character)| *character.definition() == wanted);
                let members = members.map(|(id, _)| set.character(id)).collect();
                let roster = own.roster(definition, &wanted);
                (roster.members, roster.is_current) = (members, true);
            }
            let matrices = first(bytemuck::cast_slice(own.characters.palettes(&wanted)));
            let members = &own.roster(definition, &wanted).members;
            *palettes = SinewPalettes {
                matrices,
                joint_count: wanted.skin().joints().len(),
                characters: first(members),
                character_count: members.len(),
            };
            Ok(())
        })
    })
}

/// Writes one character's palette, which has the model's `joint_count` matrices. For many, `sinew_set_palettes` is several times
/// as fast. The two may round differently.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_get_palette(
    character: SinewCharacter,
    palette: *mut SinewMatrix,
    capacity: usize,
) -> SinewStatus {
    guard(|| {
        character.read(|own| {
            let skin = own.definition().skin();
            let palette = unsafe { buffer(palette, capacity, skin.joints().len(), "palette") }?;
            palette.write_copy_of_slice(bytemuck::cast_slice(
                &skin.palette(&ModelPose::new(own.pose())),
            ));
            Ok(())
        })
    })
}

/// Gives one of its rig's `sockets` in the world: where to draw a prop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_get_socket(
    character: SinewCharacter,
    name: *const c_char,
    matrix: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| {
        character.get(matrix, "matrix", |own| {
            Ok(own.socket(unsafe { text(name, "name") }?)?.into())
        })
    })
}

/// Gives one of its model's nodes in the world.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_get_node(
    character: SinewCharacter,
    node: usize,
    matrix: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| {
        character.get(matrix, "matrix", |own| {
            let node = index(node, own.pose().skeleton().node_count(), "node")?;
            Ok((own.placement() * own.pose().model_transform(node)).into())
        })
    })
}

fn part_of(character: &Character, part: usize) -> Result<&Part> {
    let parts = character.definition().model().parts();
    Ok(&parts[index(part, parts.len(), "part")?])
}

/// Writes the weight of each of a part's morph targets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_get_morph_weights(
    character: SinewCharacter,
    part: usize,
    weights: *mut f32,
    capacity: usize,
) -> SinewStatus {
    guard(|| {
        character.read(|own| {
            let part = part_of(own, part)?;
            let count = part.mesh.data().morph_targets.len();
            unsafe { buffer(weights, capacity, count, "weights") }?
                .write_copy_of_slice(&own.pose().morph_weights(part.node)[..count]);
            Ok(())
        })
    })
}

/// Gives how it shows a part now.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_get_part_look(
    character: SinewCharacter,
    part: usize,
    look: Option<&mut MaybeUninit<SinewPartLook>>,
) -> SinewStatus {
    guard(|| {
        character.get(look, "look", |own| {
            let material = &part_of(own, part)?.mesh.data().material;
            let (appearance, texture) = (
                material.appearance(own.pose()),
                material.base_color_texture.as_ref(),
            );
            Ok(SinewPartLook {
                is_hidden: own.is_hidden(part),
                is_mirrored: own.is_mirrored(part),
                tint: own.tint(part).into(),
                base_color: appearance.base_color.into(),
                emissive: appearance.emissive.into(),
                shade_color: appearance.shade_color.into(),
                matcap_color: appearance.matcap_color.into(),
                rim_color: appearance.rim_color.into(),
                outline_color: appearance.outline_color.into(),
                uv_transform: texture
                    .map_or(Transform2D::IDENTITY, |texture| {
                        appearance.transform(texture)
                    })
                    .to_array(),
            })
        })
    })
}

unsafe fn change_parts(
    character: SinewCharacter,
    name: *const c_char,
    change: impl FnOnce(&mut Character, Vec<usize>),
) -> Result {
    let name = unsafe { text(name, "name") }?;
    character.try_change(|own| {
        own.definition()
            .model()
            .find_parts(name)
            .map(|parts| change(own, parts))
    })
}

/// Hides or shows the parts on the nodes of a name and below them, or else those whose material has it. A null `is_hidden` leaves
/// them to its clips again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_hidden(
    character: SinewCharacter,
    name: *const c_char,
    is_hidden: Option<&bool>,
) -> SinewStatus {
    guard(|| unsafe {
        change_parts(character, name, |own, parts| {
            own.set_hidden(parts, is_hidden.copied())
        })
    })
}

/// Sets the tint of the parts of a name, which are found in the same way. Each component is held from 0 to just under 4.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_tint(
    character: SinewCharacter,
    name: *const c_char,
    tint: SinewVec3,
) -> SinewStatus {
    guard(|| {
        let tint: Vec3 = tint.checked("tint")?;
        unsafe { change_parts(character, name, |own, parts| own.set_tint(parts, tint)) }
    })
}
