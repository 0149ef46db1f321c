use sinew::glam::{Affine3A, Vec3};
use sinew::gpu::*;
use sinew::*;

use crate::harness::*;
use crate::probe::*;

/// Two squares, of which the right one hangs from a node that is hidden at rest.
fn pair() -> Model {
    let beside = |x: f32| Transform::from_translation(Vec3::X * x);
    let mut nodes = [
        Node::new("left", None, beside(-0.5)),
        Node::new("switch", None, beside(0.5)),
        Node::new("right", Some(1), beside(0.0)),
    ];
    nodes[1].hidden = true;
    let mesh = Mesh::new(square(0.25, |_| {})).unwrap();
    let parts = vec![Part::rigid(0, mesh.clone()), Part::rigid(2, mesh)];
    Model::new(&Skeleton::new(nodes).unwrap(), Vec::new(), parts).unwrap()
}

#[test]
fn a_hidden_part_is_neither_drawn_nor_bounded() {
    let (mut rig, model) = (Rig::new(), pair());
    let uploaded = rig.renderer.upload(&model).unwrap();
    let mut pose = Pose::new(model.skeleton());
    for (is_shown, right_edge) in [(false, -0.25), (true, 0.75)] {
        let picture = rig.draw(|renderer| renderer.add(&uploaded, &pose));
        assert_eq!(
            [picture.at(-0.5, 0.0)[3] > 0, picture.at(0.5, 0.0)[3] > 0],
            [true, is_shown]
        );
        assert_eq!(rig.renderer.skinner().bounds().max.x, right_edge);
        pose.set_hidden(1, false);
    }
}

#[test]
fn far_characters_keep_what_they_hide_between_their_turns() {
    let (mut probe, model) = (Probe::of_positions([4, 12]), pair());
    let uploaded = probe.skinner.upload(&model).unwrap();
    let mut options = full_detail();
    options.far_distance = 10.0;
    let mut crowd = Crowd::new(&probe.skinner, &uploaded, &options);
    let mut members: Vec<(usize, Pose)> = (0..12)
        .map(|index| (index, Pose::new(model.skeleton())))
        .collect();
    for (index, pose) in &mut members {
        pose.set_hidden(0, *index % 2 == 0);
        pose.set_hidden(1, *index % 3 == 0);
    }
    for _ in 0..6 {
        let placement =
            |member: &(usize, Pose)| row(member.0) * Affine3A::from_translation(Vec3::Z * 20.0);
        let frame = probe.frame(|skinner, _| {
            skinner
                .add_crowd(&mut crowd, &members, placement, |member, pose| {
                    pose.copy_from(&member.1)
                })
                .unwrap()
        });
        assert_shows(
            &frame,
            &model,
            members.iter().map(|(index, pose)| (*index, pose)),
            "far",
        );
        members.remove(1);
    }
}
