//! How far a long job has got, for a terminal or a window to show.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

/// Clones share their state, across threads too.
#[derive(Clone)]
pub struct Progress(ProgressBar);

impl Progress {
    /// Drawn on standard error, if that is a terminal, until it is dropped.
    pub fn in_terminal() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}")
            .expect("the template is valid");
        Self(
            ProgressBar::new(1)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear),
        )
    }

    pub fn unseen() -> Self {
        Self(ProgressBar::hidden())
    }

    /// Says what is being done, with `done` of `all` steps behind it.
    pub fn step(&self, doing: impl Into<String>, done: usize, all: usize) {
        self.0.set_length(all as u64);
        self.0.set_position(done as u64);
        self.0.set_message(doing.into());
    }

    /// Works through `items` on all threads, each as one more step, and gives the results in order.
    pub fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        doing: impl Fn(&T) -> String + Sync,
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let step = |item: &T| {
            self.0.set_message(doing(item));
            let result = work(item);
            self.0.inc(1);
            result
        };
        items.par_iter().with_max_len(1).map(step).collect()
    }

    pub fn doing(&self) -> String {
        self.0.message()
    }

    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        self.0.position() as f32 / self.0.length().unwrap_or(1).max(1) as f32
    }
}
