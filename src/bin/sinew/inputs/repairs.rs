//! The options that mend a character's meshes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sinew::documents::TextureRole;
use sinew::glam::Vec3;
use sinew::import::Import;
use sinew::mesh::{Image, Material, Texture};
use sinew::{Model, inspect};

use crate::host;

pub const ROLES: [(TextureRole, &str); 5] = [
    (TextureRole::Color, "color"),
    (TextureRole::Normal, "normal"),
    (TextureRole::MetallicRoughness, "metallic_roughness"),
    (TextureRole::Occlusion, "occlusion"),
    (TextureRole::Emissive, "emissive"),
];
const MOST_IMAGE_BYTES: usize = 256 << 20;

#[derive(clap::Args, Clone, Default, PartialEq)]
pub struct Repairs {
    /// Give a material an image, as in Skin=skin.png or Skin:normal=bumps.png; may be repeated
    #[arg(long = "texture", id = "texture", value_name = "MATERIAL[:ROLE]=IMAGE", value_parser = Assignment::parse)]
    pub textures: Vec<Assignment>,
    /// Remove the stray weights and rebind the torn vertices that `check` finds, or with =JOINT those of one joint
    #[arg(long, value_name = "JOINT", num_args = 0..=1, require_equals = true, default_missing_value = "*")]
    pub mend_weights: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub struct Assignment {
    /// As [`material_name`] gives it.
    pub material: String,
    pub role: TextureRole,
    pub image: PathBuf,
}

impl Assignment {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (target, image) = text.split_once('=').ok_or("expected MATERIAL=IMAGE")?;
        let with_role = target.rsplit_once(':').and_then(|(material, word)| {
            let (role, _) = ROLES
                .into_iter()
                .find(|(_, own)| own.eq_ignore_ascii_case(word))?;
            Some((material, role))
        });
        let (material, role) = with_role.unwrap_or((target, TextureRole::Color));
        Ok(Self {
            material: material.to_owned(),
            image: image.into(),
            role,
        })
    }

    /// As `--texture` takes it.
    pub fn argument(&self) -> String {
        let word = ROLES
            .iter()
            .find(|(role, _)| *role == self.role)
            .map_or("", |own| own.1);
        format!("{}:{word}={}", self.material, self.image.display())
    }

    fn read(&self) -> Result<Image> {
        let decoded = || {
            anyhow::Ok(Image::from_file(&host::read_start(
                &self.image,
                MOST_IMAGE_BYTES,
            )?)?)
        };
        decoded().with_context(|| self.image.display().to_string())
    }

    /// A material that had no such texture is made to show this one as it is.
    fn apply(&self, material: &mut Material, image: &Arc<Image>) {
        let is_new = texture_of(material, self.role).is_none();
        let texture = texture_of(material, self.role).get_or_insert(Texture::new(image.clone()));
        texture.image = image.clone();
        match self.role {
            TextureRole::Color if is_new => {
                material.base_color = Vec3::ONE.extend(material.base_color.w)
            }
            TextureRole::MetallicRoughness if is_new => {
                (material.metallic, material.roughness) = (1.0, 1.0)
            }
            TextureRole::Emissive if material.emissive == Vec3::ZERO => {
                material.emissive = Vec3::ONE
            }
            _ => {}
        }
    }
}

pub fn texture_of(material: &mut Material, role: TextureRole) -> &mut Option<Texture> {
    match role {
        TextureRole::Normal => &mut material.normal_texture,
        TextureRole::MetallicRoughness => &mut material.metallic_roughness_texture,
        TextureRole::Occlusion => &mut material.occlusion_texture,
        TextureRole::Emissive => &mut material.emissive_texture,
        _ => &mut material.base_color_texture,
    }
}

/// That of a part's material, or `#` and the part's index if it has none that `--texture` can say.
pub fn material_name(model: &Model, part: usize) -> String {
    match &model.parts()[part].mesh.data().material.name {
        name if name.is_empty() || name.contains('=') => format!("#{part}"),
        name => name.clone(),
    }
}

impl Repairs {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.textures.iter().map(|own| own.image.as_path())
    }

    pub fn apply(&self, import: &Import) -> Result<Import> {
        if *self == Self::default() {
            return Ok(import.clone());
        }
        let mut model = self.with_mended_weights(import).context("--mend-weights")?;
        let mut names =
            Vec::from_iter((0..model.parts().len()).map(|part| material_name(&model, part)));
        for assignment in &self.textures {
            let wanted = &assignment.material;
            let is_meant = |part: usize| names[part] == *wanted || format!("#{part}") == *wanted;
            if !(0..names.len()).any(is_meant) {
                names.sort();
                names.dedup();
                anyhow::bail!(
                    "--texture: no material is named {wanted:?}. The materials are {names:?}"
                );
            }
            let mut meshes = (0..names.len())
                .filter(|&part| is_meant(part))
                .map(|part| model.parts()[part].mesh.data());
            ensure!(
                meshes.any(|mesh| !mesh.uvs[0].is_empty()),
                "--texture: the meshes of {wanted:?} have no texture coordinates, so it would not show"
            );
            let (image, mut parts) = (Arc::new(assignment.read()?), 0..);
            model = model.with_edited_meshes(|_, mesh| {
                if parts.next().is_some_and(is_meant) {
                    assignment.apply(Arc::make_mut(&mut mesh.material), &image);
                }
            })?;
        }
        Ok(import.clone().with_model(model)?)
    }

    /// A joint that has no finding any more is passed over, since its file has been put right.
    fn with_mended_weights(&self, import: &Import) -> Result<Model> {
        let mut model = import.model().clone();
        if self.mend_weights.is_empty() {
            return Ok(model);
        }
        let skeleton = import.model().skeleton();
        for name in self.mend_weights.iter().filter(|name| *name != "*") {
            skeleton.find(name)?;
        }
        let is_meant = |node: usize| {
            (self.mend_weights.iter()).any(|name| name == "*" || name == skeleton.name(node))
        };
        for finding in inspect::findings(import.model(), import.humanoid().ok().as_ref()) {
            if finding.can_be_mended() && finding.node().is_some_and(is_meant) {
                model = finding.mended(&model)?;
            }
        }
        Ok(model)
    }
}
