//! The panel with the layers, the diagram and the clips.

use egui::{Frame, Panel, Ui};
use sinew::documents::{GraphFile, LayerEntry, MotionEntry, MotionSettings};
use sinew::import::printable;
use sinew::locomotion::propose_gaits;

use super::activity::Activity;
use super::canvas::{Canvas, Diagram, Request};
use super::controls::{self, Controls};
use super::inspector;
use super::names::Names;
use super::selection::Selection;
use super::shelf;
use crate::inputs::clip_choice::free_name;
use crate::viewer::graph::motions::{self, MotionKind};
use crate::viewer::graph::{Board, Picking, Root, Scope, editing};
use crate::viewer::panels::theme;
use crate::viewer::state::State;

/// The cross-fade when a state is clicked.
const FADE_SECONDS: f32 = 0.2;
/// With more states than this, they can be searched.
const MOST_AT_A_GLANCE: usize = 12;

#[derive(Default)]
pub struct Editor {
    scope: Option<Scope>,
    selection: Selection,
    canvas: Canvas,
    controls: Controls,
    /// What is typed to find a clip, and to find a state.
    search: String,
    sought: String,
}

fn of_layer(name: &str) -> Scope {
    Scope {
        root: Root::Layer(name.to_owned()),
        path: Vec::new(),
    }
}

impl Editor {
    pub fn has_diagram(state: &State) -> bool {
        !editing::layers(&state.work.graph).is_empty()
    }

    /// The machine that is shown. If that has gone, it is the base layer.
    fn board(&mut self, file: &GraphFile) -> Option<Board> {
        let base = of_layer(&editing::layers(file).first()?.name);
        let board = (self.scope.as_ref().and_then(|scope| Board::of(file, scope)))
            .or_else(|| Board::of(file, &base))?;
        self.go_to(board.scope.clone());
        Some(board)
    }

    fn go_to(&mut self, scope: Scope) {
        if self.scope.replace(scope.clone()) != Some(scope) {
            self.selection = Selection::Nothing;
        }
    }

    /// The inspector's page.
    pub fn page(&mut self, ui: &mut Ui, state: &mut State) {
        controls::troubles(ui, state);
        let Some(board) = self.board(&state.work.graph) else {
            return self.beginning(ui, state);
        };
        self.scope = Some(inspector::show(ui, state, board, &mut self.selection));
        if self.selection != Selection::Layer && matches!(state.picking, Picking::Mask(_)) {
            state.picking = Picking::Nothing;
        }
        self.controls.show(ui, state);
    }

    fn beginning(&mut self, ui: &mut Ui, state: &mut State) {
        ui.label("A graph says what the character plays, and when. This one has none yet.");
        ui.add_space(6.0);
        let proposal = ui.button("Propose locomotion");
        ui.weak("Finds an idle and gaits among the clips, for a character that the game steers.");
        ui.add_space(6.0);
        let motion = if ui.button("Start from nothing").clicked() {
            Some(MotionEntry::Nothing)
        } else if proposal.clicked() {
            locomotion(state).map_err(|error| state.report(&error)).ok()
        } else {
            None
        };
        if let Some(motion) = motion {
            let mut file = state.work.graph.clone();
            file.layers.push(LayerEntry::new("body".to_owned(), motion));
            state.set_graph(file);
            state.show_graph();
            *self = Self::default();
        }
    }

    /// The panel beside the picture.
    pub fn diagram(&mut self, ui: &mut Ui, state: &mut State) {
        self.layer_tabs(ui, state);
        let Some(before) = self.board(&state.work.graph) else {
            return;
        };
        let (mut board, mut names) = (before.clone(), Names::new(state));
        let mut added = self.toolbar(ui, &board, &mut names);
        let activity = Activity::of(state, &board.scope);
        let frame = Frame::new().inner_margin(egui::vec2(0.0, 4.0));
        Panel::bottom("shelf")
            .frame(frame)
            .resizable(false)
            .exact_size(146.0)
            .show_separator_line(false)
            .show(ui, |ui| {
                activity.summary(ui);
                let clicked = shelf::show(ui, &mut self.search, &names.clips);
                added = clicked
                    .map(|clip| (clip.clone(), MotionEntry::Clip(clip)))
                    .or(added.take());
            });
        let mut diagram = Diagram {
            fault: state
                .graph_fault
                .as_ref()
                .and_then(|fault| Some((place_of(fault)?, fault.to_string()))),
            board: &mut board,
            selection: &mut self.selection,
            names: &mut names,
            activity: &activity,
            added,
        };
        let request = self.canvas.show(ui, &mut diagram);
        if !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(egui::Key::Delete)) {
            inspector::remove(&mut board, &mut self.selection);
        }
        let mut scope = board.scope.clone();
        if board != before {
            let mut file = state.work.graph.clone();
            board.store(&mut file);
            names.declare_in(&mut file);
            state.set_graph(file);
        }
        match request {
            Some(Request::Enter(name)) => {
                scope.path.push(name);
                self.go_to(scope);
            }
            Some(Request::Play(name)) => play(state, &scope, &name),
            None => {}
        }
    }

    fn layer_tabs(&mut self, ui: &mut Ui, state: &mut State) {
        let layers = Vec::from_iter(
            editing::layers(&state.work.graph)
                .iter()
                .map(|own| own.name.clone()),
        );
        let root = self.scope.as_ref().map(|own| own.root.clone());
        let fault = state
            .graph_fault
            .as_ref()
            .and_then(place_of)
            .unwrap_or_default()
            .to_owned();
        let tab = |ui: &mut Ui, text: &str, own: Root, place: &str| {
            let color = if fault.starts_with(place) {
                theme::ERROR
            } else {
                egui::Color32::PLACEHOLDER
            };
            ui.selectable_label(
                root.as_ref() == Some(&own),
                egui::RichText::new(printable(text)).color(color),
            )
        };
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for name in &layers {
                let index = state
                    .work
                    .graph
                    .layers
                    .iter()
                    .position(|own| own.name == *name);
                let button = tab(
                    ui,
                    name,
                    Root::Layer(name.clone()),
                    &format!("$.layers[{}]", index.unwrap_or(usize::MAX)),
                );
                if theme::named(button, &printable(format!("Layer {name}"))).clicked() {
                    self.go_to(of_layer(name));
                    self.selection = Selection::Layer;
                }
            }
            if theme::named(ui.button("+"), "Add a layer")
                .on_hover_text("Add a layer")
                .clicked()
            {
                let name = free_name("layer", |name| layers.iter().any(|own| own == name));
                let mut file = state.work.graph.clone();
                file.layers
                    .push(LayerEntry::new(name.clone(), MotionEntry::Nothing));
                state.set_graph(file);
                self.go_to(of_layer(&name));
                self.selection = Selection::Layer;
            }
            ui.separator();
            let actions = tab(ui, "Actions", Root::Actions, "$.actions")
                .on_hover_text("What the game plays on demand, such as an attack");
            if theme::named(actions, "Edit the actions").clicked() {
                self.go_to(Scope::default());
            }
        });
    }

    /// Gives a state to add.
    fn toolbar(
        &mut self,
        ui: &mut Ui,
        board: &Board,
        names: &mut Names,
    ) -> Option<(String, MotionEntry)> {
        let mut added = None;
        ui.horizontal(|ui| {
            ui.menu_button("Add", |ui| {
                let kinds = [
                    (MotionKind::Nothing, "rest"),
                    (MotionKind::Line, "blend"),
                    (MotionKind::Plane, "blend"),
                    (MotionKind::Random, "random"),
                    (MotionKind::Machine, "machine"),
                ];
                for (kind, name) in kinds {
                    let is_possible = board.has_transitions()
                        || ![MotionKind::Nothing, MotionKind::Machine].contains(&kind);
                    if is_possible && ui.button(kind.label()).clicked() {
                        let first = &names.plainest_clip();
                        let float = |name: &str| {
                            names.find_or_add(name, sinew::documents::ParameterType::Float)
                        };
                        added = Some((
                            name.to_owned(),
                            motions::short(motions::converted(
                                &MotionSettings::new(),
                                kind,
                                first,
                                float,
                            )),
                        ));
                    }
                }
            });
            if ui
                .button("Fit")
                .on_hover_text("Bring all of the states into view")
                .clicked()
            {
                self.canvas.fit(&board.scope);
            }
            if board.states().len() > MOST_AT_A_GLANCE {
                self.finder(ui, board);
            }
            let path = &board.scope.path;
            if let Some((_, outer)) = path.split_last() {
                if ui.button("Go up").clicked() {
                    self.go_to(Scope {
                        path: outer.to_vec(),
                        ..board.scope.clone()
                    });
                }
                ui.add(egui::Label::new(printable(path.join(" / "))).truncate());
            }
        });
        added
    }

    /// Selects the first state that has what is typed in its name, and brings it into view.
    fn finder(&mut self, ui: &mut Ui, board: &Board) {
        let before = self.sought.clone();
        let size = egui::vec2(140.0, theme::ROW_HEIGHT);
        let field = ui.allocate_ui(size, |ui| {
            theme::search(ui, &mut self.sought, "Find a state")
        });
        let found = board.states().iter().find(|(name, _)| (field.inner)(name));
        if let Some((name, _)) = found.filter(|_| self.sought != before && !self.sought.is_empty())
        {
            self.selection = Selection::State(name.clone());
            self.canvas.look_at(name);
        }
    }
}

fn place_of(fault: &sinew::Error) -> Option<&str> {
    match fault {
        sinew::Error::UnknownName { place, .. } => place.as_deref(),
        sinew::Error::Invalid { place, .. } => Some(place),
        _ => None,
    }
}

/// One that the last good graph lacks is only selected.
fn play(state: &mut State, scope: &Scope, name: &str) {
    let name = scope.full_name(name);
    if state.player().is_none() {
        state.show_graph();
    }
    state.steer(|animator| {
        match &scope.root {
            Root::Layer(layer) => {
                _ = animator
                    .layer_mut(layer)
                    .and_then(|mut own| own.cross_fade(&name, FADE_SECONDS))
            }
            Root::Actions => _ = animator.perform(&name),
        }
        Ok(())
    });
}

/// A machine with one state of gaits. Loops that were cut here go before the files' own clips.
fn locomotion(state: &State) -> anyhow::Result<MotionEntry> {
    let document = &state.document;
    let anatomy = (document.rigs[0].anatomy())
        .map_err(|why| anyhow::anyhow!("Only what stands on legs has gaits: {why}"))?;
    let all = document.exported_clips();
    let copies = document
        .kept_clips()
        .zip(&all)
        .filter(|&(clip, _)| document.key(clip).copy > 0);
    let copies = Vec::from_iter(copies.map(|(_, clip)| clip.clone()));
    let idle = propose_gaits(anatomy, &all).first().copied().cloned();
    let with_idle = Vec::from_iter(copies.iter().cloned().chain(idle));
    let mut proposals = [&copies, &with_idle, &all]
        .into_iter()
        .map(|clips| propose_gaits(anatomy, clips));
    let gaits = proposals.find(|own| !own.is_empty()).ok_or_else(|| {
        anyhow::anyhow!("No idle and gait were found among the clips. Add some, or cut them from a take with Find loops on the Edit tab")
    })?;
    let clips = Vec::from_iter(gaits.iter().map(|clip| clip.name().to_owned()));
    let mut machine = MotionSettings::new();
    let moving = motions::short(motions::converted(
        &machine,
        MotionKind::Gaits,
        &clips,
        str::to_owned,
    ));
    machine
        .states
        .get_or_insert_default()
        .insert("move", moving);
    machine.start = Some("move".to_owned());
    Ok(motions::short(machine))
}
