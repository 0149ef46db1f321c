//! A plot of the selected joint's local transform over the timeline.

use egui::{Align2, FontId, Sense, Shape, Stroke, Ui, pos2, vec2};
use sinew::glam::Vec3;
use sinew::{Pose, Property};

use super::joints::degrees;
use super::theme;
use crate::viewer::state::State;

const STEPS: u16 = 240;

/// What is plotted, if anything.
pub struct Curves(Option<Property>);

impl Default for Curves {
    fn default() -> Self {
        Self(Some(Property::Rotation))
    }
}

impl Curves {
    pub fn chooser(&mut self, ui: &mut Ui) {
        ui.weak("Curves");
        let options = [
            (None, "None"),
            (Some(Property::Translation), "Position"),
            (Some(Property::Rotation), "Rotation"),
            (Some(Property::Scale), "Scale"),
        ];
        theme::choice(ui, &mut self.0, &options);
    }

    pub fn show(&self, ui: &mut Ui, state: &State) {
        let (Some(property), Some(joint), Some(clip)) = (self.0, state.joint, state.current_clip())
        else {
            return;
        };
        let duration = state.duration();
        let mut pose = Pose::new(clip.skeleton());
        let mut previous = Vec3::ZERO;
        let sample = |step| {
            state.mix.sample(
                &state.model,
                clip,
                state.joint,
                duration * f32::from(step) / f32::from(STEPS),
                &mut pose,
            );
            let local = pose.local(joint);
            match property {
                Property::Translation => local.translation,
                Property::Scale => local.scale,
                _ => {
                    // Passing 180 degrees is no jump.
                    let angles = degrees(local.rotation);
                    previous = angles + 360.0 * ((previous - angles) / 360.0).round();
                    previous
                }
            }
        };
        let samples: Vec<Vec3> = (0..=STEPS).map(sample).collect();
        let values = samples.iter().flat_map(Vec3::to_array);
        let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), value| {
            (low.min(value), high.max(value))
        });

        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::hover());
        let painter = ui.painter_at(rect);
        let plot = rect.shrink2(vec2(6.0, 16.0));
        painter.rect_filled(rect, 3.0, theme::WELL);
        let font = FontId::proportional(10.0);
        let label = |value: f32| match property {
            Property::Rotation => format!("{value:.1}°"),
            _ => format!("{value:.3}"),
        };
        let mut legend = rect.right_top() + vec2(-6.0, 2.0);
        for component in (0..3).rev() {
            let point = |(step, sample): (usize, &Vec3)| {
                let height = (sample[component] - (low + high) / 2.0) / (high - low).max(1e-4);
                pos2(
                    egui::lerp(plot.x_range(), step as f32 / f32::from(STEPS)),
                    plot.center().y - height * plot.height(),
                )
            };
            let color = theme::COMPONENTS[component];
            painter.add(Shape::line(
                samples
                    .iter()
                    .enumerate()
                    .map(point)
                    .filter(|point| point.is_finite())
                    .collect(),
                Stroke::new(1.3, color),
            ));
            legend.x = painter
                .text(
                    legend,
                    Align2::RIGHT_TOP,
                    ["x", "y", "z"][component],
                    font.clone(),
                    color,
                )
                .left()
                - 6.0;
        }
        painter.text(
            legend,
            Align2::RIGHT_TOP,
            state.document.node_label(joint),
            font.clone(),
            theme::FAINT,
        );
        painter.text(
            rect.left_top() + vec2(10.0, 2.0),
            Align2::LEFT_TOP,
            label(high),
            font.clone(),
            theme::FAINT,
        );
        painter.text(
            rect.left_bottom() + vec2(10.0, -2.0),
            Align2::LEFT_BOTTOM,
            label(low),
            font,
            theme::FAINT,
        );
        if duration > 0.0 {
            painter.vline(
                egui::lerp(plot.x_range(), state.playhead.time / duration),
                rect.y_range(),
                Stroke::new(1.0, theme::ACCENT),
            );
        }
    }
}
