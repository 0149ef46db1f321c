use ragdoll::{Phase, STEP, Stunt, stairs};
use sinew::glam::Vec3;

fn joints(stunt: &Stunt) -> Vec<Vec3> {
    let skeleton = stunt.model.skeleton();
    let body = skeleton.subtree(skeleton.find("hips").unwrap());
    body.map(|node| {
        stunt
            .placement
            .transform_point(stunt.pose.model_position(node))
    })
    .collect()
}

/// Waiting changes the pose that the blow finds, and so the whole fall.
#[test]
fn it_staggers_falls_and_gets_up_without_a_jump_or_a_stretched_bone() {
    for wait in (1..400).step_by(33) {
        let mut stunt = Stunt::new().unwrap();
        let skeleton = stunt.model.skeleton().clone();
        let (hips, head) = (
            skeleton.find("hips").unwrap(),
            skeleton.find("head").unwrap(),
        );
        (0..wait).for_each(|_| stunt.step().unwrap());
        stunt.hit().unwrap();
        let (mut phases, mut before) = (vec![stunt.phase], joints(&stunt));
        let (mut fastest, mut stretch, mut deepest) = (0.0_f32, 0.0_f32, 0.0_f32);
        for _ in 0..(15.0 / STEP) as usize {
            stunt.step().unwrap();
            phases.push(stunt.phase);
            let now = joints(&stunt);
            for (from, to) in before.iter().zip(&now) {
                fastest = fastest.max(from.distance(*to) / STEP);
                deepest = deepest.max(-to.y);
            }
            for node in skeleton.subtree(hips).skip(1) {
                stretch = stretch.max(
                    stunt
                        .pose
                        .local(node)
                        .translation
                        .distance(skeleton.rest(node).translation),
                );
            }
            before = now;
        }
        phases.dedup();
        println!(
            "{fastest} m/s, {stretch} m apart, {deepest} m deep, at {}",
            stunt.placement.translation
        );
        assert_eq!(
            phases,
            [
                Phase::Staggering,
                Phase::Falling,
                Phase::GettingUp,
                Phase::Standing
            ]
        );
        assert!(fastest < 16.0 && stretch < 0.035 && deepest < 0.25);
        assert!(
            stunt.placement.translation.y < 0.3 * stairs::HEIGHT
                && stunt.pose.model_position(head).y > 1.5
        );
    }
}
