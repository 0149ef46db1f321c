//! Which of a material's textures does what.

use crate::anatomy::words_of;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Color,
    Normals,
    Emission,
    Occlusion,
    Opacity,
    Roughness,
    Glossiness,
    Metalness,
    /// Heights, or normals that 3ds Max has wired here.
    Bump,
}

/// For a shader that ufbx does not know, the words of a property's name. The first that it has counts.
const WORDS: [(Option<Role>, &[&str]); 11] = [
    (
        Some(Role::Glossiness),
        &["gloss", "glossiness", "smoothness"],
    ),
    (
        None,
        &[
            "coat",
            "sheen",
            "subsurface",
            "sss",
            "detail",
            "reflection",
            "displacement",
            "height",
        ],
    ),
    (Some(Role::Roughness), &["roughness", "rough"]),
    (Some(Role::Normals), &["normal", "normals"]),
    (Some(Role::Bump), &["bump"]),
    (
        Some(Role::Emission),
        &["emissive", "emission", "incandescence"],
    ),
    (Some(Role::Occlusion), &["occlusion", "ao"]),
    (
        Some(Role::Opacity),
        &["opacity", "alpha", "transparent", "transparency", "cutout"],
    ),
    (Some(Role::Metalness), &["metal", "metallic", "metalness"]),
    (None, &["specular", "spec", "ambient", "factor", "mask"]),
    (
        Some(Role::Color),
        &["diffuse", "albedo", "color", "colour", "basecolor"],
    ),
];
/// Stingray's shader lists the lighting that it was previewed in.
const PREVIEW_WORDS: [&str; 3] = ["cube", "brdf", "lut"];

pub(super) struct Maps<'a> {
    used: Vec<(Role, &'a ufbx::Texture)>,
    /// The properties whose textures have no role.
    pub unread: Vec<&'a str>,
}

impl<'a> Maps<'a> {
    pub fn of(material: &'a ufbx::Material) -> Self {
        let (pbr, fbx) = (&material.pbr, &material.fbx);
        // Phong's texture is of the exponent, which rises with the gloss.
        let is_phong = material.shader_type == ufbx::ShaderType::FbxPhong;
        let known = [
            (Role::Color, &pbr.base_color),
            (Role::Normals, &pbr.normal_map),
            (Role::Emission, &pbr.emission_color),
            (Role::Occlusion, &pbr.ambient_occlusion),
            (Role::Opacity, &pbr.opacity),
            (Role::Opacity, &fbx.transparency_color),
            (Role::Opacity, &fbx.transparency_factor),
            (
                if is_phong {
                    Role::Glossiness
                } else {
                    Role::Roughness
                },
                &pbr.roughness,
            ),
            (Role::Glossiness, &pbr.glossiness),
            (Role::Metalness, &pbr.metalness),
            (Role::Bump, &fbx.bump),
        ];
        let wired = || {
            known.iter().filter_map(|&(role, map)| {
                Some((role, map.texture.as_deref()?, map.texture_enabled))
            })
        };
        let mut maps = Self {
            used: wired()
                .filter(|&(.., is_on)| is_on)
                .map(|(role, texture, _)| (role, texture))
                .collect(),
            unread: Vec::new(),
        };
        for own in material.textures.iter().take(64) {
            let words = words_of(&own.material_prop);
            let says = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
            let is_known = wired().any(|(_, texture, _)| {
                texture.element.element_id == own.texture.element.element_id
            });
            if is_known || says(&PREVIEW_WORDS) || is_switched_off(material, &own.material_prop) {
                continue;
            }
            let role = WORDS
                .iter()
                .find(|(_, wanted)| says(wanted))
                .and_then(|&(role, _)| role);
            match role.filter(|&role| maps.get(role).is_none()) {
                Some(role) => maps.used.push((role, &own.texture)),
                None => maps.unread.push(&own.material_prop),
            }
        }
        maps
    }

    pub fn get(&self, role: Role) -> Option<&'a ufbx::Texture> {
        let found = self.used.iter().find(|&&(own, _)| own == role);
        found.map(|&(_, texture)| texture)
    }

    pub fn textures(&self) -> impl Iterator<Item = &'a ufbx::Texture> {
        self.used.iter().map(|&(_, texture)| texture)
    }
}

/// Maya's hardware shaders have `UseNormalTexture` beside `NormalTexture`, and Stingray `use_color_map` beside `TEX_color_map`.
fn is_switched_off(material: &ufbx::Material, property: &str) -> bool {
    let (group, name) = property.split_at(property.rfind('|').map_or(0, |bar| bar + 1));
    let switches = [
        format!("{group}Use{name}"),
        format!("{group}use_{}", name.trim_start_matches("TEX_")),
    ];
    let mut values = switches
        .iter()
        .filter_map(|name| ufbx::find_prop(&material.element.props, name));
    values.any(|own| own.value_vec4.x == 0.0)
}
