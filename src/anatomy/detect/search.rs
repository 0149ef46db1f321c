//! A rig in one pose, as the search for its bones sees it.

use glam::{Affine3A, Vec3};

use super::given::Given;
use crate::anatomy::geometry::position_of;
use crate::anatomy::survey::Survey;
use crate::math::Bounds;

pub(super) struct Search<'a> {
    pub survey: &'a Survey<'a>,
    pub given: &'a Given,
    pub pose: &'a [Affine3A],
    /// For each node, the length of the longest chain of candidates below it.
    pub reach: Vec<f32>,
    /// For each node, how many of its children start a chain of two or more joints.
    pub branches: Vec<usize>,
    /// Around the body's joints, without the roots that carry most of them.
    pub extent: Bounds,
}

impl<'a> Search<'a> {
    pub fn new(survey: &'a Survey<'a>, given: &'a Given, pose: &'a [Affine3A]) -> Self {
        let mut reach = vec![0.0_f32; pose.len()];
        let mut branches = vec![0; pose.len()];
        let mut below = vec![0; pose.len()];
        let candidates: Vec<usize> = survey.candidates().collect();
        for &node in candidates.iter().rev() {
            if let Some(parent) = survey.skeleton.parent(node) {
                let bone = position_of(pose[node]).distance(position_of(pose[parent]));
                reach[parent] = reach[parent].max(bone + reach[node]);
                branches[parent] += usize::from(below[node] > 0);
                below[parent] += below[node] + 1;
            }
        }
        let body = candidates
            .iter()
            .filter(|&&node| 2 * below[node] < candidates.len());
        Self {
            survey,
            given,
            pose,
            reach,
            branches,
            extent: body.map(|&node| position_of(pose[node])).collect(),
        }
    }

    pub fn at(&self, node: usize) -> Vec3 {
        position_of(self.pose[node])
    }

    pub fn distance(&self, a: usize, b: usize) -> f32 {
        self.at(a).distance(self.at(b))
    }

    /// Level, from an ankle to its furthest child or else to the middle of its skin.
    pub fn foot_direction(&self, ankle: usize) -> Vec3 {
        let flesh = self.survey.flesh[ankle];
        let skin = self.pose[ankle].transform_vector3(flesh.centre).with_y(0.0);
        let children = self.survey.child_joints(ankle);
        children
            .map(|child| (self.at(child) - self.at(ankle)).with_y(0.0))
            .fold(skin, |best, next| {
                if next.length() > best.length() {
                    next
                } else {
                    best
                }
            })
    }
}
