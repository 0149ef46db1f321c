//! What the viewer tells the web page around it.

use serde::Serialize;
use sinew::ModelPose;
use sinew::glam::Mat4;
use wasm_bindgen::prelude::*;
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::WindowAttributes;

use super::state::State;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    fn canvas() -> web_sys::HtmlCanvasElement;
    fn copy(text: &str);
    /// Gives whether the page wants a [`Description`].
    #[wasm_bindgen(js_name = frameDrawn)]
    fn frame_drawn(title: &str, has_unsaved_work: bool) -> bool;
    fn describe(json: &str);
    #[wasm_bindgen(js_name = keepOnly)]
    fn keep_only(paths: Vec<String>);
}

/// What is shown, for the page's tests.
#[derive(Serialize)]
struct Description<'a> {
    clip: Option<usize>,
    time: f32,
    characters: u32,
    is_idle: bool,
    /// Whether it is asking about unsaved work.
    is_asking: bool,
    /// How long the graph has played.
    graph_seconds: Option<f64>,
    notice: Option<&'a str>,
    problems: Vec<&'a str>,
    instructions: &'a str,
    /// Each node's model matrix.
    nodes: Vec<[f32; 16]>,
}

/// The page's style sheet gives the size.
pub fn window_attributes() -> WindowAttributes {
    WindowAttributes::default().with_canvas(Some(canvas()))
}

pub fn copy_text(output: &egui::PlatformOutput) {
    for command in &output.commands {
        if let egui::OutputCommand::CopyText(text) = command {
            copy(text);
        }
    }
}

/// Lets the page free the files that cannot be read again.
fn tell_of_files_in_use(state: &State) {
    if state.files.is_idle()
        && !state.is_updating()
        && state.leaving.is_none()
        && state.conflict.is_none()
    {
        let input = &state.document.reading.input;
        let steps = state.history.steps();
        let textures = steps.flat_map(|work| &work.settings.repairs.textures);
        let images = Vec::from_iter(textures.map(|own| own.image.clone()));
        let paths = input
            .file
            .iter()
            .chain(&input.borrowing.animations)
            .chain(
                state
                    .document
                    .reading
                    .cast
                    .sources
                    .iter()
                    .flat_map(|own| &own.bone_map),
            )
            .chain(&input.borrowing.bone_map)
            .chain(state.file.iter().map(|file| &file.text.path))
            .chain(state.rigging.props.keys())
            .chain(&images);
        keep_only(
            paths
                .map(|path| path.to_string_lossy().into_owned())
                .collect(),
        );
    }
}

pub fn tell_of_frame(state: &State) {
    tell_of_files_in_use(state);
    if !frame_drawn(&state.title(), !state.unsaved_work().is_empty()) {
        return;
    }
    let model = ModelPose::new(&state.pose);
    let nodes = 0..state.model.skeleton().node_count();
    let description = Description {
        clip: state.clip,
        time: state.playhead.time,
        characters: state.crowd.as_ref().map_or(1, |crowd| crowd.count),
        is_idle: state.files.is_idle(),
        is_asking: state.leaving.is_some(),
        graph_seconds: state.player().map(|player| player.time),
        notice: state.notice.as_ref().map(|notice| &*notice.text),
        problems: state
            .document
            .problems
            .iter()
            .map(|problem| problem.kind())
            .collect(),
        instructions: sinew::InstructionSet::active().name(),
        nodes: nodes
            .map(|node| Mat4::from(model.transform(node)).to_cols_array())
            .collect(),
    };
    describe(&serde_json::to_string(&description).expect("it has no maps"));
}
