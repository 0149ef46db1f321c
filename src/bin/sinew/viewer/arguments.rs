//! The viewer's command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use sinew::import::printable;

use super::document::Document;
use super::state::State;
use crate::commands::render;
use crate::host;
use crate::host::output;
use crate::host::progress::Progress;
use crate::inputs::input::Input;
use crate::inputs::subject::Subject;
use crate::sources::GraphText;
use crate::stage::crowd::Formation;
use crate::stage::scene::Drawing;

const CONTROLS: &str = "drag: orbit   right-drag: pan   wheel: zoom   F: frame   \
Space: pause   N, P: next, previous clip   H: all keys   Esc: quit";

#[derive(clap::Args)]
#[group(id = "viewer")]
pub struct Arguments {
    #[command(flatten)]
    pub input: Input,
    /// The clip to start with, by name or index
    #[arg(long)]
    clip: Option<String>,
    /// Play a graph file, and reload it whenever it is saved
    #[arg(long, value_name = "JSON", conflicts_with_all = ["clip", "crowd"])]
    graph: Option<PathBuf>,
    #[command(flatten)]
    pub drawing: Drawing,
}

impl Arguments {
    fn clip(&self, character: &Subject) -> Result<Option<usize>> {
        self.clip
            .as_deref()
            .map(|wanted| character.clip_index(wanted))
            .transpose()
    }

    /// What stands in for the window where there is no display.
    pub fn write_gif(&self) -> Result<()> {
        let character = match self.input.document()? {
            Some(_) => Document::open(self.input.clone(), &Progress::in_terminal())?.exported(),
            None => self.input.load()?,
        };
        let take = render::Take {
            clip: self.clip(&character)?,
            look: render::Look {
                drawing: self.drawing,
                ..Default::default()
            },
            size: render::GIF_SIZE,
            ..Default::default()
        };
        ensure!(
            self.graph.is_none(),
            "there is no display to play the graph on; `sinew check FILE --graph JSON` needs none"
        );
        let path = host::unused_name(&self.input.stem(), "gif")?;
        output::report("note", "there is no display, so a GIF is being rendered");
        render::write_gif(&character, &take, &path, &Progress::in_terminal())?;
        let path = printable(path.to_string_lossy());
        output::print(format_args!(
            "There is no display, so the animation is in {path}"
        ))
    }

    /// The viewer as the command line asks for it.
    pub fn first_state(&self, document: Document, context: &egui::Context) -> Result<State> {
        let misfit = document
            .rigs
            .iter()
            .find_map(|rig| rig.retarget_error.as_ref());
        // A document's mistakes are for mending in the viewer.
        if let Some(error) = misfit.or(document.repair_error.as_ref())
            && document.opened_from.is_none()
        {
            bail!("{error}");
        }
        let character = &document.character;
        for warning in &character.warnings {
            output::report("warning", printable(warning));
        }
        let clip = self.clip(character)?;
        let crowd = self
            .drawing
            .crowd
            .map(|count| Formation::new(&character.model, count, clip))
            .transpose()?;
        output::print(CONTROLS)?;

        let mut state = State::new(document, context);
        if clip.is_some() {
            state.play_clip(clip);
        }
        state.show_crowd(crowd);
        if let Some(path) = &self.graph {
            let text = GraphText::read(path)?;
            (state.document.definition(&text.graph)).with_context(|| path.display().to_string())?;
            state.take_graph(text);
        } else if clip.is_none() && state.crowd.is_none() {
            state.show_any_graph();
        }
        state.keep_drafts(host::DraftStore::of_user());
        for warning in state
            .player()
            .iter()
            .flat_map(|player| &player.shown.warnings)
        {
            output::report("warning", warning);
        }
        Ok(state)
    }
}
