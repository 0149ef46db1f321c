//! Which of an asset's avatar, springs and declared bones a file gets.

use serde_json::{Value, json};

use super::avatar::{add_binds, avatar_json};
use super::springs::write_springs;
use crate::asset::Asset;
use crate::asset::original::Original;
use crate::avatar::description::Vrm;
use crate::export::document::Output;
use crate::export::materials::Materials;
use crate::export::meshes::Holders;
use crate::export::nodes::Tree;
use crate::export::paths::{remove_within, whole};

const CURRENT: &str = "VRMC_vrm";
const LEGACY: &str = "VRM";

#[derive(Clone, Copy, PartialEq)]
pub(in crate::export) enum Plan {
    /// The file is no avatar.
    Omit,
    /// It becomes one of VRM 1.0.
    Build,
    /// The same, in place of the original's VRM 0.x.
    Migrate,
    /// The original's VRM 1.0 stays, and gains what was added.
    Extend,
    /// The original's VRM 0.x stays as it is.
    KeepLegacy,
}

impl Plan {
    pub fn new(asset: &Asset, carried: Option<&Original>, as_vrm: bool) -> Self {
        match carried.and_then(|original| original.vrm.as_deref()) {
            None if as_vrm => Self::Build,
            None => Self::Omit,
            Some(read) if !read.is_legacy => Self::Extend,
            // Only 1.0 can say that an avatar faces +z.
            Some(read) if asset.faces_back() != Some(read.faces_back) => Self::Migrate,
            Some(_) => Self::KeepLegacy,
        }
    }

    pub fn write(
        self,
        asset: &Asset,
        carried: Option<&Original>,
        materials: &Materials<'_>,
        holders: &Holders,
        tree: &mut Tree,
        document: &mut Output,
    ) {
        let skeleton = asset.model.skeleton();
        let read = carried.and_then(|original| original.vrm.as_deref());
        match (self, asset.vrm.as_deref()) {
            (_, None) => {}
            (Self::Omit, Some(_)) => document.warn(
                "the avatar's expressions, gaze and licence are left out; a .vrm or a .sinew file keeps them",
            ),
            (Self::Build | Self::Migrate, Some(vrm)) => {
                let mut json = avatar_json(vrm, skeleton, document);
                add_binds(&mut json, vrm, None, skeleton, materials, holders);
                replace_legacy(document, &mut json);
                *document.root_extension(CURRENT) = json;
            }
            (Self::Extend, Some(vrm)) => {
                let json = document.root_extension(CURRENT);
                add_binds(json, vrm, read, skeleton, materials, holders);
            }
            (Self::KeepLegacy, Some(vrm)) => {
                if read.map(bind_count) != Some(bind_count(vrm)) {
                    document.warn("the expressions do not move what was added; a .vrm or a .sinew file keeps that");
                }
            }
        }
        self.write_springs(asset, carried, tree, document);
        self.warn_of_losses(asset, carried, document);
    }

    fn write_springs(
        self,
        asset: &Asset,
        carried: Option<&Original>,
        tree: &mut Tree,
        document: &mut Output,
    ) {
        let old = carried
            .filter(|_| self != Self::Migrate)
            .map_or(&[][..], |original| original.springs.chains());
        let chains = asset.springs.chains();
        if chains == old {
            return;
        }
        match self {
            Self::Omit if old.is_empty() => {
                document.warn("the spring bones are left out; a .sinew file keeps them");
            }
            Self::KeepLegacy => {
                document.warn("the spring bones are the original file's; a .vrm or a .sinew file keeps the new ones");
            }
            _ => write_springs(chains, old, asset.model.skeleton(), tree, document),
        }
    }

    fn warn_of_losses(self, asset: &Asset, carried: Option<&Original>, document: &mut Output) {
        if !asset.springs.ties().is_empty() {
            document.warn("the ties between spring chains are left out; a .sinew file keeps them");
        }
        let Some(vrm) = asset.vrm.as_deref().filter(|_| self != Self::Omit) else {
            let kept = carried.map_or(&[][..], |original| &original.bones);
            if asset.bones != kept || asset.stance.is_some() || !asset.chains.is_empty() {
                document.warn("the declared bones are left out, and will be detected; a .sinew file keeps them");
            }
            return;
        };
        let skeleton = asset.model.skeleton();
        let mut channels = asset.model.clips().iter().flat_map(|clip| clip.channels());
        if channels.any(|channel| skeleton.is_control(channel.node)) {
            document.warn("the clips' expressions and gaze are baked into morphs and bones, so expressions that are set later add to them; a .sinew file keeps them apart");
        }
        let is_mapped = |(bone, node): &(String, Option<usize>)| vrm.bone(bone) != *node;
        if asset.stance.is_some() || asset.bones.iter().any(is_mapped) {
            document.warn("the avatar keeps the bones that it declares, and not the bone map's; a .sinew file keeps those");
        }
    }
}

fn bind_count(vrm: &Vrm) -> usize {
    vrm.expressions.iter().map(|rules| rules.morphs.len()).sum()
}

/// Removes VRM 0.x from the document, and gives its thumbnail and extras to `current`.
fn replace_legacy(document: &mut Output, current: &mut Value) {
    let Some(legacy) = remove_within(&mut document.root, "extensions", LEGACY) else {
        return;
    };
    document.retire(LEGACY);
    let texture =
        whole(&legacy["meta"]["texture"]).map(|texture| &document.root["textures"][texture]);
    if let Some(image) = texture.and_then(|texture| whole(&texture["source"])) {
        current["meta"]["thumbnailImage"] = json!(image);
    }
    if let Some(extras) = legacy.get("extras") {
        current["extras"] = extras.clone();
    }
    if let Some(extras) = legacy["meta"].get("extras") {
        current["meta"]["extras"] = extras.clone();
    }
}
