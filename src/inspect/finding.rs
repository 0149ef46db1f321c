//! A mistake that was found, and its kinds.

use std::fmt;

/// A likely mistake. It displays as its message, which quotes and escapes names from the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub(super) kind: &'static Kind,
    pub(super) message: String,
    pub(super) amount: f32,
    pub(super) clip: Option<usize>,
    pub(super) time: Option<f32>,
    pub(super) node: Option<usize>,
    pub(super) vertices: Vec<PartVertex>,
}

/// One vertex of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PartVertex {
    /// The index in [`Model::parts`](crate::Model::parts).
    pub part: usize,
    /// The index in that part's mesh.
    pub vertex: usize,
}

impl Finding {
    pub(super) fn new(kind: &'static Kind, amount: f32, message: String) -> Self {
        Self {
            kind,
            message,
            amount,
            clip: None,
            time: None,
            node: None,
            vertices: Vec::new(),
        }
    }

    pub(super) fn at_node(self, node: usize) -> Self {
        Self {
            node: Some(node),
            ..self
        }
    }

    /// A name in kebab case that stays the same between releases, such as `"foot-slide"`.
    pub fn kind(&self) -> &'static str {
        self.kind.name
    }

    /// What is wrong, where, and by how much.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it in the exporter.
    pub fn remedy(&self) -> &'static str {
        self.kind.remedy
    }

    /// The index of the clip that it is in.
    pub fn clip(&self) -> Option<usize> {
        self.clip
    }

    /// The second of the clip at which it shows.
    pub fn time(&self) -> Option<f32> {
        self.time
    }

    /// The joint, or the mesh's node, that is most at fault.
    pub fn node(&self) -> Option<usize> {
        self.node
    }

    /// The vertices at fault.
    pub fn vertices(&self) -> &[PartVertex] {
        &self.vertices
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Kind {
    pub name: &'static str,
    remedy: &'static str,
}

/// The gravest first.
pub(crate) const KINDS: [&Kind; 20] = [
    &TORN_VERTICES,
    &SIDES_SWAPPED,
    &STRAY_WEIGHTS,
    &INSIDE_OUT,
    &WRONG_NORMALS,
    &INVISIBLE_PART,
    &MIRRORED,
    &NOT_UPRIGHT,
    &SIZE,
    &FACING,
    &OFF_FLOOR,
    &SPIKE,
    &JITTER,
    &STRAY_REST_FRAME,
    &OPEN_LOOP,
    &LOOP_HITCH,
    &FROZEN,
    &FOOT_SLIDE,
    &DRIFT,
    &LATE_START,
];

pub(super) const TORN_VERTICES: Kind = Kind {
    name: "torn-vertices",
    remedy: "Paint weights of the body's own joints on them (Blender: Select > Select All by Trait > Ungrouped Vertices), or use `sinew convert --mend-weights`.",
};
pub(super) const SIDES_SWAPPED: Kind = Kind {
    name: "sides-swapped",
    remedy: "Name bones and vertex groups for the character's own left and right (Blender: Flip Names).",
};
pub(super) const STRAY_WEIGHTS: Kind = Kind {
    name: "stray-weights",
    remedy: "Remove those vertices from the joint's vertex group, and normalise the weights, or use `sinew convert --mend-weights`.",
};
pub(super) const INSIDE_OUT: Kind = Kind {
    name: "inside-out",
    remedy: "Turn the faces outwards (Blender: Mesh > Normals > Recalculate Outside).",
};
pub(super) const WRONG_NORMALS: Kind = Kind {
    name: "wrong-normals",
    remedy: "Clear the custom normals (Blender: Mesh > Normals > Reset Vectors), and export again.",
};
pub(super) const INVISIBLE_PART: Kind = Kind {
    name: "invisible-part",
    remedy: "Give the material its alpha back or make it opaque, or delete the part.",
};
pub(super) const JITTER: Kind = Kind {
    name: "jitter",
    remedy: "Smooth the curves (Blender: Key > Smooth > Butterworth Smooth), or bake them again.",
};
pub(super) const FROZEN: Kind = Kind {
    name: "frozen",
    remedy: "Delete the frames in which nothing moves, and close the gap.",
};
pub(super) const MIRRORED: Kind = Kind {
    name: "mirrored",
    remedy: "Apply the negative scale, and recalculate the normals.",
};
pub(super) const NOT_UPRIGHT: Kind = Kind {
    name: "not-upright",
    remedy: "Export with y up (Blender: +Y Up), and apply the armature's rotation.",
};
pub(super) const SIZE: Kind = Kind {
    name: "size",
    remedy: "Export in metres: set the scene's unit scale, and apply the armature's scale.",
};
pub(crate) const FACING: Kind = Kind {
    name: "facing",
    remedy: "Turn the character to face +z (in Blender, -Y), and apply the rotation.",
};
pub(super) const OFF_FLOOR: Kind = Kind {
    name: "off-floor",
    remedy: "Put the soles on the floor at the origin, and apply the location.",
};
pub(super) const SPIKE: Kind = Kind {
    name: "spike",
    remedy: "Delete or correct that key; for a rotation, try an Euler filter before baking.",
};
pub(super) const STRAY_REST_FRAME: Kind = Kind {
    name: "stray-rest-frame",
    remedy: "Leave that frame out of the exported range, or cut it off with `sinew convert --trim`.",
};
pub(super) const OPEN_LOOP: Kind = Kind {
    name: "open-loop",
    remedy: "Copy the first pose to the last frame and export that frame too, or use `sinew convert --close-loop`.",
};
pub(super) const LOOP_HITCH: Kind = Kind {
    name: "loop-hitch",
    remedy: "End the exported range at the first frame that repeats the start, or use `sinew convert --trim`.",
};
pub(super) const FOOT_SLIDE: Kind = Kind {
    name: "foot-slide",
    remedy: "Match the travel to the stride, pin the foot with IK, or use `sinew convert --lock-feet`.",
};
pub(super) const DRIFT: Kind = Kind {
    name: "drift",
    remedy: "Key the hips back to where they start, or use `sinew convert --in-place`.",
};
pub(super) const LATE_START: Kind = Kind {
    name: "late-start",
    remedy: "Start the keys at 0 (Blender: Set all glTF Animation starting at 0), or use `sinew convert --start-at-first-key`.",
};
