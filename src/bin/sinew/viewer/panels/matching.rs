//! What a matched character plays and why, and which parts of its takes it has used.

use std::ops::Range;

use egui::{Align2, Color32, FontId, Grid, Rect, RichText, Sense, Ui, vec2};
use sinew::import::printable;
use sinew::locomotion::{Candidate, Database, MatchTrace};

use super::theme;
use crate::viewer::driving::Driver;

const USABLE: Color32 = Color32::from_rgb(62, 66, 77);

pub fn show(ui: &mut Ui, driver: &Driver) {
    let (Some(trace), Some(database)) = (&driver.trace, driver.character.definition().database())
    else {
        return;
    };
    theme::section(ui, "Costs");
    costs(ui, trace, driver, database);
    ui.weak(format!(
        "The first plays, at {:.2}×. On the ground, yellow is the wanted path and blue the take's own.",
        trace.rate
    ));

    theme::section(ui, "Takes");
    ui.label(format!(
        "{:.0}% of them has not been played. That is grey, and what cannot be played is black.",
        100.0 * (1.0 - driver.usage.share(database))
    ));
    usage(ui, trace, driver, database);
    let gaps = database.gaps();
    if !gaps.is_empty() {
        theme::section(ui, "Gaps");
        gaps.iter().for_each(|gap| _ = ui.weak(printable(gap)));
    }
}

/// A row for what plays and for each runner-up, and a column for each feature.
fn costs(ui: &mut Ui, trace: &MatchTrace, driver: &Driver, database: &Database) {
    let model = driver.character.definition().model();
    let label = |own: &Candidate| {
        let name = database.takes().nth(own.take).map_or("", |take| take.name);
        let rate = model.clip(name).ok().and_then(sinew::Clip::frame_rate);
        let frame = own.time * rate.unwrap_or(30.0);
        let mirrored = if own.is_mirrored { ", mirrored" } else { "" };
        printable(format!("{name}, frame {frame:.0}{mirrored}"))
    };
    let all = || [&trace.playing].into_iter().chain(&trace.runners_up);
    ui.label(RichText::new(label(&trace.playing)).color(theme::KEY));
    egui::ScrollArea::horizontal().show(ui, |ui| {
        let grid = Grid::new("costs")
            .min_col_width(24.0)
            .spacing(vec2(5.0, 1.0));
        grid.show(ui, |ui| {
            let names = trace.playing.costs.iter().map(|own| own.0.as_str());
            (["all"].into_iter().chain(names)).for_each(|name| _ = ui.small(printable(name)));
            ui.end_row();
            for own in all() {
                for cost in [own.cost()]
                    .into_iter()
                    .chain(own.costs.iter().map(|own| own.1))
                {
                    ui.small(format!("{cost:.0$}", usize::from(cost < 99.0)));
                }
                ui.add(egui::Label::new(RichText::new(label(own)).small()).extend());
                ui.end_row();
            }
        });
    });
}

fn usage(ui: &mut Ui, trace: &MatchTrace, driver: &Driver, database: &Database) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, take) in database.takes().enumerate() {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 13.0), Sense::hover());
        if !ui.is_rect_visible(rect) {
            continue;
        }
        let painter = ui.painter_at(rect);
        let fill = |seconds: Range<f32>, color: Color32| {
            let [start, end] = [seconds.start, seconds.end]
                .map(|time| egui::lerp(rect.x_range(), time / take.duration.max(1e-3)));
            let part = Rect::from_x_y_ranges(start..=end.max(start + 2.0), rect.y_range());
            painter.rect_filled(part, 0.0, color);
        };
        painter.rect_filled(rect, 0.0, Color32::BLACK);
        (take.usable.iter()).for_each(|own| fill(own.clone(), USABLE));
        (driver.usage.played(index).into_iter())
            .for_each(|own| fill(own, theme::ACCENT.gamma_multiply(0.6)));
        if trace.playing.take == index {
            fill(trace.playing.time..trace.playing.time, theme::KEY);
        }
        let tag = take.tag.map_or(String::new(), |tag| format!(" ({tag})"));
        painter.text(
            rect.left_center() + vec2(3.0, 0.0),
            Align2::LEFT_CENTER,
            printable(format!("{}{tag}", take.name)),
            FontId::proportional(10.0),
            Color32::WHITE,
        );
    }
}
