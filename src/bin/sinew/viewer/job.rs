//! Work in the background.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use anyhow::{Result, anyhow};
use web_time::Instant;

use crate::host;
use crate::host::progress::Progress;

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
        let (sender, outcome) = mpsc::channel();
        let progress = Progress::unseen();
        let context = context.clone();
        let shared = progress.clone();
        host::in_background(move || {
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
        // A page cannot wait.
        if !host::IS_PAGE
            && let Ok(outcome) = self.outcome.recv_timeout(patience)
        {
            return Some(outcome);
        }
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(anyhow!("{} failed", self.label))),
        }
    }

    pub fn status(&self) -> Status {
        let doing = self.progress.doing();
        let seconds = self.started.elapsed().as_secs_f32();
        let colon = if doing.is_empty() { "" } else { ": " };
        Status {
            text: format!("{}{colon}{doing}… {seconds:.1} s", self.label),
            share: self.progress.share(),
        }
    }
}
