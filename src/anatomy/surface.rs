//! The parts of a body that may touch the floor, each as a few points of its skin.

use std::collections::BTreeMap;

use glam::Vec3;

use super::bones::{self, ARMS, FINGERS, HEAD, LEGS, SHOULDER, SIDES, TOES};
use super::figure::Figure;
use super::followers::Followers;
use super::geometry::Segment;
use super::posture::Posture;
use super::stance::Stance;
use super::survey::{Survey, Vertex, visit_vertices};

/// Sided ones hold their side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Region {
    Foot(usize),
    Knee(usize),
    Hand(usize),
    Seat,
    Back,
    Head,
}

/// A vertex, or a ball where the file has no skin.
#[derive(Clone, Debug)]
struct Point {
    anchors: Vec<Anchor>,
    radius: f32,
}

#[derive(Clone, Debug)]
struct Anchor {
    joint: usize,
    weight: f32,
    /// From the joint, in the stance.
    offset: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct Surface {
    regions: BTreeMap<Region, Vec<Point>>,
    /// Its height in upright space: that of the soles in the stance.
    pub floor: f32,
}

impl Surface {
    pub fn new(
        survey: &Survey<'_>,
        figure: &Figure,
        stance: &Stance,
        followers: &Followers,
    ) -> Self {
        let mut surface = Self {
            regions: if survey.has_flesh {
                outermost_vertices(survey, figure, stance, followers)
            } else {
                BTreeMap::new()
            },
            floor: stance.likely_floor(figure),
        };
        let standing = Posture::standing(stance);
        if SIDES
            .iter()
            .all(|&side| surface.regions.contains_key(&Region::Foot(side)))
        {
            let [left, right] = SIDES.map(|side| surface.lowest(Region::Foot(side), &standing).y);
            surface.floor = left.min(right);
        }
        for (region, points) in stand_ins(figure, stance, surface.floor) {
            surface.regions.entry(region).or_insert(points);
        }
        surface
    }

    pub fn lowest(&self, region: Region, posture: &Posture) -> Vec3 {
        let bottoms = self.regions[&region]
            .iter()
            .map(|point| point.at(posture) - Vec3::Y * point.radius);
        bottoms
            .reduce(|a, b| if b.y < a.y { b } else { a })
            .unwrap_or_default()
    }

    /// How far the part of a region that bears on the floor has moved along it. The points within
    /// `softness` of the lowest count, so that a foot that rolls has not moved.
    pub fn footstep(&self, region: Region, [before, now]: [&Posture; 2], softness: f32) -> Vec3 {
        let places = Vec::from_iter(
            self.regions[&region]
                .iter()
                .map(|point| [point.at(before), point.at(now)]),
        );
        bearing_step(&places, softness)
    }

    /// Above the floor.
    pub fn height(&self, region: Region, posture: &Posture) -> f32 {
        self.lowest(region, posture).y - self.floor
    }

    /// The middle of a region, and how far its skin is from that on average.
    pub fn ball(&self, region: Region, posture: &Posture) -> (Vec3, f32) {
        let points = &self.regions[&region];
        let count = points.len() as f32;
        let centre = points.iter().map(|point| point.at(posture)).sum::<Vec3>() / count;
        let reaches = points
            .iter()
            .map(|point| point.at(posture).distance(centre) + point.radius);
        (centre, reaches.sum::<f32>() / count)
    }
}

/// How far the points within `softness` of the lowest have moved along the floor. Each is given before, and now.
pub(crate) fn bearing_step(places: &[[Vec3; 2]], softness: f32) -> Vec3 {
    let height = |[before, now]: &[Vec3; 2]| before.y.midpoint(now.y);
    let lowest = places.iter().map(height).fold(f32::INFINITY, f32::min);
    let weight = |place: &[Vec3; 2]| (1.0 - (height(place) - lowest) / softness).max(0.0);
    let sum: Vec3 = places
        .iter()
        .map(|place| weight(place) * (place[1] - place[0]))
        .sum();
    sum.with_y(0.0) / places.iter().map(weight).sum::<f32>()
}

impl Point {
    fn at(&self, posture: &Posture) -> Vec3 {
        let moved = self.anchors.iter().map(
            |&Anchor {
                 joint,
                 weight,
                 offset,
             }| { weight * (posture.positions[joint] + posture.turns[joint] * offset) },
        );
        moved.sum()
    }
}

/// Of each bone's vertices in a region, the furthest in each of 26 directions.
fn outermost_vertices(
    survey: &Survey<'_>,
    figure: &Figure,
    stance: &Stance,
    followers: &Followers,
) -> BTreeMap<Region, Vec<Point>> {
    let corners = (0..27_u8)
        .filter(|&corner| corner != 13)
        .map(|corner| [corner % 3, corner / 3 % 3, corner / 9]);
    let directions: Vec<Vec3> = corners
        .map(|corner| Vec3::from(corner.map(f32::from)) - 1.0)
        .collect();
    let mut is_skinned = vec![false; survey.flesh.len()];
    for (flesh, bone) in survey.flesh.iter().zip(&followers.bones) {
        if let Some(bone) = *bone {
            is_skinned[bone] |= flesh.is_skinned;
        }
    }
    let regions = Regions::new(figure, stance);
    let mut furthest: BTreeMap<(Region, usize), Vec<(Vec3, Point)>> = BTreeMap::new();
    visit_vertices(survey.model, &survey.is_joint, |vertex| {
        let heaviest = &vertex.influences[0];
        let place = stance.pose[heaviest.node].transform_point3(heaviest.position);
        // A rigid mesh on a bone that has skin is a helmet, a cape or a weapon.
        let bone =
            followers.bones[heaviest.node].filter(|&bone| vertex.is_skinned || !is_skinned[bone]);
        let Some((bone, region)) = bone.and_then(|bone| Some((bone, regions.of(bone, place)?)))
        else {
            return;
        };
        let point = || (place, anchored(&vertex, place, bone, stance, followers));
        let kept = furthest
            .entry((region, bone))
            .or_insert_with(|| vec![point(); directions.len()]);
        for (kept, &direction) in kept.iter_mut().zip(&directions) {
            if (place - kept.0).dot(direction) > 0.0 {
                *kept = point();
            }
        }
    });
    let mut all: BTreeMap<Region, Vec<Point>> = BTreeMap::new();
    for ((region, _), mut kept) in furthest {
        kept.sort_by_key(|(place, _)| place.to_array().map(f32::to_bits));
        kept.dedup_by_key(|(place, _)| *place);
        all.entry(region)
            .or_default()
            .extend(kept.into_iter().map(|(_, point)| point));
    }
    all
}

fn anchored(
    vertex: &Vertex<'_>,
    place: Vec3,
    bone: usize,
    stance: &Stance,
    followers: &Followers,
) -> Point {
    let anchors = vertex.influences.iter().map(|influence| {
        let joint = followers.bones[influence.node].unwrap_or(bone);
        Anchor {
            joint,
            weight: influence.weight,
            offset: place - stance.at(joint),
        }
    });
    Point {
        anchors: anchors.collect(),
        radius: 0.0,
    }
}

/// Which region a bone's vertices are in.
struct Regions {
    /// By node: the bone's line, and the regions before and after a share of it.
    splits: BTreeMap<usize, (Segment, f32, [Option<Region>; 2])>,
    wholes: BTreeMap<usize, Region>,
    knee_height: f32,
}

impl Regions {
    fn new(figure: &Figure, stance: &Stance) -> Self {
        let mut splits = BTreeMap::new();
        let mut wholes = BTreeMap::new();
        let trunk = Segment::new(
            figure.between(&stance.pose, LEGS),
            figure.between(&stance.pose, ARMS),
        );
        for &node in figure.spine.iter().chain(&[figure.hips()]) {
            splits.insert(
                node,
                (trunk, 0.35, [Some(Region::Seat), Some(Region::Back)]),
            );
        }
        wholes.extend(figure.neck.iter().map(|&node| (node, Region::Head)));
        for side in SIDES {
            let line = |start: usize, end: usize| Segment::new(stance.at(start), stance.at(end));
            let [thigh, shin, foot] = figure.limb(LEGS[side]);
            let [arm, forearm, hand] = figure.limb(ARMS[side]);
            let knee = Some(Region::Knee(side));
            splits.insert(thigh, (line(thigh, shin), 0.5, [Some(Region::Seat), knee]));
            splits.insert(shin, (line(shin, foot), 0.35, [knee, None]));
            splits.insert(arm, (line(arm, forearm), 0.25, [Some(Region::Back), None]));
            wholes.extend(figure.foot(side).map(|node| (node, Region::Foot(side))));
            wholes.extend(
                figure.nodes[bones::sided(side, SHOULDER)].map(|node| (node, Region::Back)),
            );
            let tips = (0..FINGERS).filter_map(|finger| {
                bones::finger(side, finger)
                    .into_iter()
                    .rev()
                    .find_map(|bone| figure.nodes[bone])
            });
            wholes.extend(tips.chain([hand]).map(|node| (node, Region::Hand(side))));
        }
        Self {
            splits,
            wholes,
            knee_height: figure.points(&stance.pose, LEGS[0])[1].y,
        }
    }

    fn of(&self, bone: usize, place: Vec3) -> Option<Region> {
        let Some(&(line, share, regions)) = self.splits.get(&bone) else {
            return self.wholes.get(&bone).copied();
        };
        // Nobody sits on the hem of a long coat.
        let is_hem = |region: &Region| *region == Region::Seat && place.y < self.knee_height;
        regions[usize::from(line.along(place) > share)].filter(|region| !is_hem(region))
    }
}

/// Balls of a person's proportions.
fn stand_ins(figure: &Figure, stance: &Stance, floor: f32) -> Vec<(Region, Vec<Point>)> {
    let leg = figure.leg_length(&stance.pose);
    let ball = |joint: usize, offset: Vec3, radius: f32| Point {
        anchors: vec![Anchor {
            joint,
            weight: 1.0,
            offset,
        }],
        radius: radius * leg,
    };
    let head = figure.nodes[HEAD].unwrap_or(figure.chest());
    let mut regions = vec![
        (
            Region::Seat,
            LEGS.map(|leg| ball(figure.required(leg[0]), Vec3::ZERO, 0.11))
                .into(),
        ),
        (Region::Back, vec![ball(figure.chest(), Vec3::ZERO, 0.13)]),
        (Region::Head, vec![ball(head, Vec3::Y * 0.1 * leg, 0.11)]),
    ];
    for side in SIDES {
        let [_, knee, ankle] = figure.limb(LEGS[side]);
        let [_, elbow, hand] = figure.limb(ARMS[side]);
        let sole = |joint: usize, ahead: f32| {
            ball(
                joint,
                Vec3::new(0.0, floor - stance.at(joint).y, ahead * leg),
                0.0,
            )
        };
        let front = match figure.nodes[bones::sided(side, TOES)] {
            Some(toes) => sole(toes, 0.0),
            None => sole(ankle, 0.15),
        };
        let palm = 0.3 * (stance.at(hand) - stance.at(elbow));
        regions.extend([
            (Region::Foot(side), vec![sole(ankle, -0.04), front]),
            (Region::Knee(side), vec![ball(knee, Vec3::ZERO, 0.06)]),
            (
                Region::Hand(side),
                vec![ball(hand, Vec3::ZERO, 0.03), ball(hand, palm, 0.025)],
            ),
        ]);
    }
    regions
}
