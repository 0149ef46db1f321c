//! Arrows and rings in the picture, which move and turn what is selected on the Rig tab.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Stroke, vec2};
use sinew::glam::{Affine3A, Quat, Vec2, Vec3};

use super::theme;
use crate::viewer::state::State;

/// In points: an arrow's length, a ring's radius, and how near the pointer must be.
const ARROW: f32 = 72.0;
const RING: f32 = 50.0;
const REACH: f32 = 7.0;
const SIDES: u8 = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Middle,
    Arrow(usize),
    Ring(usize),
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    frame: Affine3A,
    turns: bool,
    /// In the viewport, and the scene's units in a point there.
    middle: Vec2,
    unit: f32,
}

impl Gizmo {
    pub fn of(state: &State) -> Option<Self> {
        let (frame, turns) = state.handle()?;
        let origin = Vec3::from(frame.translation);
        let (middle, step) = (state.project(origin)?, 0.01 * state.size);
        let unit = step
            / state
                .project(origin + state.rightwards() * step)?
                .distance(middle);
        unit.is_finite().then_some(Self {
            frame,
            turns,
            middle,
            unit,
        })
    }

    fn axis(&self, index: usize) -> Vec3 {
        self.frame
            .transform_vector3(Vec3::AXES[index])
            .normalize_or_zero()
    }

    /// Each with its points in the viewport. An arrow that points at the camera is left out.
    fn lines(&self, state: &State) -> Vec<(Part, Vec<Vec2>)> {
        let project =
            |way: Vec3| state.project(Vec3::from(self.frame.translation) + way * self.unit);
        let arrows = (0..3).filter_map(|index| {
            let tip = project(self.axis(index) * ARROW)
                .filter(|tip| tip.distance(self.middle) > 2.0 * REACH)?;
            Some((Part::Arrow(index), vec![self.middle, tip]))
        });
        let rings = (0..3).filter(|_| self.turns).map(|index| {
            let spoke = |side: u8| {
                self.axis((index + 1) % 3)
                    .rotate_axis(self.axis(index), TAU * f32::from(side) / f32::from(SIDES))
            };
            (
                Part::Ring(index),
                (0..=SIDES)
                    .filter_map(|side| project(spoke(side) * RING))
                    .collect(),
            )
        });
        arrows.chain(rings).collect()
    }

    pub fn part_at(&self, state: &State, at: Vec2) -> Option<Part> {
        if at.distance(self.middle) < 1.3 * REACH {
            return Some(Part::Middle);
        }
        let distance = |&[a, b]: &[Vec2; 2]| {
            at.distance(a.lerp(
                b,
                ((at - a).dot(b - a) / a.distance_squared(b).max(1e-6)).clamp(0.0, 1.0),
            ))
        };
        let lines = self.lines(state).into_iter();
        let near = lines.map(|(part, points)| {
            (
                part,
                points
                    .array_windows()
                    .map(distance)
                    .fold(f32::MAX, f32::min),
            )
        });
        near.filter(|own| own.1 < REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|own| own.0)
    }

    /// Its frame, once a part has been dragged between two places in the viewport.
    pub fn dragged(&self, state: &State, part: Part, [from, to]: [Vec2; 2]) -> Affine3A {
        let (origin, camera) = (Vec3::from(self.frame.translation), state.camera().rotation);
        let on_screen = |way: Vec3| {
            state
                .project(origin + way * self.unit)
                .map_or(Vec2::ZERO, |at| at - self.middle)
        };
        let change = match part {
            Part::Middle => Affine3A::from_translation(
                camera * ((to - from) * Vec2::new(1.0, -1.0) * self.unit).extend(0.0),
            ),
            Part::Arrow(index) => {
                let way = on_screen(self.axis(index) * ARROW);
                Affine3A::from_translation(
                    self.axis(index)
                        * ((to - from).dot(way) / way.length_squared().max(1.0)
                            * ARROW
                            * self.unit),
                )
            }
            Part::Ring(index) => {
                let (axis, facing) = (self.axis(index), self.axis(index).dot(camera * Vec3::Z));
                // A ring that is seen from its edge is rolled as a wheel is. The viewport's y runs down.
                let angle = if facing.abs() < 0.25 {
                    (to - from).dot(on_screen(axis.cross(camera * Vec3::Z) * RING)) / (RING * RING)
                } else {
                    -(from - self.middle).angle_to(to - self.middle) * facing.signum()
                };
                Affine3A::from_rotation_translation(Quat::from_axis_angle(axis, angle), origin)
                    * Affine3A::from_translation(-origin)
            }
        };
        Some(change * self.frame)
            .filter(Affine3A::is_finite)
            .unwrap_or(self.frame)
    }

    /// `corner` is the viewport's.
    pub fn paint(&self, painter: &Painter, corner: Pos2, state: &State, lit: Option<Part>) {
        let place = |at: Vec2| corner + vec2(at.x, at.y);
        for (part, points) in self.lines(state).into_iter().rev() {
            let (Part::Arrow(index) | Part::Ring(index)) = part else {
                continue;
            };
            let color = if lit == Some(part) {
                theme::KEY
            } else {
                theme::COMPONENTS[index]
            };
            let points = Vec::from_iter(points.into_iter().map(place));
            if let (Part::Arrow(_), Some(&tip)) = (part, points.last()) {
                painter.circle(tip, 5.0, color, Stroke::new(1.0, Color32::BLACK));
            }
            painter.line(
                points.clone(),
                Stroke::new(3.5, Color32::from_black_alpha(110)),
            );
            painter.line(points, Stroke::new(2.0, color));
        }
        let color = if lit == Some(Part::Middle) {
            theme::KEY
        } else {
            Color32::WHITE
        };
        painter.circle(
            place(self.middle),
            5.0,
            color,
            Stroke::new(1.0, Color32::BLACK),
        );
    }
}
