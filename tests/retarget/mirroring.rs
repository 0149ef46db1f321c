//! Mirrored clips and poses.

use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::mesh::{MeshData, MorphTarget};
use sinew::retarget::Mirror;
use sinew::*;

use crate::conventions::{self, PLAIN};
use crate::people::*;
use crate::support::rigs::{self, sampled};
use crate::{assert_near, bare};

const FLIP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

#[test]
fn a_mirrored_clip_shows_the_mirror_image_on_every_convention() {
    let rng = &mut Rng::with_seed(1);
    let source = Person::new(&PLAIN, AVERAGE, rng);
    let sidestep = source.perform(twist, |_, time| Vec3::new(time, 0.0, 0.3 * time));
    for convention in conventions::ALL {
        let person = Person::new(
            convention,
            Build {
                droop: 0.5,
                ..AVERAGE
            },
            rng,
        );
        let (clip, mirror) = (
            person.borrow(&source, &sidestep),
            Mirror::new(&person.model).unwrap(),
        );
        let (own, image) = (
            sampled(&clip, 1.3),
            sampled(&mirror.reflect_clip(&clip).unwrap(), 1.3),
        );
        let mut reflected = own.clone();
        mirror.reflect_pose(&mut reflected);
        let [vertices, images] = [&own, &image].map(|pose| {
            person
                .model
                .skinned_vertices(pose)
                .next()
                .unwrap()
                .positions
        });
        for vertex in vertices {
            assert!(
                images
                    .iter()
                    .any(|image| image.distance(vertex * FLIP) < 1e-4),
                "{}",
                convention.joints
            );
        }
        for node in person.model.skeleton().depth_first() {
            assert_near!(
                reflected.model_position(node),
                image.model_position(node),
                1e-4
            );
        }
    }
}

/// A body, two wings of two joints with unlike axes, and a perch that only the left has.
fn bird(rng: &mut Rng, sides: [&str; 2]) -> Model {
    let mut placed = vec![Transform::new(Vec3::Y, rigs::rotation(rng), Vec3::ONE)];
    let mut nodes = vec![Node::new("body", None, placed[0])];
    for (side, flip) in sides.into_iter().zip([Vec3::ONE, FLIP]) {
        for (name, parent, place) in [
            ("wing", 0, Vec3::ONE),
            ("tip", nodes.len(), Vec3::new(2.0, 1.0, 0.5)),
        ] {
            placed.push(Transform::new(place * flip, rigs::rotation(rng), Vec3::ONE));
            nodes.push(Node::new(
                side.replace('*', name),
                Some(parent),
                placed[parent].inverse() * placed[nodes.len()],
            ));
        }
    }
    nodes.push(Node::new(
        "perch",
        Some(2),
        Transform::from_translation(Vec3::X),
    ));
    bare(nodes)
}

#[test]
fn any_rig_with_sided_names_mirrors_with_its_splines() {
    let rng = &mut Rng::with_seed(2);
    for sides in [
        ["*.L", "*.R"],
        ["Left*", "Right*"],
        ["l_*_01", "r_*_07"],
        ["左*", "右*"],
    ] {
        let model = bird(rng, sides);
        let spline = |node: usize, property: Property, rng: &mut Rng| {
            let values = (0..6 * property.width()).map(|_| rng.f32() - 0.3).collect();
            Channel::new(node, property, [0.0, 1.0], values)
                .with_interpolation(Interpolation::CubicSpline)
        };
        let channels = [0, 1, 4].map(|node| {
            [Property::Translation, Property::Rotation].map(|property| spline(node, property, rng))
        });
        let clip = Clip::new("flap", model.skeleton(), channels.into_iter().flatten()).unwrap();
        let mirror = Mirror::new(&model).unwrap();
        assert_eq!(
            [0, 1, 2, 5].map(|node| mirror.partner(node)),
            [Some(0), Some(3), Some(4), None]
        );
        let image = mirror.reflect_clip(&clip).unwrap();
        let [own, once, twice] =
            [&clip, &image, &mirror.reflect_clip(&image).unwrap()].map(|clip| sampled(clip, 0.4));
        for node in 0..5 {
            assert_near!(
                once.model_position(mirror.partner(node).unwrap()),
                own.model_position(node) * FLIP,
                1e-4
            );
            assert_near!(twice.model_transform(node), own.model_transform(node), 1e-4);
        }
    }
}

#[test]
fn a_rest_pose_with_sides_of_its_own_is_mirrored_where_a_clip_has_no_keys() {
    let standing = Person::new(&PLAIN, AVERAGE, &mut Rng::with_seed(3));
    let leftover = sampled(&standing.twist(), 1.0);
    let person = reskinned(
        &standing,
        &edited(standing.model.skeleton(), |index, node| {
            node.rest = leftover.local(index)
        }),
    );
    let nod = Channel::rotations(person.node("head", 0), [(0.0, Quat::IDENTITY)]);
    let clip = Clip::new("", person.model.skeleton(), [nod]).unwrap();
    let image = sampled(
        &Mirror::new(&person.model)
            .unwrap()
            .reflect_clip(&clip)
            .unwrap(),
        0.0,
    );
    assert_near!(
        person.at(&image, "ankle", 1),
        person.at(&leftover, "ankle", 0) * FLIP,
        1e-4
    );
}

#[test]
fn sided_morphs_swap() {
    let wings = bird(&mut Rng::with_seed(4), ["*.L", "*.R"]);
    let skeleton = edited(wings.skeleton(), |index, node| {
        node.morph_weights = vec![0.0; if index == 0 { 3 } else { 0 }]
    });
    let mut data = MeshData::default();
    data.morph_targets.extend(
        ["eyeBlinkLeft", "jawOpen", "eyeBlinkRight"].map(|name| MorphTarget::new(name, [])),
    );
    data.positions = vec![Vec3::ZERO; 3];
    let model = Model::new(
        &skeleton,
        Vec::new(),
        vec![Part::rigid(0, Mesh::new(data).unwrap())],
    )
    .unwrap();
    let wink = [0, 1].map(|index| {
        Channel::new(
            0,
            Property::MorphWeight(index),
            [0.0],
            vec![0.5 + index as f32],
        )
    });
    let (clip, mirror) = (
        Clip::new("", &skeleton, wink).unwrap(),
        Mirror::new(&model).unwrap(),
    );
    let mut pose = sampled(&mirror.reflect_clip(&clip).unwrap(), 0.0);
    assert_eq!(pose.morph_weights(0), [0.0, 1.5, 0.5]);
    mirror.reflect_pose(&mut pose);
    assert_eq!(pose.morph_weights(0), [0.5, 1.5, 0.0]);
}

#[test]
fn what_cannot_be_mirrored_is_refused() {
    let snake = Model::new(&rigs::chain(9), Vec::new(), Vec::new()).unwrap();
    assert!(
        Mirror::new(&snake)
            .unwrap_err()
            .to_string()
            .contains("named as a left and a right")
    );
    let model = bird(&mut Rng::with_seed(5), ["*.L", "*.R"]);
    let foreign = Clip::new("", snake.skeleton(), []).unwrap();
    assert!(Mirror::new(&model).unwrap().reflect_clip(&foreign).is_err());
}

#[test]
fn a_forearm_that_hangs_otherwise_than_its_opposite_is_mirrored_too() {
    let rng = &mut Rng::with_seed(6);
    let (source, even) = (
        Person::new(&PLAIN, AVERAGE, rng),
        Person::new(&conventions::TWISTS_IN_LINE, AVERAGE, rng),
    );
    let (skeleton, [arm, twist, elbow]) = (
        even.model.skeleton(),
        ["arm", "midarm", "elbow"].map(|landmark| even.node(landmark, 0)),
    );
    let rehung = edited(skeleton, |index, node| {
        if index == elbow {
            (node.parent, node.rest) = (Some(arm), skeleton.rest(twist) * node.rest);
        }
    });
    let person = reskinned(&even, &rehung);
    let clip = person.borrow(&source, &source.twist());
    let image = sampled(
        &Mirror::new(&person.model)
            .unwrap()
            .reflect_clip(&clip)
            .unwrap(),
        1.5,
    );
    for side in 0..2 {
        assert_near!(
            person.at(&image, "wrist", side),
            person.at(&sampled(&clip, 1.5), "wrist", 1 - side) * FLIP,
            1e-4
        );
    }
}

#[test]
fn sided_events_and_windows_change_sides() {
    let model = import::mannequin().into_model();
    let mut clip = model.clip("Walk").unwrap().clone().without_cues();
    for (time, name) in [(0.1, "foot.L"), (0.2, "RightStep"), (0.3, "roll")] {
        clip = clip.with_event(time, name).unwrap();
    }
    let clip = clip.with_window(0.4..0.5, "punch_left").unwrap();
    let image = Mirror::new(&model).unwrap().reflect_clip(&clip).unwrap();
    assert_eq!(
        Vec::from_iter(image.events()),
        [(0.1, "foot.R"), (0.2, "LeftStep"), (0.3, "roll")]
    );
    assert_eq!(Vec::from_iter(image.windows()), [(0.4..0.5, "punch_right")]);
}
