//! What a character's cooked file is built from. The `sinew` command and its viewer read this, and a game passes over it.

use super::bone_map::BoneEntry;
use super::forms::{Named, OneOrMore, ShortOr, names, object};
use super::motion::{CurveEntry, Spans};

object! {
    /// The files that a character is built from, and what is done to them. Paths are relative to the graph file.
    SourcesEntry {
        optional {
            /// The default is the built-in mannequin.
            character: Option<ShortOr<String, FileEntry>>,
            /// The index of its scene.
            scene: Option<u32>,
            /// Files of clothes or hair that it puts on.
            wear: Vec<String>,
            /// Files whose clips are added.
            animations: Vec<ShortOr<String, FileEntry>>,
            /// Whether hands are brought together where they meet in the added clips.
            join_hands: bool,
            /// Whether limbs point exactly as in the added clips.
            exact_limbs: bool,
            /// Whether left and right are swapped in every clip.
            mirror: bool,
            /// The metres in one unit of a BVH file.
            bvh_scale: Option<f32>,
            /// The axis of a BVH file that points up.
            bvh_up: Option<UpName>,
            /// A folder to look in for the textures of an FBX file.
            texture_folder: Option<String>,
            /// Images that materials get.
            textures: Vec<TextureEntry>,
            /// Joints whose stray weights are removed, or whose torn vertices are bound to the body.
            mend_weights: Vec<String>,
            /// What is done to clips.
            edits: Vec<EditEntry>,
            /// For sockets, the models that the viewer shows on them. A game loads its own.
            props: Named<String>,
            /// The clips are compressed, so that nothing moves by more than so many metres.
            compress: Option<f32>,
            /// The file to build. The default has the graph file's name, and ends in `.sinew`.
            output: Option<String>,
        }
    }
}

object! {
    /// A character's file or a file of clips, and how its rig is to be understood.
    FileEntry {
        optional {
            /// Only the character may be without one.
            file: Option<String>,
            /// The path of a bone map.
            bone_map: Option<String>,
            /// As in a bone map. They go over that file's.
            bones: Named<BoneEntry>,
            /// As in a bone map. They go over that file's.
            offsets: Named<[f32; 3]>,
        }
    }
}

names! {
    /// An axis that may point up.
    UpName, "axis" {
        /// As in glTF.
        Y,
        /// As in Blender.
        Z,
    }
}

object! {
    /// An image for a material.
    TextureEntry {
        required {
            /// Its name, or `#` and the index of a part that has it.
            material: String,
            /// The path of a PNG, JPEG or WebP file.
            image: String,
        }
        optional {
            /// The default is the colour.
            role: Option<TextureRole>,
        }
    }
}

names! {
    /// What a texture says of a surface.
    TextureRole, "role" {
        /// Its colour and alpha.
        Color,
        /// Its normals, in tangent space.
        Normal,
        /// Its roughness in green, and its metalness in blue.
        MetallicRoughness,
        /// The share of ambient light that reaches it.
        Occlusion,
        /// The light that it gives off.
        Emissive,
    }
}

object! {
    /// The edits to one clip, or to a copy of it. Times are in the seconds of the clip as it came.
    EditEntry {
        required {
            /// Its name in its file.
            clip: String,
        }
        optional {
            /// The one of `animations` that has it. The default is the character's own file.
            file: Option<String>,
            /// How many clips before it in that file have its name.
            namesakes: Option<u32>,
            /// Whether the edits go to a new copy, which needs a `name`.
            copy: bool,
            /// What it is called from here on.
            name: Option<String>,
            /// Whether it is left out.
            drop: bool,
            /// The first second that is kept.
            start: Option<f32>,
            /// The last.
            end: Option<f32>,
            /// 2 plays twice as fast.
            speed: Option<f32>,
            /// Jitter that is briefer than this is taken out.
            smooth: Option<f32>,
            /// Whether a curved path is made straight.
            straighten: bool,
            /// Whether it starts at the origin, facing forward.
            zero_heading: bool,
            /// Over so many seconds, its end is bent to meet its start.
            close_loop: Option<f32>,
            /// Whether planted feet are held still.
            lock_feet: bool,
            /// What becomes of its travel along the floor.
            travel: Option<TravelName>,
            /// Keys a second.
            resample: Option<f32>,
            /// Whether it is marked as a loop, or as playing once.
            #[serde(rename = "loop")]
            looping: Option<bool>,
            /// For each name, its times. With these or `windows`, those that it came with are left out.
            events: Option<Named<OneOrMore<f32>>>,
            /// For each name, its spans.
            windows: Option<Named<Spans>>,
            /// For each name, a number that changes over it. One without keys is removed.
            curves: Named<CurveEntry>,
        }
    }
}

names! {
    /// What becomes of a clip's travel.
    TravelName, "travel" {
        /// It is taken out.
        InPlace,
        /// It goes from the hips to the root.
        OnRoot,
    }
}
