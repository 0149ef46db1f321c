//! Running the program, without a display, in a folder of small inputs.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;

use crate::triangle_file;

/// Holds `triangle.gltf`, `repairable.gltf` and `invalid.gltf`.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
        write("triangle.bin", &triangle_file::buffer());
        write("triangle.gltf", triangle_file::GLTF.as_bytes());
        write(
            "repairable.gltf",
            triangle_file::repairable_gltf().as_bytes(),
        );
        write("invalid.gltf", triangle_file::invalid_gltf().as_bytes());
        Self(folder)
    }

    /// Runs the program with space-separated arguments, and checks its exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Output {
        let output = Command::new(env!("CARGO_BIN_EXE_sinew"))
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(
            output.status.code(),
            Some(status),
            "sinew {arguments}: {errors}"
        );
        output
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_slice(&self.run(arguments, status).stdout).unwrap()
    }

    /// A PNG, or a GIF's first frame.
    pub fn image(&self, name: &str) -> image::RgbaImage {
        image::open(self.0.path().join(name)).unwrap().into_rgba8()
    }
}
