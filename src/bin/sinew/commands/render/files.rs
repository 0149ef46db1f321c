//! Pictures as PNG and GIF files.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use image::codecs::gif::{GifEncoder, Repeat};

use super::film::{Film, Take};
use crate::host;
use crate::host::progress::Progress;
use crate::inputs::subject::Subject;

/// GIF delays are whole hundredths of a second, which this rate meets exactly.
const GIF_FRAMES_PER_SECOND: f32 = 25.0;
/// Players slow a faster GIF down.
const FASTEST_GIF: f32 = 50.0;
/// A clip longer than this allows for is drawn at a lower rate.
const MOST_GIF_FRAMES: f32 = 750.0;

pub fn write_png(image: &image::RgbaImage, inputs: &[PathBuf], path: &Path) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png)?;
    host::write_whole(path, inputs, png.get_ref())
}

/// The end is left out, since the GIF goes on to its start.
pub fn write_gif(character: &Subject, take: &Take, path: &Path, progress: &Progress) -> Result<()> {
    host::check_destination(path, &character.files)?;
    let mut film = Film::new(character, take)?;
    film.shot.flatten_backdrop();

    let start = film.seconds.start;
    let duration = film.seconds.end - film.seconds.start;
    let wanted = take
        .frames_per_second
        .unwrap_or(GIF_FRAMES_PER_SECOND)
        .min(FASTEST_GIF);
    let rate = 100.0 / (100.0 / wanted).round();
    let frames = (duration * rate).round().clamp(1.0, MOST_GIF_FRAMES);
    if take.frames_per_second.is_some() && (duration * rate).round() > MOST_GIF_FRAMES {
        crate::host::output::report(
            "warning",
            format_args!(
                "a GIF has at most {MOST_GIF_FRAMES} frames, so --fps is lowered; write a video, or give a --range"
            ),
        );
    }
    let hundredths = (100.0 * duration / frames)
        .round()
        .clamp(2.0, f32::from(u16::MAX));
    let delay =
        image::Delay::from_saturating_duration(Duration::from_millis(10 * hundredths as u64));
    let times =
        Vec::from_iter((0..frames as u32).map(|frame| start + duration * (frame as f32 / frames)));

    let mut gif = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut gif, 8);
    encoder.set_repeat(Repeat::Infinite)?;
    film.shoot(&times, progress, |_, mut image| {
        // A GIF's pixels are either there or not.
        image
            .pixels_mut()
            .filter(|pixel| pixel[3] < 160)
            .for_each(|pixel| pixel.0 = [0; 4]);
        Ok(encoder.encode_frame(image::Frame::from_parts(image, 0, 0, delay))?)
    })?;
    drop(encoder);
    host::write_whole(path, &character.files, &gif)
}
