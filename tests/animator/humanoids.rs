//! What a graph knows of a humanoid: its bones' names, its two sides, and aiming.

use sinew::animator::*;
use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::assert_near;
use crate::figure::*;

fn playing(model: &Model, layers: impl IntoIterator<Item = Layer>) -> Animator {
    let graph = layers
        .into_iter()
        .fold(Graph::builder(model), GraphBuilder::layer);
    Animator::new(
        &graph
            .root_motion(RootMotionSource::new("root"))
            .build()
            .unwrap(),
    )
}

#[test]
fn a_mask_takes_a_humanoids_bone() {
    let model = mannequin();
    let waving = |layer: Layer| {
        let mut animator = playing(&model, [Layer::new("body", "Walk"), layer]);
        animator.advance(0.6);
        animator
    };
    let by_bone = waving(Layer::new("arm", "Wave").masked_to("rightShoulder", 1.0));
    let by_node = waving(Layer::new("arm", "Wave").masked(subtree(&model, "shoulder.R")));
    assert_eq!(gap(&model, &by_bone, &by_node), 0.0);
    assert!(gap(&model, &by_bone, &waving(Layer::new("arm", Motion::none()))) > 0.3);
}

#[test]
fn a_mirrored_state_swaps_its_sides_its_travel_and_its_events() {
    let model = mannequin();
    let strafe = Motion::clip("StrafeLeft").event(0.1, "foot.L");
    let [mut left, mut right] = [strafe.clone(), strafe.mirrored()]
        .map(|motion| playing(&model, [Layer::new("body", motion)]));
    let flip = Vec3::new(-1.0, 1.0, 1.0);
    let travel = left.advance(0.3).translation;
    assert!(travel.x > 0.1);
    assert_near!(right.advance(0.3).translation, travel * flip, 1e-4);
    assert_near!(
        joint(&model, &right, "foot.R"),
        joint(&model, &left, "foot.L") * flip,
        1e-3
    );
    assert!(right.events().any(|event| event.name == "foot.R"));
}

#[test]
fn an_aim_offset_turns_about_the_models_axes_however_the_body_is_twisted() {
    let model = mannequin();
    let skeleton = model.skeleton();
    let [hips, chest] = ["hips", "chest"].map(|name| skeleton.find(name).unwrap());
    let rest = Pose::new(skeleton);
    let facing = |pose: &Pose, node: usize| Quat::from_affine3a(&pose.model_transform(node));
    let turned = |name: &str, node: usize, turn: Quat| {
        let local =
            facing(&rest, skeleton.parent(node).unwrap()).inverse() * turn * facing(&rest, node);
        Clip::new(name, skeleton, [Channel::rotations(node, [(0.0, local)])]).unwrap()
    };
    let (twist, pitch) = (Quat::from_rotation_y(1.2), Quat::from_rotation_x(-0.6));
    let up = turned("up", chest, pitch).additive(&rest).unwrap();
    let layers = [
        Layer::new("body", turned("twist", hips, twist)),
        Layer::new("aim", up).additive().in_model_space(),
    ];
    let pose = posed(&model, &playing(&model, layers));
    for node in [chest, skeleton.find("head").unwrap()] {
        assert!(facing(&pose, node).angle_between(pitch * twist * facing(&rest, node)) < 2e-3);
    }
    assert!(facing(&pose, hips).angle_between(twist * facing(&rest, hips)) < 2e-3);
}
