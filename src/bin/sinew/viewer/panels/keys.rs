//! The keyboard's shortcuts, and the overlay that lists them.

use egui::{Event, Key, Ui};
use sinew::glam::Vec2;

use crate::host;
use crate::stage::framing::Side;
use crate::viewer::graph::Picking;
use crate::viewer::purpose::Purpose;
use crate::viewer::saving::{ExportOptions, Leaving, Saving};
use crate::viewer::state::State;

const HELP: [(&str, &str); 22] = [
    ("Drag", "Orbit"),
    ("Right-drag", "Pan"),
    (
        "Wheel, or two fingers",
        "Zoom the picture, the timeline or the diagram",
    ),
    ("Drag a state's knob", "Draw a transition"),
    ("Click", "Select a joint; on the Skin tab, a vertex"),
    ("Drag the selected joint", "Move a hand or foot with IK"),
    ("Drag its ring", "Rotate it"),
    ("Space", "Play or pause"),
    ("Left, Right", "Step by a frame; with Shift, by a key"),
    ("N, P", "Next and previous clip"),
    ("F", "Frame the character"),
    ("1, 2, 3, 0", "Front, side, top and perspective views"),
    ("B, W", "Bones, wireframe"),
    ("W, A, S, D", "On the Drive tab, steer; with Shift, run"),
    ("Ctrl+Z, Ctrl+Y", "Undo and redo an edit"),
    (
        "Delete",
        "Remove the selected event, window, state or transition",
    ),
    ("Ctrl+E", "Export"),
    ("Ctrl+O", "Open a file"),
    ("Ctrl+S", "Save the document"),
    ("Ctrl+P", "Save a PNG"),
    ("H", "This help"),
    ("Esc", "Close this help, or quit"),
];

pub fn obey(ui: &Ui, state: &mut State, help: &mut bool) {
    // A widget that was reached with Tab keeps the keys that work it.
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    let is_driving = state.driver().is_some();
    if is_driving {
        steer(ui, state, has_focus);
    }
    for event in ui.input(|input| input.events.clone()) {
        let Event::Key {
            key,
            pressed: true,
            modifiers,
            repeat,
            ..
        } = event
        else {
            continue;
        };
        let duration = state.duration();
        match key {
            Key::O if modifiers.command => state.files.chooser.choose(Purpose::Open),
            Key::S if modifiers.command => state.save_work(),
            Key::P if modifiers.command => state.wants_png = true,
            Key::E if modifiers.command => {
                state.ask_to_save(Saving::Export(ExportOptions::default()))
            }
            Key::Z if modifiers.command && !modifiers.shift => state.undo(),
            Key::Z | Key::Y if modifiers.command => state.redo(),
            _ if modifiers.command => {}
            Key::W | Key::ArrowLeft | Key::ArrowRight | Key::N | Key::P if is_driving => {}
            Key::Escape | Key::Space if repeat => {}
            Key::Escape if *help => *help = false,
            Key::Escape if state.mapping.choosing.is_some() => state.mapping.choosing = None,
            Key::Escape if state.picking != Picking::Nothing => state.picking = Picking::Nothing,
            Key::Escape if !host::IS_PAGE => state.leave(Leaving::Quit),
            Key::Delete => state.remove_selected_cue(),
            Key::Space | Key::ArrowLeft | Key::ArrowRight if has_focus => {}
            Key::Space => state.playhead.toggle(duration),
            Key::ArrowLeft | Key::ArrowRight if modifiers.shift => state
                .playhead
                .step_key(&state.motion.keys_of(state.joint), key == Key::ArrowRight),
            Key::ArrowLeft | Key::ArrowRight => state.step_frame(key == Key::ArrowRight),
            Key::N => state.step_clip(1),
            Key::P => state.step_clip(-1),
            Key::F => state.frame(),
            Key::Num1 => state.look_from(Some(Side::Front)),
            Key::Num2 => state.look_from(Some(Side::Left)),
            Key::Num3 => state.look_from(Some(Side::Top)),
            Key::Num0 => state.look_from(None),
            Key::B => state.show.bones ^= true,
            Key::W => state.show.wireframe ^= true,
            Key::H | Key::F1 | Key::Questionmark => *help ^= true,
            _ => {}
        }
    }
}

fn steer(ui: &Ui, state: &mut State, has_focus: bool) {
    let (way, runs) = ui.input(|input| {
        let held = |letter: Key, arrow: Key| {
            f32::from(
                !input.modifiers.command
                    && (input.key_down(letter) || (input.key_down(arrow) && !has_focus)),
            )
        };
        let right = held(Key::D, Key::ArrowRight) - held(Key::A, Key::ArrowLeft);
        let up = held(Key::W, Key::ArrowUp) - held(Key::S, Key::ArrowDown);
        (Vec2::new(right, up), input.modifiers.shift)
    });
    state.push_stick(way, runs);
}

pub fn help(ui: &Ui, open: &mut bool) {
    let window = egui::Window::new("Mouse and keys")
        .open(open)
        .collapsible(false)
        .resizable(false);
    window
        .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0])
        .show(ui.ctx(), |ui| {
            egui::Grid::new("keys").spacing([24.0, 2.0]).show(ui, |ui| {
                for (keys, effect) in HELP {
                    ui.strong(keys);
                    ui.label(effect);
                    ui.end_row();
                }
            });
        });
}
