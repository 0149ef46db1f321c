//! Characters that are steered.

mod clips;
mod motion;
mod steps;
mod world;

use sinew::animator::{EventKind, Layer, Machine, Motion, RootMotionSource};
use sinew::character::CharacterBuilder;
use sinew::glam::{Affine3A, DVec3, Quat, Vec3};
use sinew::locomotion::{SteeringOptions, propose_gaits};
use sinew::retarget::{Humanoid, Retargeter};
use sinew::*;

use crate::assert_near;
use crate::course::*;
use crate::doll::Doll;
use crate::support::counting::assert_steady;
use crate::tailor::{MANNEQUIN, nodes, reexported};

pub const DT: f32 = 1.0 / 60.0;
pub const FORWARD: [&str; 3] = ["Run", "Idle", "Walk"];
pub const ALL: [&str; 6] = [
    "Idle",
    "WalkTravel",
    "RunTravel",
    "WalkBack",
    "StrafeLeft",
    "StrafeRight",
];

/// For so many seconds, a velocity as x and z, and perhaps a facing.
pub type Stick = (f32, [f32; 2], Option<Vec3>);

pub fn walker(gaits: &[&str]) -> CharacterBuilder {
    CharacterDef::builder(MANNEQUIN.clone()).gaits(gaits.iter().copied())
}

pub fn spawned(builder: CharacterBuilder) -> Character {
    Character::new(&builder.build().unwrap(), Transform::IDENTITY)
}

pub fn saved(character: &Character) -> Vec<u8> {
    let mut bytes = Vec::new();
    character.save(&mut bytes);
    bytes
}

pub fn drive(
    character: &mut Character,
    ground: Ground,
    stick: &[Stick],
    mut each: impl FnMut(&Character),
) -> Figures {
    let mut watcher = Watcher::new(character.definition().model(), ground);
    for &(seconds, [x, z], facing) in stick {
        character.steer(Vec3::new(x, 0.0, z), facing);
        for _ in 0..(seconds / DT).round() as usize {
            character.update(DT, cast(ground));
            watcher.see(character.pose(), character.placement());
            each(character);
        }
    }
    watcher.figures()
}

#[track_caller]
pub fn assert_believable(name: &str, figures: &Figures) {
    println!("{name}: {figures:.2?}");
    assert!(
        figures.drag < 5.0
            && figures.sunk < 0.02
            && figures.hip_jolt < 1.5
            && figures.knee_jolt < 7.0,
        "{name}"
    );
}
