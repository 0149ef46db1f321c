//! The examples of `docs/detail.md`.

#[test]
fn level_of_detail() -> Result<(), sinew::Error> {
    use sinew::detail::{Pacer, Tier};
    use sinew::{Animator, Batch, Graph, Matrix3x4};
    use std::time::{Duration, Instant};
    let model = sinew::import::mannequin().into_model();
    let (graph, dt) = (Graph::from_clips(&model), 1.0 / 60.0);

    let mut pacer = Pacer::new(
        &model,
        [
            Tier::new(10.0, 2), // from 10 m on, every second frame
            Tier::new(25.0, 4).without_ik(),
            Tier::new(50.0, 8).without_ik().without_joints_under(0.25),
        ],
    )?;
    let mut units = Vec::from_iter(
        (0..100).map(|index| (Animator::new(&graph), pacer.spawn(index), index as f32)),
    );
    let mut palettes = vec![Matrix3x4::IDENTITY; units.len() * model.whole_skin().joints().len()];
    let mut batch = Batch::new(model.whole_skin());

    // Each frame:
    let start = Instant::now();
    pacer.advance(dt);
    batch.run(
        &mut units,
        &mut palettes,
        |(animator, paced, distance), pose| {
            animator.advance(dt); // always, for events and root motion
            pacer.pose(paced, *distance, pose, |pose, turn| {
                animator.evaluate(pose);
                if turn.solves_ik {
                    // Place the feet, with `turn.seconds` as their `dt`.
                }
            });
        },
    );
    pacer.keep_within(Duration::from_millis(2), start.elapsed());
    Ok(())
}
