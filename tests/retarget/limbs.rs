//! Limbs for two-bone IK, as a humanoid has them.

use fastrand::Rng;
use sinew::retarget::Humanoid;
use sinew::rigging::TwoBone;
use sinew::*;

use crate::conventions;
use crate::people::*;

#[test]
fn a_humanoid_gives_the_limb_that_its_end_does_on_every_convention() {
    let rng = &mut Rng::with_seed(1);
    for convention in conventions::ALL {
        let model = Person::new(convention, AVERAGE, rng).model;
        let humanoid = Humanoid::detect(&model).unwrap();
        for bones in [
            ["leftUpperLeg", "leftLowerLeg", "leftFoot"],
            ["rightUpperArm", "rightLowerArm", "rightHand"],
        ] {
            let joints = bones.map(|bone| humanoid.node(bone).unwrap());
            let is_linked = model
                .skeleton()
                .ancestors(joints[1])
                .any(|node| node == joints[0]);
            for limb in [
                TwoBone::of_humanoid(&humanoid, bones[2]),
                TwoBone::ending_at(model.skeleton(), joints[2]),
            ] {
                let found = limb.ok().map(|limb| limb.joints());
                assert_eq!(found, is_linked.then_some(joints), "{}", convention.joints);
            }
        }
        let error = TwoBone::of_humanoid(&humanoid, "leftFot").unwrap_err();
        assert!(error.to_string().contains("leftFoot"), "{error}");
    }
}

#[test]
fn a_foot_that_hangs_from_the_root_goes_with_its_leg() {
    let model = import::mannequin().into_model();
    let (skeleton, rest) = (model.skeleton(), Pose::new(model.skeleton()));
    let root = skeleton.find("root").unwrap();
    let loose = edited(skeleton, |index, node| {
        if node.name.starts_with("foot.") {
            node.parent = Some(root);
            let local = rest.model_transform(root).inverse() * rest.model_transform(index);
            let (scale, rotation, translation) = local.to_scale_rotation_translation();
            node.rest = Transform::new(translation, rotation, scale);
        }
    });
    let under_an_armature = (0..loose.node_count()).map(|index| {
        let parent = loose.parent(index).map_or(0, |parent| parent + 1);
        Node::new(loose.name(index), Some(parent), loose.rest(index))
    });
    let armature = Node::new("Armature", None, Transform::IDENTITY);
    let skeleton = Skeleton::new([armature].into_iter().chain(under_an_armature)).unwrap();
    let (mut pose, target) = (Pose::new(&skeleton), glam::Vec3::new(0.2, 0.4, 0.3));
    let at = |pose: &Pose, name: &str| pose.model_position(skeleton.find(name).unwrap());
    let shin = at(&pose, "shin.L").distance(at(&pose, "foot.L"));
    TwoBone::ending_at(&skeleton, "foot.L")
        .unwrap()
        .solve(&mut pose, target, Default::default());
    assert!(
        at(&pose, "foot.L").distance(target) < 1e-5
            && (at(&pose, "shin.L").distance(target) - shin).abs() < 1e-5
    );
}
