//! Every kind of [`Problem`](super::Problem). `docs/gltf.md` lists the same.

use super::problem::Severity::{self, Advice, Violation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fault {
    pub name: &'static str,
    pub severity: Severity,
    pub remedy: &'static str,
    /// How many problems of this kind are listed before the rest join the last.
    pub most_lines: usize,
}

impl Fault {
    pub const fn new(name: &'static str, severity: Severity, remedy: &'static str) -> Self {
        Self {
            name,
            severity,
            remedy,
            most_lines: 1,
        }
    }

    /// For a kind whose messages each name something else that the user must go and find.
    const fn itemised(self) -> Self {
        Self {
            most_lines: 8,
            ..self
        }
    }
}

pub(super) const ENCODING: Fault = Fault::new(
    "text-encoding",
    Violation,
    "Save the file as UTF-8 without a byte order mark.",
);
pub(super) const CONTAINER: Fault = Fault::new(
    "container-length",
    Violation,
    "Export the file again, and do not edit a .glb by hand.",
);
pub(super) const INEXACT_URI: Fault = Fault::new(
    "inexact-uri",
    Violation,
    "Spell the URI as the file is named, with forward slashes, or export one .glb.",
);
pub(super) const BAD_VALUE: Fault = Fault::new(
    "bad-value",
    Violation,
    "Correct the value, or update the exporter and export again.",
)
.itemised();
pub(super) const IGNORED_EXTENSION: Fault = Fault::new(
    "ignored-extension",
    Advice,
    "Nothing, if the character looks right; otherwise bake the effect or export without it.",
)
.itemised();
pub(super) const MISSING_TEXTURE: Fault = Fault::new(
    "missing-texture",
    Violation,
    "Copy the image along with the model, or export one .glb with PNG or JPEG images inside.",
)
.itemised();
pub(super) const UNSUPPORTED_TEXTURE: Fault = Fault::new(
    "unsupported-texture",
    Advice,
    "Use PNG, JPEG, WebP or KTX2 images, and at most two UV maps in a material.",
)
.itemised();
pub(super) const MISSING_UVS: Fault = Fault::new(
    "missing-uvs",
    Violation,
    "Unwrap the mesh, and export it with its UV maps.",
);
pub(super) const REPEATED_NODE: Fault = Fault::new(
    "repeated-node",
    Violation,
    "List each node once, and only root nodes in a scene.",
);
pub(super) const MATRIX_CONFLICT: Fault = Fault::new(
    "matrix-conflict",
    Violation,
    "Export nodes as translation, rotation and scale, not as matrices.",
);
pub(super) const SHEARED_MATRIX: Fault = Fault::new(
    "sheared-matrix",
    Violation,
    "Apply the object's scale and clear its parent inverse before exporting.",
);
pub(super) const ROTATION_LENGTH: Fault = Fault::new(
    "unnormalised-rotation",
    Violation,
    "Normalise the quaternions, or bake the animation when exporting.",
);
pub(super) const EMPTY_PRIMITIVE: Fault = Fault::new(
    "empty-primitive",
    Advice,
    "Delete empty meshes and unused material slots.",
);
pub(super) const INCOMPLETE_PRIMITIVE: Fault = Fault::new(
    "incomplete-primitive",
    Violation,
    "Triangulate the mesh and export again.",
);
pub(super) const NOT_FINITE: Fault = Fault::new(
    "attribute-not-finite",
    Violation,
    "Remove faces without area, recalculate the normals and unwrap again.",
);
pub(super) const MORPH_COUNT: Fault = Fault::new(
    "morph-count",
    Violation,
    "Export shape keys with their animation, and no modifier that removes them.",
);
pub(super) const IGNORED_MORPH: Fault = Fault::new(
    "ignored-morph",
    Advice,
    "Morph only the shape; change colours and texture coordinates from the game.",
);
pub(super) const SKIN_MISMATCH: Fault = Fault::new(
    "skin-without-weights",
    Violation,
    "Give the mesh weights, or remove its armature modifier.",
);
pub(super) const NO_SKIN: Fault = Fault::new(
    "weights-without-skin",
    Advice,
    "Bind the mesh to its armature and export both, or delete its vertex groups.",
);
pub(super) const UNWEIGHTED: Fault = Fault::new(
    "unweighted-vertices",
    Violation,
    "Paint weights on them (Blender: Select > Select All by Trait > Ungrouped Vertices).",
);
pub(super) const WEIGHT_SUM: Fault = Fault::new(
    "weight-sum",
    Violation,
    "Normalise the weights (Blender: Weights > Normalize All).",
);
pub(super) const NEGATIVE_WEIGHT: Fault = Fault::new(
    "negative-weights",
    Violation,
    "Clamp the weights to 0..1 and normalise them.",
);
pub(super) const KEY_TIMES: Fault = Fault::new(
    "key-times",
    Violation,
    "Start the clip at frame 0 and remove doubled keys, or bake the animation when exporting.",
);
pub(super) const BAD_CHANNEL: Fault = Fault::new(
    "bad-channel",
    Violation,
    "Delete empty and doubled curves, key visibility in steps, or bake the animation when exporting.",
);
pub(super) const IGNORED_CHANNEL: Fault = Fault::new(
    "ignored-channel",
    Advice,
    "Animate bones, objects and shape keys; drive materials, lights and cameras from the game.",
);
pub(super) const MANY_INFLUENCES: Fault = Fault::new(
    "many-influences",
    Advice,
    "For engines that keep four, limit the weights (Blender: Weights > Limit Total) and normalise.",
);
pub(super) const UNUSED_JOINTS: Fault = Fault::new(
    "unused-joints",
    Advice,
    "Unless props attach to them, export deforming bones only, and add no leaf bones.",
);
pub(super) const SHEAR: Fault = Fault::new(
    "shear",
    Advice,
    "Scale parents evenly, or apply their scale before exporting.",
);
pub(super) const ASSUMED_SCALE: Fault = Fault::new(
    "assumed-scale",
    Advice,
    "If the size matters, give the metres in a unit with --bvh-scale or `Loader::with_bvh_scale`.",
);
pub(super) const FRAME_COUNT: Fault = Fault::new(
    "frame-count",
    Violation,
    "Check that the file is whole, and correct its `Frames:` line.",
);
#[cfg(feature = "fbx")]
pub(super) const IGNORED_DEFORMER: Fault = Fault::new(
    "ignored-deformer",
    Advice,
    "Give each mesh one skin, either linear or dual-quaternion.",
);
#[cfg(feature = "fbx")]
pub(super) const IGNORED_OBJECT: Fault = Fault::new(
    "ignored-object",
    Advice,
    "Convert it to a polygon mesh, or bake it into keys, before exporting.",
)
.itemised();
#[cfg(feature = "fbx")]
pub(super) const DAMAGED_DATA: Fault = Fault::new(
    "damaged-data",
    Advice,
    "Nothing, if the character looks right; otherwise clean up the scene and export again.",
)
.itemised();
#[cfg(feature = "fbx")]
pub(super) const TAKE_SPAN: Fault = Fault::new(
    "take-span",
    Advice,
    "Set the take's range to its keys before exporting, or use `sinew convert --trim`.",
);
pub(super) const ASSUMED_AXIS: Fault = Fault::new(
    "assumed-axis",
    Advice,
    "If the character lies down, give the axis with --bvh-up or `Loader::with_bvh_up`.",
);
pub(super) const FRAME_TIME: Fault = Fault::new(
    "frame-time",
    Violation,
    "Give the seconds of one frame after `Frame Time:`, such as 0.033333.",
);

pub(super) const ALL: &[Fault] = &[
    ENCODING,
    CONTAINER,
    INEXACT_URI,
    BAD_VALUE,
    IGNORED_EXTENSION,
    MISSING_TEXTURE,
    UNSUPPORTED_TEXTURE,
    MISSING_UVS,
    REPEATED_NODE,
    MATRIX_CONFLICT,
    SHEARED_MATRIX,
    ROTATION_LENGTH,
    EMPTY_PRIMITIVE,
    INCOMPLETE_PRIMITIVE,
    NOT_FINITE,
    MORPH_COUNT,
    IGNORED_MORPH,
    SKIN_MISMATCH,
    NO_SKIN,
    UNWEIGHTED,
    WEIGHT_SUM,
    NEGATIVE_WEIGHT,
    KEY_TIMES,
    BAD_CHANNEL,
    IGNORED_CHANNEL,
    MANY_INFLUENCES,
    UNUSED_JOINTS,
    SHEAR,
    ASSUMED_SCALE,
    FRAME_COUNT,
    #[cfg(feature = "fbx")]
    IGNORED_DEFORMER,
    #[cfg(feature = "fbx")]
    IGNORED_OBJECT,
    #[cfg(feature = "fbx")]
    DAMAGED_DATA,
    #[cfg(feature = "fbx")]
    TAKE_SPAN,
    ASSUMED_AXIS,
    FRAME_TIME,
];
