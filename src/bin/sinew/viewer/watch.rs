//! Noticing that files have changed.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::SystemTime;

const INTERVAL: Duration = Duration::from_millis(300);

/// Watches on a thread of its own until it is dropped.
pub struct Watch(Arc<AtomicBool>);

impl Watch {
    /// A page has copies of the files, which never change.
    #[cfg(target_family = "wasm")]
    pub fn new(_: Vec<PathBuf>, _: SystemTime, _: egui::Context) -> Self {
        Self(Arc::default())
    }

    /// Wakes `context` when files have changed since `read_at`, and have then stopped changing.
    #[cfg(not(target_family = "wasm"))]
    pub fn new(files: Vec<PathBuf>, read_at: SystemTime, context: egui::Context) -> Self {
        let stamp = |file: &PathBuf| {
            let metadata = file.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len()))
        };
        let reading = read_at..SystemTime::now();
        let as_read = |file| stamp(file).filter(|(modified, _)| !reading.contains(modified));
        let mut known: Vec<_> = files.iter().map(as_read).collect();
        let changed = Arc::new(AtomicBool::new(false));
        let watch = Arc::downgrade(&changed);
        std::thread::spawn(move || {
            let mut previous = known.clone();
            loop {
                std::thread::sleep(INTERVAL);
                let Some(changed) = watch.upgrade() else {
                    return;
                };
                let current: Vec<_> = files.iter().map(stamp).collect();
                if current == previous && current != known {
                    known.clone_from(&current);
                    changed.store(true, Ordering::Relaxed);
                    context.request_repaint();
                }
                previous = current;
            }
        });
        Self(changed)
    }

    pub fn take_change(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}
