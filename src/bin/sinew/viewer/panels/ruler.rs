//! From the timeline's seconds to the screen and back, as it is zoomed.

use egui::{Rangef, Ui};

use crate::viewer::state::State;

/// In seconds, the least that it shows.
const SHORTEST: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Ruler {
    pub track: Rangef,
    pub seconds: Rangef,
}

impl Ruler {
    /// For the rest of `ui`. The wheel or a pinch zooms about the pointer, scrolling sideways pans, and it follows what plays.
    pub fn new(ui: &Ui, state: &mut State) -> Self {
        let (rect, duration) = (ui.available_rect_before_wrap(), state.duration().max(1e-6));
        let playhead = &mut state.playhead;
        let [mut start, end] = playhead.view.unwrap_or([0.0, duration]);
        let (track, mut length) = (rect.x_range().shrink(6.0), (end - start).min(duration));
        let pointer = ui
            .ctx()
            .pointer_hover_pos()
            .filter(|at| at.y >= rect.top() && ui.rect_contains_pointer(ui.clip_rect()));
        if let Some(pointer) = pointer {
            let (zoom, scroll) =
                ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta()));
            let share = egui::remap_clamp(pointer.x, track, 0.0..=1.0);
            let wanted = (length / (zoom * (scroll.y / 200.0).exp()))
                .max(SHORTEST)
                .min(duration);
            start += share * (length - wanted) - scroll.x * length / track.span().max(1.0);
            length = wanted;
        }
        if playhead.playing && !(start..=start + length).contains(&playhead.time) {
            start = playhead.time - if playhead.reverse { length } else { 0.0 };
        }
        let start = start.min(duration - length).max(0.0);
        playhead.view = (length < duration).then_some([start, start + length]);
        Self {
            seconds: Rangef::new(start, playhead.view.map_or(duration, |own| own[1])),
            track,
        }
    }

    pub fn x(self, time: f32) -> f32 {
        egui::remap(time, self.seconds, self.track)
    }

    pub fn time(self, x: f32) -> f32 {
        egui::remap_clamp(x, self.track, self.seconds)
    }
}
