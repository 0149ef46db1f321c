use sinew::mesh::MeshData;
use sinew::*;

use crate::stance::rebuilt;
use crate::{mannequin, only};

fn edited(model: &Model, edit: impl Fn(&mut MeshData)) -> Model {
    model.with_edited_meshes(|_, data| edit(data)).unwrap()
}

fn joint(model: &Model, name: &str) -> u32 {
    let node = model.skeleton().find(name).unwrap();
    model.skins()[0]
        .joints()
        .iter()
        .position(|&joint| joint == node)
        .unwrap() as u32
}

/// Binds the left fingertips to another joint.
fn with_fingers_on(model: &Model, name: &str) -> Model {
    let reach = model.exact_bounds(&Pose::new(model.skeleton())).max.x;
    edited(model, |data| {
        for (set, position) in data.influences[0].iter_mut().zip(&data.positions) {
            if position.x > reach - 0.03 {
                set.joints = [joint(model, name); 4];
            }
        }
    })
}

#[test]
fn fingers_on_a_far_joint_stray_and_are_listed() {
    for name in ["foot.R", "head", "hand.R"] {
        let model = with_fingers_on(&mannequin(), name);
        let found = only(&model, "stray-weights");
        assert_eq!(found.node(), model.skeleton().find(name).ok());
        let x = |own: &sinew::inspect::PartVertex| {
            model.parts()[own.part].mesh.data().positions[own.vertex].x
        };
        assert!(!found.vertices().is_empty() && found.vertices().iter().all(|own| x(own) > 0.5));
    }
}

#[test]
fn vertices_on_blenders_neutral_bone_are_torn() {
    let model = rebuilt(|nodes| {
        nodes
            .iter_mut()
            .find(|node| node.name == "root")
            .unwrap()
            .name = "neutral_bone".into()
    });
    assert!(
        !only(&with_fingers_on(&model, "neutral_bone"), "torn-vertices")
            .vertices()
            .is_empty()
    );
}

#[test]
fn swapped_groups_are_one_finding() {
    let model = rebuilt(|nodes| {
        nodes
            .iter_mut()
            .filter(|node| node.name == "hand.R")
            .for_each(|node| node.name += "_017")
    });
    let in_mid_stride = rebuilt(|nodes| {
        let model = mannequin();
        let mut pose = Pose::new(model.skeleton());
        model.clip("Run").unwrap().sample(0.0, &mut pose);
        (0..nodes.len()).for_each(|node| nodes[node].rest = pose.local(node));
    });
    for (model, bone) in ["hand", "thigh", "shin", "foot"]
        .into_iter()
        .flat_map(|bone| [(&model, bone), (&in_mid_stride, bone)])
    {
        let [left, right] = ["L", "R"].map(|side| joint(&mannequin(), &format!("{bone}.{side}")));
        let swapped = edited(model, |data| {
            let joints = data.influences[0]
                .iter_mut()
                .flat_map(|set| &mut set.joints);
            joints
                .filter(|joint| [left, right].contains(joint))
                .for_each(|joint| *joint = left + right - *joint);
        });
        assert!(only(&swapped, "sides-swapped").message().contains(bone));
    }
}

#[test]
fn reversed_triangles_are_inside_out() {
    let found = only(
        &edited(&mannequin(), |data| data.indices.reverse()),
        "inside-out",
    );
    assert!(found.message().starts_with("100%"), "{found}");
}

#[test]
fn vertices_on_the_root_are_torn() {
    let found = only(&with_fingers_on(&mannequin(), "root"), "torn-vertices");
    assert!(found.message().contains("\"root\""), "{found}");
}

#[test]
fn normals_that_are_flipped_or_on_other_axes_are_found() {
    let turns: [fn(glam::Vec3) -> glam::Vec3; 2] = [
        |normal| -normal,
        |normal| glam::Quat::from_rotation_x(1.57) * normal,
    ];
    for turn in turns {
        let model = edited(&mannequin(), |data| {
            data.normals
                .iter_mut()
                .for_each(|normal| *normal = turn(*normal))
        });
        only(&model, "wrong-normals");
    }
}

#[test]
fn a_part_without_alpha_is_found_unless_it_is_opaque() {
    let name = mannequin().parts()[1].mesh.data().material.name.clone();
    let clear = |mode| {
        edited(&mannequin(), |data| {
            let material = std::sync::Arc::make_mut(&mut data.material);
            if material.name == name {
                (material.base_color.w, material.alpha_mode) = (0.0, mode);
            }
        })
    };
    assert!(
        only(&clear(mesh::AlphaMode::Blend), "invisible-part")
            .message()
            .contains(&name)
    );
    assert_eq!(crate::findings(&clear(mesh::AlphaMode::Opaque)), []);
}

#[test]
fn a_lining_is_not_inside_out() {
    let lined = edited(&mannequin(), |data| {
        let count = data.positions.len() as u32;
        let inner = Vec::from_iter(
            data.positions
                .iter()
                .zip(&data.normals)
                .map(|(&point, &normal)| point - 0.001 * normal),
        );
        let mut lining =
            MeshData::new([&data.positions[..], &inner].concat(), data.indices.clone());
        lining
            .indices
            .extend(data.indices.iter().rev().map(|index| index + count));
        lining.influences = data.influences.iter().map(|set| set.repeat(2)).collect();
        lining.morph_targets = std::mem::take(&mut data.morph_targets);
        *data = lining;
    });
    assert_eq!(crate::findings(&lined), []);
}

#[test]
fn mended_fingers_follow_their_hand_again_and_nothing_else_changes() {
    let (sound, waving) = (mannequin(), |model: &Model| {
        let mut pose = Pose::new(model.skeleton());
        model.clip("Run").unwrap().sample(0.2, &mut pose);
        Vec::from_iter(
            model
                .skinned_vertices(&pose)
                .flat_map(|part| part.positions),
        )
    });
    for name in ["foot.R", "head"] {
        let model = with_fingers_on(&sound, name);
        let found = only(&model, "stray-weights");
        let mended = found.mended(&model).unwrap();
        assert_eq!(crate::findings(&mended), []);
        let gaps = waving(&mended)
            .into_iter()
            .zip(waving(&sound))
            .map(|(a, b)| a.distance(b));
        assert!(gaps.fold(0.0, f32::max) < 1e-3);
        assert!(
            found
                .mended(&Model::new(sound.skeleton(), Vec::new(), Vec::new()).unwrap())
                .is_err()
        );
    }
}
