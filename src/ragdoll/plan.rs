//! Which bodies a humanoid gets, how they lie as it stands, and how far they turn.
//!
//! Shares of the mass are Dempster's, as Winter tabulates them in *Biomechanics and Motor Control of Human
//! Movement*. Ranges are those of an ordinary adult, rounded.

use glam::{Affine3A, Quat, Vec3};

use crate::anatomy::{Humanoid, Standing};
use crate::rigging::range::Range;

/// One body, in the space where the character stands facing +z.
pub(super) struct Segment {
    pub name: &'static str,
    pub node: usize,
    pub parent: Option<usize>,
    pub origin: Vec3,
    pub rotation: Quat,
    /// Its rotation in the middle of its range, while its parent stands.
    pub centred: Quat,
    /// In degrees.
    pub limits: [f32; 3],
    pub mass: f32,
    pub is_limb: bool,
    /// For a body without skin.
    pub length: f32,
    pub radius: f32,
}

fn flexed(rotation: Quat, degrees: f32) -> Quat {
    rotation * Quat::from_rotation_z(degrees.to_radians())
}

impl Segment {
    pub fn frame(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.origin)
    }
}

/// Parents come first.
pub(super) fn segments(humanoid: &Humanoid, anatomy: &Standing<'_>) -> Vec<Segment> {
    let mut planner = Planner {
        humanoid,
        anatomy,
        segments: Vec::new(),
    };
    let chest = planner.trunk();
    planner.arm(chest, ["leftUpperArm", "leftLowerArm", "leftHand"], Vec3::X);
    planner.arm(
        chest,
        ["rightUpperArm", "rightLowerArm", "rightHand"],
        Vec3::NEG_X,
    );
    planner.leg(["leftUpperLeg", "leftLowerLeg", "leftFoot"], Vec3::X);
    planner.leg(["rightUpperLeg", "rightLowerLeg", "rightFoot"], Vec3::NEG_X);
    planner.segments
}

struct Planner<'a> {
    humanoid: &'a Humanoid,
    anatomy: &'a Standing<'a>,
    segments: Vec<Segment>,
}

impl Planner<'_> {
    fn place(&self, node: usize) -> Vec3 {
        self.anatomy.standing[node].translation.into()
    }

    fn required(&self, bone: &str) -> usize {
        self.humanoid
            .node(bone)
            .expect("every humanoid has its hips and limbs")
    }

    /// Gives the index of the body that carries the arms.
    fn trunk(&mut self) -> usize {
        let leg = self.anatomy.leg_length;
        let upright = Range::axes(Vec3::Y, Vec3::Z);
        let hips = self.required("hips");
        let shoulders = self.place(self.required("leftUpperArm")).y;
        // Of a spine of many joints, the chest is the one nearest to half way up.
        let off_middle =
            |&node: &usize| (self.place(node).y - shoulders.midpoint(self.place(hips).y)).abs();
        let spine = self.anatomy.spine;
        let chest = spine
            .iter()
            .skip(1)
            .copied()
            .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)));
        let chest = chest.or(spine.first().copied());
        let parts = [
            ("hips", Some(hips), 0.142, 0.0, [0.0; 3]),
            (
                "spine",
                spine.first().copied().filter(|&node| Some(node) != chest),
                0.139,
                10.0,
                [25.0, 20.0, 30.0],
            ),
            ("chest", chest, 0.216, 10.0, [35.0, 20.0, 30.0]),
            (
                "head",
                self.humanoid.node("head"),
                0.081,
                0.0,
                [65.0, 35.0, 50.0],
            ),
        ];
        let mut carries_arms = 0;
        for (name, node, mass, middle, limits) in parts {
            let last = self.segments.len().checked_sub(1);
            let Some(node) = node else {
                self.segments
                    .last_mut()
                    .into_iter()
                    .for_each(|segment| segment.mass += mass);
                continue;
            };
            if name != "head" {
                carries_arms = self.segments.len();
            }
            self.segments.push(Segment {
                name,
                node,
                parent: last,
                origin: self.place(node),
                rotation: upright,
                centred: flexed(upright, middle),
                limits,
                mass,
                is_limb: false,
                length: 0.2 * leg,
                radius: 0.13 * leg,
            });
        }
        carries_arms
    }

    fn arm(&mut self, chest: usize, bones: [&'static str; 3], outward: Vec3) {
        let level = Range::axes(outward, Vec3::Z);
        let middle = outward + Vec3::new(0.0, -0.6, 0.45);
        let centred = Quat::from_rotation_arc(outward, middle.normalize()) * level;
        let [upper, lower] = self.limb(
            chest,
            bones,
            level,
            centred,
            [80.0, 85.0, 85.0],
            [0.028, 0.016],
        );
        let rotation = self.segments[lower].rotation;
        self.segments[upper].radius = 0.055 * self.anatomy.leg_length;
        self.end(lower, bones[2], rotation, [80.0, 60.0, 35.0], 0.006);
    }

    fn leg(&mut self, bones: [&'static str; 3], outward: Vec3) {
        // The knee flexes backwards.
        let down = Range::axes(Vec3::NEG_Y, Vec3::NEG_Z);
        let middle = Vec3::new(0.0, -1.0, 0.9) + 0.2 * outward;
        let centred = Quat::from_rotation_arc(Vec3::NEG_Y, middle.normalize()) * down;
        let [upper, lower] = self.limb(0, bones, down, centred, [40.0, 40.0, 80.0], [0.1, 0.0465]);
        self.segments[upper].radius = 0.085 * self.anatomy.leg_length;
        self.end(
            lower,
            bones[2],
            Range::axes(Vec3::Z, Vec3::NEG_Y),
            [20.0, 20.0, 45.0],
            0.0145,
        );
    }

    /// Adds the two long bones. `straight` is the rotation of both when the limb lies along an axis.
    fn limb(
        &mut self,
        parent: usize,
        bones: [&'static str; 3],
        straight: Quat,
        centred: Quat,
        limits: [f32; 3],
        masses: [f32; 2],
    ) -> [usize; 2] {
        let nodes = bones.map(|bone| self.required(bone));
        let [root, mid, end] = nodes.map(|node| self.place(node));
        let along = (mid - root).normalize_or(straight * Vec3::X);
        let usual = Quat::from_rotation_arc(straight * Vec3::X, along) * straight * Vec3::Y;
        let upper = Range::upper_bone_axes(along, end - mid, usual);
        let lower = Range::axes(end - mid, (upper * Vec3::Z).cross(end - mid));
        // A hinge's axis must be the same on both sides, even if the limb stands a little askew.
        let hinge = Quat::from_rotation_arc(upper * Vec3::Z, lower * Vec3::Z) * upper;
        let first = self.segments.len();
        let rows = [
            (parent, root, mid, upper, centred, limits),
            (
                first,
                mid,
                end,
                lower,
                flexed(hinge, 70.0),
                [0.0, 0.0, 75.0],
            ),
        ];
        for (index, (parent, origin, tip, rotation, centred, limits)) in
            rows.into_iter().enumerate()
        {
            self.segments.push(Segment {
                name: bones[index],
                node: nodes[index],
                parent: Some(parent),
                origin,
                rotation,
                centred,
                limits,
                mass: masses[index],
                is_limb: true,
                length: origin.distance(tip),
                radius: 0.05 * self.anatomy.leg_length,
            });
        }
        [first, first + 1]
    }

    fn end(
        &mut self,
        parent: usize,
        name: &'static str,
        rotation: Quat,
        limits: [f32; 3],
        mass: f32,
    ) {
        let node = self.required(name);
        let leg = self.anatomy.leg_length;
        self.segments.push(Segment {
            name,
            node,
            parent: Some(parent),
            origin: self.place(node),
            rotation,
            centred: rotation,
            limits,
            mass,
            is_limb: false,
            length: 0.18 * leg,
            radius: 0.04 * leg,
        });
    }
}
