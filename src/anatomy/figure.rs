//! Which nodes make up a body, and which carries which, wherever they hang in the file's tree.

use glam::{Affine3A, Vec3};

use super::bones::{self, ARMS, CHEST, FINGERS, HIPS, LEGS, Nodes, SHOULDER, SIDES, TOES};
use super::geometry::position_of;

#[derive(Clone, Debug)]
pub(crate) struct Figure {
    /// It has the hips and every limb.
    pub nodes: Nodes,
    /// The joints after the hips, up to and with the chest.
    pub spine: Vec<usize>,
    /// The joints after the chest, up to and with the head.
    pub neck: Vec<usize>,
    /// The joint that turns the thighs: the hips, unless the legs have a joint of their own.
    pub pelvis: usize,
}

/// A joint, and the joint that carries it in the body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub node: usize,
    pub carrier: usize,
}

impl Figure {
    pub fn hips(&self) -> usize {
        self.required(HIPS)
    }

    pub fn chest(&self) -> usize {
        self.nodes[CHEST].unwrap_or(self.hips())
    }

    pub fn required(&self, bone: usize) -> usize {
        self.nodes[bone].unwrap_or_default()
    }

    pub fn limb(&self, bones: [usize; 3]) -> [usize; 3] {
        bones.map(|bone| self.required(bone))
    }

    /// The ankle, and the toes if there are any.
    pub fn foot(&self, side: usize) -> impl Iterator<Item = usize> {
        let bones = [LEGS[side][2], bones::sided(side, TOES)];
        bones.into_iter().filter_map(|bone| self.nodes[bone])
    }

    /// Every joint but the hips, each after its carrier.
    pub fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        let mut chain = |mut carrier: usize, nodes: Vec<usize>| {
            for node in nodes {
                links.push(Link { node, carrier });
                carrier = node;
            }
        };
        let present = |bones: &[usize]| bones.iter().filter_map(|&bone| self.nodes[bone]).collect();
        chain(self.hips(), [&self.spine[..], &self.neck].concat());
        for side in SIDES {
            let [thigh, shin, foot] = LEGS[side];
            chain(
                self.hips(),
                present(&[thigh, shin, foot, bones::sided(side, TOES)]),
            );
            let [upper, lower, hand] = ARMS[side];
            chain(
                self.chest(),
                present(&[bones::sided(side, SHOULDER), upper, lower, hand]),
            );
            for finger in 0..FINGERS {
                chain(self.required(hand), present(&bones::finger(side, finger)));
            }
        }
        links
    }

    pub fn points(&self, pose: &[Affine3A], limb: [usize; 3]) -> [Vec3; 3] {
        self.limb(limb).map(|node| position_of(pose[node]))
    }

    /// The mean of the two legs.
    pub fn leg_length(&self, pose: &[Affine3A]) -> f32 {
        let lengths = LEGS.map(|leg| {
            let [hip, knee, ankle] = self.points(pose, leg);
            hip.distance(knee) + knee.distance(ankle)
        });
        lengths[0].midpoint(lengths[1])
    }

    /// The point between the tops of two limbs. Rigs disagree on where the hips and chest go.
    pub fn between(&self, pose: &[Affine3A], limbs: [[usize; 3]; 2]) -> Vec3 {
        let [left, right] = limbs.map(|limb| self.points(pose, limb)[0]);
        left.midpoint(right)
    }

    /// From the top of the right limb to the top of the left.
    pub fn across(&self, pose: &[Affine3A], limbs: [[usize; 3]; 2]) -> Vec3 {
        let [left, right] = limbs.map(|limb| self.points(pose, limb)[0]);
        left - right
    }

    /// From between the thighs to between the arms.
    pub fn trunk(&self, pose: &[Affine3A]) -> Vec3 {
        self.between(pose, ARMS) - self.between(pose, LEGS)
    }
}
