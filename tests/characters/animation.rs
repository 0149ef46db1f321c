use sinew::glam::{Quat, Vec2, Vec3};
use sinew::import::{Import, Loader};
use sinew::retarget::Mirror;
use sinew::*;

use crate::assert_near;
use crate::doll::Doll;
use crate::expressions::morphs;
use crate::gaze::eyes;
use crate::support::rigs::sampled;

fn animation() -> Import {
    Loader::new().load_bytes(&Doll::animation().glb()).unwrap()
}

/// The doll with the animation as its one clip.
pub fn acting(doll: &Doll) -> Asset {
    let (source, import) = (animation(), doll.load());
    let (retargeter, clip) = (
        source.retargeter_to(&import).unwrap(),
        &source.model().clips()[0],
    );
    assert_eq!(
        (source.warnings(), &*retargeter.unmatched(clip)),
        (&[][..], &[][..])
    );
    let model = import
        .model()
        .clone()
        .with_clips([retargeter.retarget(clip).unwrap()])
        .unwrap();
    import.asset().clone().with_model(model).unwrap()
}

pub fn played(asset: &Asset, clip: &Clip, time: f32) -> Pose {
    let mut pose = sampled(clip, time);
    asset.avatar().apply(&mut pose);
    pose
}

#[test]
fn a_vrma_plays_its_expressions_and_its_gaze_on_both_versions() {
    let legacy = acting(&Doll::legacy());
    for asset in [
        acting(&Doll::current()),
        legacy.clone().facing_forward().unwrap(),
        legacy,
    ] {
        let clip = &asset.model().clips()[0];
        assert_eq!(morphs(&played(&asset, clip, 0.25), "mouth")[1], 0.25);
        let pose = played(&asset, clip, 1.0);
        assert_eq!(
            asset
                .avatar()
                .expression("ouch")
                .unwrap()
                .shown_weight(&pose),
            0.5
        );
        assert_near!(eyes(&asset, &pose)[0], Vec2::new(20.0, 8.0), 1e-3);
    }
}

#[test]
fn mirroring_swaps_the_eyes_and_turns_the_gaze() {
    let asset = acting(&Doll::current());
    let mirror = Mirror::of_humanoid(&asset.humanoid().unwrap()).unwrap();
    let pose = played(
        &asset,
        &mirror.reflect_clip(&asset.model().clips()[0]).unwrap(),
        1.0,
    );
    assert_near!(eyes(&asset, &pose)[1], Vec2::new(-20.0, 8.0), 1e-3);
    let wink = mirror
        .reflect_clip(&asset.avatar().expression("blinkLeft").unwrap().clip())
        .unwrap();
    let pose = played(&asset, &wink, 0.0);
    assert_eq!(
        [
            morphs(&pose, "left pupil")[0],
            morphs(&pose, "right pupil")[0]
        ],
        [0.0, 1.0]
    );
}

#[test]
fn a_character_without_a_face_is_said_to_lack_it() {
    let (source, mannequin) = (animation(), import::mannequin());
    let unmatched = source
        .retargeter_to(&mannequin)
        .unwrap()
        .unmatched(&source.model().clips()[0]);
    assert_eq!(
        Vec::from_iter(
            unmatched
                .iter()
                .map(|&node| source.model().skeleton().name(node))
        ),
        ["VRM expressions", "VRM gaze"]
    );
}

#[test]
fn a_baked_clip_plays_alike_with_and_without_the_avatar() {
    let asset = acting(&Doll::current());
    let (model, clip) = (asset.model(), &asset.model().clips()[0]);
    let baked = asset.avatar().baked(clip).unwrap();
    for time in [0.0, 0.31, 1.0] {
        let expected = played(&asset, clip, time);
        for pose in [sampled(&baked, time), played(&asset, &baked, time)] {
            crate::files::assert_posed_alike(model, &expected, model, &pose, 1e-3);
            for node in asset.avatar().constraints().nodes() {
                assert!(
                    pose.local(node)
                        .rotation
                        .dot(expected.local(node).rotation)
                        .abs()
                        > 0.99999
                );
            }
        }
    }
}

#[test]
fn constraints_are_read_and_solved_in_order() {
    let import = Doll::current().load();
    let mut pose = Pose::new(import.model().skeleton());
    let [hand, twist, echo, strap] =
        ["leftHand", "twist", "echo", "strap"].map(|name| pose.skeleton().find(name).unwrap());
    let rest = Quat::from_rotation_z(0.3);
    pose.set_model_rotation(hand, Quat::from_axis_angle(rest * Vec3::X, 1.0));
    import.avatar().apply(&mut pose);
    assert_near!(
        pose.local(twist).rotation,
        rest * Quat::from_rotation_x(0.5)
    );
    assert_near!(
        pose.local(echo).rotation,
        rest * Quat::from_rotation_x(0.35)
    );
    let to_hand = pose.model_position(hand) - pose.model_position(strap);
    let left = |rotation: Quat| (rotation * Vec3::NEG_Y).angle_between(to_hand);
    assert!((left(pose.model_rotation(strap)) / left(rest) - 0.2).abs() < 1e-3);
}

#[test]
fn extended_colliders_hold_the_hair_in_and_off_the_back() {
    let import = Doll::current().load();
    let (mut avatar, skeleton) = (import.avatar(), import.model().skeleton());
    let [head, end] = ["head", "tail 3"].map(|name| skeleton.find(name).unwrap());
    let (mut nearest, mut farthest) = (f32::MAX, 0.0_f32);
    for frame in 0..400 {
        let (mut pose, time) = (Pose::new(skeleton), frame as f32 / 60.0);
        avatar.update(
            &mut pose,
            Transform::from_translation(Vec3::Z * 0.4 * (9.0 * time).sin()),
            1.0 / 60.0,
        );
        let place = pose.model_position(end) - pose.model_position(head);
        (nearest, farthest) = (
            nearest.min(-place.z),
            farthest.max(place.distance(Vec3::Y * 0.15)),
        );
    }
    assert!(
        (nearest - 0.2).abs() < 3e-3 && (farthest - 0.3).abs() < 3e-3,
        "{nearest} {farthest}"
    );
}

#[test]
fn the_gravity_of_version_0_is_in_unitys_axes_and_turns_with_the_avatar() {
    let legacy = Doll::legacy().load().asset().clone();
    // It pulls towards Unity's -z, which is behind the avatar.
    for (asset, behind) in [
        (legacy.clone().facing_forward().unwrap(), -1.0),
        (legacy, 1.0),
    ] {
        let (mut avatar, mut pose) = (asset.avatar(), Pose::new(asset.model().skeleton()));
        (0..200).for_each(|_| avatar.update(&mut pose, Transform::IDENTITY, 1.0 / 60.0));
        assert!(
            pose.model_position(pose.skeleton().find("tail 3").unwrap())
                .z
                * behind
                > 0.45
        );
        assert_near!(asset.humanoid().unwrap().forward(), Vec3::Z * -behind, 1e-3);
    }
}
