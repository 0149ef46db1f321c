//! A clip keeps its frame rate, and its keys stay on its frames.

use sinew::glam::{Quat, Vec3};
use sinew::retarget::{Humanoid, Mirror, Retargeter};
use sinew::*;

use crate::files::person_bvh;
use crate::load;

#[track_caller]
fn assert_on_frames(clip: &Clip, rate: f32) {
    assert_eq!(clip.frame_rate(), Some(rate));
    for time in clip
        .channels()
        .iter()
        .flat_map(|channel| channel.times.iter())
    {
        assert!((time * rate - (time * rate).round()).abs() < 1e-3, "{time}");
    }
}

#[test]
fn every_edit_and_retargeting_keep_sparse_keys_on_their_frames() {
    let model = import::mannequin().into_model();
    let (skeleton, humanoid) = (model.skeleton(), Humanoid::detect(&model).unwrap());
    let [hips, spine] = ["hips", "spine"].map(|name| skeleton.find(name).unwrap());
    let at = |frames: &'static [u8]| frames.iter().map(|&frame| f32::from(frame) / 24.0);
    let channels = [
        Channel::translations(
            hips,
            at(&[0, 31]).map(|time| (time, Vec3::new(0.0, 1.0, time))),
        ),
        Channel::rotations(
            spine,
            at(&[0, 7, 13, 31]).map(|time| (time, Quat::from_rotation_x(time))),
        ),
    ];
    let clip = Clip::new("bow", skeleton, channels).unwrap();
    let person = load(person_bvh(0.8, 2)).unwrap().into_model();
    for edited in [
        clip.closed_loop(0.25, None),
        clip.closed_loop(0.25, Some(hips.into())),
        clip.trimmed(0.25..1.0),
        clip.in_place(hips),
        clip.with_travel_on_root(hips, "root"),
        humanoid.facing_forward(&clip),
        humanoid.with_locked_feet(&clip),
        Mirror::new(&model).unwrap().reflect_clip(&clip),
        Retargeter::new(&model, &person).unwrap().retarget(&clip),
    ] {
        assert_on_frames(&edited.unwrap(), 24.0);
    }
    assert_on_frames(
        &clip.resampled(50.0).unwrap().trimmed(0.0..1.0).unwrap(),
        50.0,
    );
}

#[test]
fn both_written_formats_keep_a_rate_that_the_keys_do_not_tell() {
    let model = import::mannequin().into_model();
    let walk = model.clip("Walk").unwrap();
    let clips = [
        walk.clone(),
        walk.at_speed(1.37).unwrap(),
        walk.clone().with_frame_rate(12.0).unwrap(),
    ];
    let model = model.without_clips().with_clips(clips).unwrap();
    for model in [model.compressed(0.01).unwrap(), model] {
        let asset = Asset::new(model);
        for file in [
            export::to_glb(&asset).unwrap().bytes,
            cooked::to_bytes(&asset).unwrap(),
        ] {
            let read = load(file).unwrap().into_model();
            assert_eq!(
                Vec::from_iter(read.clips().iter().map(Clip::frame_rate)),
                [30.0, 30.0, 12.0].map(Some)
            );
        }
    }
}

#[test]
fn each_version_of_a_clips_extras_is_read_whole() {
    let [first, second] = [
        include_str!("stored/v1.extras.gltf"),
        include_str!("stored/v2.extras.gltf"),
    ]
    .map(|file| {
        let import = load(file).unwrap();
        let clip = import.model().clips()[0].clone();
        assert!(import.warnings().is_empty() && clip.is_looping() == Some(false));
        assert!(clip.events().eq([(0.25, "step")]) && clip.windows().eq([(0.5..0.75, "hit")]));
        clip
    });
    assert!(first.curves().len() == 0 && second.frame_rate() == Some(24.0));
    assert!(
        second
            .curves()
            .map(|(name, curve)| (name, curve.at(0.25)))
            .eq([("planted", 0.75)])
    );
}
