//! Whole bodies that reach, hold and meet.

#[path = "../../../examples/reach/clips.rs"]
pub mod clips;
#[allow(dead_code, reason = "it serves the example too")]
#[path = "../../../examples/reach/scene.rs"]
pub mod scene;

mod full_body;
mod holding;
mod meeting;

use std::sync::LazyLock;

use sinew::glam::{Affine3A, Vec3};
use sinew::retarget::Retargeter;
use sinew::*;

use crate::tailor::{MANNEQUIN, nodes, reexported};

pub static ACTOR: LazyLock<Model> = LazyLock::new(|| clips::with_clips(MANNEQUIN.clone()).unwrap());

/// The mannequin with its arms, its legs and its shoulders so many times as long, from another exporter, with the actor's clips.
pub fn rebuilt([arms, legs, shoulders]: [f32; 3]) -> Model {
    let mut nodes = nodes(MANNEQUIN.skeleton());
    for node in &mut nodes {
        node.rest.translation *= match node.name.split('.').next().unwrap() {
            "forearm" | "hand" => Vec3::splat(arms),
            "shin" | "foot" => Vec3::splat(legs),
            "upper_arm" => Vec3::splat(shoulders),
            _ => Vec3::ONE,
        };
    }
    let foot = MANNEQUIN.skeleton().find("foot.L").unwrap();
    let height = |skeleton: &Skeleton| Pose::new(skeleton).model_position(foot).y;
    let drop = height(&Skeleton::new(nodes.clone()).unwrap()) - height(MANNEQUIN.skeleton());
    nodes[MANNEQUIN.skeleton().find("hips").unwrap()]
        .rest
        .translation
        .y -= drop;
    let (skeleton, own) = (Skeleton::new(nodes).unwrap(), &MANNEQUIN.skins()[0]);
    let skin = Skin::new(
        &skeleton,
        own.joints()
            .iter()
            .enumerate()
            .map(|(joint, &node)| (node, own.offset(joint))),
    )
    .unwrap();
    let model = reexported(
        &Model::new(&skeleton, vec![skin], MANNEQUIN.parts().to_vec()).unwrap(),
        false,
    );
    let retargeter = Retargeter::new(&ACTOR, &model).unwrap();
    let names = ["Idle", "Run", "Slash", "Guard", "Chop", "Lean", "Shake"];
    model
        .with_clips(names.map(|name| retargeter.retarget(ACTOR.clip(name).unwrap()).unwrap()))
        .unwrap()
}

fn degrees_between(a: Affine3A, b: Affine3A) -> f32 {
    let [a, b] = [a, b].map(|own| {
        own.matrix3
            .to_cols_array_2d()
            .map(|axis| Vec3::from(axis).normalize())
    });
    (0..3)
        .map(|axis| a[axis].distance(b[axis]).to_degrees())
        .fold(0.0, f32::max)
}

/// The largest change of any joint's velocity from one pose to the next.
#[derive(Default)]
struct Jolts {
    frames: Vec<Vec<Vec3>>,
}

impl Jolts {
    fn see(&mut self, pose: &Pose, placement: Transform) {
        let joints = pose
            .skeleton()
            .depth_first()
            .filter(|&node| pose.skeleton().ancestors(node).count() > 1);
        self.frames.push(
            joints
                .map(|node| placement.transform_point(pose.model_position(node)))
                .collect(),
        );
    }

    fn largest(&self) -> f32 {
        let jolts = self.frames.array_windows().flat_map(|[a, b, c]| {
            (0..a.len()).map(|joint| (a[joint] - 2.0 * b[joint] + c[joint]).length())
        });
        jolts.fold(0.0, f32::max)
    }
}
