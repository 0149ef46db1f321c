//! Skinned animals of any build, with gaits whose paws stand still on the ground.

use std::f32::consts::{PI, TAU};

use sinew::glam::{Affine3A, Quat, Vec3};
use sinew::mesh::{Influences, MeshData};
use sinew::*;

use crate::support::rigs;

#[derive(Clone, Copy)]
pub struct Build {
    /// Of the tops of the legs.
    pub height: f32,
    pub length: f32,
    /// The way from the chest to the head, as up and forwards.
    pub neck: [f32; 2],
    /// Of the spine, the neck with the head, and the tail.
    pub joints: [usize; 3],
    /// For each pair of legs from the rear, its bones.
    pub bones: &'static [usize],
    /// Whether its paws hang from the root, as IK targets do.
    pub has_loose_paws: bool,
    /// What its joints' names start with.
    pub prefix: &'static str,
}

pub const WOLF: Build = Build {
    height: 0.55,
    length: 0.6,
    neck: [0.12, 0.25],
    joints: [4, 2, 4],
    bones: &[3, 2],
    has_loose_paws: false,
    prefix: "a",
};
/// It has the wolf's names.
pub const HORSE: Build = Build {
    height: 1.2,
    length: 1.0,
    neck: [0.6, 0.5],
    ..WOLF
};
pub const PIG: Build = Build {
    height: 0.35,
    length: 0.6,
    neck: [0.0, 0.15],
    joints: [2, 1, 1],
    bones: &[2, 2],
    has_loose_paws: true,
    prefix: "b",
};
pub const BEETLE: Build = Build {
    height: 0.4,
    length: 0.8,
    neck: [0.0, 0.25],
    joints: [3, 1, 0],
    bones: &[2, 2, 2],
    has_loose_paws: false,
    prefix: "c",
};
pub const RAPTOR: Build = Build {
    height: 0.8,
    length: 0.4,
    neck: [0.2, 0.4],
    joints: [2, 3, 5],
    bones: &[3],
    has_loose_paws: false,
    prefix: "d",
};
pub const ALL: [Build; 5] = [WOLF, HORSE, PIG, BEETLE, RAPTOR];

pub struct Beast {
    pub model: Model,
    pub build: Build,
    pub spine: Vec<usize>,
    pub neck: Vec<usize>,
    pub tail: Vec<usize>,
    /// From the rear, and the left before the right.
    pub legs: Vec<Vec<usize>>,
}

impl Beast {
    /// Its names say nothing, and its joints' axes are random. It has `Idle`, `Walk` and `Gallop`, in place.
    pub fn new(build: Build) -> Self {
        let (Build { height, length, .. }, rng) = (build, &mut fastrand::Rng::with_seed(3));
        let mut nodes = vec![Node::new("root", None, Transform::IDENTITY)];
        let (mut frames, mut data) = (vec![Affine3A::IDENTITY], MeshData::default());
        data.influences = vec![Vec::new()];
        // Each joint has a box of skin between two points.
        let mut add = |parent: usize, at: Vec3, [start, end]: [Vec3; 2], radius: f32| {
            let (node, first) = (nodes.len(), data.positions.len() as u32);
            frames.push(Affine3A::from_rotation_translation(rigs::rotation(rng), at));
            nodes.push(Node::new(
                format!("{}{node}", build.prefix),
                Some(parent),
                Transform::from_affine(frames[parent].inverse() * frames[node]),
            ));
            let across = (end - start).cross(Vec3::X).normalize();
            for corner in 0..8 {
                let sign = |bit: u8| if corner & bit == 0 { -radius } else { radius };
                data.positions.push(
                    [start, end][usize::from(corner / 4)] + Vec3::X * sign(1) + across * sign(2),
                );
                data.influences[0].push(Influences {
                    joints: [node as u32, 0, 0, 0],
                    weights: [1.0, 0.0, 0.0, 0.0],
                });
            }
            let faces = [
                [0, 4, 6, 2],
                [1, 3, 7, 5],
                [0, 1, 5, 4],
                [2, 6, 7, 3],
                [0, 2, 3, 1],
                [4, 5, 7, 6],
            ];
            data.indices.extend(
                faces
                    .iter()
                    .flat_map(|&[a, b, c, d]| [a, b, c, a, c, d].map(|own| first + own)),
            );
            node
        };
        let mut chain = |mut parent: usize, start: Vec3, way: Vec3, count: usize, radius: f32| {
            let at = |joint: usize| start + way * (joint as f32 / count as f32);
            Vec::from_iter((0..count).map(|joint| {
                parent = add(
                    parent,
                    at(joint),
                    [at(joint), at(joint + 1)],
                    radius * height,
                );
                parent
            }))
        };
        let [rump, chest] = [-0.5, 0.5].map(|along| Vec3::new(0.0, 1.08 * height, along * length));
        let spine = chain(0, rump, chest - rump, build.joints[0], 0.2);
        let neck = chain(
            spine[spine.len() - 1],
            chest + Vec3::Z * 0.1 * height,
            Vec3::new(0.0, build.neck[0], build.neck[1]),
            build.joints[1],
            0.13,
        );
        let tail = chain(
            spine[0],
            rump - Vec3::Z * 0.15 * height,
            Vec3::new(0.0, -0.15, -0.6) * height,
            build.joints[2],
            0.03,
        );
        let mut legs = Vec::new();
        for (pair, &bones) in build.bones.iter().enumerate() {
            let along = pair as f32 / (build.bones.len() - 1).max(1) as f32;
            // Up, and forwards.
            let knee = if pair == 0 { 0.2 } else { -0.2 };
            let shape = if bones == 3 {
                &[[1.0, 0.0], [0.68, 0.17], [0.36, -0.15], [0.08, 0.0]][..]
            } else {
                &[[1.0, 0.0], [0.54, knee], [0.08, 0.0]]
            };
            for side in [0.17, -0.17] {
                let at = |joint: usize| {
                    Vec3::new(side, shape[joint][0], shape[joint][1]) * height
                        + Vec3::Z * ((along - 0.5) * length)
                };
                let mut leg = vec![spine[(along * (spine.len() - 1) as f32) as usize]];
                (0..bones).for_each(|bone| {
                    leg.push(add(
                        leg[bone],
                        at(bone),
                        [at(bone), at(bone + 1)],
                        0.045 * height,
                    ))
                });
                let sole = [-0.05, 0.1]
                    .map(|ahead| at(bones).with_y(0.04 * height) + Vec3::Z * (ahead * height));
                leg.push(add(
                    if build.has_loose_paws { 0 } else { leg[bones] },
                    at(bones),
                    sole,
                    0.04 * height,
                ));
                legs.push(leg.split_off(1));
            }
        }
        let skeleton = Skeleton::new(nodes).unwrap();
        let skin = Skin::new(&skeleton, frames.iter().map(Affine3A::inverse).enumerate()).unwrap();
        let model = Model::new(
            &skeleton,
            vec![skin],
            vec![Part::skinned(0, Mesh::new(data).unwrap(), 0)],
        )
        .unwrap();
        let mut own = Self {
            model,
            build,
            spine,
            neck,
            tail,
            legs,
        };
        let clips = [
            own.gait("Idle", 0.0, 2.0, 1.0, [0.0; 2]),
            own.gait("Walk", 0.9, 1.0, 0.65, [0.25, 0.5]),
            own.gait("Gallop", 3.6, 0.4, 0.35, [0.5, 0.12]),
        ];
        own.model = own.model.with_clips(clips).unwrap();
        own
    }

    /// The speed is in heights. `lags` are the phases from one pair to the next, and from the left to the right.
    fn gait(&self, name: &str, speed: f32, seconds: f32, duty: f32, lags: [f32; 2]) -> Clip {
        let (skeleton, height) = (self.model.skeleton(), self.build.height);
        let (rest, step) = (Pose::new(skeleton), speed * height * seconds * duty);
        let turn = |pose: &mut Pose, node: usize, turn: Quat| {
            let frame = pose.model_transform(node);
            let turned = Affine3A {
                matrix3: Affine3A::from_quat(turn).matrix3 * frame.matrix3,
                ..frame
            };
            place(pose, node, turned);
        };
        let pose_at = |phase: f32| {
            let (mut pose, sway) = (rest.clone(), (TAU * phase).sin());
            let lowered = Affine3A::from_translation(
                Vec3::Y * height * (0.008 * sway - 0.04 * speed.min(1.0)),
            );
            place(
                &mut pose,
                self.spine[0],
                lowered * rest.model_transform(self.spine[0]),
            );
            turn(&mut pose, self.neck[0], Quat::from_rotation_x(0.1 * sway));
            self.tail
                .iter()
                .for_each(|&joint| turn(&mut pose, joint, Quat::from_rotation_y(0.1 * sway)));
            for (index, leg) in self.legs.iter().enumerate() {
                let own =
                    (phase + lags[0] * (index / 2) as f32 + lags[1] * (index % 2) as f32).fract();
                let swing = ((own - duty) / (1.0 - duty)).max(0.0);
                let ahead = 0.5 - own / duty + (swing - (TAU * swing).sin() / TAU) / duty;
                let (paw, last) = (leg[leg.len() - 1], leg[leg.len() - 2]);
                let goal = Affine3A::from_translation(Vec3::new(
                    0.0,
                    0.22 * step * (PI * swing).sin().powi(2),
                    step * ahead,
                )) * rest.model_transform(paw);
                let in_last = rest
                    .model_transform(last)
                    .inverse()
                    .transform_point3(rest.model_position(paw));
                for &joint in leg[..leg.len() - 1].iter().rev().cycle().take(600) {
                    let (pivot, end) = (
                        pose.model_position(joint),
                        pose.model_transform(last).transform_point3(in_last),
                    );
                    let [from, to] = [end, goal.translation.into()]
                        .map(|own: Vec3| (own - pivot).with_x(0.0).normalize());
                    turn(
                        &mut pose,
                        joint,
                        Quat::from_rotation_x(0.6 * from.cross(to).x),
                    );
                }
                place(&mut pose, paw, goal);
            }
            pose
        };
        let poses = Vec::from_iter(
            (0..=30_u8)
                .map(|key| f32::from(key) / 30.0)
                .map(|phase| (phase * seconds, pose_at(phase.fract()))),
        );
        let channels = (1..skeleton.node_count()).flat_map(|node| {
            let keys = || {
                poses
                    .iter()
                    .map(move |(time, pose)| (*time, pose.local(node)))
            };
            [
                Channel::translations(node, keys().map(|(time, own)| (time, own.translation))),
                Channel::rotations(
                    node,
                    keys().map(|(time, own)| (time, own.rotation.normalize())),
                ),
            ]
        });
        Clip::new(name, skeleton, channels).unwrap()
    }

    /// The corners of the underside of each paw.
    pub fn soles(&self, pose: &Pose) -> Vec<[Vec3; 4]> {
        let skin = self.model.skinned_vertices(pose).next().unwrap().positions;
        self.legs
            .iter()
            .map(|leg| [0, 1, 4, 5].map(|corner| skin[8 * (leg[leg.len() - 1] - 1) + corner]))
            .collect()
    }

    /// In heights, the furthest that a paw is from the end of its leg, or a bone from its length.
    pub fn tear(&self, pose: &Pose) -> f32 {
        let rest = Pose::new(self.model.skeleton());
        let chains = self
            .legs
            .iter()
            .chain([&self.spine, &self.neck, &self.tail]);
        let gaps = chains
            .flat_map(|chain| chain.array_windows())
            .map(|&[above, own]| {
                let carried = pose.model_transform(above) * rest.model_transform(above).inverse();
                carried
                    .transform_point3(rest.model_position(own))
                    .distance(pose.model_position(own))
            });
        gaps.fold(0.0, f32::max) / self.build.height
    }
}

fn place(pose: &mut Pose, node: usize, frame: Affine3A) {
    let above = pose.model_transform(pose.skeleton().parent(node).unwrap());
    pose.set_local(
        node,
        Transform {
            scale: Vec3::ONE,
            ..Transform::from_affine(above.inverse() * frame)
        },
    );
}
