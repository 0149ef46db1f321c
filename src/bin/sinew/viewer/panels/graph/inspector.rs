//! The form for what is selected in the diagram.

use egui::Ui;
use sinew::import::printable;

use super::motion_form::{self, Use};
use super::names::Names;
use super::selection::Selection;
use super::{layer_form, transition_form};
use crate::viewer::graph::motions::{self, MotionKind};
use crate::viewer::graph::{Board, Root, Scope};
use crate::viewer::panels::fields;
use crate::viewer::state::State;

/// Gives the machine to show from here on.
pub fn show(ui: &mut Ui, state: &mut State, before: Board, selection: &mut Selection) -> Scope {
    let (mut board, mut names, mut file) =
        (before.clone(), Names::new(state), state.work.graph.clone());
    let mut scope = board.scope.clone();
    match (selection.clone(), &mut scope.root) {
        (Selection::Layer, Root::Layer(name)) => {
            layer_form::show(ui, state, &mut file, name, &names)
        }
        (Selection::State(name), _) if board.has_state(&name) => {
            scope
                .path
                .extend(of_state(ui, &mut board, &name, selection, &mut names));
        }
        (Selection::Arrow(ends), _) if !board.between(&ends).is_empty() => {
            transition_form::show(ui, &mut board, &ends, &mut names);
        }
        _ => {
            ui.weak("Select a state, an arrow or a layer to edit it.");
            return scope;
        }
    }
    ui.separator();
    if board != before {
        board.store(&mut file);
    }
    names.declare_in(&mut file);
    state.set_graph(file);
    scope
}

/// Gives its name, if it is a machine that is to be opened.
fn of_state(
    ui: &mut Ui,
    board: &mut Board,
    name: &str,
    selection: &mut Selection,
    names: &mut Names,
) -> Option<String> {
    let own_use = if board.has_transitions() {
        Use::State
    } else {
        Use::Action
    };
    let (mut new_name, mut is_removed, mut is_opened) = (None, false, false);
    fields::row(
        ui,
        if own_use == Use::State {
            "State"
        } else {
            "Action"
        },
        |ui| {
            new_name = fields::name(ui, "Its name", name);
            is_removed = ui.button("Remove").clicked();
        },
    );
    let motion = board.state_mut(name)?;
    ui.push_id(name, |ui| motion_form::show(ui, motion, own_use, names));
    let is_machine = MotionKind::of(&motions::full(motion)) == MotionKind::Machine;
    ui.horizontal(|ui| {
        let has_other_start = board
            .machine()
            .start
            .as_ref()
            .is_some_and(|own| own != name);
        if has_other_start && ui.button("Start in this state").clicked() {
            board.machine_mut().start = Some(name.to_owned());
        }
        is_opened = is_machine && ui.button(printable(format!("Open {name}"))).clicked();
    });
    if is_removed {
        remove(board, selection);
    } else if let Some(new) = new_name {
        *selection = Selection::State(board.rename_state(name, &new));
    }
    is_opened.then(|| name.to_owned())
}

pub fn remove(board: &mut Board, selection: &mut Selection) {
    match std::mem::take(selection) {
        Selection::State(name) => board.remove_state(&name),
        Selection::Arrow(ends) => {
            let indices = board.between(&ends).into_iter().rev();
            indices.for_each(|index| board.remove_transition(index, &ends[0]));
        }
        other => *selection = other,
    }
}
