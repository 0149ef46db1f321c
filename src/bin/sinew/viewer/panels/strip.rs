//! A recording's last seconds, as named bands over ticks.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};
use sinew::import::printable;

use super::theme;

pub struct Strip<'a> {
    /// The times at its left end, of the recording's end, and that is shown.
    pub first: f64,
    pub last: f64,
    pub present: f64,
    /// Of its whole width.
    pub seconds: f64,
    /// Each with its start. It lasts until the next.
    pub bands: Vec<(f64, &'a str)>,
    pub ticks: Vec<(f64, Color32)>,
}

impl Strip<'_> {
    /// Gives the time that it is scrubbed to.
    pub fn show(&self, ui: &mut Ui) -> Option<f64> {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 34.0), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::slider(true, self.present, "Recording"));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 3.0, theme::WELL);
        let track = rect.x_range().shrink(6.0);
        let x = |time: f64| egui::lerp(track, ((time - self.first) / self.seconds) as f32);

        for (index, &(start, name)) in self.bands.iter().enumerate() {
            let end = self.bands.get(index + 1).map_or(self.last, |next| next.0);
            let band = Rect::from_x_y_ranges(
                x(start)..=x(end) - 1.0,
                rect.top() + 3.0..=rect.top() + 20.0,
            );
            painter.rect_filled(band, 2.0, theme::LIVE);
            painter.with_clip_rect(band).text(
                pos2(band.left() + 4.0, band.center().y),
                Align2::LEFT_CENTER,
                printable(name),
                FontId::proportional(11.0),
                Color32::WHITE,
            );
        }
        for &(time, color) in &self.ticks {
            let span = rect.bottom() - 11.0..=rect.bottom() - 3.0;
            painter.vline(x(time), span, Stroke::new(1.0, color));
        }
        painter.vline(
            x(self.present),
            rect.y_range(),
            Stroke::new(2.0, theme::KEY),
        );

        let pointer = response
            .interact_pointer_pos()
            .filter(|_| track.span() > 0.0)?;
        Some(self.first + f64::from(egui::remap_clamp(pointer.x, track, 0.0..=1.0)) * self.seconds)
    }
}
