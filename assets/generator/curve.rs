//! Scalar curves, for body profiles and for motion.

/// A time or position, and the curve's value there.
pub type Key = (f32, f32);

/// Smoothstep from 0 at `from` to 1 at `to`; either may be the larger.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A cosine of period 1 that peaks at `peak`.
pub fn cycle(phase: f32, peak: f32) -> f32 {
    ((phase - peak) * std::f32::consts::TAU).cos()
}

/// A cubic through `keys` that never overshoots them, and starts and ends at rest.
pub fn ease(keys: &[Key], x: f32) -> f32 {
    hermite(keys, [0.0; 2], x, |before, after| {
        if before * after > 0.0 {
            2.0 * before * after / (before + after)
        } else {
            0.0
        }
    })
}

/// A cubic that flows through `keys`, with the given slopes at its two ends.
pub fn spline(keys: &[Key], ends: [f32; 2], x: f32) -> f32 {
    hermite(keys, ends, x, |before, after| 0.5 * (before + after))
}

/// `tangent` gives an inner key's slope from those of the chords on either side of it.
fn hermite(keys: &[Key], ends: [f32; 2], x: f32, tangent: fn(f32, f32) -> f32) -> f32 {
    let last = keys.len() - 1;
    let chord = |i: usize| (keys[i + 1].1 - keys[i].1) / (keys[i + 1].0 - keys[i].0);
    let slope = |i: usize| match i {
        0 => ends[0],
        _ if i == last => ends[1],
        _ => tangent(chord(i - 1), chord(i)),
    };
    let i = keys.partition_point(|key| key.0 <= x).clamp(1, last) - 1;
    let (x0, y0) = keys[i];
    let (x1, y1) = keys[i + 1];
    let t = ((x - x0) / (x1 - x0)).clamp(0.0, 1.0);
    let bend = (x1 - x0) * t * (1.0 - t) * ((1.0 - t) * slope(i) - t * slope(i + 1));
    y0 + (y1 - y0) * ramp(0.0, 1.0, t) + bend
}
