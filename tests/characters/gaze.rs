use serde_json::json;
use sinew::glam::{Quat, Vec2, Vec3};
use sinew::*;

use crate::assert_near;
use crate::doll::Doll;

/// How far left and down each eye points, in degrees, from where the head does.
pub fn eyes(asset: &Asset, pose: &Pose) -> [Vec2; 2] {
    let (skeleton, rest) = (pose.skeleton(), Pose::new(pose.skeleton()));
    let facing = Quat::from_rotation_y(if asset.avatar().faces_back() {
        std::f32::consts::PI
    } else {
        0.0
    });
    let turn = |name: &str| {
        let node = skeleton.find(name).unwrap();
        pose.model_rotation(node) * rest.model_rotation(node).inverse() * facing
    };
    ["leftEye", "rightEye"].map(|eye| {
        let way = turn("head").inverse() * turn(eye) * Vec3::Z;
        Vec2::new(way.x.atan2(way.z).to_degrees(), -way.y.asin().to_degrees())
    })
}

#[test]
fn the_eyes_follow_their_ranges_whatever_the_version_the_facing_and_the_axes() {
    let mut askew = Doll::current();
    for name in ["head", "leftEye"] {
        let node = askew.node(name);
        askew.file.json["nodes"][node]["rotation"] = json!(Quat::from_rotation_x(1.0).to_array());
        askew.file.json["nodes"][node]["scale"] = json!([0.5, 0.5, 0.5]);
    }
    let [current, askew, legacy] =
        [Doll::current(), askew, Doll::legacy()].map(|doll| doll.load().asset().clone());
    let turned = legacy.clone().facing_forward().unwrap();
    for (asset, origin) in [(current, 0.1), (askew, 0.1), (legacy, -0.1), (turned, -0.1)] {
        let (avatar, skeleton) = (asset.avatar(), asset.model().skeleton());
        let (head, mut pose) = (skeleton.find("head").unwrap(), Pose::new(skeleton));
        let nod = Quat::from_rotation_y(0.7) * Quat::from_rotation_z(0.3);
        pose.set_model_rotation(head, nod * pose.model_rotation(head));
        let between = pose
            .model_transform(head)
            .transform_point3(Vec3::new(0.0, 0.16, origin));
        let back = if avatar.faces_back() { 180.0 } else { 0.0 };
        for (yaw, pitch, left, right) in [
            (30.0_f32, 15.0_f32, [15.0, 6.0], [7.5, 6.0]),
            (-100.0, -30.0, [-15.0, -6.0], [-30.0, -6.0]),
        ] {
            let way = nod
                * Quat::from_rotation_y((yaw + back).to_radians())
                * Quat::from_rotation_x(pitch.to_radians())
                * Vec3::Z;
            avatar.look_at(&mut pose, between + 2.0 * way);
            avatar.look_at(&mut pose, Vec3::NAN);
            avatar.apply(&mut pose);
            assert_near!(
                Vec2::from(avatar.gaze(&pose).map(f32::to_degrees)),
                Vec2::new(yaw, pitch),
                1e-3
            );
            let found = eyes(&asset, &pose);
            assert_near!(found[0], left.into(), 1e-3);
            assert_near!(found[1], right.into(), 1e-3);
        }
    }
}

#[test]
fn a_gaze_by_expression_sets_weights_that_can_be_overridden() {
    let mut doll = Doll::current();
    doll.vrm()["lookAt"] = json!({"type": "expression", "rangeMapVerticalUp": {"inputMaxValue": 0, "outputScale": 0.8}});
    let import = doll.load();
    let (avatar, mut pose) = (import.avatar(), Pose::new(import.model().skeleton()));
    avatar.set_gaze(&mut pose, [-45_f32.to_radians(), -0.01]);
    avatar.set_expression(&mut pose, "ouch", 0.5).unwrap();
    avatar.apply(&mut pose);
    let shown = ["lookLeft", "lookRight", "lookDown", "lookUp"]
        .map(|name| avatar.expression(name).unwrap().shown_weight(&pose));
    assert_near!(
        glam::Vec4::from(shown),
        glam::Vec4::new(0.0, 0.25, 0.0, 0.4)
    );
    assert_eq!(eyes(import.asset(), &pose), [Vec2::ZERO; 2]);
}

#[test]
fn without_a_gaze_the_eyes_are_left_to_the_clip() {
    let import = Doll::current().load();
    let mut pose = Pose::new(import.model().skeleton());
    pose.set_model_rotation(
        pose.skeleton().find("leftEye").unwrap(),
        Quat::from_rotation_y(0.1),
    );
    import.avatar().apply(&mut pose);
    assert_near!(
        eyes(import.asset(), &pose)[0],
        Vec2::X * 0.1_f32.to_degrees(),
        1e-3
    );
}
