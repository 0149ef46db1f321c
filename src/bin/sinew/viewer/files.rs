//! Opening, reloading and saving, off the interface's thread.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use sinew::import::Loader;

use super::chooser::{Answer, Chooser};
use super::comparison::Version;
use super::document::{Document, Reading};
use super::job::{Job, Status};
use super::watch::Watch;
use super::work::{ClipEdits, Retargeting};
use crate::character::file_name;
use crate::host;
use crate::input::Input;
use crate::progress::Progress;

/// What to do with a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    AddClips,
    OpenGraph,
    Compare,
    /// Adds the clips of a file without meshes, reloads one that is open, and opens any other.
    Dropped,
    /// Puts its path in the dialog that saves.
    Save,
}

impl Purpose {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::OpenGraph => &["json"],
            _ => &["glb", "gltf", "vrm", "vrma", "fbx", "bvh", "sinew"],
        }
    }
}

pub enum Outcome {
    Opened(Document),
    Reloaded(Document),
    ClipsAdded(Document),
    Retargeted(Document),
    Compared(Version),
    /// A graph file whose turn has come.
    GraphDue(PathBuf),
    /// Files that came together.
    Sorted {
        character: Option<PathBuf>,
        others: Vec<PathBuf>,
    },
    Saved(PathBuf),
    Exported {
        path: PathBuf,
        edits: ClipEdits,
        warnings: Vec<String>,
    },
    Answered(Answer, Purpose),
}

/// What is open when a task's turn comes.
struct Open {
    reading: Reading,
    retargeting: Retargeting,
}

impl Open {
    /// Whether clips have been added from this file.
    fn has_source(&self, path: &Path) -> bool {
        let sources = &self.reading.input.borrowing.animations;
        sources.iter().any(|own| host::is_same_file(own, path))
    }

    fn reloaded(self, progress: &Progress) -> Result<Outcome> {
        Reading::of(self.reading.input, progress)
            .and_then(|reading| Document::new(reading, self.retargeting, progress))
            .map(Outcome::Reloaded)
            .context("not reloaded")
    }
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

    pub fn load(&mut self, path: PathBuf, purpose: Purpose) {
        self.queue(
            &format!("Loading {}", file_name(&path)),
            false,
            move |open, progress| {
                if purpose == Purpose::Compare {
                    Version::read(&path, &open.reading.input).map(Outcome::Compared)
                } else if purpose == Purpose::Dropped
                    && open
                        .reading
                        .input
                        .file
                        .as_ref()
                        .is_some_and(|own| host::is_same_file(own, &path))
                {
                    open.reloaded(progress)
                } else if purpose == Purpose::AddClips
                    || (purpose == Purpose::Dropped
                        && (open.has_source(&path) || has_only_clips(&path).unwrap_or(false)))
                {
                    let is_new = !open.has_source(&path);
                    let mut input = open.reading.input;
                    input.borrowing.animations.extend(is_new.then_some(path));
                    let document =
                        Document::new(Reading::of(input, progress)?, open.retargeting, progress)?;
                    Ok(if is_new {
                        Outcome::ClipsAdded(document)
                    } else {
                        Outcome::Reloaded(document)
                    })
                } else {
                    Document::open(Input::of_file(path), progress).map(Outcome::Opened)
                }
            },
        );
    }

    /// Finds the first of several files that has a mesh, which the others are taken to be for.
    pub fn sort(&mut self, mut paths: Vec<PathBuf>) {
        let is_known = |path: &PathBuf| {
            is_graph(path)
                || Purpose::Open
                    .extensions()
                    .iter()
                    .any(|known| has_extension(path, known))
        };
        // The rest are buffers and textures.
        if paths.iter().any(is_known) {
            paths.retain(is_known);
        }
        self.queue("Loading", false, |open, _| {
            let mut character = None;
            for (index, path) in paths.iter().enumerate() {
                if !is_graph(path) && !open.has_source(path) && !has_only_clips(path)? {
                    character = Some(index);
                    break;
                }
            }
            Ok(Outcome::Sorted {
                character: character.map(|index| paths.remove(index)),
                others: paths,
            })
        });
    }

    /// For a graph that may be meant for a character that is still loading.
    pub fn queue_graph(&mut self, path: PathBuf) {
        self.queue(&format!("Loading {}", file_name(&path)), false, |_, _| {
            Ok(Outcome::GraphDue(path))
        });
    }

    /// Retargets the added clips again, as the work now says.
    pub fn retarget(&mut self) {
        self.queue("Updating", false, |open, progress| {
            Document::new(open.reading, open.retargeting, progress).map(Outcome::Retargeted)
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
    pub fn poll(
        &mut self,
        document: &Document,
        retargeting: &Retargeting,
    ) -> Option<Result<Outcome>> {
        if let Some((answer, purpose)) = self.chooser.take_answer() {
            self.wake();
            return Some(Ok(Outcome::Answered(answer, purpose)));
        }
        let Some((job, _)) = &self.running else {
            if self.watch.take_change() {
                self.queue("Reloading", false, Open::reloaded);
            }
            let Task { label, saves, work } = self.waiting.pop_front()?;
            let open = Open {
                reading: document.reading.clone(),
                retargeting: retargeting.clone(),
            };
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

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_graph(path: &Path) -> bool {
    has_extension(path, "json")
}

fn has_only_clips(path: &Path) -> Result<bool> {
    let import =
        host::load(&Loader::new().with_textures(false), path).with_context(|| file_name(path))?;
    Ok(import.model().parts().is_empty() && !import.model().clips().is_empty())
}
