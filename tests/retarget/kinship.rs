//! Which clips a model takes without retargeting.

use fastrand::Rng;
use sinew::*;

use crate::conventions::PLAIN;
use crate::people::*;

#[test]
fn a_clip_of_another_rig_is_refused_though_the_trees_have_one_shape() {
    let person = |build| Person::new(&PLAIN, build, &mut Rng::with_seed(1));
    let (own, stout) = (person(AVERAGE), person(STOUT));
    let skeleton = own.model.skeleton();
    let added = |rig: &Skeleton| {
        let file = clip_file(rig, &own.twist());
        let taken = own.model.clone().with_clips(file.clips().to_vec());
        taken.map(drop).map_err(|error| error.to_string())
    };
    let renamed = edited(skeleton, |index, node| {
        node.name = format!("tentacle {index}")
    });
    assert!(added(&renamed).unwrap_err().contains("tentacle"));
    assert!(
        added(stout.model.skeleton())
            .unwrap_err()
            .contains("other lengths")
    );

    let posed = edited(skeleton, |_, node| {
        node.rest.rotation *= glam::Quat::from_rotation_x(0.3);
        node.name = node.name.to_uppercase();
    });
    assert_eq!(added(&posed), Ok(()));
}
