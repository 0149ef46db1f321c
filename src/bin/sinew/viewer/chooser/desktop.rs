//! The system's file dialog.

use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use winit::window::Window;

use super::Answer;
use crate::inputs::subject::file_name;
use crate::viewer::job::Job;
use crate::viewer::purpose::Purpose;

/// A dialog that cannot open answers like one that was cancelled, only sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

pub struct Chooser {
    context: egui::Context,
    parent: Weak<Window>,
    asking: Option<(Job<Answer>, Purpose)>,
}

impl Chooser {
    pub fn new(context: &egui::Context) -> Self {
        Self {
            context: context.clone(),
            parent: Weak::new(),
            asking: None,
        }
    }

    /// The window that dialogs stay in front of.
    pub fn set_parent(&mut self, window: &Arc<Window>) {
        self.parent = Arc::downgrade(window);
    }

    pub fn choose(&mut self, purpose: Purpose) {
        self.ask(purpose, |dialog| {
            dialog
                .add_filter("Files that Sinew reads", purpose.extensions())
                .pick_file()
        });
    }

    pub fn choose_destination(&mut self, proposed: &Path) {
        let folder = std::path::absolute(proposed)
            .ok()
            .and_then(|path| Some(path.parent()?.to_owned()));
        self.ask(Purpose::Save, |dialog| {
            dialog
                .set_directory(folder.unwrap_or_default())
                .set_file_name(file_name(proposed))
                .save_file()
        });
    }

    /// Does nothing while a dialog is open.
    fn ask<Choice>(&mut self, purpose: Purpose, open: impl FnOnce(rfd::AsyncFileDialog) -> Choice)
    where
        Choice: Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    {
        if self.is_asking() {
            return;
        }
        let mut dialog = rfd::AsyncFileDialog::new();
        if let Some(parent) = self.parent.upgrade() {
            dialog = dialog.set_parent(&*parent);
        }
        let opened = Instant::now();
        let choice = open(dialog);
        let job = Job::start("Choosing a file".to_owned(), &self.context, move |_| {
            Ok(match pollster::block_on(choice) {
                Some(file) => Answer::File(file.path().to_owned()),
                None if opened.elapsed() < QUICKEST_CANCEL => Answer::NoDialog,
                None => Answer::Cancelled,
            })
        });
        self.asking = Some((job, purpose));
    }

    pub fn is_asking(&self) -> bool {
        self.asking.is_some()
    }

    pub fn take_answer(&mut self) -> Option<(Answer, Purpose)> {
        let answer = self.asking.as_ref()?.0.finish(Duration::ZERO)?;
        Some((answer.unwrap_or(Answer::NoDialog), self.asking.take()?.1))
    }
}
