//! What `sinew check` finds, and the edits that mend it.

use egui::{Button, Ui};
use sinew::import::{Severity, Subject, printable};
use sinew::inspect::Finding;

use super::{fields, theme};
use crate::viewer::state::State;

/// Of one kind, before the rest fold away.
const FIRST_FEW: usize = 3;

/// Gives whether the Materials tab is asked for.
pub fn show(ui: &mut Ui, state: &mut State) -> bool {
    repairs(ui, state);
    let is_missing = state
        .document
        .problems
        .iter()
        .any(|own| own.kind() == "missing-texture");
    let wants_materials = is_missing
        && ui
            .add(Button::new("Relink the textures").selected(true))
            .clicked();
    if state.document.problems.is_empty() && state.document.findings.is_empty() {
        ui.weak("No problems were found.");
    }
    problems(ui, state, true);
    for kind in state
        .document
        .findings
        .clone()
        .chunk_by(|a, b| a.kind() == b.kind())
    {
        findings(ui, state, kind);
    }
    problems(ui, state, false);
    wants_materials
}

fn repairs(ui: &mut Ui, state: &mut State) {
    if let Some(error) = &state.document.repair_error {
        ui.colored_label(theme::ERROR, format!("No repair is made: {error}"));
    }
    state.work.settings.repairs.mend_weights.retain(|joint| {
        let line = ui.horizontal(|ui| {
            let stays = !fields::remove_button(ui, &format!("the repair of {joint}"));
            ui.weak(printable(format!("The weights of {joint} are mended.")));
            stays
        });
        line.inner
    });
}

fn problems(ui: &mut Ui, state: &mut State, violations: bool) {
    let mut chosen = None;
    let is_wanted = |severity: Severity| (severity == Severity::Violation) == violations;
    for problem in state
        .document
        .problems
        .iter()
        .filter(|problem| is_wanted(problem.severity()))
    {
        ui.horizontal(|ui| {
            ui.colored_label(
                if violations { theme::ERROR } else { theme::KEY },
                problem.kind(),
            );
            ui.weak(problem.severity().to_string());
        });
        if message(ui, &problem.to_string(), problem.subject() != Subject::File) {
            chosen = Some(problem.subject());
        }
        ui.weak(problem.remedy());
        ui.separator();
    }
    if let Some(subject) = chosen {
        state.reveal(subject);
    }
}

/// Gives whether it was clicked.
fn message(ui: &mut Ui, text: &str, has_a_place: bool) -> bool {
    let button = ui.add(Button::new(text).frame(has_a_place).wrap());
    theme::copyable(&button, text);
    has_a_place && button.on_hover_text("Show it").clicked()
}

/// All of one kind.
fn findings(ui: &mut Ui, state: &mut State, all: &[Finding]) {
    ui.horizontal(|ui| {
        ui.colored_label(theme::KEY, all[0].kind());
        let fixable = all
            .iter()
            .filter(|finding| state.fix_for(finding).is_some())
            .count();
        if fixable > 1 && ui.button(format!("Fix all {fixable}")).clicked() {
            state.fix(all);
        }
    });
    let (first, rest) = all.split_at(all.len().min(FIRST_FEW));
    first.iter().for_each(|own| finding(ui, state, own));
    if !rest.is_empty() {
        egui::CollapsingHeader::new(format!("{} more", rest.len()))
            .id_salt(all[0].kind())
            .show(ui, |ui| rest.iter().for_each(|own| finding(ui, state, own)));
    }
    ui.weak(all[0].remedy());
    ui.separator();
}

fn finding(ui: &mut Ui, state: &mut State, finding: &Finding) {
    if message(ui, finding.message(), true) {
        state.reveal_finding(finding);
    }
    let verb = if finding.kind() == "torn-vertices" {
        "Rebind them"
    } else {
        "Remove those weights"
    };
    if let Some(node) = finding.node().filter(|_| finding.can_be_mended())
        && ui
            .add_enabled(!state.is_updating(), Button::new(verb).selected(true))
            .clicked()
    {
        let joint = state.model.skeleton().name(node).to_owned();
        state.work.settings.repairs.mend_weights.push(joint);
    }
    if state
        .fix_for(finding)
        .is_some_and(|fix| ui.add(Button::new(fix.label()).selected(true)).clicked())
    {
        state.fix(std::slice::from_ref(finding));
        if state.clip != finding.clip() {
            state.play_clip(finding.clip());
        }
    }
}
