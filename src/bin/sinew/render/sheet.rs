//! A contact sheet: a row for each clip, from its start to its end.

use anyhow::{Context, Result, ensure};
use egui::{Align2, Color32, FontId, Rect, pos2, vec2};
use image::{RgbaImage, imageops};
use sinew::{Bounds, Clip, wgpu};

use super::shot::{Look, Shot};
use crate::character::Character;
use crate::input::posed;
use crate::painter::Painter;
use crate::staging;

pub const CELL_SIZE: [u32; 2] = [200, 200];
const COLUMNS: u32 = 8;
const CAPTION_HEIGHT: u32 = 22;
const MOST_PIXELS: u64 = 1 << 28;

/// The sheet of the `named` clip, or of all.
pub fn draw(
    character: &Character,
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
    let (width, row_height) = (COLUMNS * cell[0], cell[1] + CAPTION_HEIGHT);
    ensure!(
        u64::from(width) * u64::from(row_height) * rows.len() as u64 <= MOST_PIXELS,
        "a sheet of {} clips would be too large: give a smaller --size, or one --clip",
        rows.len()
    );
    let mut sheet = RgbaImage::new(width, row_height * rows.len() as u32);
    let mut shot = Shot::new(character, None, look, cell, Bounds::EMPTY)?;
    let gpu = shot.scene.gpu.clone();
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let canvas = gpu.canvas([width, CAPTION_HEIGHT], format)?;
    let (context, mut painter) = (egui::Context::default(), Painter::new(&gpu, format));

    for (row, index) in rows.enumerate() {
        let (clip, top) = (&model.clips()[index], row as i64 * i64::from(row_height));
        painter.paint(
            &context,
            caption(&context, &character.clip_label(index), clip, cell[0] as f32),
            &canvas,
        );
        let strip = RgbaImage::from_raw(width, CAPTION_HEIGHT, gpu.read(&canvas)?)
            .context("the caption came back short")?;
        imageops::replace(&mut sheet, &strip, 0, top);
        shot.frame(staging::clip_bounds(model, Some(clip)));
        shot.flatten_backdrop();
        for column in 0..COLUMNS {
            let picture = shot.take(&posed(model, Some(clip), time(clip, column)), 0.0)?;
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

/// The clip's name, and the time of each column that the name leaves room for.
fn caption(context: &egui::Context, name: &str, clip: &Clip, cell_width: f32) -> egui::FullOutput {
    let strip = Rect::from_min_size(
        pos2(0.0, 0.0),
        vec2(cell_width * COLUMNS as f32, CAPTION_HEIGHT as f32),
    );
    let input = egui::RawInput {
        screen_rect: Some(strip),
        ..Default::default()
    };
    context.run_ui(input, |ui| {
        let (painter, font) = (ui.painter(), FontId::proportional(13.0));
        painter.rect_filled(strip.expand(2.0), 0.0, Color32::from_gray(28));
        let mut taken = painter.text(
            pos2(6.0, strip.center().y),
            Align2::LEFT_CENTER,
            name,
            font.clone(),
            Color32::WHITE,
        );
        for column in 1..COLUMNS {
            let at = pos2((column as f32 + 0.5) * cell_width, strip.center().y);
            if at.x > taken.right() + 25.0 {
                taken = painter.text(
                    at,
                    Align2::CENTER_CENTER,
                    format!("{:.2} s", time(clip, column)),
                    font.clone(),
                    Color32::GRAY,
                );
            }
        }
    })
}
