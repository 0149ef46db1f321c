//! What the plugin logs.

use std::sync::{Mutex, Once};

use bevy::log::tracing::subscriber::set_global_default;
use bevy::log::tracing_subscriber::fmt;

use super::*;

static TEXT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Of all the tests together, since assets load on threads that they share.
pub struct Log;

impl Log {
    pub fn start() -> Self {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| set_global_default(fmt().with_writer(|| Self).finish()).unwrap());
        Self
    }

    pub fn count(&self, words: &str) -> usize {
        String::from_utf8_lossy(&TEXT.lock().unwrap())
            .matches(words)
            .count()
    }
}

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        TEXT.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn an_import_warning_is_logged_with_its_file() {
    let (log, folder) = (Log::start(), tempfile::tempdir().unwrap());
    let node = json!({"name": "askew", "rotation": [0, 0, 0, 2]});
    let document =
        json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [node]});
    std::fs::write(folder.path().join("askew.gltf"), document.to_string()).unwrap();
    spawn(&mut headless(folder.path()), "askew.gltf", None);
    assert_eq!(log.count("askew.gltf: nodes[0]"), 1);
}
