//! The fields of forms that edit a document.

use std::ops::RangeInclusive;

use egui::{ComboBox, DragValue, TextEdit, Ui, vec2};
use sinew::import::printable;

use super::theme;

const LABEL_WIDTH: f32 = 92.0;
const LIST_WIDTH: f32 = 160.0;

/// A line of a form, whose fields start in one column.
pub fn row<R>(ui: &mut Ui, label: &str, fields: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, theme::ROW_HEIGHT), layout, |ui| {
            ui.set_min_width(LABEL_WIDTH);
            let text = ui.add(egui::Label::new(egui::RichText::new(label).weak()).truncate());
            // Its field has that name.
            theme::named(text, "");
        });
        ui.push_id(label, fields).inner
    });
    line.inner
}

/// Gives what was typed once the field is left, so that no half of a name is ever used.
pub fn text(ui: &mut Ui, name: &str, current: &str, hint: &str, width: f32) -> Option<String> {
    let id = ui.make_persistent_id((name, current));
    let mut typed = ui
        .data_mut(|data| data.remove_temp(id))
        .unwrap_or(current.to_owned());
    let field = TextEdit::singleline(&mut typed)
        .id(id)
        .hint_text(hint)
        .char_limit(60);
    let field = theme::named(ui.add(field.desired_width(width)), name);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    Some(typed.trim().to_owned())
        .filter(|new| field.lost_focus() && !is_cancelled && new != current)
}

/// As [`text`], for what must have a name.
pub fn name(ui: &mut Ui, name: &str, current: &str) -> Option<String> {
    text(ui, name, current, "", LIST_WIDTH - 8.0).filter(|new| !new.is_empty() && new != "note")
}

pub fn optional_text(ui: &mut Ui, label: &str, value: &mut Option<String>, hint: &str) {
    let typed = row(ui, label, |ui| {
        text(
            ui,
            label,
            value.as_deref().unwrap_or_default(),
            hint,
            LIST_WIDTH - 8.0,
        )
    });
    typed
        .into_iter()
        .for_each(|new| *value = Some(new).filter(|new| !new.is_empty()));
}

/// `step` is how much a point of a drag changes it.
pub fn number(
    ui: &mut Ui,
    name: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    step: f32,
) -> bool {
    let field = DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false);
    let field = field
        .speed(step)
        .max_decimals(4)
        .update_while_editing(false);
    theme::named(ui.add(field), name).changed()
}

/// A line for a key that is left out while it has its `usual` value.
pub fn setting(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<f32>,
    usual: f32,
    range: RangeInclusive<f32>,
    unit: &str,
) {
    let mut shown = value.unwrap_or(usual);
    let step = 0.01 * shown.abs().max(usual.abs()).max(0.05);
    row(ui, label, |ui| {
        if number(ui, label, &mut shown, range, step) {
            *value = Some(shown).filter(|&own| own != usual);
        }
        ui.weak(unit);
    });
}

/// A switch, and while it is on, its number.
pub fn optional(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<f32>,
    first: f32,
    style: fn(DragValue<'_>) -> DragValue<'_>,
) {
    let mut is_on = value.is_some();
    if ui.checkbox(&mut is_on, label).changed() {
        *value = is_on.then_some(first);
    }
    if let Some(number) = value {
        ui.add(style(
            DragValue::new(number)
                .clamp_existing_to_range(false)
                .update_while_editing(false),
        ));
    }
}

/// A list that drops down. `items` adds its rows.
pub fn list(ui: &mut Ui, name: &str, shown: &str, items: impl FnOnce(&mut Ui)) {
    ui.allocate_ui(vec2(LIST_WIDTH, theme::ROW_HEIGHT), |ui| {
        let list = ComboBox::from_id_salt(name)
            .width(LIST_WIDTH)
            .height(360.0)
            .truncate();
        theme::named(
            list.selected_text(printable(shown))
                .show_ui(ui, items)
                .response,
            name,
        );
    });
}

pub fn among<T: Clone + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, options: &[(T, &str)]) {
    let shown = options
        .iter()
        .find(|own| own.0 == *value)
        .map_or("", |own| own.1);
    list(ui, name, shown, |ui| {
        for (option, label) in options {
            ui.selectable_value(value, option.clone(), printable(label));
        }
    });
}

pub fn among_names(ui: &mut Ui, name: &str, value: &mut String, names: &[String]) {
    list(ui, name, &value.clone(), |ui| {
        for option in names {
            ui.selectable_value(value, option.clone(), printable(option));
        }
    });
}

/// A line for one of `names`, or else for what `none` stands for.
pub fn optional_name(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<String>,
    names: &[String],
    none: &str,
) {
    let current = value.clone().filter(|own| !names.contains(own));
    let options = names
        .iter()
        .chain(&current)
        .map(|own| (Some(own.clone()), own.as_str()));
    let options = Vec::from_iter([(None, none)].into_iter().chain(options));
    row(ui, label, |ui| among(ui, label, value, &options));
}

pub fn remove_button(ui: &mut Ui, what: &str) -> bool {
    let button = theme::named(ui.small_button("×"), &printable(format!("Remove {what}")));
    button.on_hover_text("Remove").clicked()
}

pub fn note(ui: &mut Ui, note: Option<&str>) {
    if let Some(text) = note {
        ui.weak(printable(text));
    }
}
