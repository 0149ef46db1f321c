//! The floor at height zero: its grid, the way forward, and a rule as high as the character.

use sinew::Bounds;
use sinew::glam::{Vec3, Vec4};

use super::Sketch;
use crate::stage::framing;

/// How far the grid goes, in the character's sizes.
const REACH: f32 = 2.5;
const ARROW: Vec4 = Vec4::new(0.16, 0.36, 1.0, 0.9);
const RULE: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.4);

#[derive(Clone, Copy)]
pub struct Floor {
    /// Around the character at rest.
    pub rest: Bounds,
    pub forward: Vec3,
}

impl Floor {
    fn size(self) -> f32 {
        framing::size_of(self.rest)
    }

    /// A metre, unless that is too coarse or too fine to be seen about the character.
    pub fn spacing(self) -> f32 {
        match self.size() {
            0.4..8.0 => 1.0,
            size => 10_f32.powf((1.25 * size).log10().floor()),
        }
    }

    /// Fades out around `center`.
    pub fn grid(self, sketch: &mut Sketch, center: Vec3) {
        // Short pieces, so that each can be fainter than the last.
        const PIECES: i32 = 4;
        let center = if center.is_finite() {
            center
        } else {
            Vec3::ZERO
        };
        let piece = self.spacing() / PIECES as f32;
        let reach = (REACH * self.size()).max(1.5 * self.spacing());
        let origin = ((center / self.spacing()).round() * self.spacing()).with_y(0.0);
        let count = (reach / piece) as i32 + PIECES;
        for line in (-count..=count).filter(|line| line % PIECES == 0) {
            for step in -count..count {
                for [along, across] in [[Vec3::X, Vec3::Z], [Vec3::Z, Vec3::X]] {
                    let start = origin + (across * line as f32 + along * step as f32) * piece;
                    let nearness = 1.0 - (start - center).with_y(0.0).length() / reach;
                    if nearness > 0.0 {
                        sketch.hairline(
                            [start, start + along * piece],
                            Vec3::ONE.extend(0.2 * nearness),
                        );
                    }
                }
            }
        }
    }

    pub fn arrow_tip(self) -> Vec3 {
        0.33 * self.size() * self.forward
    }

    /// From the origin.
    pub fn arrow(self, sketch: &mut Sketch) {
        let tip = self.arrow_tip();
        let barb = 0.04 * self.size();
        let side = self.forward.cross(Vec3::Y);
        let back = tip - 1.6 * barb * self.forward;
        for tail in [Vec3::ZERO, back + side * barb, back - side * barb] {
            sketch.solid_line([tail, tip], 2.0, ARROW);
        }
    }

    pub fn height(self) -> f32 {
        self.rest.size().y.max(0.0)
    }

    /// The foot and the top of the rule, which stands `aside` from `center`.
    pub fn rule_ends(self, center: Vec3, aside: Vec3) -> [Vec3; 2] {
        let foot = (center + 0.5 * self.size() * aside).with_y(0.0);
        [foot, foot.with_y(self.height())]
    }

    pub fn rule(self, sketch: &mut Sketch, center: Vec3, aside: Vec3) {
        let ends = self.rule_ends(center, aside);
        let tick = 0.015 * self.size() * aside;
        sketch.hairline(ends, RULE);
        for end in ends {
            sketch.hairline([end - tick, end + tick], RULE);
        }
    }
}
