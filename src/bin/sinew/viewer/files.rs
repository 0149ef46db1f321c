//! Opening, reloading and saving, off the interface's thread.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use sinew::import::{Loader, printable};

use super::document::Document;
use super::watch::Watch;
use crate::input::Input;
use crate::output;
use crate::render::{self, Look};

/// What to do with a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    AddClips,
    OpenGraph,
    /// Adds the clips of a file without meshes, and opens any other.
    Dropped,
}

pub enum Outcome {
    Opened(Document),
    Reloaded(Document),
    ClipsAdded(Document),
    Saved(PathBuf),
    Chosen(Option<PathBuf>, Purpose),
}

/// Is given the input that is open when its turn comes.
type Work = Box<dyn FnOnce(Input) -> Result<Outcome> + Send>;

struct Job {
    label: String,
    started: Instant,
    outcome: Receiver<Result<Outcome>>,
}

/// Runs one job at a time, so that each sees what the last one did.
pub struct Files {
    context: egui::Context,
    waiting: VecDeque<(String, Work)>,
    running: Option<Job>,
    watch: Watch,
}

impl Files {
    pub fn new(document: &Document, context: &egui::Context) -> Self {
        Self {
            context: context.clone(),
            waiting: VecDeque::new(),
            running: None,
            watch: watch(document, context),
        }
    }

    /// What is being done, and for how many seconds.
    pub fn progress(&self) -> Option<(&str, f32)> {
        self.running
            .as_ref()
            .map(|job| (job.label.as_str(), job.started.elapsed().as_secs_f32()))
    }

    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    pub fn wake(&self) {
        self.context.request_repaint();
    }

    /// Asks for a file in the system's dialog.
    pub fn choose(&mut self, purpose: Purpose) {
        let dialog = rfd::AsyncFileDialog::new();
        let choice = match purpose {
            Purpose::OpenGraph => dialog.add_filter("Graphs", &["json"]),
            _ => dialog.add_filter(
                "Characters and clips",
                &["glb", "gltf", "vrm", "vrma", "fbx", "bvh", "sinew"],
            ),
        }
        .pick_file();
        self.queue("Choosing a file".into(), move |_| {
            Ok(Outcome::Chosen(
                pollster::block_on(choice).map(|file| file.path().to_owned()),
                purpose,
            ))
        });
    }

    pub fn load(&mut self, path: PathBuf, purpose: Purpose) {
        let name = printable(path.file_name().unwrap_or_default().to_string_lossy());
        self.queue(format!("Loading {name}"), move |mut input| {
            if purpose == Purpose::AddClips
                || (purpose == Purpose::Dropped && has_only_clips(&path))
            {
                input.borrowing.animations.push(path);
                Document::read(input).map(Outcome::ClipsAdded)
            } else {
                Document::read(Input::of_file(path)).map(Outcome::Opened)
            }
        });
    }

    pub fn save_png(&mut self, document: &Document, image: image::RgbaImage) {
        let inputs = document.character.files.clone();
        self.save("png", move |path| render::write_png(&image, &inputs, path));
    }

    /// Saves to an unused name in the current folder.
    fn save(
        &mut self,
        extension: &'static str,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) {
        self.queue(
            format!("Saving a {}", extension.to_uppercase()),
            move |input| {
                let path = std::path::absolute(output::unused_name(&input.stem(), extension))?;
                write(&path).map(|()| Outcome::Saved(path))
            },
        );
    }

    pub fn save_gif(
        &mut self,
        character: crate::character::Character,
        clip: Option<usize>,
        look: Look,
        size: [u32; 2],
    ) {
        self.save("gif", move |path| {
            render::write_gif(&character, clip, &look, size, path)
        });
    }

    fn queue(
        &mut self,
        label: String,
        work: impl FnOnce(Input) -> Result<Outcome> + Send + 'static,
    ) {
        self.waiting.push_back((label, Box::new(work)));
        self.wake();
    }

    /// Starts the next job, or gives the outcome of one that has ended.
    pub fn poll(&mut self, open: &Document) -> Option<Result<Outcome>> {
        let Some(job) = &self.running else {
            if self.watch.take_change() {
                self.queue("Reloading".into(), |input| {
                    Document::read(input)
                        .map(Outcome::Reloaded)
                        .context("not reloaded")
                });
            }
            let (label, work) = self.waiting.pop_front()?;
            let ((sender, outcome), input, context) =
                (mpsc::channel(), open.input.clone(), self.context.clone());
            std::thread::spawn(move || {
                // Nobody listens once the window has closed.
                let _ = sender.send(work(input));
                context.request_repaint();
            });
            self.running = Some(Job {
                label,
                started: Instant::now(),
                outcome,
            });
            return None;
        };
        let outcome = match job.outcome.try_recv() {
            Ok(outcome) => outcome,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(anyhow!("{} failed", job.label)),
        };
        if let Ok(
            Outcome::Opened(document) | Outcome::Reloaded(document) | Outcome::ClipsAdded(document),
        ) = &outcome
        {
            self.watch = watch(document, &self.context);
        }
        self.running = None;
        self.wake();
        Some(outcome)
    }
}

fn watch(document: &Document, context: &egui::Context) -> Watch {
    Watch::new(
        document.character.files.clone(),
        document.read_at,
        context.clone(),
    )
}

fn has_only_clips(path: &Path) -> bool {
    let import = Loader::new().with_textures(false).load(path);
    import
        .is_ok_and(|import| import.model().parts().is_empty() && !import.model().clips().is_empty())
}
