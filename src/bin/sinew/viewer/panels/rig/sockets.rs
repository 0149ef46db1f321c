//! The list of sockets, and the form for one with its prop.

use egui::Ui;
use sinew::documents::{NodeEntry, RigEntry, ShortOr, SocketEntry};
use sinew::glam::Vec3;
use sinew::import::printable;

use crate::inputs::clip_choice::free_name;
use crate::inputs::subject::file_name;
use crate::viewer::graph::editing::{keys, replace};
use crate::viewer::panels::graph::node_words;
use crate::viewer::panels::{fields, theme};
use crate::viewer::purpose::Purpose;
use crate::viewer::rigging::RigPart;
use crate::viewer::state::State;

/// Buttons for a humanoid's palms and for the selected joint. Gives the one that was clicked.
pub fn node_buttons(ui: &mut Ui, state: &State, purpose: &str) -> Option<NodeEntry> {
    let palms = [("right palm", "rightPalm"), ("left palm", "leftPalm")].into_iter();
    let palms = palms.filter(|_| state.document.humanoid().is_some());
    let palms = palms.map(|(label, name)| (label.to_owned(), NodeEntry::Name(name.to_owned())));
    let selected = (state.joint).map(|joint| {
        (
            state.document.node_label(joint),
            NodeEntry::of(state.model.skeleton(), joint),
        )
    });
    let mut clicked = None;
    ui.horizontal(|ui| {
        ui.weak("Add one on");
        for (label, node) in palms.chain(selected) {
            let button = theme::named(
                ui.add(egui::Button::new(&label).truncate()),
                &format!("{purpose} on {label}"),
            );
            clicked = button.clicked().then_some(node).or(clicked.take());
        }
        if state.joint.is_none() {
            ui.add(egui::Label::new(egui::RichText::new("a selected joint").weak()).truncate());
        }
    });
    clicked
}

pub fn show(ui: &mut Ui, state: &mut State) {
    theme::section(ui, "Sockets");
    let mut rig = state.rig();
    if let Some(node) = node_buttons(ui, state, "Socket") {
        let name = free_name("grip", |name| rig.sockets.get(name).is_some());
        rig.sockets.insert(&name, ShortOr::Short(node));
        (state.rigging.selected, state.joint) = (Some(RigPart::Socket(name)), None);
    }
    for (name, entry) in rig.sockets.entries.clone() {
        let socket = entry.full(|node| SocketEntry::new(node.clone()));
        let is_selected = state.rigging.socket() == Some(&name);
        ui.horizontal(|ui| {
            if fields::remove_button(ui, &format!("the socket {name}")) {
                rig.sockets.remove(&name);
                state.work.props.remove(&name);
                state.rigging.selected = None;
            }
            if theme::row(
                ui,
                is_selected,
                &printable(&name),
                &node_words(&socket.node),
            )
            .clicked()
            {
                state.rigging.selected = (!is_selected).then(|| RigPart::Socket(name.clone()));
            }
        });
        if is_selected && rig.sockets.get(&name).is_some() {
            ui.indent(&name, |ui| form(ui, state, &mut rig, &name, socket));
        }
    }
    state.set_rig(rig);
}

fn form(ui: &mut Ui, state: &mut State, rig: &mut RigEntry, name: &str, mut socket: SocketEntry) {
    let before = socket.clone();
    let new_name = fields::row(ui, "Name", |ui| fields::name(ui, "Its name", name));
    fields::row(ui, "Prop", |ui| {
        if ui.button("Choose…").clicked() {
            state.files.chooser.choose(Purpose::Prop);
        }
        let prop = state.work.props.get(name).map(|path| file_name(path));
        if prop.is_some() && fields::remove_button(ui, "the prop") {
            state.work.props.remove(name);
        }
        ui.add(egui::Label::new(prop.unwrap_or("or drop a model".to_owned())).truncate());
    });
    let mut scale = socket.scale.map_or(1.0, |own| own[0]);
    fields::row(ui, "Scale", |ui| {
        let step = 0.01 * scale.abs().max(0.01);
        if fields::number(ui, "Scale of the socket", &mut scale, 0.001..=1e3, step) {
            socket.scale = Some(Vec3::splat(scale).to_array()).filter(|_| scale != 1.0);
        }
        if ui
            .button("Put it back")
            .on_hover_text("Where its joint is")
            .clicked()
        {
            (socket.translation, socket.rotation, socket.scale) = (None, None, None);
        }
    });
    ui.weak("Drag its arrows and rings in the picture to place it.");
    if socket != before {
        rig.sockets.insert(name, ShortOr::Full(socket));
    }
    let Some(new) = new_name else { return };
    let new = free_name(&new, |name| rig.sockets.get(name).is_some());
    replace(keys(&mut rig.sockets), name, &new);
    for (_, limb) in &mut rig.limbs.entries {
        let (end, holds) = match limb {
            ShortOr::Short(end) => (end, None),
            ShortOr::Full(own) => (&mut own.end, own.holds.as_mut()),
        };
        replace(holds, name, &new);
        if let NodeEntry::Name(end) = end {
            replace([end], name, &new);
        }
    }
    let prop = state.work.props.remove(name);
    state
        .work
        .props
        .extend(prop.map(|path| (new.clone(), path)));
    state.rigging.selected = Some(RigPart::Socket(new));
}
