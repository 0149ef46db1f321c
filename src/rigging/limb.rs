//! Guesses about a limb from the rest pose: which joints it has, and which way it bends.

use glam::{DVec3, Vec3};

use super::kernels::two_bone::NEARLY_STRAIGHT;
use super::space::frame;
use crate::anatomy::{is_twist_joint, limb_ending_at, opposite_name};
use crate::error::{Error, require};
use crate::pose::{ModelPose, Pose};
use crate::skeleton::Skeleton;

/// The root, middle and end joints of the limb that ends at `end`.
pub(super) fn ending_at(skeleton: &Skeleton, end: usize) -> Result<[usize; 3], Error> {
    if let Some([root, mid]) = limb_ending_at(skeleton, end) {
        return Ok([root, mid, end]);
    }
    let [root, mid] = joints_above(skeleton, end)
        .ok_or_else(|| Error::invalid("end", "a limb needs two joints above its end"))?;
    let name = skeleton.name(end);
    let opposite = opposite_name(name);
    let holds_opposite = opposite != name
        && skeleton
            .subtree(root)
            .any(|node| skeleton.name(node) == opposite);
    let size = |node: usize| skeleton.subtree(node).count();
    let towards_end = skeleton.path_below(mid, end)[0];
    let top = skeleton.ancestors(end).last().unwrap_or(root);
    let holds_the_body = 2 * (size(mid) - 1 - size(towards_end)) > size(top);
    require!(
        !holds_opposite && !holds_the_body,
        "end",
        "{name:?} does not end a limb: it hangs from {:?} and {:?}, which carry the rest of the body too",
        skeleton.name(mid),
        skeleton.name(root)
    );
    Ok([root, mid, end])
}

/// Bending a limb cannot move a lower bone that hangs elsewhere.
pub(super) fn require_connected(
    skeleton: &Skeleton,
    [root, mid, _]: [usize; 3],
) -> Result<(), Error> {
    require!(
        skeleton.is_above(root, mid),
        "end",
        "{:?} does not hang from {:?}, so bending the limb cannot move it; make it a child of that bone in the rig",
        skeleton.name(mid),
        skeleton.name(root)
    );
    Ok(())
}

fn joints_above(skeleton: &Skeleton, end: usize) -> Option<[usize; 2]> {
    let rest = Pose::new(skeleton);
    let position = |node| frame(&rest, node).translation;
    let hinge_above = |below: usize| {
        let mut above = skeleton.ancestors(below);
        above.find(|&node| !is_twist(skeleton, node, end) && position(node) != position(below))
    };
    let two_up =
        |up: &dyn Fn(usize) -> Option<usize>| up(end).and_then(|mid| Some([up(mid)?, mid]));
    two_up(&hinge_above).or_else(|| two_up(&|node| skeleton.parent(node)))
}

fn is_twist(skeleton: &Skeleton, node: usize, end: usize) -> bool {
    let name = skeleton.name(node);
    let has = |node, word| skeleton.name(node).to_lowercase().contains(word);
    // Rigify splits `forearm.L` into itself and `forearm.L.001`.
    let continues_parent = skeleton
        .parent(node)
        .and_then(|parent| name.strip_prefix(skeleton.name(parent)))
        .is_some_and(|suffix| suffix.starts_with(".0"));
    // A word that the end has too is part of something else, such as `Troll`.
    continues_parent
        || skeleton
            .parent(node)
            .is_some_and(|parent| is_twist_joint(name, skeleton.name(parent)))
        || ["twist", "roll", "wrist"]
            .iter()
            .any(|word| has(node, word) && !has(end, word))
}

/// Where the middle joint sticks out, in model space: as it does at rest, or else forwards for a
/// limb that hangs to the ground and backwards for any other.
pub(super) fn bend_direction(rest: &Pose, joints: [usize; 3]) -> DVec3 {
    let [root, mid, end] = joints.map(|joint| frame(rest, joint).translation);
    let out = (mid - root).normalize_or_zero() - (end - mid).normalize_or_zero();
    if out.length() > NEARLY_STRAIGHT {
        return out;
    }
    let is_leg = end.y < 0.5 * root.y;
    facing(rest) * if is_leg { 1.0 } else { -1.0 }
}

/// Along z, the way that the lowest level bone points, which on a biped ends in a toe.
fn facing(rest: &Pose) -> DVec3 {
    let skeleton = rest.skeleton();
    let model = ModelPose::new(rest);
    let position = |node| Vec3::from(model.transform(node).translation);
    let level_bones = skeleton.depth_first().filter_map(|node| {
        let parent = skeleton.parent(node)?;
        let bone = position(node) - position(parent);
        let is_deep = skeleton.ancestors(node).nth(3).is_some();
        (is_deep && bone.z.abs() > bone.x.abs().max(0.5 * bone.y.abs()))
            .then_some((position(node).y, bone.z))
    });
    let lowest = level_bones.min_by(|a, b| a.0.total_cmp(&b.0));
    DVec3::Z * lowest.map_or(1.0, |(_, z)| z.signum().into())
}
