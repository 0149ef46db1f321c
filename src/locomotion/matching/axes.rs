//! The principal axes of a set of points, by Jacobi's rotations.

/// The most points that are looked at, and the sweeps over the matrix. Any rotation keeps distances, so neither affects a result.
const MOST_POINTS: usize = 4096;
const SWEEPS: usize = 8;

/// Perpendicular unit vectors, by falling spread of the points along them. Each point is `width` numbers.
pub(super) fn principal_axes(points: &[f32], width: usize) -> Vec<Vec<f32>> {
    let mut spread = covariance(points, width);
    let unit = |axis: usize| Vec::from_iter((0..width).map(|other| f64::from(axis == other)));
    let mut axes = Vec::from_iter((0..width).map(unit));
    let pairs = (0..width).flat_map(|second| (0..second).map(move |first| [first, second]));
    for [p, q] in std::iter::repeat_n(pairs, SWEEPS).flatten() {
        let angle = 0.5 * libm::atan2(2.0 * spread[p][q], spread[p][p] - spread[q][q]);
        let (sin, cos) = libm::sincos(angle);
        let rotated = |a: f64, b: f64| (cos * a + sin * b, cos * b - sin * a);
        for row in &mut spread {
            (row[p], row[q]) = rotated(row[p], row[q]);
        }
        for matrix in [&mut spread, &mut axes] {
            let (lower, upper) = matrix.split_at_mut(q);
            for (a, b) in lower[p].iter_mut().zip(&mut upper[0]) {
                (*a, *b) = rotated(*a, *b);
            }
        }
    }
    let mut order = Vec::from_iter(0..width);
    order.sort_by(|&a, &b| spread[b][b].total_cmp(&spread[a][a]));
    let narrowed = |axis: usize| axes[axis].iter().map(|&share| share as f32).collect();
    order.into_iter().map(narrowed).collect()
}

fn covariance(points: &[f32], width: usize) -> Vec<Vec<f64>> {
    // An odd step meets both a frame and its mirror image.
    let step = (points.len() / width / MOST_POINTS) | 1;
    let points = points.chunks_exact(width).step_by(step);
    let share = (points.len().max(1) as f64).recip();
    let mean = |axis: usize| share * points.clone().map(|own| f64::from(own[axis])).sum::<f64>();
    let means = Vec::from_iter((0..width).map(mean));
    let mut sums = vec![vec![0.0; width]; width];
    for point in points {
        for ((row, &own), mean) in sums.iter_mut().zip(point).zip(&means) {
            let weight = share * (f64::from(own) - mean);
            for ((sum, &other), mean) in row.iter_mut().zip(point).zip(&means) {
                *sum += weight * (f64::from(other) - mean);
            }
        }
    }
    sums
}
