//! Where a character's feet have stood, and how far they slid there.

use std::collections::VecDeque;

use sinew::Character;
use sinew::glam::Vec3;

use crate::stage::terrain::Terrain;

const MOST: usize = 40;

/// It is on the terrain as that was before it moved.
pub struct Footfall {
    pub foot: usize,
    /// The heel and the tip, when the foot lay flattest.
    pub ends: [Vec3; 2],
    /// What the stillest point of the sole has moved by. A foot that only rolls or pivots has one that stays.
    pub slide: Vec3,
    /// The sole's points in the last frame, while it is planted.
    sole: Option<[Vec3; 3]>,
}

/// The newest first.
#[derive(Default)]
pub struct Footfalls(pub VecDeque<Footfall>);

impl Footfalls {
    pub fn record(&mut self, character: &Character, terrain: &Terrain) {
        for (index, foot) in character.feet().enumerate() {
            let sole =
                [foot.heel, foot.ball, foot.tip].map(|point| (point - terrain.offset).with_y(0.0));
            let ends = [foot.heel, foot.tip].map(|point| terrain.under(point).0 - terrain.offset);
            let open = self
                .0
                .iter_mut()
                .find(|own| own.foot == index)
                .and_then(|own| Some((own.sole.take()?, own)));
            match open {
                _ if !foot.is_planted => {}
                Some((before, footfall)) => {
                    let moves = [0, 1, 2]
                        .map(|point| sole[point] - before[point])
                        .into_iter();
                    footfall.slide += moves
                        .min_by(|a, b| a.length().total_cmp(&b.length()))
                        .unwrap_or_default();
                    let length = |[heel, tip]: [Vec3; 2]| (tip - heel).with_y(0.0).length();
                    if length(ends) > length(footfall.ends) {
                        footfall.ends = ends;
                    }
                    footfall.sole = Some(sole);
                }
                None => {
                    self.0.truncate(MOST - 1);
                    self.0.push_front(Footfall {
                        foot: index,
                        ends,
                        slide: Vec3::ZERO,
                        sole: Some(sole),
                    });
                }
            }
        }
    }
}
