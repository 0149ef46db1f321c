//! When the feet of a clip are on the ground, and how fast that ground moves.

use std::ops::Range;

use glam::Vec3;

/// In sizes, how far above its floor a base may be and still be down. Artists' feet hover and sink by centimetres.
const DOWN_HEIGHT: f32 = 0.055;
/// How fast a base may slip and still be down: a share of the ground's speed, and sizes a second.
const DOWN_SLIP: [f32; 2] = [0.35, 0.12];
/// A gap shorter than this share of the longest is the foot rolling or settling, and no step.
const SHORTEST_SWING: f32 = 0.4;

/// A foot's base at even moments of a clip, the first and the last included.
pub(super) struct Track {
    pub bases: Vec<Vec3>,
    /// From one to the next.
    pub seconds: f32,
    /// Its [size](super::body::Body::foot_size).
    pub size: f32,
}

impl Track {
    fn velocity(&self, sample: usize) -> Vec3 {
        (self.bases[sample + 1] - self.bases[sample]).with_y(0.0)
            / self.seconds.max(f32::MIN_POSITIVE)
    }

    fn height(&self, sample: usize) -> f32 {
        self.bases[sample].y.midpoint(self.bases[sample + 1].y)
    }

    /// The samples in which it is low.
    fn low(&self) -> Vec<usize> {
        let samples = || 0..self.bases.len() - 1;
        let mut heights = Vec::from_iter(samples().map(|sample| self.height(sample)));
        // Toes may dip into the floor for a moment.
        let tenth = heights.len() / 10;
        let lowest = *heights.select_nth_unstable_by(tenth, f32::total_cmp).1;
        samples()
            .filter(|&sample| self.height(sample) <= lowest + DOWN_HEIGHT * self.size)
            .collect()
    }

    /// The commonest velocity of the feet while they are low, which is that of the ground.
    pub fn ground_velocity(feet: &[Self]) -> Vec3 {
        let low = Vec::from_iter(
            feet.iter()
                .flat_map(|foot| foot.low().into_iter().map(|sample| foot.velocity(sample))),
        );
        let support = |own: &Vec3| {
            low.iter()
                .map(|other| {
                    (1.0 - other.distance(*own) / (0.6 * slip(*own, feet[0].size))).max(0.0)
                })
                .sum::<f32>()
        };
        let candidates = low
            .iter()
            .step_by(1 + low.len() / 256)
            .map(|own| (support(own), *own));
        candidates
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
            .1
    }

    fn down(&self, ground: Vec3) -> Vec<usize> {
        let mut low = self.low();
        low.retain(|&sample| self.velocity(sample).distance(ground) < slip(ground, self.size));
        low
    }

    /// The height at which it typically stands.
    pub fn floor(&self, ground: Vec3) -> f32 {
        let down = Some(self.down(ground))
            .filter(|down| !down.is_empty())
            .unwrap_or_else(|| self.low());
        let mut heights = Vec::from_iter(down.into_iter().map(|sample| self.height(sample)));
        heights.sort_by(f32::total_cmp);
        heights.get(heights.len() / 2).copied().unwrap_or(0.0)
    }

    /// Its mean velocity over these spans.
    pub fn velocity_over(&self, spans: &[Range<usize>]) -> Vec3 {
        let samples = || {
            spans
                .iter()
                .flat_map(Range::clone)
                .map(|sample| sample % (self.bases.len() - 1))
        };
        samples().map(|sample| self.velocity(sample)).sum::<Vec3>()
            / samples().count().max(1) as f32
    }

    /// The spans of samples in which it is down. In a loop, the last may run on into the start.
    pub fn contacts(&self, ground: Vec3, loops: bool) -> Vec<Range<usize>> {
        let (count, down) = (self.bases.len() - 1, self.down(ground));
        let round = down
            .first()
            .zip(down.last())
            .filter(|_| loops)
            .map(|(first, last)| first + count - last);
        let longest = down
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .chain(round)
            .max()
            .unwrap_or(0);
        let shortest = (SHORTEST_SWING * longest as f32).max(0.08 / self.seconds) as usize;
        let mut spans: Vec<Range<usize>> = Vec::new();
        for sample in down {
            match spans.last_mut() {
                Some(last) if sample - last.end < shortest => last.end = sample + 1,
                _ => spans.push(sample..sample + 1),
            }
        }
        if loops
            && let [first, .., last] = &mut spans[..]
            && first.start + count - last.end < shortest
        {
            last.end = count + first.end;
            spans.remove(0);
        }
        // A foot that only brushes the ground has not stepped.
        let longest = spans.iter().map(Range::len).max().unwrap_or(0);
        spans.retain(|span| !loops || 3 * span.len() >= longest);
        spans
    }
}

fn slip(ground: Vec3, size: f32) -> f32 {
    DOWN_SLIP[0] * ground.length() + DOWN_SLIP[1] * size
}
