//! Skinned people of any convention and build, and motions whose right result is known.

use fastrand::Rng;
use sinew::glam::{Affine3A, Quat, Vec3};
use sinew::mesh::{Influences, MeshData, Topology};
use sinew::retarget::Retargeter;
use sinew::*;

use crate::conventions::Convention;
use crate::support::rigs;

#[derive(Clone, Copy)]
pub struct Build {
    pub thigh: f32,
    pub shin: f32,
    pub arm: f32,
    pub hip_width: f32,
    pub shoulder_width: f32,
    /// Half the side of the box of skin around the hips and the trunk's joints.
    pub girth: f32,
    /// How far the arms hang below a T pose, in radians.
    pub droop: f32,
}

pub const AVERAGE: Build = Build {
    thigh: 0.42,
    shin: 0.41,
    arm: 0.27,
    hip_width: 0.1,
    shoulder_width: 0.18,
    girth: 0.1,
    droop: 0.0,
};
pub const STOUT: Build = Build {
    thigh: 0.27,
    shin: 0.19,
    hip_width: 0.16,
    shoulder_width: 0.24,
    girth: 0.2,
    ..AVERAGE
};

const ANKLE_HEIGHT: f32 = 0.08;

impl Build {
    pub fn leg(self) -> f32 {
        self.thigh + self.shin
    }

    /// On the left side.
    fn landmark(self, name: &str) -> Vec3 {
        let pelvis = Vec3::Y * (ANKLE_HEIGHT + self.leg());
        let trunk = |x: f32, y: f32, z: f32| pelvis + Vec3::new(x, y, z);
        let arm = |along: f32, ahead: f32| {
            trunk(self.shoulder_width, 0.52, 0.0)
                + Quat::from_rotation_z(-self.droop) * Vec3::new(along, 0.0, ahead)
        };
        let number = f32::from(name.bytes().last().unwrap().wrapping_sub(b'0'));
        let finger = |ahead: f32| arm(2.0 * self.arm + 0.06 + 0.03 * number, ahead);
        match name.trim_end_matches(char::is_numeric) {
            "floor" => Vec3::ZERO,
            "hips" => trunk(0.0, 0.05, 0.0),
            "waist" => trunk(0.0, 0.16, 0.0),
            "ribs" => trunk(0.0, 0.28, 0.0),
            "chest" => trunk(0.0, 0.4, 0.0),
            "breast" => trunk(0.09, 0.44, 0.08),
            "neck" => trunk(0.0, 0.58, 0.0),
            "head" => trunk(0.0, 0.68, 0.0),
            "hair" => trunk(0.1 + 0.03 * number, 1.1 - 0.28 * number, -0.15),
            "tail" => trunk(0.0, 0.25 - 0.28 * number, -0.12 * number),
            "collar" => trunk(0.04, 0.52, 0.0),
            "arm" => arm(0.0, 0.0),
            "midarm" => arm(0.5 * self.arm, 0.0),
            "elbow" => arm(self.arm, 0.0),
            "midforearm" => arm(1.5 * self.arm, 0.0),
            "cuff" => arm(1.9 * self.arm, 0.0),
            "wrist" => arm(2.0 * self.arm, 0.0),
            "thumb" => arm(2.0 * self.arm + 0.02 * number, 0.025 * number),
            "index" => finger(0.025),
            "middle" => finger(0.0),
            "little" => finger(-0.04),
            "thigh" => trunk(self.hip_width, 0.0, 0.0),
            "midthigh" => trunk(self.hip_width, -0.5 * self.thigh, 0.0),
            "knee" => trunk(self.hip_width, -self.thigh, 0.0),
            "ankle" => Vec3::new(self.hip_width, ANKLE_HEIGHT, 0.0),
            "toes" => Vec3::new(self.hip_width, 0.02, 0.13),
            _ => panic!("no landmark is named {name}"),
        }
    }

    /// The middle of a joint's box of skin, and half its side.
    fn flesh(self, name: &str) -> (Vec3, f32) {
        let between = |next: &str| self.landmark(name).lerp(self.landmark(next), 0.25);
        match name {
            "hips" | "waist" | "ribs" | "chest" => (self.landmark(name), self.girth),
            "head" => (self.landmark(name) + Vec3::Y * 0.1, 0.1),
            "ankle" => (self.landmark(name).with_y(0.05).with_z(0.03), 0.05),
            "toes" => (self.landmark(name), 0.02),
            "thigh" | "midthigh" => (between("knee"), 0.05),
            "knee" => (between("ankle"), 0.05),
            "arm" | "midarm" => (between("elbow"), 0.03),
            "elbow" | "midforearm" | "cuff" => (between("wrist"), 0.03),
            "wrist" => (between("middle3"), 0.03),
            _ => (self.landmark(name), 0.01),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Joint {
    pub node: usize,
    pub landmark: &'static str,
    pub side: usize,
    pub has_skin: bool,
}

pub struct Person {
    pub model: Model,
    pub build: Build,
    pub joints: Vec<Joint>,
}

fn mirrored(point: Vec3, side: usize) -> Vec3 {
    point * Vec3::new([1.0, -1.0][side], 1.0, 1.0)
}

impl Person {
    /// Each joint has random axes, and the armature a random unit.
    pub fn new(convention: &Convention, build: Build, rng: &mut Rng) -> Self {
        let armature = Transform::new(
            Vec3::ZERO,
            rigs::rotation(rng),
            Vec3::splat([0.01, 1.0][rng.usize(..2)]),
        );
        let (mut nodes, mut placed) = (vec![Node::new("Armature", None, armature)], vec![armature]);
        let (mut joints, mut before) = (Vec::new(), "Armature");
        let mut data = MeshData::default();
        (data.topology, data.influences) = (Topology::Points, vec![Vec::new()]);
        for joint in convention.joints.split_whitespace() {
            let (names, landmark) = joint.trim_end_matches('~').split_once('@').unwrap();
            let (name, parent) = names.split_once('<').unwrap_or((names, before));
            before = name;
            for side in 0..1 + usize::from(name.contains('*')) {
                let [name, parent] =
                    [name, parent].map(|name| name.replace('*', convention.sides[side]));
                let (node, parent) = (
                    nodes.len(),
                    nodes.iter().position(|node| node.name == parent).unwrap(),
                );
                placed.push(Transform::new(
                    mirrored(build.landmark(landmark), side),
                    rigs::rotation(rng),
                    armature.scale,
                ));
                nodes.push(Node::new(
                    name,
                    Some(parent),
                    placed[parent].inverse() * placed[node],
                ));
                let (has_skin, (middle, half)) = (!joint.ends_with('~'), build.flesh(landmark));
                for corner in (0..8_u8).filter(|_| has_skin) {
                    let signs = [1, 2, 4].map(|bit| if corner & bit == 0 { -half } else { half });
                    data.positions
                        .push(mirrored(middle, side) + Vec3::from(signs));
                    data.influences[0].push(Influences {
                        joints: [node as u32 - 1, 0, 0, 0],
                        weights: [1.0, 0.0, 0.0, 0.0],
                    });
                }
                joints.push(Joint {
                    node,
                    landmark,
                    side,
                    has_skin,
                });
            }
        }
        let skeleton = Skeleton::new(nodes).unwrap();
        let bound = joints
            .iter()
            .map(|joint| (joint.node, placed[joint.node].to_affine().inverse()));
        let (skin, mesh) = (
            Skin::new(&skeleton, bound).unwrap(),
            Mesh::new(data).unwrap(),
        );
        let model = Model::new(&skeleton, vec![skin], vec![Part::skinned(0, mesh, 0)]).unwrap();
        Self {
            model,
            build,
            joints,
        }
    }

    /// The first joint at a landmark that carries skin.
    pub fn node(&self, landmark: &str, side: usize) -> usize {
        self.find(landmark, side).unwrap()
    }

    pub fn find(&self, landmark: &str, side: usize) -> Option<usize> {
        let is_there =
            |joint: &&Joint| joint.has_skin && (joint.landmark, joint.side) == (landmark, side);
        self.joints.iter().find(is_there).map(|joint| joint.node)
    }

    pub fn at(&self, pose: &Pose, landmark: &str, side: usize) -> Vec3 {
        pose.model_position(self.node(landmark, side))
    }

    /// From the bind pose, in model space.
    pub fn turn(&self, pose: &Pose, node: usize) -> Quat {
        Transform::from_affine(pose.model_transform(node) * self.model.skins()[0].offset(node - 1))
            .rotation
    }

    /// The height of the lowest skin at any of these landmarks.
    pub fn lowest(&self, pose: &Pose, landmarks: &[&str]) -> f32 {
        let vertices = self.model.skinned_vertices(pose).next().unwrap().positions;
        let boxes = self
            .joints
            .iter()
            .filter(|joint| joint.has_skin)
            .zip(vertices.chunks(8));
        let chosen = boxes.filter(|(joint, _)| landmarks.contains(&joint.landmark));
        chosen
            .flat_map(|(_, corners)| corners)
            .map(|corner| corner.y)
            .fold(f32::INFINITY, f32::min)
    }

    /// A clip of two seconds. `turns` gives the turn in model space of a landmark on a side at a
    /// time, if it has one of its own; `place` may then move the pose by its hips.
    pub fn perform(
        &self,
        turns: impl Fn(&str, usize, f32) -> Option<Quat>,
        place: impl Fn(&Pose, f32) -> Vec3,
    ) -> Clip {
        let skeleton = self.model.skeleton();
        let (rest, hips) = (Pose::new(skeleton), self.node("hips", 0));
        let poses = Vec::from_iter((0..=60_u8).map(|key| {
            let (time, mut pose) = (f32::from(key) / 30.0, rest.clone());
            let parent = |pose: &Pose, node: usize| {
                pose.model_transform(skeleton.parent(node).unwrap())
                    .inverse()
            };
            for joint in &self.joints {
                if let Some(turn) = turns(joint.landmark, joint.side, time) {
                    let wanted = parent(&pose, joint.node)
                        * Affine3A::from_quat(turn)
                        * rest.model_transform(joint.node);
                    let rotation = Transform::from_affine(wanted).rotation;
                    pose.set_local(
                        joint.node,
                        Transform {
                            rotation,
                            ..pose.local(joint.node)
                        },
                    );
                }
            }
            let mut local = pose.local(hips);
            local.translation += parent(&pose, hips).transform_vector3(place(&pose, time));
            pose.set_local(hips, local);
            (time, pose)
        }));
        let keys = |node: usize| {
            poses
                .iter()
                .map(move |(time, pose)| (*time, pose.local(node)))
        };
        let rotations = self.joints.iter().map(|joint| {
            Channel::rotations(
                joint.node,
                keys(joint.node).map(|(time, key)| (time, key.rotation)),
            )
        });
        let travel =
            Channel::translations(hips, keys(hips).map(|(time, key)| (time, key.translation)));
        Clip::new("motion", skeleton, rotations.chain([travel])).unwrap()
    }

    /// Every part turns its own way, on one flat foot. The performer must stand in a T pose.
    pub fn twist(&self) -> Clip {
        let on_the_floor = |pose: &Pose, _| Vec3::Y * (ANKLE_HEIGHT - self.at(pose, "ankle", 1).y);
        self.perform(twist, on_the_floor)
    }

    pub fn with_clip(&self, clip: &Clip) -> Model {
        self.model.clone().with_clips([clip.clone()]).unwrap()
    }

    pub fn borrow(&self, source: &Person, clip: &Clip) -> Clip {
        Retargeter::new(&source.with_clip(clip), &self.model)
            .unwrap()
            .retarget(clip)
            .unwrap()
    }
}

pub fn twist(landmark: &str, side: usize, time: f32) -> Option<Quat> {
    let (sign, share) = ([1.0, -1.0][side], 0.5 * time);
    let [x, y, z] =
        Vec3::AXES.map(|axis| move |angle: f32| Quat::from_axis_angle(axis, angle * share));
    let arm = y(0.9) * Quat::from_rotation_z(-0.9 * sign) * y(-0.5 * sign);
    let forearm = arm * y(-1.2 * sign);
    let hand = forearm * x(1.0) * z(0.4 * sign);
    Some(match (landmark, side) {
        ("hips", _) => y(0.3),
        ("waist", _) => y(0.6) * x(0.15),
        ("chest", _) => y(0.9) * x(0.3),
        ("head", _) => y(0.1) * z(0.3),
        ("arm", _) => arm,
        ("elbow", _) => forearm,
        ("wrist", _) => hand,
        ("middle1" | "index1" | "little1", _) => hand * z(-0.9 * sign),
        ("thigh", 0) => y(0.3) * x(-1.1),
        ("knee", 0) => y(0.3) * x(0.4),
        ("thigh", _) => y(0.3) * x(-0.2),
        ("knee", _) => y(0.3) * x(0.2),
        ("ankle", _) => y(0.3),
        _ => return None,
    })
}

pub fn degrees(a: Quat, b: Quat) -> f32 {
    a.angle_between(b).to_degrees()
}

/// A copy of a skeleton with each node edited.
pub fn edited(skeleton: &Skeleton, edit: impl Fn(usize, &mut Node)) -> Skeleton {
    let nodes = (0..skeleton.node_count()).map(|index| {
        let mut node = Node::new(
            skeleton.name(index),
            skeleton.parent(index),
            skeleton.rest(index),
        );
        edit(index, &mut node);
        node
    });
    Skeleton::new(nodes).unwrap()
}

/// A file of one clip and no skin.
pub fn clip_file(skeleton: &Skeleton, clip: &Clip) -> Model {
    let clip = Clip::new(clip.name(), skeleton, clip.channels()).unwrap();
    Model::new(skeleton, Vec::new(), Vec::new())
        .unwrap()
        .with_clips([clip])
        .unwrap()
}

/// The person's skin and mesh on an edited skeleton.
pub fn reskinned(person: &Person, skeleton: &Skeleton) -> Person {
    let own = &person.model.skins()[0];
    let skin = Skin::new(
        skeleton,
        own.joints()
            .iter()
            .enumerate()
            .map(|(joint, &node)| (node, own.offset(joint))),
    )
    .unwrap();
    Person {
        model: Model::new(skeleton, vec![skin], person.model.parts().to_vec()).unwrap(),
        build: person.build,
        joints: person.joints.clone(),
    }
}
