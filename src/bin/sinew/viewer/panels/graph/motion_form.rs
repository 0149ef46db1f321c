//! The form for a motion, and for those within it.

use egui::Ui;
use sinew::documents::{
    MotionEntry, MotionSettings, ParameterType, Place, ReferenceEntry, ReferenceName, RepeatMode,
};
use sinew::import::printable;

use super::blend_form;
use super::names::Names;
use crate::viewer::graph::motions::{self, KINDS, MotionKind};
use crate::viewer::panels::fields;

const NUMBERS: [ParameterType; 2] = [ParameterType::Float, ParameterType::Int];

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    State,
    Action,
    /// Within a blend or a choice.
    Inner,
}

/// What is not touched stays in the form that it was written in.
pub fn show(ui: &mut Ui, entry: &mut MotionEntry, own_use: Use, names: &mut Names) {
    let before = motions::full(entry);
    let mut own = before.clone();
    fields::note(ui, own.note.as_deref());
    kind(ui, &mut own, own_use, names);
    source(ui, &mut own, names);
    blend_form::show(ui, &mut own);
    inner_motions(ui, &mut own, names);
    if ![MotionKind::Nothing, MotionKind::Machine].contains(&MotionKind::of(&own)) {
        settings(ui, &mut own, own_use, names);
    }
    if own != before {
        *entry = motions::short(own);
    }
}

fn kind(ui: &mut Ui, own: &mut MotionSettings, own_use: Use, names: &mut Names) {
    let before = MotionKind::of(own);
    let is_offered = |&(kind, _): &(MotionKind, &str)| match kind {
        _ if kind == before => true,
        MotionKind::Include => false,
        MotionKind::Matching => own_use == Use::State && names.has_database,
        MotionKind::Nothing | MotionKind::Machine | MotionKind::Gaits => own_use == Use::State,
        _ => true,
    };
    let (mut kind, options) = (before, Vec::from_iter(KINDS.into_iter().filter(is_offered)));
    fields::row(ui, "Plays", |ui| {
        fields::among(ui, "Kind of motion", &mut kind, &options)
    });
    if kind != before {
        let mut clips = motions::clips_of(&motions::short(own.clone()));
        if clips.is_empty() {
            clips = names.plainest_clip();
        }
        let of_type = if kind == MotionKind::Select {
            ParameterType::Int
        } else {
            ParameterType::Float
        };
        *own = motions::converted(own, kind, &clips, |name| names.find_or_add(name, of_type));
    }
}

fn source(ui: &mut Ui, own: &mut MotionSettings, names: &mut Names) {
    if let Some(clip) = &mut own.clip {
        fields::row(ui, "Clip", |ui| {
            fields::among_names(ui, "Its clip", clip, &names.clips)
        });
    }
    let along = own
        .blend_1d
        .iter_mut()
        .chain(&mut own.blend_by_speed)
        .map(|name| ("By", name));
    for (label, name) in along.chain(
        ["Across, by", "Up, by"]
            .into_iter()
            .zip(own.blend_2d.iter_mut().flatten()),
    ) {
        fields::row(ui, label, |ui| names.choose(ui, label, name, &NUMBERS));
    }
    if let Some(name) = &mut own.select {
        fields::row(ui, "By", |ui| {
            names.choose(ui, "By", name, &[ParameterType::Int, ParameterType::Bool])
        });
    }
    if let Some(matching) = &mut own.matching {
        fields::optional_text(ui, "Tag", &mut matching.tag, "takes without one");
    }
    if let Some(path) = &own.include {
        fields::row(ui, "File", |ui| ui.label(printable(path)));
    }
}

fn inner_motions(ui: &mut Ui, own: &mut MotionSettings, names: &mut Names) {
    let is_random = own.random.is_some();
    let Some(all) = motions::inner_mut(own) else {
        return;
    };
    let mut removed = None;
    for (index, entry) in all.iter_mut().enumerate() {
        let (id, before) = (ui.make_persistent_id(index), motions::full(entry));
        let mut inner = before.clone();
        let fold =
            egui::collapsing_header::CollapsingState::load_with_default_open(ui.ctx(), id, false);
        let header = fold.show_header(ui, |ui| {
            match &mut inner.clip {
                Some(clip) => {
                    fields::among_names(ui, &format!("Motion {}", index + 1), clip, &names.clips)
                }
                None => _ = ui.label(MotionKind::of(&before).label()),
            }
            let places = match &mut inner.at {
                Some(Place::Along(x)) => std::slice::from_mut(x),
                Some(Place::Point(point)) => point,
                None => &mut [],
            };
            for (axis, place) in ["x", "y"].into_iter().zip(places) {
                fields::number(
                    ui,
                    &format!("{axis} of motion {}", index + 1),
                    place,
                    f32::MIN..=f32::MAX,
                    0.01,
                );
            }
            let mut chance = inner.chance.unwrap_or(1.0);
            if is_random && fields::number(ui, "Chance", &mut chance, 0.0..=1e3, 0.02) {
                inner.chance = Some(chance);
            }
            removed = fields::remove_button(ui, &format!("motion {}", index + 1))
                .then_some(index)
                .or(removed);
        });
        if inner != before {
            *entry = motions::short(inner);
        }
        header.body(|ui| ui.push_id(index, |ui| show(ui, entry, Use::Inner, names)));
    }
    removed.into_iter().for_each(|index| _ = all.remove(index));
    let mut added = "Add a clip".to_owned();
    fields::row(ui, "", |ui| {
        fields::among_names(ui, "Add a clip", &mut added, &names.clips)
    });
    if added != "Add a clip" {
        motions::add_clip(own, &added);
    }
}

fn settings(ui: &mut Ui, own: &mut MotionSettings, own_use: Use, names: &mut Names) {
    if ![MotionKind::Gaits, MotionKind::Matching].contains(&MotionKind::of(own)) {
        fields::setting(ui, "Its speed", &mut own.speed, 1.0, -20.0..=20.0, "×");
        if own_use != Use::Inner {
            fields::optional_name(
                ui,
                "Speed from",
                &mut own.speed_from,
                &names.of_type(ParameterType::Float),
                "No parameter",
            );
            let usual = if own_use == Use::Action {
                "Once"
            } else {
                "As its clips say"
            };
            let modes = [
                (None, usual),
                (Some(RepeatMode::Loop), "In a loop"),
                (Some(RepeatMode::PingPong), "To and fro"),
                (Some(RepeatMode::Once), "One time"),
            ];
            let offered = 3 + usize::from(own_use != Use::Action || own.repeat == modes[3].0);
            fields::row(ui, "Repeats", |ui| {
                fields::among(ui, "Repeats", &mut own.repeat, &modes[..offered])
            });
        }
    }
    if own_use == Use::Action {
        fields::optional_name(
            ui,
            "On the layer",
            &mut own.layer,
            names.layers.get(1..).unwrap_or_default(),
            names.layers.first().map_or("The first", String::as_str),
        );
        fields::setting(ui, "Blend in", &mut own.blend_in, 0.1, 0.0..=10.0, "s");
        fields::setting(ui, "Blend out", &mut own.blend_out, 0.2, 0.0..=10.0, "s");
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut own.mirrored, "Mirrored");
        let mut is_additive = own.difference_from.is_some();
        if own.clip.is_some()
            && ui
                .checkbox(&mut is_additive, "As a difference")
                .on_hover_text("From its first pose, for an additive layer")
                .changed()
        {
            own.difference_from =
                is_additive.then_some(ReferenceEntry::Named(ReferenceName::Start));
        }
        if own_use == Use::Action {
            ui.checkbox(&mut own.inertial, "Inertial");
        }
    });
}
