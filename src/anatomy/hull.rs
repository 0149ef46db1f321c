//! The room that a humanoid's trunk, head and thighs take up, as stacks of convex slices of its skin.

use glam::{Vec2, Vec3};

use super::bones::{self, ARMS, LEGS, SHOULDER, SIDES};
use super::geometry::Segment;
use super::posture::Posture;
use super::rig::Rig;
use super::survey::visit_vertices;
use crate::math::level::direction_of;

const SIDES_OF_A_SLICE: usize = 12;
/// In leg lengths, or more for a body that would have over so many slices.
const SPACING: f32 = 0.06;
const MOST_SLICES: f32 = 40.0;
/// In leg lengths, for a rig without skin: half the width and the depth of a trunk, and the radii of a head, a thigh and a forearm.
const USUAL_TRUNK: Vec2 = Vec2::new(0.18, 0.125);
const USUAL_RADII: [f32; 3] = [0.1, 0.08, 0.04];

type Outline = [f32; SIDES_OF_A_SLICE];

#[derive(Debug)]
pub(crate) struct Hull {
    slices: Vec<Slice>,
    normals: [Vec3; SIDES_OF_A_SLICE],
    spacing: f32,
    /// Otherwise it has a person's usual proportions.
    pub is_of_skin: bool,
    pub forearm_radius: f32,
}

/// It is level in the stance, and moves with one joint.
#[derive(Debug)]
struct Slice {
    joint: usize,
    /// From the joint: its height, and how far it reaches along each normal.
    height: f32,
    outline: Outline,
}

impl Hull {
    pub fn new(rig: &Rig) -> Self {
        let (figure, stance, leg) = (&rig.figure, &rig.stance, rig.leg_length);
        let mut owners = vec![None; stance.pose.len()];
        let thighs = LEGS.map(|leg| figure.required(leg[0]));
        let own = [figure.hips(), figure.pelvis].into_iter().chain(thighs);
        for joint in own.chain(figure.spine.iter().chain(&figure.neck).copied()) {
            owners[joint] = Some(joint);
        }
        for collarbone in SIDES
            .into_iter()
            .filter_map(|side| figure.nodes[bones::sided(side, SHOULDER)])
        {
            owners[collarbone] = Some(figure.chest());
        }
        let [_, elbow, wrist] = figure.limb(ARMS[0]);
        let (mut skins, mut girths) = (vec![Vec::new(); owners.len()], Vec::new());
        let mut rigid = skins.clone();
        visit_vertices(&rig.model, &rig.is_joint, |vertex| {
            let heaviest = &vertex.influences[0];
            let (bone, place) = (
                rig.skin_bones[heaviest.node],
                stance.pose[heaviest.node].transform_point3(heaviest.position),
            );
            if let Some(joint) = bone
                .and_then(|bone| owners[bone])
                .filter(|_| place.is_finite())
            {
                (if vertex.is_skinned {
                    &mut skins
                } else {
                    &mut rigid
                })[joint]
                    .push(place);
            } else if bone == Some(elbow) {
                girths.push(Segment::new(stance.at(elbow), stance.at(wrist)).distance(place));
            }
        });
        // A rigid mesh on a body that has skin is a helmet, a cape or a weapon.
        if skins.iter().all(Vec::is_empty) {
            skins = rigid;
        }
        let is_of_skin = skins.iter().filter(|own| !own.is_empty()).count() >= 3;
        if !is_of_skin {
            skins = usual_skins(rig);
        }
        let highest = skins
            .iter()
            .flatten()
            .map(|point| point.y)
            .fold(rig.surface.floor, f32::max);
        let middle = girths.len() / 2;
        let girth = (is_of_skin && middle > 0)
            .then(|| *girths.select_nth_unstable_by(middle, f32::total_cmp).1);
        let mut hull = Self {
            normals: std::array::from_fn(|side| {
                direction_of(side as f32 * std::f32::consts::TAU / SIDES_OF_A_SLICE as f32)
            }),
            spacing: (SPACING * leg).max((highest - rig.surface.floor) / MOST_SLICES),
            forearm_radius: girth.unwrap_or(USUAL_RADII[2] * leg),
            slices: Vec::new(),
            is_of_skin,
        };
        for (joint, skin) in skins.iter().enumerate() {
            hull.add(joint, skin.iter().map(|&point| point - stance.at(joint)));
        }
        hull
    }

    /// The slices of the convex hull of points around a joint.
    fn add(&mut self, joint: usize, points: impl Iterator<Item = Vec3> + Clone) {
        let level = |point: Vec3| {
            (point.y / self.spacing)
                .round()
                .clamp(-MOST_SLICES, MOST_SLICES) as i32
        };
        let Some((lowest, highest)) = points
            .clone()
            .map(level)
            .min()
            .zip(points.clone().map(level).max())
        else {
            return;
        };
        let mut outlines =
            vec![[f32::NEG_INFINITY; SIDES_OF_A_SLICE]; (highest - lowest + 1) as usize];
        for point in points {
            let outline = &mut outlines[(level(point) - lowest) as usize];
            outline
                .iter_mut()
                .zip(self.normals)
                .for_each(|(reach, normal)| *reach = reach.max(point.dot(normal)));
        }
        // A coarse mesh has no vertex in some.
        for index in 0..outlines.len() {
            let mut outline = outlines[index];
            for (below, above) in (0..index)
                .flat_map(|below| (index + 1..outlines.len()).map(move |above| (below, above)))
            {
                let share = (index - below) as f32 / (above - below) as f32;
                for (side, reach) in outline.iter_mut().enumerate() {
                    *reach = reach
                        .max(outlines[below][side] * (1.0 - share) + outlines[above][side] * share);
                }
            }
            let height = (lowest + index as i32) as f32 * self.spacing;
            self.slices.push(Slice {
                joint,
                height,
                outline,
            });
        }
    }

    /// How far a point is outside it, and the way out. That is across the slices, so nothing is pushed along the body.
    pub fn clearance(&self, posture: &Posture, point: Vec3) -> (f32, Vec3) {
        let (half, mut least, mut way) = (0.5 * self.spacing, f32::MAX, Vec3::ZERO);
        for own in self.slices.chunk_by(|a, b| a.joint == b.joint) {
            let turn = posture.turns[own[0].joint];
            let local = turn.conjugate() * (point - posture.positions[own[0].joint]);
            for slice in own {
                let beyond = ((local.y - slice.height).abs() - half).max(0.0);
                if beyond > half + least.max(0.0) {
                    continue;
                }
                let gaps: Outline =
                    std::array::from_fn(|side| local.dot(self.normals[side]) - slice.outline[side]);
                let gap = gaps.into_iter().fold(f32::MIN, f32::max);
                // Past its faces, a slice loses its depth before it is left.
                let distance = if gap > 0.0 {
                    Vec2::new(gap, (beyond - half).max(0.0)).length()
                } else {
                    gap * (1.0 - beyond / half).max(0.0) + (beyond - half).max(0.0)
                };
                if distance < least + half {
                    let shares = gaps.map(|other| (1.0 - (gap - other) / half).max(0.0));
                    let normal = turn
                        * (self.normals.iter().zip(shares))
                            .map(|(normal, share)| *normal * share)
                            .sum::<Vec3>();
                    let say = (0.5 + 0.5 * (least - distance) / half).min(1.0);
                    (least, way) = (
                        least.min(distance),
                        way.lerp(normal.normalize_or_zero(), say),
                    );
                }
            }
        }
        (least, way.normalize_or_zero())
    }
}

/// By joint, rings of points about its bone.
fn usual_skins(rig: &Rig) -> Vec<Vec<Vec3>> {
    let (figure, stance, leg) = (&rig.figure, &rig.stance, rig.leg_length);
    let mut skins = vec![Vec::new(); stance.pose.len()];
    let mut tube = |joint: usize, ends: [Vec3; 2], size: Vec2| {
        let ring =
            (0..12_u8).map(|step| direction_of(f32::from(step) * std::f32::consts::TAU / 12.0));
        skins[joint].extend(
            ring.flat_map(|way| ends.map(|end| end + way * Vec3::new(size.x, 0.0, size.y) * leg)),
        );
    };
    let trunk = Segment::new(
        figure.between(&stance.pose, LEGS),
        figure.between(&stance.pose, ARMS),
    );
    let on_trunk = |node: usize| {
        trunk
            .start
            .lerp(trunk.end, trunk.along(stance.at(node)).clamp(0.0, 1.0))
    };
    let joints = [&[figure.hips()][..], &figure.spine].concat();
    for (index, &joint) in joints.iter().enumerate() {
        let start = if index == 0 {
            trunk.start
        } else {
            on_trunk(joint)
        };
        tube(
            joint,
            [
                start,
                joints
                    .get(index + 1)
                    .map_or(trunk.end, |&next| on_trunk(next)),
            ],
            USUAL_TRUNK,
        );
    }
    if let Some(&head) = figure.neck.last() {
        tube(
            head,
            [stance.at(head), stance.at(head) + Vec3::Y * (0.2 * leg)],
            Vec2::splat(USUAL_RADII[0]),
        );
    }
    for [thigh, knee, _] in LEGS.map(|leg| figure.limb(leg)) {
        tube(
            thigh,
            [stance.at(thigh), stance.at(knee)],
            Vec2::splat(USUAL_RADII[1]),
        );
    }
    skins
}
