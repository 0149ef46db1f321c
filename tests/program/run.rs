//! Running the program in a folder of its own.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

pub const MANNEQUIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.glb");

pub const GRAPH: &str = include_str!("../../assets/mannequin.graph.json");

/// The second one takes the viewer's drafts.
pub struct Folder(tempfile::TempDir, tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .0
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The program with these space-separated arguments, and no display.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sinew"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("XDG_STATE_HOME", self.1.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Standard output of a run that must succeed.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(
            status.success() && !stderr.contains("error"),
            "sinew {arguments}: {stderr}"
        );
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(arguments)).unwrap()
    }

    #[track_caller]
    pub fn fail(&self, arguments: &str) -> String {
        failure(&mut self.command(arguments))
    }

    pub fn image(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }
}

/// Standard error of a run that must exit with status 1.
#[track_caller]
pub fn failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && stderr.contains("error: "),
        "{}: {stderr}",
        output.status
    );
    stderr
}

/// Whether a pixel has the colour of the mannequin's shoes and shoulders.
pub fn is_orange([red, green, blue, _]: [u8; 4]) -> bool {
    red > 150 && (50..150).contains(&green) && blue < 70
}
