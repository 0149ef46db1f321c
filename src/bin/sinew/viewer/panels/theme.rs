//! The panels' colours, and the widgets that they share.

use egui::{Color32, RichText, Ui, vec2};

use crate::stage::frames::Frames;

pub const PANEL: Color32 = Color32::from_rgb(33, 35, 41);
pub const WELL: Color32 = Color32::from_rgb(23, 24, 29);
pub const ACCENT: Color32 = Color32::from_rgb(112, 172, 255);
pub const KEY: Color32 = Color32::from_rgb(255, 222, 110);
pub const ERROR: Color32 = Color32::from_rgb(255, 128, 128);
pub const LIVE: Color32 = Color32::from_rgb(50, 82, 132);
pub const FAINT: Color32 = Color32::from_rgb(138, 143, 156);
/// For x, y and z.
pub const COMPONENTS: [Color32; 3] = [
    Color32::from_rgb(240, 110, 115),
    Color32::from_rgb(125, 205, 115),
    ACCENT,
];
pub const ROW_HEIGHT: f32 = 20.0;

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // Or a field would keep the keys, and Ctrl+Z, through a drag elsewhere.
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses
    });
    context.global_style_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size.y = ROW_HEIGHT;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = WELL;
        visuals.selection.bg_fill = LIVE;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        visuals.weak_text_color = Some(FAINT);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        visuals.widgets.noninteractive.bg_stroke.color = Color32::from_rgb(50, 53, 61);
        let idle = &mut visuals.widgets.inactive;
        idle.fg_stroke.color = Color32::from_gray(210);
        idle.bg_fill = Color32::from_rgb(58, 62, 72);
        idle.weak_bg_fill = Color32::from_rgb(48, 51, 60);
    });
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title).strong());
}

/// A row of options, of which one is chosen. Gives whether that changed.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) -> bool {
    let before = *value;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &(option, label) in options {
            ui.selectable_value(value, option, label);
        }
    });
    *value != before
}

/// A button that stays down until it is clicked again.
pub fn latch(ui: &mut Ui, is_down: &mut bool, label: &str, hint: &str) {
    let button = ui.add(egui::Button::new(label).selected(*is_down));
    *is_down ^= button.on_hover_text(hint).clicked();
}

/// A search box. Gives the test for a name.
pub fn search(ui: &mut Ui, text: &mut String, hint: &str) -> impl Fn(&str) -> bool + use<> {
    let field = ui.add(
        egui::TextEdit::singleline(text)
            .hint_text(hint)
            .desired_width(f32::INFINITY),
    );
    named(field, hint);
    let wanted = text.trim().to_lowercase();
    move |name| name.to_lowercase().contains(&wanted)
}

/// A list's row, as wide as the list, with a quiet `detail` on its right.
pub fn row(ui: &mut Ui, selected: bool, label: &str, detail: &str) -> egui::Response {
    let button = egui::Button::selectable(selected, label)
        .right_text(RichText::new(detail).weak())
        .truncate();
    let row = ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT)));
    copyable(&row, label);
    named(row, label)
}

/// A scrolling list that makes only the rows in view, and brings the row `reveal` into view.
pub fn list(
    ui: &mut Ui,
    count: usize,
    reveal: Option<usize>,
    mut show_row: impl FnMut(&mut Ui, usize),
) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut area = egui::ScrollArea::vertical().auto_shrink(false);
    if let Some(row) = reveal {
        area = area.vertical_scroll_offset(
            (row as f32 * (ROW_HEIGHT + 1.0) - ui.available_height() / 2.0).max(0.0),
        );
    }
    area.show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
        rows.for_each(|row| show_row(ui, row))
    });
}

/// Offers `text` for the clipboard in the menu that a right click opens.
pub fn copyable(response: &egui::Response, text: &str) {
    response.context_menu(|ui| {
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(text.to_owned());
        }
    });
}

/// Gives a widget without a caption the name that screen readers say.
pub fn named(response: egui::Response, name: &str) -> egui::Response {
    response
        .ctx
        .accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// A field for a frame's number, over a time. Gives whether it was changed.
pub fn frame_field(
    ui: &mut Ui,
    name: &str,
    time: &mut f32,
    frames: &Frames,
    [first, last]: [f32; 2],
) -> bool {
    let mut frame = frames.at(*time);
    let field = egui::DragValue::new(&mut frame)
        .range(frames.at(first)..=frames.at(last))
        .clamp_existing_to_range(false);
    let is_changed = named(
        ui.add(
            field
                .speed(0.2)
                .fixed_decimals(0)
                .update_while_editing(false),
        ),
        name,
    )
    .changed();
    if is_changed {
        *time = frames.time_of(frame.round()).min(last).max(first);
    }
    is_changed
}

/// Pointing down, or else to the right, in the colour of `button`.
pub fn triangle(ui: &mut Ui, button: &egui::Response, at: egui::Pos2, points_down: bool) {
    let icon = button
        .clone()
        .with_new_rect(egui::Rect::from_center_size(at, vec2(10.0, 10.0)));
    egui::collapsing_header::paint_default_icon(ui, f32::from(points_down), &icon);
}

/// A list that drops down, and stays this wide however long its `label`s are.
pub fn drop_down(
    ui: &mut Ui,
    name: &str,
    width: f32,
    chosen: &mut usize,
    count: usize,
    label: impl Fn(usize) -> String,
) {
    ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| {
        let list = egui::ComboBox::from_id_salt(name)
            .width(width)
            .height(400.0)
            .truncate();
        named(list.show_index(ui, chosen, count, label), name);
    });
}
