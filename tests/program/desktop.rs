//! A program's real window on a private Xvfb display, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::run::{Folder, is_orange};

const WIDTH: usize = 1280;
const HEIGHT: usize = 720;
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Stops its process when dropped, so that a failing test leaves none behind.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    program: Process,
    _server: Process,
    display: String,
    window: String,
    framebuffer: Folder,
}

/// The whole display, row by row.
#[derive(PartialEq)]
pub struct Screenshot(Vec<[u8; 4]>);

impl Screenshot {
    /// The column and row of each pixel that has the mannequin's accent colour.
    pub fn orange(&self) -> Vec<[usize; 2]> {
        let pixels = self.0.iter().enumerate();
        pixels
            .filter(|(_, pixel)| is_orange(**pixel))
            .map(|(index, _)| [index % WIDTH, index / WIDTH])
            .collect()
    }
}

impl Desktop {
    /// Starts `program`, and waits until it has drawn the mannequin.
    pub fn open(program: &mut Command) -> Self {
        let framebuffer = Folder::new();
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-noreset",
                "-screen",
                "0",
                &format!("{WIDTH}x{HEIGHT}x24"),
                "-fbdir",
            ])
            .arg(framebuffer.path(""));
        let mut server = Process(
            server
                .stdout(Stdio::piped())
                .spawn()
                .expect("no Xvfb; scripts/test installs it"),
        );
        let number = BufReader::new(server.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let display = format!(":{number}");
        let program = Process(
            program
                .env("DISPLAY", &display)
                .env_remove("WAYLAND_DISPLAY")
                .spawn()
                .unwrap(),
        );
        let mut desktop = Self {
            program,
            _server: server,
            display,
            window: String::new(),
            framebuffer,
        };
        desktop.wait_until("the mannequin is drawn", |desktop| {
            desktop.screenshot().orange().len() > 50
        });
        desktop.window = desktop.input("search --onlyvisible --name .");
        desktop.input("windowfocus --sync WINDOW");
        desktop
    }

    /// Runs xdotool with these arguments, in which `WINDOW` is the program's window.
    pub fn input(&self, arguments: &str) -> String {
        let arguments = arguments.replace("WINDOW", &self.window);
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        let output = output.expect("no xdotool; scripts/test installs it");
        assert!(
            output.status.success(),
            "xdotool {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn screenshot(&self) -> Screenshot {
        // An XWD file ends with its pixels, blue first.
        let file = std::fs::read(self.framebuffer.path("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4 * WIDTH * HEIGHT..].as_chunks::<4>().0;
        Screenshot(
            pixels
                .iter()
                .map(|&[blue, green, red, _]| [red, green, blue, 255])
                .collect(),
        )
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert_eq!(
                self.program.0.try_wait().unwrap(),
                None,
                "the program ended before {what}"
            );
            assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    #[track_caller]
    pub fn wait_for_title(&mut self, title: &str) {
        self.wait_until(&format!("the title is {title}"), |desktop| {
            desktop.input("getwindowname WINDOW") == title
        });
    }

    /// Sends input, and waits until the mannequin looks different.
    #[track_caller]
    pub fn change(&mut self, arguments: &str) {
        let before = self.screenshot().orange();
        self.input(arguments);
        self.wait_until(&format!("`{arguments}` shows"), |desktop| {
            desktop.screenshot().orange() != before
        });
    }

    /// The processor time that the program has used, in clock ticks.
    pub fn processor_ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.program.0.id())).unwrap();
        let user_and_system = stat.split(' ').skip(13).take(2);
        user_and_system
            .map(|ticks| ticks.parse::<u64>().unwrap())
            .sum()
    }

    pub fn resident_megabytes(&self) -> u64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.program.0.id())).unwrap();
        let line = status
            .lines()
            .find(|line| line.starts_with("VmRSS:"))
            .unwrap();
        line.split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<u64>()
            .unwrap()
            / 1024
    }

    /// Presses Esc, and asserts a clean exit.
    pub fn close(mut self) {
        self.input("key Escape");
        let start = Instant::now();
        while self.program.0.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < PATIENCE, "Esc did not end the program");
            std::thread::sleep(Duration::from_millis(50));
        }
        assert!(self.program.0.wait().unwrap().success());
    }
}
