//! When a foot lifts, and how.

use super::*;

/// In the world, in each frame.
fn path_of(joint: &str, character: &mut Character, stick: &[Stick]) -> Vec<Vec3> {
    let (node, mut path) = (MANNEQUIN.skeleton().find(joint).unwrap(), Vec::new());
    drive(character, FLAT, stick, |own| {
        assert!(own.feet().any(|foot| foot.is_planted), "it hops");
        let place = own.pose().model_position(node);
        path.push(own.placement().transform_point(place));
    });
    path
}

#[test]
fn an_about_turn_at_any_moment_of_a_walk_is_neither_a_lunge_nor_a_hop() {
    let mut character = spawned(walker(&["Idle", "Walk"]));
    let lowest = |path: Vec<Vec3>| path.iter().map(|hips| hips.y).fold(f32::MAX, f32::min);
    let steady = lowest(path_of("hips", &mut character, &[(2.5, [0.0, 1.7], None)]));
    for moment in 0..12 {
        path_of("hips", &mut character, &[(5.0 * DT, [0.0, 1.7], None)]);
        let back = [(1.5, [0.0, -1.7], None)];
        let dip = steady - lowest(path_of("hips", &mut character.clone(), &back));
        assert!(dip < 0.07, "at moment {moment}, the hips dip by {dip}");
    }
}

#[test]
fn a_straight_knee_eases_into_the_first_step() {
    let stand = Clip::new("Stand", MANNEQUIN.skeleton(), []).unwrap();
    let model = MANNEQUIN.clone().with_clips([stand]).unwrap();
    let character = spawned(CharacterDef::builder(model).gaits(["Stand", "Walk"]));
    for knee in ["shin.L", "shin.R"] {
        let stick = [(0.5, [0.0, 0.0], None), (4.0 * DT, [0.0, 1.2], None)];
        let path = path_of(knee, &mut character.clone(), &stick);
        let steps = path.array_windows().map(|[a, b]| a.distance(*b));
        let longest = steps.fold(0.0, f32::max);
        assert!(longest < 0.035, "{knee} moves {longest} in a frame");
    }
}
