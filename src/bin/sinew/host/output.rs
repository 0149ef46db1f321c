//! Text that is safe for a terminal.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;
use sinew::import::printable;

/// Prints `label: message` on standard error, or on the page.
pub fn report(label: &str, message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(printable).collect();
    crate::host::report(label, &lines.join("\n"));
}

/// Prints a line on standard output. A reader that has left, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_json_text(&serde_json::to_string(value)?)
}

/// Prints JSON, with what is not [`printable`] escaped even where JSON allows it.
pub fn print_json_text(json: &str) -> Result<()> {
    let mut safe = String::new();
    for c in json.chars() {
        if c.is_ascii_graphic() || c == '\n' || printable(c).chars().eq([c]) {
            safe.push(c);
        } else {
            safe.push_str(&format!("\\u{:04x}", c as u32));
        }
    }
    print(safe)
}

/// Such as `1 clip` or `3 clips`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
