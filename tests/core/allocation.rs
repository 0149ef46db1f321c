use fastrand::Rng;
use sinew::mesh::*;
use sinew::*;

use crate::support::counting::{allocations, assert_steady};
use crate::support::rigs;

#[test]
fn the_counter_counts() {
    let before = allocations();
    std::hint::black_box(vec![0_u8; 9]);
    assert_eq!(allocations(), before + 1);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let model = rigs::model(&mut Rng::with_seed(3));
    let (clip, skin) = (&model.clips()[0], model.whole_skin());
    let mut pose = Pose::new(model.skeleton());
    let (mut model_pose, mut batch) = (ModelPose::new(&pose), Batch::new(skin));
    let (mut palette, mut skinned) = (skin.palette(&model_pose), SkinnedVertices::default());
    let mut palettes = palette.repeat(21);
    assert_steady(50, |frame| {
        let animate = |_: &mut (), pose: &mut Pose| {
            clip.sample(frame as f32 / 20.0, pose);
            clip.blend_into(0.3, 0.5, pose);
        };
        animate(&mut (), &mut pose);
        model_pose.update(&pose);
        skin.write_palette(&model_pose, &mut palette);
        model.parts()[0]
            .mesh
            .skin(&palette, pose.morph_weights(0), &mut skinned);
        batch.run(&mut [(); 21], &mut palettes, animate);
    });
}

#[cfg(feature = "parallel")]
#[test]
fn a_steady_frame_allocates_nothing_on_any_thread() {
    let model = rigs::model(&mut Rng::with_seed(3));
    let mut batch = Batch::new(model.whole_skin());
    let mut palettes = vec![Matrix3x4::IDENTITY; 500 * model.whole_skin().joints().len()];
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    let mut allocations_after = |frames: usize| {
        pool.install(|| {
            for _ in 0..frames {
                batch.run_parallel(&mut [(); 500], &mut palettes, |(), pose| {
                    model.clips()[0].sample(0.5, pose)
                });
            }
        });
        pool.broadcast(|_| allocations())
    };
    assert_eq!(allocations_after(100), allocations_after(100));
}
