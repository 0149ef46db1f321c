//! A rig's set-up in a graph file.

use super::forms::{Named, NodeEntry, OneOrMore, ShortOr, object, union};

object! {
    /// What a character does to its pose after sampling. Lengths are in metres, and angles in radians.
    RigEntry {
        optional {
            /// With `true`, the feet of a humanoid or an animal follow the ground and are held while planted.
            feet: Option<ShortOr<bool, FeetEntry>>,
            /// How a character with gaits or matching follows what it is steered to do.
            steering: Option<SteeringEntry>,
            /// The most that its chest, neck and head turn to what it looks at.
            look_at: Option<ShortOr<f32, LookEntry>>,
            /// For each name, the hand or foot that the game can put on a target.
            limbs: Named<ShortOr<NodeEntry, LimbEntry>>,
            /// With `true`, the spine and the pelvis help the limbs to reach.
            full_body: Option<ShortOr<bool, FullBodyEntry>>,
            /// For each name, the node that a prop follows.
            sockets: Named<ShortOr<NodeEntry, SocketEntry>>,
            /// Chains that swing, beside those that the model's file has.
            springs: Vec<SpringEntry>,
            /// Each is the first joints of chains that lie side by side, as the strips of a cape do. A skirt's ends with its first again.
            ties: Vec<Vec<NodeEntry>>,
            /// How far characters are posed, by rising distance.
            detail: Option<Vec<TierEntry>>,
        }
    }
}

object! {
    /// Feet on the ground. Lengths here are shares of the leg's.
    FeetEntry {
        optional {
            /// The joints that the legs end at, in place of those that are found.
            ankles: Option<Vec<NodeEntry>>,
            /// A curve or a parameter that scales what is done.
            weight_from: Option<String>,
            /// How far above and below the floor the ground is sought. The default is 0.6.
            reach: Option<f32>,
            /// The most that a foot tilts. The default is 0.7.
            tilt_limit: Option<f32>,
            /// The time in which a foot closes 63% of a change in the ground. The default is 0.04.
            smoothing: Option<f32>,
            /// How near to the floor a sole is planted. The default is 0.03.
            contact_height: Option<f32>,
            /// How far a foot is held from where the pose has it. The default is 0.25.
            drift: Option<f32>,
            /// How far a held foot turns from the pose. The default is 0.7.
            twist: Option<f32>,
        }
    }
}

object! {
    /// Following a wanted velocity and facing.
    SteeringEntry {
        optional {
            /// The time in which 70% of a change of velocity is made. The default is 0.4.
            response: Option<f32>,
            /// The same for a change of facing. The default is 0.4.
            turn_response: Option<f32>,
            /// Scales how far it leans. The default is 1.
            lean: Option<f32>,
            /// How far it may be from a capsule that it follows. The default is 0.3.
            leash: Option<f32>,
        }
    }
}

object! {
    /// Turning the head.
    LookEntry {
        required {
            /// The most that the line of sight turns.
            limit: f32,
        }
        optional {
            /// A curve or a parameter that scales the turn.
            weight_from: Option<String>,
        }
    }
}

object! {
    /// An arm or a leg that reaches for a target.
    LimbEntry {
        required {
            /// Its hand or foot, `leftPalm` or `rightPalm`, or a socket.
            end: NodeEntry,
        }
        optional {
            /// A socket that it stays on.
            holds: Option<String>,
            /// A curve or a parameter that scales the reach.
            weight_from: Option<String>,
        }
    }
}

object! {
    /// Reaching with the whole body.
    FullBodyEntry {
        optional {
            /// For joints of the trunk, how many times as hard they are to turn. The default is 1.
            stiffness: Named<f32>,
            /// For any joints, in place of their own.
            limits: Named<LimitEntry>,
        }
    }
}

object! {
    /// How far a joint turns from rest. A hinge has `axis` and `angles`, and a cone has `swing` and `twist`.
    LimitEntry {
        optional {
            /// In model space, in the rest pose.
            axis: Option<[f32; 3]>,
            /// The least and the most, by the right-hand rule.
            angles: Option<[f32; 2]>,
            /// How far the bone points away.
            swing: Option<f32>,
            /// How far it rolls, either way.
            twist: Option<f32>,
        }
    }
}

object! {
    /// A place on a node, along that node's axes.
    SocketEntry {
        required {
            /// The node, or `leftPalm` or `rightPalm`.
            node: NodeEntry,
        }
        optional {
            /// Whatever the armature's scale.
            translation: Option<[f32; 3]>,
            /// A quaternion's x, y, z and w.
            rotation: Option<[f32; 4]>,
            /// The default is 1.
            scale: Option<[f32; 3]>,
        }
    }
}

object! {
    /// A strand of hair, a tail, or a strip of a cape.
    SpringEntry {
        required {
            /// From the top down. One alone stands for itself and the line of joints below it.
            joints: OneOrMore<NodeEntry>,
        }
        optional {
            /// Makes the last joint turn too, with this point of its own space as its tail.
            tip: Option<[f32; 3]>,
            /// The chain feels only movement relative to this node.
            center: Option<NodeEntry>,
            /// How hard a tail is pulled back to the pose. The default is 30.
            stiffness: Option<f32>,
            /// How fast a tail loses speed. The default is 10.
            damping: Option<f32>,
            /// The default is 9.8 down y.
            gravity: Option<[f32; 3]>,
            /// How far a tail stays from colliders. The default is 0.02.
            radius: Option<f32>,
            /// The shapes that it stays out of.
            colliders: Vec<ColliderEntry>,
        }
    }
}

object! {
    /// A sphere, a capsule or a plane that a node carries. It has `radius` or `normal`.
    ColliderEntry {
        required {
            /// The node. Points are in its space.
            node: NodeEntry,
        }
        optional {
            /// The middle of a sphere, the start of a capsule, or a point of a plane. The default is the node itself.
            at: Option<[f32; 3]>,
            /// Of a sphere or a capsule.
            radius: Option<f32>,
            /// The end of a capsule.
            to: Option<CapsuleEnd>,
            /// Of a plane.
            normal: Option<[f32; 3]>,
            /// Whether it keeps the chain in, and not out.
            inside: bool,
        }
    }
}

union! {
    /// Where a capsule ends.
    CapsuleEnd, "a node or [x, y, z]" {
        /// Where another node is at rest.
        text | number => Node(NodeEntry),
        /// A point.
        list => Point([f32; 3]),
    }
}

object! {
    /// How characters are posed from some distance on.
    TierEntry {
        required {
            /// That distance.
            from: f32,
        }
        optional {
            /// They are posed once in so many frames. The default is 1.
            interval: Option<u8>,
            /// Whether the GPU poses them, without IK, face or springs. Such a tier is the last, and has no other setting.
            on_gpu: bool,
            /// Whether feet, look-at, limbs and springs rest.
            without_ik: bool,
            /// A joint rests if all the skin that it moves lies within this of it.
            without_joints_under: Option<f32>,
        }
    }
}
