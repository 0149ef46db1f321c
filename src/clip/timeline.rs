use std::sync::Arc;

/// Key times, searched without any memory of the previous search.
#[derive(Clone, Debug)]
pub(super) struct Timeline {
    pub times: Arc<[f32]>,
    /// Finds the key at once when the times are evenly spaced, as most exporters leave them.
    keys_per_second: f32,
}

/// The two keys around a time, which are the same key beyond either end.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub from: usize,
    pub to: usize,
    /// From 0 at `from` to 1 at `to`.
    pub amount: f32,
    pub seconds: f32,
}

impl Timeline {
    pub fn new(times: Arc<[f32]>) -> Self {
        let last = times.len() - 1;
        Self {
            keys_per_second: last as f32 / (times[last] - times[0]),
            times,
        }
    }

    #[inline(always)]
    pub fn span(&self, time: f32) -> Span {
        let times = &*self.times;
        let last = times.len() - 1;
        if !(times[0]..times[last]).contains(&time) {
            let key = if time >= times[last] { last } else { 0 };
            return Span {
                from: key,
                to: key,
                amount: 0.0,
                seconds: 0.0,
            };
        }
        let mut from = (((time - times[0]) * self.keys_per_second) as u32 as usize).min(last - 1);
        if time < times[from] || time >= times[from + 1] {
            from = times.partition_point(|&key| key <= time) - 1;
        }
        let seconds = times[from + 1] - times[from];
        Span {
            from,
            to: from + 1,
            amount: (time - times[from]) / seconds,
            seconds,
        }
    }
}
