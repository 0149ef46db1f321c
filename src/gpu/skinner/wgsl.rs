//! The skinning module's source, for any mesh or for one kind of mesh.

use crate::mesh::{MeshData, SkinningMethod};

const LINEAR: &str = "sinew_private_LINEAR";
const DUAL_QUATERNIONS: &str = "sinew_private_DUAL_QUATERNIONS";
const MORPHS: &str = "sinew_private_MORPHS";

/// The ways of moving vertices that a shader has code for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::gpu) struct Deformation {
    linear: bool,
    dual_quaternions: bool,
    morphs: bool,
}

impl Deformation {
    pub const ANY: Self = Self {
        linear: true,
        dual_quaternions: true,
        morphs: true,
    };

    /// For every mesh with this method.
    pub fn by(method: SkinningMethod) -> Self {
        Self {
            linear: method == SkinningMethod::Linear,
            dual_quaternions: method != SkinningMethod::Linear,
            morphs: true,
        }
    }

    /// No more than the mesh needs. A rigid one shares the linear shader, which costs it one branch
    /// and saves a pipeline.
    pub fn of(mesh: &MeshData) -> Self {
        let method = if mesh.influences.is_empty() {
            SkinningMethod::Linear
        } else {
            mesh.skinning
        };
        Self {
            morphs: !mesh.morph_targets.is_empty(),
            ..Self::by(method)
        }
    }

    /// What specialises a pipeline of the [`overridable`] source.
    pub fn constants(self) -> [(&'static str, f64); 3] {
        self.switches().map(|(name, on)| (name, on.into()))
    }

    fn switches(self) -> [(&'static str, bool); 3] {
        [
            (LINEAR, self.linear),
            (DUAL_QUATERNIONS, self.dual_quaternions),
            (MORPHS, self.morphs),
        ]
    }
}

/// The source for games. It has no overrides, which not every tool that reads WGSL takes.
pub(in crate::gpu) fn fixed(group: u32, deformation: Deformation) -> String {
    source(group, "const", deformation)
}

/// One source for pipelines of every [`Deformation`].
pub(in crate::gpu) fn overridable(group: u32) -> String {
    source(group, "override", Deformation::ANY)
}

fn source(group: u32, declaration: &str, deformation: Deformation) -> String {
    let switches = deformation
        .switches()
        .map(|(name, on)| format!("{declaration} {name} = {on};\n"));
    format!(
        "const SINEW_GROUP = {group}u;\n{}{}",
        switches.concat(),
        include_str!("../../../shaders/skinning.wgsl")
    )
}
