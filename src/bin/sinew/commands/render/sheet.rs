//! A contact sheet: a row for each clip, from its start to its end.

use anyhow::{Result, ensure};
use image::{RgbaImage, imageops};
use sinew::Clip;

use super::caption::Captioner;
use super::shot::{Look, Shot};
use crate::inputs::input::posed;
use crate::inputs::subject::Subject;

pub const CELL_SIZE: [u32; 2] = [200, 200];
const COLUMNS: u32 = 8;
const CAPTION_HEIGHT: u32 = 22;
const MOST_PIXELS: u64 = 1 << 28;

/// The sheet of the `named` clip, or of all.
pub fn draw(
    character: &Subject,
    named: Option<usize>,
    look: &Look,
    cell: [u32; 2],
) -> Result<RgbaImage> {
    let model = &character.model;
    let rows = named.map_or(0..model.clips().len(), |clip| clip..clip + 1);
    ensure!(
        !rows.is_empty(),
        "a sheet needs clips, and the file has none"
    );
    let width = COLUMNS * cell[0];
    let row_height = cell[1] + CAPTION_HEIGHT;
    ensure!(
        u64::from(width) * u64::from(row_height) * rows.len() as u64 <= MOST_PIXELS,
        "a sheet of {} clips would be too large: give a smaller --size, or one --clip",
        rows.len()
    );
    let mut sheet = RgbaImage::new(width, row_height * rows.len() as u32);
    let mut shot = Shot::new(character, None, look, cell)?;
    let mut captioner = Captioner::new(&shot.scene.gpu, [width, CAPTION_HEIGHT])?;

    for (row, index) in rows.enumerate() {
        let clip = &model.clips()[index];
        let top = row as i64 * i64::from(row_height);
        let times = (1..COLUMNS).map(|column| {
            (
                (column as f32 + 0.5) * cell[0] as f32,
                format!("{:.2} s", time(clip, column)),
            )
        });
        let strip = captioner.write(&character.clip_label(index), &Vec::from_iter(times))?;
        imageops::replace(&mut sheet, &strip, 0, top);
        shot.frame_clip(Some(clip));
        shot.flatten_backdrop();
        for column in 0..COLUMNS {
            shot.studio.time = time(clip, column);
            shot.cut();
            let picture = shot.take(posed(model, Some(clip), time(clip, column)), 0.0)?;
            imageops::replace(
                &mut sheet,
                &picture,
                i64::from(column * cell[0]),
                top + i64::from(CAPTION_HEIGHT),
            );
        }
    }
    Ok(sheet)
}

fn time(clip: &Clip, column: u32) -> f32 {
    clip.duration() * (column as f32 / (COLUMNS - 1) as f32)
}
