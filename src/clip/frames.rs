//! The frames that a clip was made at. A file that has only seconds must tell by its keys.

/// Tried in this order on keys that are too sparse to give a rate themselves.
const COMMON_RATES: [f32; 7] = [30.0, 24.0, 25.0, 60.0, 50.0, 48.0, 120.0];
/// How far from a frame a key may be and still lie on it, in frames.
const FRAME_SLACK: f32 = 0.05;

/// The rate of the frames that these times lie on, if there is one.
pub(crate) fn rate_of_keys(mut times: Vec<f32>) -> Option<f32> {
    times.sort_unstable_by(f32::total_cmp);
    times.dedup_by(|next, last| *next - *last < 5e-4);
    let &middle = times.get(times.len() / 2).filter(|_| times.len() > 1)?;
    // A trim leaves a key between frames at either end.
    let allowed = if times.len() > 8 {
        2 + times.len() / 20
    } else {
        0
    };
    let fits = |&rate: &f32| {
        let is_off = |&&time: &&f32| off_frame((time - middle) * rate).abs() > FRAME_SLACK;
        times.iter().filter(is_off).count() <= allowed
    };
    baked_rate(&times)
        .into_iter()
        .chain(COMMON_RATES)
        .find(fits)
}

/// The time of the frame nearest to 0, which a trim between frames moves. `keys` are sorted, and those at the ends tell nothing.
pub(super) fn offset_of_frames(keys: &[f32], per_second: f32) -> f32 {
    let inner = keys
        .get(1..keys.len().saturating_sub(1))
        .unwrap_or_default();
    let shift = inner
        .get(inner.len() / 2)
        .map_or(0.0, |key| off_frame(key * per_second));
    let agrees = |key: &&f32| off_frame(*key * per_second - shift).abs() < FRAME_SLACK;
    let is_shifted =
        shift.abs() > FRAME_SLACK && 2 * inner.iter().filter(agrees).count() > inner.len().max(2);
    if is_shifted { shift / per_second } else { 0.0 }
}

/// Exporters round their times, but 29.97 is a rate of its own.
pub(crate) fn tidy_rate(rate: f32) -> f32 {
    if off_frame(rate).abs() < 5e-4 * rate {
        rate.round()
    } else {
        rate
    }
}

fn off_frame(frames: f32) -> f32 {
    frames - frames.round()
}

/// The rate of keys of which most are a frame apart.
fn baked_rate(times: &[f32]) -> Option<f32> {
    let mut steps = Vec::from_iter(times.windows(2).map(|pair| pair[1] - pair[0]));
    steps.sort_by(f32::total_cmp);
    let usual = steps[steps.len() / 2];
    steps.retain(|step| (step / usual - 1.0).abs() < 0.1);
    let seconds: f64 = steps.iter().map(|&step| f64::from(step)).sum();
    let rate = tidy_rate((steps.len() as f64 / seconds) as f32);
    (steps.len() > 2 && (10.0..=1000.0).contains(&rate)).then_some(rate)
}
