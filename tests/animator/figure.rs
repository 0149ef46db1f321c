//! The mannequin, and where an animator puts its joints.

use sinew::animator::*;
use sinew::glam::Vec3;
use sinew::*;

pub fn mannequin() -> Model {
    import::mannequin().into_model()
}

/// A machine with a state for each clip, under the clip's name.
pub fn machine(clips: &[&str]) -> Machine {
    clips
        .iter()
        .fold(Machine::new(), |machine, &clip| machine.state(clip, clip))
}

pub fn subtree(model: &Model, top: &str) -> Mask {
    Mask::none(model.skeleton()).with_subtree(top, 1.0).unwrap()
}

pub fn posed(model: &Model, animator: &Animator) -> Pose {
    let mut pose = Pose::new(model.skeleton());
    animator.evaluate(&mut pose);
    pose
}

pub fn joint(model: &Model, animator: &Animator, name: &str) -> Vec3 {
    posed(model, animator).model_position(model.skeleton().find(name).unwrap())
}

/// How far the joint that differs most is from itself.
pub fn gap(model: &Model, a: &Animator, b: &Animator) -> f32 {
    let [a, b] = [a, b].map(|animator| posed(model, animator));
    let gaps = (0..model.skeleton().node_count())
        .map(|node| a.model_position(node).distance(b.model_position(node)));
    gaps.max_by(f32::total_cmp).unwrap()
}
