//! Work on a thread of its own.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::progress::Progress;

pub struct Job<T> {
    label: String,
    started: Instant,
    progress: Progress,
    outcome: Receiver<Result<T>>,
}

/// What a window says of a job.
pub struct Status {
    pub text: String,
    /// From 0 to 1.
    pub share: f32,
}

impl<T: Send + 'static> Job<T> {
    /// Wakes `context` when it ends.
    pub fn start(
        label: String,
        context: &egui::Context,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Self {
        let ((sender, outcome), progress) = (mpsc::channel(), Progress::unseen());
        let (context, shared) = (context.clone(), progress.clone());
        std::thread::spawn(move || {
            // Nobody listens once the window has closed.
            let _ = sender.send(work(&shared));
            context.request_repaint();
        });
        Self {
            label,
            started: Instant::now(),
            progress,
            outcome,
        }
    }

    /// The outcome, if it ends within `patience`. It is given once.
    pub fn finish(&self, patience: Duration) -> Option<Result<T>> {
        match self.outcome.recv_timeout(patience) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(anyhow!("{} failed", self.label))),
        }
    }

    pub fn status(&self) -> Status {
        let (doing, seconds) = (self.progress.doing(), self.started.elapsed().as_secs_f32());
        let colon = if doing.is_empty() { "" } else { ": " };
        Status {
            text: format!("{}{colon}{doing}… {seconds:.1} s", self.label),
            share: self.progress.share(),
        }
    }
}
