//! How closely retargeted clips follow their source, on real files:
//!
//!     cargo bench --bench retarget -- LIBRARY CLIP[,CLIP...] CHARACTER...

use std::error::Error;

use sinew::glam::{Quat, Vec3};
use sinew::retarget::Humanoid;
use sinew::{Clip, Pose};

const SAMPLES_PER_SECOND: f32 = 100.0;
/// A foot is planted while the source's is within this share of its leg length of the ground.
const PLANTED: f32 = 0.01;

/// The direction of each upper and lower arm and leg, relative to the character's facing, and the
/// height of each foot's lower end above its rest height, in leg lengths.
fn measure(rig: &Humanoid, clip: &Clip, time: f32) -> (Vec<Vec3>, [f32; 2]) {
    let rest = Pose::new(clip.skeleton());
    let mut pose = rest.clone();
    clip.sample(time, &mut pose);
    let turn = Quat::from_rotation_y(-rig.forward().x.atan2(rig.forward().z));
    let at = |pose: &Pose, side: &str, bone: &str| {
        let node = rig.node(&format!("{side}{bone}"))?;
        Some(turn * Vec3::from(pose.model_transform(node).translation))
    };
    let bones = [
        ["UpperArm", "LowerArm"],
        ["LowerArm", "Hand"],
        ["UpperLeg", "LowerLeg"],
        ["LowerLeg", "Foot"],
    ];
    let along =
        |side: &str, [from, to]: [&str; 2]| Some(at(&pose, side, to)? - at(&pose, side, from)?);
    let sides = ["left", "right"];
    let leg: f32 = bones[2..]
        .iter()
        .filter_map(|&bone| along("left", bone))
        .map(Vec3::length)
        .sum();
    let lift = |side: &str| {
        let rises = ["Foot", "Toes"]
            .into_iter()
            .filter_map(|bone| Some(at(&pose, side, bone)?.y - at(&rest, side, bone)?.y));
        rises.fold(f32::INFINITY, f32::min) / leg
    };
    (
        sides
            .iter()
            .flat_map(|side| bones.map(|bone| along(side, bone)))
            .flatten()
            .collect(),
        sides.map(lift),
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let [library, clips, characters @ ..] = &arguments[..] else {
        println!("usage: cargo bench --bench retarget -- LIBRARY CLIP[,CLIP...] CHARACTER...");
        return Ok(());
    };
    let library = sinew::import::load(library)?;
    let source = library.humanoid()?;
    for path in characters {
        let character = sinew::import::load(path)?;
        let (target, retargeter) = (character.humanoid()?, library.retargeter_to(&character)?);
        print!("{path}");
        for name in clips.split(',') {
            let clip = library.model().clip(name)?;
            let retargeted = retargeter.retarget(clip)?;
            let (mut degrees, mut off_ground): (f32, f32) = (0.0, 0.0);
            for sample in 0..=(clip.duration() * SAMPLES_PER_SECOND) as u32 {
                let time = sample as f32 / SAMPLES_PER_SECOND;
                let (from, to) = (
                    measure(&source, clip, time),
                    measure(&target, &retargeted, time),
                );
                degrees = from
                    .0
                    .iter()
                    .zip(&to.0)
                    .map(|(a, b)| a.angle_between(*b).to_degrees())
                    .fold(degrees, f32::max);
                let planted = from
                    .1
                    .iter()
                    .zip(to.1)
                    .filter(|(lift, _)| lift.abs() < PLANTED);
                off_ground = planted
                    .map(|(_, lift)| lift.abs())
                    .fold(off_ground, f32::max);
            }
            print!(" | {name} {degrees:.2}°, {:.1}%", 100.0 * off_ground);
        }
        println!();
    }
    Ok(())
}
