//! Opening, reloading and saving, off the interface's thread.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sinew::Model;
use sinew::import::Loader;

use super::arrival::{self, Arrival, Open};
use super::chooser::{Answer, Chooser};
use super::comparison::Version;
use super::document::{Document, Reading};
use super::job::{Job, Status};
use super::purpose::Purpose;
use super::watch::Watch;
use super::work::ExportContents;
use crate::host;
use crate::host::progress::Progress;
use crate::inputs::repairs::{Assignment, Repairs};
use crate::inputs::subject::file_name;
use crate::sources::GraphText;

pub enum Outcome {
    Arrived(Box<Arrival>),
    Reloaded(Document),
    Retargeted(Document),
    /// The document's file has changed.
    Reread(Document),
    /// From a draft.
    Restored(Document),
    /// With the socket that it is new for.
    Prop(PathBuf, Model, Option<String>),
    Texture(Assignment),
    Compared(Version),
    Saved(PathBuf),
    Exported {
        path: PathBuf,
        contents: ExportContents,
        warnings: Vec<String>,
    },
    Answered(Answer, Purpose),
}

type Work = Box<dyn FnOnce(Open, &Progress) -> Result<Outcome> + Send>;

struct Task {
    label: String,
    saves: bool,
    work: Work,
}

/// Runs one job at a time, so that each sees what the last one did.
pub struct Files {
    context: egui::Context,
    waiting: VecDeque<Task>,
    /// With whether it saves.
    running: Option<(Job<Outcome>, bool)>,
    watch: Watch,
    pub chooser: Chooser,
}

impl Files {
    pub fn new(document: &Document, context: &egui::Context) -> Self {
        Self {
            context: context.clone(),
            waiting: VecDeque::new(),
            running: None,
            watch: watch(document, context),
            chooser: Chooser::new(context),
        }
    }

    /// Reloads these files from now on.
    pub fn watch(&mut self, document: &Document) {
        self.watch = watch(document, &self.context);
    }

    pub fn status(&self) -> Option<Status> {
        self.running.as_ref().map(|(job, _)| job.status())
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty() && !self.chooser.is_asking()
    }

    pub fn is_saving(&self) -> bool {
        matches!(self.running, Some((_, true))) || self.waiting.iter().any(|task| task.saves)
    }

    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    pub fn wake(&self) {
        self.context.request_repaint();
    }

    /// Files that were dropped or chosen together.
    pub fn load(&mut self, paths: Vec<PathBuf>, purpose: Purpose) {
        let Some(first) = paths.first().cloned() else {
            return;
        };
        let label = format!("Loading {}", file_name(&first));
        self.queue(&label, false, move |open, progress| {
            if purpose == Purpose::Compare {
                Version::read(&first, &open.reading.input).map(Outcome::Compared)
            } else {
                arrival::take(paths, purpose, open, progress)
                    .map(Box::new)
                    .map(Outcome::Arrived)
            }
        });
    }

    pub fn load_document(&mut self, text: GraphText, outcome: fn(Document) -> Outcome) {
        self.queue(
            &format!("Loading {}", file_name(&text.path)),
            false,
            move |_, progress| Document::of_text(text, progress).map(outcome),
        );
    }

    pub fn load_prop(&mut self, path: PathBuf, socket: Option<String>) {
        self.queue(
            &format!("Loading {}", file_name(&path)),
            false,
            move |_, _| {
                let import = host::load(&Loader::new(), &path)
                    .with_context(|| path.display().to_string())?;
                ensure!(
                    !import.model().parts().is_empty(),
                    "{} has no mesh, so it is no prop",
                    file_name(&path)
                );
                Ok(Outcome::Prop(path, import.into_model(), socket))
            },
        );
    }

    pub fn load_texture(&mut self, assignment: Assignment) {
        self.queue(
            &format!("Loading {}", file_name(&assignment.image)),
            false,
            move |open, _| {
                let alone = Repairs {
                    textures: vec![assignment.clone()],
                    mend_weights: Vec::new(),
                };
                alone
                    .apply(&open.reading.cast.character)
                    .map(|_| Outcome::Texture(assignment))
            },
        );
    }

    /// Retargets the added clips again, as the work now says.
    pub fn retarget(&mut self) {
        self.queue("Updating", false, |open, progress| {
            Document::new(open.reading, open.settings, &open.edits, progress)
                .map(Outcome::Retargeted)
        });
    }

    /// Saves to an unused name in the current folder.
    pub fn save_picture(
        &mut self,
        extension: &'static str,
        write: impl FnOnce(&Path, &Progress) -> Result<()> + Send + 'static,
    ) {
        self.queue(
            &format!("Saving a {}", extension.to_uppercase()),
            true,
            move |open, progress| {
                let path = host::unused_name(&open.reading.input.stem(), extension)?;
                write(&path, progress).map(|()| Outcome::Saved(path))
            },
        );
    }

    pub fn export(&mut self, write: impl FnOnce(&Progress) -> Result<Outcome> + Send + 'static) {
        self.queue("Exporting", true, |_, progress| {
            write(progress).context("not exported")
        });
    }

    fn queue(
        &mut self,
        label: &str,
        saves: bool,
        work: impl FnOnce(Open, &Progress) -> Result<Outcome> + Send + 'static,
    ) {
        self.waiting.push_back(Task {
            label: label.to_owned(),
            saves,
            work: Box::new(work),
        });
        self.wake();
    }

    /// Starts the next job, or gives the outcome of one that has ended.
    pub fn poll(&mut self, open: impl FnOnce() -> Open) -> Option<Result<Outcome>> {
        if let Some((answer, purpose)) = self.chooser.take_answer() {
            self.wake();
            return Some(Ok(Outcome::Answered(answer, purpose)));
        }
        let Some((job, _)) = &self.running else {
            if self.watch.take_change() {
                self.queue("Reloading", false, reloaded);
            }
            let Task { label, saves, work } = self.waiting.pop_front()?;
            let open = open();
            self.running = Some((
                Job::start(label, &self.context, |progress| work(open, progress)),
                saves,
            ));
            return None;
        };
        let outcome = job.finish(Duration::ZERO)?;
        self.running = None;
        self.wake();
        Some(outcome)
    }
}

fn watch(document: &Document, context: &egui::Context) -> Watch {
    Watch::new(
        document.character.files.clone(),
        document.reading.at,
        context.clone(),
    )
}

fn reloaded(open: Open, progress: &Progress) -> Result<Outcome> {
    Reading::of(open.reading.input, progress)
        .and_then(|reading| Document::new(reading, open.settings, &open.edits, progress))
        .map(Outcome::Reloaded)
        .context("not reloaded")
}
