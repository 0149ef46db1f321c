//! Morph targets across files.

use sinew::glam::Vec3;
use sinew::mesh::{MeshData, MorphDelta, MorphTarget};
use sinew::retarget::Retargeter;
use sinew::*;

use crate::support::rigs::sampled;

/// A face whose smile moves it along x, its blink along y and anything else along z. Its mesh is on
/// the last of a chain of nodes.
fn face(nodes: &[&str], targets: &[&str]) -> Model {
    let holder = nodes.len() - 1;
    let skeleton = Skeleton::new(nodes.iter().enumerate().map(|(index, name)| {
        let mut node = Node::new(*name, index.checked_sub(1), Transform::IDENTITY);
        node.morph_weights = vec![0.0; if index == holder { targets.len() } else { 0 }];
        node
    }))
    .unwrap();
    let mut data = MeshData::default();
    data.positions = vec![Vec3::ZERO; 3];
    data.morph_targets.extend(targets.iter().map(|&name| {
        let mut delta = MorphDelta::default();
        delta.position = Vec3::AXES[["smile", "blink"]
            .iter()
            .position(|own| name.eq_ignore_ascii_case(own))
            .unwrap_or(2)];
        MorphTarget::new(name, [delta])
    }));
    Model::new(
        &skeleton,
        Vec::new(),
        vec![Part::rigid(holder, Mesh::new(data).unwrap())],
    )
    .unwrap()
}

fn first_target(model: &Model) -> Clip {
    let channel = Channel::new(
        model.parts()[0].node,
        Property::MorphWeight(0),
        [0.0],
        vec![1.0],
    );
    Clip::new("", model.skeleton(), [channel]).unwrap()
}

fn moved(model: &Model, clip: &Clip) -> Vec3 {
    model
        .skinned_vertices(&sampled(clip, 0.0))
        .next()
        .unwrap()
        .positions[0]
}

#[test]
fn a_smile_plays_a_smile_wherever_the_mesh_and_the_target_are() {
    let places: [&[&str]; 3] = [&["rig", "Face"], &["rig", "Face", ""], &["rig", "Body"]];
    for (from, to) in places
        .into_iter()
        .flat_map(|from| places.map(|to| (from, to)))
    {
        let (source, target) = (
            face(from, &["smile", "blink"]),
            face(to, &["blink", "frown", "Smile"]),
        );
        let (clip, source) = (
            first_target(&source),
            source.clone().with_clips([first_target(&source)]).unwrap(),
        );
        let retargeter = Retargeter::new(&source, &target).unwrap();
        assert_eq!(
            moved(&target, &retargeter.retarget(&clip).unwrap()),
            Vec3::X,
            "{from:?} {to:?}"
        );
        assert!(retargeter.unmatched(&clip).is_empty());
    }
}

#[test]
fn a_target_that_is_missing_is_reported_and_unnamed_ones_go_by_index() {
    let target = face(&["Face"], &["blink", "smile"]);
    for (name, motion, unmatched) in [("frown", Vec3::ZERO, &[0][..]), ("", Vec3::Y, &[])] {
        let source = face(&["Face"], &[name]);
        let (clip, retargeter) = (
            first_target(&source),
            Retargeter::by_name(source.skeleton(), target.skeleton()),
        );
        assert_eq!(moved(&target, &retargeter.retarget(&clip).unwrap()), motion);
        assert_eq!(retargeter.unmatched(&clip), unmatched);
    }
}

#[test]
fn a_worn_mesh_smiles_with_its_wearer() {
    for nodes in [&["rig", "Face"][..], &["rig", "Face", ""]] {
        let wearer = face(nodes, &["smile", "blink"]);
        let mask = face(&["rig", "Face"], &["frown", "blink", "smile"])
            .worn_by(wearer.skeleton())
            .unwrap();
        assert_eq!(moved(&mask, &first_target(&wearer)), Vec3::X);
    }
}
