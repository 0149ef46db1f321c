//! Where layers meet: inertia, model space and keyed parts.

use fastrand::Rng;
use proptest::prelude::*;
use sinew::animator::*;
use sinew::glam::Quat;
use sinew::*;

use crate::assert_near;
use crate::figure::*;
use crate::support::counting::allocations;
use crate::support::seeded;

const CLIPS: [&str; 6] = ["Idle", "Walk", "Run", "Jump", "Wave", "Slash"];

fn under(model: &Model, upper: Layer) -> Animator {
    let graph = Graph::builder(model)
        .layer(Layer::new("body", machine(&CLIPS)))
        .layer(upper);
    Animator::new(&graph.build().unwrap())
}

/// The mannequin with "Flinch", which is its hit made additive.
fn with_flinch() -> Model {
    let model = mannequin();
    let (hit, mut first) = (model.clip("Hit").unwrap(), Pose::new(model.skeleton()));
    hit.sample(0.0, &mut first);
    let flinch = hit.additive(&first).unwrap().with_name("Flinch");
    model.with_clips([flinch]).unwrap()
}

#[test]
fn a_cut_in_a_layer_that_shows_nothing_leaves_the_bodys_inertia() {
    let model = with_flinch();
    let states = |motion: Motion| Machine::new().state("a", motion.clone()).state("b", motion);
    for upper in [
        Layer::new("upper", states(Motion::none())),
        Layer::new("upper", states("Wave".into())).weight(0.0),
        Layer::new("upper", states(Motion::clip("Flinch").speed(0.0))).additive(),
    ] {
        let mut animator = under(&model, upper);
        animator.play("Wave").unwrap();
        animator.advance(1.0);
        animator.inertialize("Run", 0.3).unwrap();
        animator.advance(0.02);
        let before = animator.clone();
        animator.layer_mut("upper").unwrap().play("b").unwrap();
        assert!(gap(&model, &before, &animator) < 1e-5);
    }
}

#[test]
fn an_arms_inertia_does_not_move_a_foot() {
    let model = mannequin();
    let arm = Layer::new("arm", machine(&CLIPS)).masked(subtree(&model, "shoulder.R"));
    let mut animator = under(&model, arm);
    animator.play("Run").unwrap();
    animator.advance(0.3);
    animator.inertialize("Idle", 0.3).unwrap();
    let mut undisturbed = animator.clone();
    animator
        .layer_mut("arm")
        .unwrap()
        .inertialize("Wave", 0.1)
        .unwrap();
    for _ in 0..20 {
        animator.advance(0.02);
        undisturbed.advance(0.02);
        assert_near!(
            joint(&model, &animator, "foot.L"),
            joint(&model, &undisturbed, "foot.L")
        );
    }
}

#[test]
fn a_seek_straight_after_an_inertial_change_is_hidden_by_it() {
    let model = mannequin();
    let mut animator = Animator::new(&Graph::from_clips(&model));
    animator.play("Walk").unwrap();
    animator.advance(0.1);
    let before = animator.clone();
    animator.inertialize("Run", 0.2).unwrap();
    animator.seek(0.367);
    assert!(gap(&model, &before, &animator) < 1e-4);
    animator.advance(1e-3);
    assert!(gap(&model, &before, &animator) < 0.01);
}

#[test]
fn a_longer_inertia_does_not_push_an_ankle_through_the_floor() {
    let model = mannequin();
    for seconds in [0.2, 1.0, 2.0, 10.0] {
        let mut animator = Animator::new(&Graph::from_clips(&model));
        animator.play("Jump").unwrap();
        animator.advance(66.0 / 60.0);
        animator.inertialize("Idle", seconds).unwrap();
        for _ in 0..200 {
            animator.advance(seconds / 200.0);
            let height = joint(&model, &animator, "foot.L").y;
            assert!(height > -0.05, "over {seconds} s, the ankle is at {height}");
        }
    }
}

#[test]
fn a_layer_in_model_space_holds_its_aim_over_a_turning_body() {
    let model = mannequin();
    let chest = model.skeleton().find("chest").unwrap();
    let aim = Motion::clip("Thrust").range(0.5..0.6).speed(0.0);
    let facing =
        |animator: &Animator| Quat::from_affine3a(&posed(&model, animator).model_transform(chest));
    let alone = Graph::builder(&model).layer(Layer::new("aim", aim.clone()));
    let wanted = facing(&Animator::new(&alone.build().unwrap()));
    let local = Layer::new("aim", aim).masked(subtree(&model, "chest"));
    let [in_model_space, local] = [local.clone().in_model_space(), local].map(|upper| {
        let mut animator = under(&model, upper);
        animator.play("Slash").unwrap();
        let misses = (0..30).map(|_| {
            animator.advance(1.0 / 30.0);
            facing(&animator).angle_between(wanted)
        });
        misses.fold(0.0, f32::max)
    });
    assert!(
        in_model_space < 2e-3 && local > 0.2,
        "{in_model_space} and {local}"
    );
}

#[test]
fn a_partial_blend_in_model_space_does_not_flip_a_hand_that_swings_far() {
    let model = mannequin();
    let cut = Layer::new("cut", "Slash").masked(subtree(&model, "spine"));
    let mut animator = under(&model, cut.in_model_space().weight(0.6));
    for _ in 0..2000 {
        let before = animator.clone();
        animator.advance(0.002);
        assert!(gap(&model, &before, &animator) < 0.1);
    }
}

#[test]
fn a_layer_that_writes_only_what_it_keys_leaves_the_breathing() {
    let model = mannequin();
    let breath = |upper: Layer| {
        let mut animator = under(&model, upper);
        animator.advance(1.5);
        let pose = posed(&model, &animator);
        (0..model.skeleton().node_count())
            .flat_map(|node| pose.morph_weights(node))
            .sum::<f32>()
    };
    let unhindered = breath(Layer::new("upper", Motion::none()));
    assert!(unhindered > 0.1);
    assert_eq!(breath(Layer::new("upper", "Wave")), 0.0);
    assert!((breath(Layer::new("upper", "Wave").keyed_only()) - unhindered).abs() < 1e-6);
}

#[test]
fn a_graph_of_all_clips_plays_an_additive_one_on_its_reference() {
    let model = with_flinch();
    let [hit, flinch] = ["Hit", "Flinch"].map(|clip| {
        let mut animator = Animator::new(&Graph::from_clips(&model));
        animator.play(clip).unwrap();
        animator.advance(0.1);
        animator
    });
    assert!(gap(&model, &hit, &flinch) < 1e-3);
}

#[test]
fn with_room_reserved_neither_inertia_nor_an_action_allocates() {
    let model = mannequin();
    let graph = Graph::from_clips(&model);
    let action = Action::new(&graph, "cut", Motion::clip("Slash").window(0.4..0.6, "hit")).unwrap();
    let (mut animator, mut pose) = (Animator::new(&graph), Pose::new(model.skeleton()));
    let frames = |animator: &mut Animator, pose: &mut Pose| {
        animator.inertialize("Run", 0.2).unwrap();
        animator
            .play_action(&action, ActionOptions::default())
            .unwrap();
        for _ in 0..90 {
            animator.advance(1.0 / 60.0);
            animator.evaluate(pose);
        }
    };
    // Another animator warms up what the thread shares.
    frames(&mut animator.clone(), &mut pose);
    animator.reserve_inertia();
    animator.reserve_actions();
    let before = allocations();
    frames(&mut animator, &mut pose);
    assert_eq!(allocations(), before);
}

fn random_layer(model: &Model, name: &str, rng: &mut Rng) -> Layer {
    let is_additive = rng.u8(..4) == 0;
    let states = CLIPS.iter().fold(Machine::new(), |states, &clip| {
        let motion = match rng.u8(..4) {
            0 => Motion::none(),
            _ if is_additive => Motion::clip("Flinch").speed(0.5 + rng.f32()),
            1 => Motion::blend_1d("x", [(0.0, "Walk"), (1.0, "Run")]),
            _ => Motion::clip(clip),
        };
        states.state(clip, motion)
    });
    let mut layer = Layer::new(name, states).weight([0.0, 0.6, 1.0, 1.0][rng.usize(..4)]);
    if rng.bool() {
        layer = layer.masked(subtree(
            model,
            ["spine", "shoulder.R", "thigh.L"][rng.usize(..3)],
        ));
    }
    match rng.u8(..3) {
        _ if is_additive => layer.additive(),
        0 => layer.in_model_space(),
        1 => layer.keyed_only(),
        _ => layer,
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_joint_jumps_in_a_graph_of_several_layers(seed: u64) {
        let (model, rng) = (with_flinch(), &mut Rng::with_seed(seed));
        let layers = &["body", "second", "third"][..rng.usize(2..=3)];
        let body = Graph::builder(&model).float("x", rng.f32()).root_motion(RootMotionSource::new("root").turning()).layer(Layer::new("body", machine(&CLIPS)));
        let graph = layers[1..].iter().fold(body, |graph, name| graph.layer(random_layer(&model, name, rng))).build().unwrap();
        let action = Action::new(&graph, "thrust", "Thrust").unwrap();
        let mut animator = Animator::new(&graph);
        for turn in 0..40 {
            let (before, call) = (animator.clone(), rng.u8(..7));
            let (state, seconds) = (CLIPS[rng.usize(..6)], 0.15 + 0.5 * rng.f32());
            let options = ActionOptions::default().with_blends(seconds, 0.2);
            let name = layers[rng.usize(..layers.len())];
            let mut layer = animator.layer_mut(name).unwrap();
            match call {
                0 => layer.cross_fade(state, seconds).unwrap(),
                1 => layer.inertialize(state, seconds).unwrap(),
                // In the state that is playing already, the seek would be a cut.
                2 if before.layer(name).unwrap().state() != state => {
                    layer.inertialize(state, seconds).unwrap();
                    layer.seek(0.3);
                }
                3 => animator.play_action(&action, options).unwrap(),
                4 => animator.play_action(&action, options.with_inertia().with_start(0.3)).unwrap(),
                5 => animator.cancel_action(seconds),
                _ => layer.set_speed(0.5 + rng.f32()),
            }
            let jump = gap(&model, &before, &animator);
            prop_assert!(jump < 2e-3, "call {call} of turn {turn} jumps by {jump}");
            // No hand is as fast as 50 m/s.
            for _ in 0..rng.usize(..60) {
                let before = animator.clone();
                animator.advance(0.002);
                let jump = gap(&model, &before, &animator);
                prop_assert!(jump < 0.1, "a step after call {call} of turn {turn} jumps by {jump}");
            }
        }
    }
}
