//! The tree of nodes, and the selected one's transforms.

use std::collections::HashSet;

use egui::{DragValue, RichText, Sense, Ui, vec2};
use sinew::Transform;
use sinew::glam::{EulerRot, Quat, Vec3};

use super::theme;
use crate::viewer::posing::Edits;
use crate::viewer::state::{Base, State};

/// Deeper nodes are indented no further, to leave room for their names.
const DEEPEST_INDENT: usize = 18;

#[derive(Default)]
pub struct JointTree {
    search: String,
    /// A joint that was selected elsewhere is scrolled to.
    known: Option<usize>,
    /// The names of the nodes whose children are folded away, which outlast a reload.
    folded: HashSet<String>,
    in_model_space: bool,
}

impl JointTree {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        let mut base = state.base;
        if theme::choice(
            ui,
            &mut base,
            &[
                (Base::Animated, "Animated"),
                (Base::Rest, "Rest pose"),
                (Base::Bind, "Bind pose"),
            ],
        ) {
            state.set_base(base);
        }
        ui.horizontal(|ui| {
            ui.checkbox(&mut state.show.bones, "Bones");
            ui.checkbox(&mut state.show.names, "Names");
            ui.checkbox(&mut state.show.axes, "Axes");
            if state.work.pose != Edits::default() && ui.button("Clear edits").clicked() {
                state.work.pose = Edits::default();
            }
        });
        if let Some(joint) = state.joint {
            let frame = egui::Frame::new().inner_margin(egui::vec2(0.0, 4.0));
            egui::Panel::bottom("joint")
                .frame(frame)
                .resizable(false)
                .exact_size(140.0)
                .show(ui, |ui| self.details(ui, state, joint));
        }
        self.tree(ui, state);
    }

    fn tree(&mut self, ui: &mut Ui, state: &mut State) {
        let matches = theme::search(ui, &mut self.search, "Search joints");
        let document = &state.document;
        let skeleton = state.model.skeleton();
        if let Some(joint) = state.joint.filter(|_| self.known != state.joint) {
            skeleton
                .ancestors(joint)
                .for_each(|above| _ = self.folded.remove(&document.node_label(above)));
        }
        let is_searching = !self.search.trim().is_empty();
        let mut folded_at = usize::MAX;
        let is_listed = |&&(node, depth): &&(usize, usize)| {
            if is_searching {
                return matches(&document.node_label(node));
            }
            let is_inside_a_fold = depth > folded_at;
            if !is_inside_a_fold {
                folded_at = if self.folded.contains(&document.node_label(node)) {
                    depth
                } else {
                    usize::MAX
                };
            }
            !is_inside_a_fold
        };
        let found = Vec::from_iter(document.tree.iter().filter(is_listed));
        let reveal = found
            .iter()
            .position(|(node, _)| Some(*node) == state.joint && self.known != state.joint);
        theme::list(ui, found.len(), reveal, |ui, row| {
            let &(node, depth) = found[row];
            ui.horizontal(|ui| {
                if !is_searching {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    ui.add_space(8.0 * depth.min(DEEPEST_INDENT) as f32);
                    self.fold_button(
                        ui,
                        document.node_label(node),
                        skeleton.children(node).next().is_some(),
                    );
                }
                let selected = state.joint == Some(node);
                let has_mesh = state.model.parts().iter().any(|part| part.node == node);
                if theme::row(
                    ui,
                    selected,
                    &document.node_label(node),
                    if has_mesh { "mesh" } else { "" },
                )
                .clicked()
                {
                    state.joint = (!selected).then_some(node);
                }
            });
        });
        self.known = state.joint;
    }

    fn fold_button(&mut self, ui: &mut Ui, name: String, has_children: bool) {
        let (rect, button) = ui.allocate_exact_size(vec2(14.0, theme::ROW_HEIGHT), Sense::CLICK);
        if has_children {
            button.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Fold {name}"))
            });
            theme::triangle(ui, &button, rect.center(), !self.folded.contains(&name));
            if button.clicked() && !self.folded.remove(&name) {
                self.folded.insert(name);
            }
        }
    }

    fn details(&mut self, ui: &mut Ui, state: &mut State, joint: usize) {
        theme::choice(
            ui,
            &mut self.in_model_space,
            &[(false, "Local"), (true, "Model")],
        );
        let transform = if self.in_model_space {
            Transform::from_affine(state.pose.model_transform(joint))
        } else {
            state.pose.local(joint)
        };
        egui::Grid::new("transform")
            .min_col_width(68.0)
            .show(ui, |ui| {
                for (label, values) in [
                    ("Position", transform.translation),
                    ("Rotation", degrees(transform.rotation)),
                    ("Scale", transform.scale),
                ] {
                    ui.weak(label);
                    for value in values.to_array() {
                        ui.label(RichText::new(format!("{value:8.3}")).monospace());
                    }
                    ui.end_row();
                }
                ui.weak("Turn by");
                let mut turn = degrees(
                    state
                        .work
                        .pose
                        .turns
                        .get(&joint)
                        .copied()
                        .unwrap_or_default(),
                );
                // Past a quarter turn about y, the same rotation reads back as other angles.
                for (axis, (name, limit)) in [("x", 180.0), ("y", 89.0), ("z", 180.0)]
                    .into_iter()
                    .enumerate()
                {
                    let field = DragValue::new(&mut turn[axis])
                        .range(-limit..=limit)
                        .clamp_existing_to_range(false);
                    let field = ui.add(field.fixed_decimals(0).suffix("°"));
                    ui.ctx().accesskit_node_builder(field.id, |node| {
                        node.set_label(format!("Turn about {name}"))
                    });
                    if field.changed() && turn.is_finite() {
                        let [x, y, z] = turn.to_array().map(f32::to_radians);
                        state
                            .work
                            .pose
                            .turns
                            .insert(joint, Quat::from_euler(EulerRot::XYZ, x, y, z));
                    }
                }
            });
    }
}

/// Euler angles, in the order x, y, z.
pub fn degrees(rotation: Quat) -> Vec3 {
    // Adding zero turns -0 into 0.
    Vec3::from(rotation.to_euler(EulerRot::XYZ)).map(f32::to_degrees) + 0.0
}
