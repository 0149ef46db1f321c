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
    for bone in ["hand", "shin", "foot"] {
        let [left, right] = ["L", "R"].map(|side| joint(&mannequin(), &format!("{bone}.{side}")));
        let swapped = edited(&model, |data| {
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
