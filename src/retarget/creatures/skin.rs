//! A few points of a creature's skin, to tell how near each part is to the floor.

use glam::Vec3;

use crate::anatomy::creature::Build;
use crate::anatomy::posture::Posture;
use crate::anatomy::survey::{Survey, visit_vertices};

/// A joint, and a point from it in the stance.
type Point = (usize, Vec3);

#[derive(Debug)]
pub(super) struct Skin {
    pub trunk: Vec<Point>,
    pub neck: Vec<Point>,
    pub tail: Vec<Point>,
    pub paws: Vec<Vec<Point>>,
    floor: f32,
}

impl Skin {
    /// Of each joint's vertices, the furthest in each of 26 directions. A joint without any stands for itself.
    pub fn new(build: &Build) -> Self {
        let corners = (0..27_u8).filter(|&corner| corner != 13);
        let directions = Vec::from_iter(
            corners.map(|own| Vec3::from([own % 3, own / 3 % 3, own / 9].map(f32::from)) - 1.0),
        );
        let mut furthest = vec![Vec::new(); build.carriers.len()];
        visit_vertices(
            &build.model,
            &Survey::new(&build.model).is_joint,
            |vertex| {
                let own = &vertex.influences[0];
                let place = build.stance.pose[own.node].transform_vector3(own.position);
                furthest[own.node].resize(directions.len(), place);
                for (kept, &direction) in furthest[own.node].iter_mut().zip(&directions) {
                    if (place - *kept).dot(direction) > 0.0 {
                        *kept = place;
                    }
                }
            },
        );
        // The trunk, the neck, the tail, the legs' bones, and each paw.
        let mut owners = vec![0; furthest.len()];
        let mut starts = vec![None; furthest.len()];
        build.spine.iter().for_each(|&node| starts[node] = Some(0));
        build.neck.iter().for_each(|&node| starts[node] = Some(1));
        build.tail.iter().for_each(|&node| starts[node] = Some(2));
        for (index, leg) in build.legs.iter().enumerate() {
            (starts[leg.joints[0]], starts[leg.paw()]) = (Some(3), Some(4 + index));
        }
        let mut parts = vec![Vec::new(); 4 + build.legs.len()];
        for (node, carrier) in [(build.top, build.top)]
            .into_iter()
            .chain(build.links.iter().map(|own| (own.node, own.carrier)))
        {
            // Wings and arms are no part of the trunk.
            let is_appendage = owners[carrier] == 0
                && (build.stance.at(node) - build.stance.at(build.top)).x.abs()
                    > 0.3 * build.leg_length;
            owners[node] = starts[node].unwrap_or(if is_appendage { 3 } else { owners[carrier] });
            let own = &mut furthest[node];
            own.sort_by_key(|place| place.to_array().map(f32::to_bits));
            own.dedup();
            own.extend(own.is_empty().then_some(Vec3::ZERO));
            parts[owners[node]].extend(own.iter().map(|&place| (node, place)));
        }
        let paws = parts.split_off(4);
        let [trunk, neck, tail] = [0, 1, 2].map(|part| std::mem::take(&mut parts[part]));
        Self {
            trunk,
            neck,
            tail,
            paws,
            floor: build.floor,
        }
    }

    /// The lowest of some of its points, with its height above the floor as its y.
    pub fn lowest(&self, points: &[Point], posture: &Posture) -> Vec3 {
        let places = points
            .iter()
            .map(|&(joint, offset)| posture.positions[joint] + posture.turns[joint] * offset);
        let lowest = places.reduce(|a, b| if b.y < a.y { b } else { a });
        lowest.unwrap_or(Vec3::Y * f32::MAX) - Vec3::Y * self.floor
    }

    /// How far the part of a paw that bears on the floor has moved along it.
    pub fn footstep(&self, paw: usize, [before, now]: [&Posture; 2], softness: f32) -> Vec3 {
        let place = |&(joint, offset): &Point| {
            [before, now].map(|own| own.positions[joint] + own.turns[joint] * offset)
        };
        crate::anatomy::surface::bearing_step(
            &Vec::from_iter(self.paws[paw].iter().map(place)),
            softness,
        )
    }
}
