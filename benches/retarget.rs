//! How closely retargeted clips follow their source, on real files:
//!
//!     cargo bench --bench retarget -- LIBRARY CLIP[,CLIP...] CHARACTER...
//!
//! Contact is measured on the skinned vertices, between the keys too, and shares no code with the
//! retargeter. Lengths are in hundredths of the character's leg.

use std::error::Error;

use sinew::glam::{Quat, Vec3};
use sinew::import::Import;
use sinew::retarget::Humanoid;
use sinew::{Clip, Model, Pose};

const SAMPLES_PER_SECOND: f32 = 50.0;
/// A part touches the floor, or the other hand, while it is within this many leg lengths of it.
const TOUCHING: f32 = 0.02;
const SIDES: [&str; 2] = ["left", "right"];
const LIMB_BONES: [[&str; 2]; 4] = [
    ["UpperArm", "LowerArm"],
    ["LowerArm", "Hand"],
    ["UpperLeg", "LowerLeg"],
    ["LowerLeg", "Foot"],
];

#[derive(Clone, Copy, PartialEq)]
enum Region {
    Foot(usize),
    Hand(usize),
    Knee(usize),
    Seat,
    Back,
}

struct Body {
    model: Model,
    humanoid: Humanoid,
    leg: f32,
    floor: f32,
    standing_feet: [Vec<f32>; 2],
    /// For each vertex of each part in turn.
    regions: Vec<Option<Region>>,
}

/// One moment, turned to face +z, in leg lengths from the floor.
struct Moment {
    bones: Vec<Vec3>,
    /// Of each foot's ankle and toes.
    foot_joints: [Vec<f32>; 2],
    vertices: Vec<Vec3>,
}

impl Body {
    fn new(import: &Import) -> Result<Self, Box<dyn Error>> {
        let mut body = Self {
            model: import.model().clone(),
            humanoid: import.humanoid()?,
            leg: 1.0,
            floor: 0.0,
            standing_feet: Default::default(),
            regions: Vec::new(),
        };
        let rest = Pose::new(body.model.skeleton());
        body.leg = body.moment(&rest).bones[2..4]
            .iter()
            .map(|bone| bone.length())
            .sum();
        for (part, vertices) in body
            .model
            .parts()
            .iter()
            .zip(body.model.skinned_vertices(&rest))
        {
            let heaviest = part.mesh.data().influences.first();
            for (vertex, &position) in vertices.positions.iter().enumerate() {
                let joint = part.skin.zip(heaviest).map(|(skin, sets)| {
                    body.model.skins()[skin].joints()[sets[vertex].joints[0] as usize]
                });
                body.regions
                    .push(joint.and_then(|joint| body.region(&rest, joint, position)));
            }
        }
        let standing = body.moment(&rest);
        body.floor = [0, 1]
            .map(|side| body.height(&standing, Region::Foot(side)))
            .into_iter()
            .fold(f32::INFINITY, f32::min);
        body.standing_feet = standing.foot_joints;
        Ok(body)
    }

    fn region(&self, rest: &Pose, joint: usize, position: Vec3) -> Option<Region> {
        let skeleton = self.model.skeleton();
        let at = |bone: &str| Some(rest.model_position(self.humanoid.node(bone)?));
        let is_within = |bone: &str| {
            let top = self.humanoid.node(bone);
            skeleton
                .ancestors(joint)
                .chain([joint])
                .any(|node| Some(node) == top)
        };
        for (side, name) in SIDES.into_iter().enumerate() {
            let bone = |bone: &str| format!("{name}{bone}");
            let knee = at(&bone("LowerLeg"))?;
            if is_within(&bone("Foot")) {
                return Some(Region::Foot(side));
            } else if is_within(&bone("Hand")) {
                return Some(Region::Hand(side));
            } else if is_within(&bone("UpperArm")) {
                return None;
            } else if is_within(&bone("UpperLeg")) && position.y < knee.y + 0.2 * self.leg {
                return (position.y > knee.y - 0.15 * self.leg).then_some(Region::Knee(side));
            }
        }
        let waist = at("leftUpperLeg")?.lerp(at("leftUpperArm")?, 0.35).y;
        let region = if position.y < waist {
            Region::Seat
        } else {
            Region::Back
        };
        (!is_within("head")).then_some(region)
    }

    fn moment(&self, pose: &Pose) -> Moment {
        let forward = self.humanoid.forward();
        let turn = Quat::from_rotation_y(-forward.x.atan2(forward.z));
        let at = |side: &str, bone: &str| {
            Some(turn * pose.model_position(self.humanoid.node(&format!("{side}{bone}"))?))
        };
        let of_side =
            |side: &str| LIMB_BONES.map(|[from, to]| Some(at(side, to)? - at(side, from)?));
        let vertices = self
            .model
            .skinned_vertices(pose)
            .flat_map(|part| part.positions);
        Moment {
            foot_joints: SIDES.map(|side| {
                Vec::from_iter(
                    ["Foot", "Toes"]
                        .iter()
                        .filter_map(|bone| Some(at(side, bone)?.y / self.leg)),
                )
            }),
            bones: SIDES.into_iter().flat_map(of_side).flatten().collect(),
            vertices: vertices
                .map(|vertex| turn * vertex / self.leg - Vec3::Y * self.floor)
                .collect(),
        }
    }

    fn sample(&self, clip: &Clip, time: f32) -> Moment {
        let mut pose = Pose::new(clip.skeleton());
        clip.sample(time, &mut pose);
        self.moment(&pose)
    }

    fn vertices_of(&self, region: Region) -> impl Iterator<Item = usize> + Clone {
        (0..self.regions.len()).filter(move |&vertex| self.regions[vertex] == Some(region))
    }

    fn height(&self, moment: &Moment, region: Region) -> f32 {
        self.vertices_of(region)
            .map(|vertex| moment.vertices[vertex].y)
            .fold(f32::INFINITY, f32::min)
    }

    /// A foot whose tip only scrapes the floor in passing does not.
    fn touches(&self, moment: &Moment, region: Region) -> bool {
        let is_low = match region {
            Region::Foot(side) => {
                let mut heights = moment.foot_joints[side]
                    .iter()
                    .zip(&self.standing_feet[side]);
                heights.any(|(now, standing)| now - standing < 0.06)
            }
            _ => true,
        };
        is_low && self.height(moment, region) < TOUCHING
    }

    /// How far the lowest part of a foot has moved along the floor.
    fn footstep(&self, before: &Moment, now: &Moment, side: usize) -> Vec3 {
        let sole = self.height(now, Region::Foot(side)) + 0.01;
        let lowest = self
            .vertices_of(Region::Foot(side))
            .filter(|&vertex| now.vertices[vertex].y < sole);
        let steps = lowest
            .clone()
            .map(|vertex| now.vertices[vertex] - before.vertices[vertex]);
        steps.sum::<Vec3>().with_y(0.0) / lowest.count().max(1) as f32
    }

    fn gap_between_hands(&self, moment: &Moment) -> f32 {
        let [left, right] = [0, 1].map(|side| {
            let all = Vec::from_iter(
                self.vertices_of(Region::Hand(side))
                    .map(|vertex| moment.vertices[vertex]),
            );
            Vec::from_iter(all.iter().copied().step_by(all.len().div_ceil(400).max(1)))
        });
        let gaps = left
            .iter()
            .flat_map(|a| right.iter().map(|b| a.distance(*b)));
        gaps.fold(f32::INFINITY, f32::min)
    }
}

/// The worst of each measure over a clip; none where the source never touches.
#[derive(Default)]
struct Worst(Vec<(&'static str, f32)>);

impl Worst {
    fn note(&mut self, measure: &'static str, value: f32) {
        match self.0.iter_mut().find(|(name, _)| *name == measure) {
            Some((_, worst)) if value.abs() > worst.abs() => *worst = value,
            None if value.is_finite() => self.0.push((measure, value)),
            _ => {}
        }
    }
}

fn measure(source: &Body, target: &Body, clip: &Clip, [plain, joined]: &[Clip; 2]) -> Worst {
    let mut worst = Worst::default();
    let mut before: Option<[Moment; 2]> = None;
    let mut slides = [Vec3::ZERO; 2];
    for sample in 0..=(clip.duration() * SAMPLES_PER_SECOND) as u32 {
        let time = sample as f32 / SAMPLES_PER_SECOND;
        let from = source.sample(clip, time);
        let to = target.sample(plain, time);
        for (a, b) in from.bones.iter().zip(&to.bones) {
            worst.note("limbs°", a.angle_between(*b).to_degrees());
        }
        let sided = [0, 1].map(|side| {
            [
                ("foot", Region::Foot(side)),
                ("knee", Region::Knee(side)),
                ("hand", Region::Hand(side)),
            ]
        });
        for &(name, region) in sided
            .as_flattened()
            .iter()
            .chain(&[("seat", Region::Seat), ("back", Region::Back)])
        {
            let wanted = source.height(&from, region);
            let height = target.height(&to, region);
            // As far through the floor as the source is, is no fault.
            if source.touches(&from, region) {
                worst.note(
                    name,
                    100.0 * (height - height.clamp(wanted.min(0.0), wanted.max(0.0))),
                );
            }
        }
        for (side, slide) in slides.iter_mut().enumerate() {
            let is_down = |moment: &Moment| source.touches(moment, Region::Foot(side));
            match before
                .as_ref()
                .filter(|[earlier, _]| is_down(earlier) && is_down(&from))
            {
                Some([a, b]) => {
                    *slide += target.footstep(b, &to, side) - source.footstep(a, &from, side)
                }
                None => *slide = Vec3::ZERO,
            }
            worst.note("slide", 100.0 * slide.length());
        }
        if source.gap_between_hands(&from) < TOUCHING {
            worst.note("hands apart", 100.0 * target.gap_between_hands(&to));
            worst.note(
                "joined",
                100.0 * target.gap_between_hands(&target.sample(joined, time)),
            );
        }
        before = Some([from, to]);
    }
    worst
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
    let source = Body::new(&library)?;
    for name in clips.split(',') {
        let clip = library.model().clip(name)?;
        println!("{name}");
        for path in characters {
            let character = sinew::import::load(path)?;
            let plain = library.retargeter_to(&character)?;
            let retargeted = [
                plain.retarget(clip)?,
                plain.with_hands_meeting(true).retarget(clip)?,
            ];
            let Worst(measures) = measure(&source, &Body::new(&character)?, clip, &retargeted);
            let measures = Vec::from_iter(
                measures
                    .iter()
                    .map(|(name, value)| format!("{name} {value:.1}")),
            );
            println!(
                "  {}: {}",
                path.rsplit('/').next().unwrap_or(path),
                measures.join(", ")
            );
        }
    }
    Ok(())
}
