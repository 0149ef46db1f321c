//! A clip as a PNG for each frame.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::write_png;
use super::film::{Film, Take};
use crate::host;
use crate::host::output::{self, counted};
use crate::host::progress::Progress;
use crate::inputs::subject::{Subject, file_name};

/// If it replaces an older sequence from its first frame on, the rest of that would play on as its own, so it goes. A range
/// that patches or extends a sequence removes nothing.
pub fn write(character: &Subject, take: &Take, path: &Path, progress: &Progress) -> Result<()> {
    let mut film = Film::new(character, take)?;
    let (frames, times): (Vec<u32>, Vec<_>) = film.whole_frames()?.into_iter().unzip();
    let paths = Vec::from_iter(frames.iter().map(|&frame| numbered(path, frame)));
    let before = frames.first().and_then(|first| first.checked_sub(1));
    let is_patch = before.is_some_and(|frame| numbered(path, frame).is_file());
    let replaces_older = !is_patch && paths.iter().all(|path| path.is_file());
    let later = frames.last().into_iter().flat_map(|&last| last + 1..);
    let later = later.map(|frame| numbered(path, frame));
    let stale = Vec::from_iter(later.take_while(|path| replaces_older && path.is_file()));
    for path in paths.iter().chain(&stale) {
        host::check_destination(path, &character.files)?;
    }
    film.shoot(&times, progress, |index, image| {
        write_png(&image, &character.files, &paths[index])
    })?;
    // From the end, so that what an interruption leaves is found again.
    for path in stale.iter().rev() {
        std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    if let Some(first) = stale.first() {
        let (count, first) = (counted(stale.len(), "frame"), file_name(first));
        let message = format_args!("removed {count} of an older sequence, from {first} on");
        output::report("note", message);
    }
    Ok(())
}

/// The number takes the place of the name's last run of `#`, or else goes at its end.
fn numbered(path: &Path, frame: u32) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = match stem.rsplit_once('#') {
        Some((before, after)) => {
            let start = before.trim_end_matches('#');
            format!(
                "{start}{frame:0width$}{after}",
                width = before.len() - start.len() + 1
            )
        }
        None => format!("{stem}-{frame:04}"),
    };
    path.with_file_name(stem)
        .with_added_extension(path.extension().unwrap_or_default())
}
