//! MP4 and WebM, through an installed ffmpeg.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::film::{Film, Take};
use crate::host;
use crate::host::progress::Progress;
use crate::inputs::subject::Subject;

/// Players need even sides, and take colours for BT.709.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709";
const COLOURS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Mp4,
    WebM,
}

impl Codec {
    fn options(self, transparent: bool) -> &'static str {
        match self {
            Self::Mp4 => "-f mp4 -c:v libx264 -crf 18 -pix_fmt yuv420p -movflags +faststart",
            Self::WebM if transparent => {
                "-f webm -c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -pix_fmt yuva420p"
            }
            Self::WebM => "-f webm -c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -pix_fmt yuv420p",
        }
    }
}

pub fn write(
    character: &Subject,
    take: &Take,
    codec: Codec,
    path: &Path,
    progress: &Progress,
) -> Result<()> {
    ensure!(
        !(take.look.transparent && codec == Codec::Mp4),
        "an MP4 cannot be transparent; write a .webm, or PNGs with --sequence"
    );
    let mut film = Film::new(character, take)?;
    let times = Vec::from_iter(film.whole_frames()?.into_iter().map(|(_, time)| time));
    // ffmpeg never sees the user's path, which it could take for an option or a protocol.
    let folder = tempfile::TempDir::with_prefix("sinew-video-")?;
    let video = folder.path().join("video");
    let log = folder.path().join("log");
    let mut ffmpeg = Command::new("ffmpeg")
        .args("-loglevel error -f rawvideo -pixel_format rgba".split(' '))
        .args(["-video_size", &format!("{}x{}", take.size[0], take.size[1])])
        .args(["-framerate", &film.frames_per_second().to_string()])
        .args(["-i", "pipe:", "-vf", FILTERS])
        .args(COLOURS.split(' ').chain(codec.options(take.look.transparent).split(' ')))
        .arg(&video)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(&log)?)
        .spawn()
        .context("cannot run ffmpeg, which videos need; install it, or write a .gif or PNGs with --sequence")?;
    let mut pipe = ffmpeg.stdin.take().context("ffmpeg takes no input")?;
    let sent = film.shoot(&times, progress, |_, image| Ok(pipe.write_all(&image)?));
    drop(pipe);
    let status = ffmpeg.wait()?;
    ensure!(
        status.success(),
        "ffmpeg failed ({status}): {}",
        String::from_utf8_lossy(&std::fs::read(log)?).trim()
    );
    sent?;
    host::write_whole(path, &character.files, &std::fs::read(video)?)
}
