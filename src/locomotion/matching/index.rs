//! The exact search for the row that is nearest to a query.
//!
//! Rows are turned to their principal axes, which keeps all distances, and sorted into a tree of boxes with 16 children each.
//! One pass over the axes measures the distance to all 16 boxes, or to the 16 rows of a leaf, and stops once all are too far.
//! Of rows that are equally near the first wins, so the result does not depend on the tree.

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x16;

use super::axes::principal_axes;
use super::features::MOST_FEATURES;
use crate::simd::*;

const FAN: usize = 16;
/// The axes are taken so many at a time.
const BATCH: usize = 4;
/// Boxes have only so many of the first axes, since rows hardly differ from their neighbours' extent in the others.
const BOX_AXES: usize = 16;
/// So many levels hold more rows than a database may have.
const DEEPEST: usize = 6;
/// Stands in for the rows and the boxes that a node lacks.
const NOWHERE: f32 = 1e18;

/// One number of each of a node's children.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Lanes([f32; FAN]);

#[derive(Debug)]
pub(super) struct Index {
    /// Of a row, rounded up to whole batches.
    width: usize,
    /// For each feature, its share in each axis.
    turn: Vec<[Lanes; MOST_FEATURES / FAN]>,
    /// The root is first.
    nodes: Vec<Node>,
    /// For each leaf, each axis.
    leaves: Vec<Lanes>,
    /// For each leaf, the numbers of its rows.
    rows: Vec<[u32; FAN]>,
}

#[derive(Clone, Debug)]
struct Node {
    /// For each axis, where its children's boxes start and end.
    boxes: [[Lanes; 2]; BOX_AXES],
    /// Its children follow one another.
    first_child: usize,
    has_leaves: bool,
}

/// A row's number, and its squared distance.
pub(super) type Found = (usize, f32);

impl Index {
    /// Each row is `width` numbers, from [`BOX_AXES`] to [`MOST_FEATURES`].
    pub fn new(rows: &[f32], width: usize) -> Self {
        let mut turn = vec![[Lanes::zeroed(); MOST_FEATURES / FAN]; width];
        for (axis, shares) in principal_axes(rows, width).into_iter().enumerate() {
            for (feature, share) in turn.iter_mut().zip(shares) {
                feature[axis / FAN].0[axis % FAN] = share;
            }
        }
        let mut index = Self {
            width: width.next_multiple_of(BATCH),
            nodes: vec![Node::empty()],
            leaves: Vec::new(),
            rows: Vec::new(),
            turn,
        };
        let mut points = Vec::with_capacity(rows.len() / width * index.width);
        for row in rows.chunks_exact(width) {
            points.extend(&vectorized!(simd => index.turned(simd, row))[..index.width]);
        }
        index.fill(
            0,
            &points,
            &mut Vec::from_iter(0..(rows.len() / width) as u32),
        );
        index
    }

    /// The nearest of the rows that are `allowed`, if any is within this squared distance.
    pub fn nearest(
        &self,
        query: &[f32],
        within: f32,
        allowed: &dyn Fn(usize) -> bool,
    ) -> Option<Found> {
        vectorized!(simd => self.search(simd, query, within.min(NOWHERE), allowed))
    }

    #[inline(always)]
    fn turned<S: Simd>(&self, simd: S, row: &[f32]) -> [f32; MOST_FEATURES] {
        let mut point = [0.0; MOST_FEATURES];
        for part in 0..self.width.div_ceil(FAN) {
            let mut sum = f32x16::splat(simd, 0.0);
            for (shares, &number) in self.turn.iter().zip(row) {
                sum = shares[part].load(simd).madd(number, sum);
            }
            sum.store_slice(&mut point[part * FAN..][..FAN]);
        }
        point
    }

    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        query: &[f32],
        within: f32,
        allowed: &dyn Fn(usize) -> bool,
    ) -> Option<Found> {
        let point = self.turned(simd, query);
        let (mut best, mut least) = (usize::MAX, within);
        // For each level on the way down: the node, the distance to each child, and those that are still to be visited.
        let mut path = [(&self.nodes[0], [0.0; FAN], u64::MAX); DEEPEST];
        path[0].1 = self.nodes[0].distances(simd, &point, least);
        let mut depth = 0;
        loop {
            let (node, distances, left) = &mut path[depth];
            *left &= (f32x16::load_array_ref(simd, distances).simd_le(least)).to_bitmask();
            if node.has_leaves {
                for lane in lanes_in(*left) {
                    let start = (node.first_child + lane) * self.width;
                    (0..2 * BATCH).for_each(|axis| {
                        prefetch(self.leaves.as_ptr().wrapping_add(start + axis).cast())
                    });
                }
                for lane in lanes_in(std::mem::take(left)) {
                    if distances[lane] > least {
                        continue;
                    }
                    let leaf = node.first_child + lane;
                    let costs = self.costs(simd, leaf, &point, least);
                    for lane in lanes_in(costs.simd_le(least).to_bitmask()) {
                        let (row, cost) = (self.rows[leaf][lane] as usize, costs[lane]);
                        if (cost, row) < (least, best) && allowed(row) {
                            (best, least) = (row, cost);
                        }
                    }
                }
            }
            // The nearest box first, since what is found there rules out the most.
            match lanes_in(*left).min_by_key(|&lane| distances[lane].to_bits()) {
                Some(lane) => {
                    *left &= !(1 << lane);
                    let child = &self.nodes[node.first_child + lane];
                    depth += 1;
                    path[depth] = (child, child.distances(simd, &point, least), u64::MAX);
                }
                None if depth == 0 => return (best != usize::MAX).then_some((best, least)),
                None => depth -= 1,
            }
        }
    }

    /// Of a leaf's rows. They are too low if all are over `least`.
    #[inline(always)]
    fn costs<S: Simd>(&self, simd: S, leaf: usize, point: &[f32], least: f32) -> f32x16<S> {
        let mut sums = [f32x16::splat(simd, 0.0); 2];
        let numbers = self.leaves[leaf * self.width..][..self.width].as_chunks::<BATCH>();
        for (batch, (numbers, point)) in numbers
            .0
            .iter()
            .zip(point.as_chunks::<BATCH>().0)
            .enumerate()
        {
            for axis in 0..BATCH {
                let gap = numbers[axis].load(simd) - point[axis];
                sums[axis % 2] = gap.madd(gap, sums[axis % 2]);
            }
            if batch % 2 == 1 && !(sums[0] + sums[1]).simd_le(least).any_true() {
                break;
            }
        }
        sums[0] + sums[1]
    }

    /// Makes a node the parent of these rows.
    fn fill(&mut self, node: usize, points: &[f32], rows: &mut [u32]) {
        let mut room = FAN;
        while room * FAN < rows.len() {
            room *= FAN;
        }
        let width = self.width;
        let point = |row: u32| &points[row as usize * width..][..width];
        sort_into_boxes(rows, room, &point);
        let (has_leaves, count) = (room == FAN, rows.len().div_ceil(room));
        let first_child = if has_leaves {
            self.rows.len()
        } else {
            self.nodes.extend(vec![Node::empty(); count]);
            self.nodes.len() - count
        };
        (self.nodes[node].first_child, self.nodes[node].has_leaves) = (first_child, has_leaves);
        for (lane, rows) in rows.chunks_mut(room).enumerate() {
            for &row in &*rows {
                for ([low, high], &number) in self.nodes[node].boxes.iter_mut().zip(point(row)) {
                    low.0[lane] = low.0[lane].min(number);
                    high.0[lane] = high.0[lane].max(number);
                }
            }
            if has_leaves {
                let number = |axis: usize, lane: usize| {
                    rows.get(lane).map_or(NOWHERE, |&row| point(row)[axis])
                };
                let axis = |axis: usize| Lanes(std::array::from_fn(|lane| number(axis, lane)));
                self.leaves.extend((0..width).map(axis));
                (self.rows).push(std::array::from_fn(|lane| rows[lane % rows.len()]));
            } else {
                self.fill(first_child + lane, points, rows);
            }
        }
    }
}

/// Orders rows so that each run of `room` is compact, by halving them across their widest axis again and again.
fn sort_into_boxes<'a>(rows: &mut [u32], room: usize, point: &impl Fn(u32) -> &'a [f32]) {
    if rows.len() <= room {
        return;
    }
    let some = rows.iter().step_by(1 + rows.len() / 128);
    let (mut sums, mut squares) = ([0.0_f32; BOX_AXES], [0.0_f32; BOX_AXES]);
    for &row in some.clone() {
        for (axis, &number) in point(row)[..BOX_AXES].iter().enumerate() {
            sums[axis] += number;
            squares[axis] += number * number;
        }
    }
    let spread = |axis: usize| squares[axis] - sums[axis] * sums[axis] / some.len() as f32;
    let widest = (0..BOX_AXES).max_by(|&a, &b| spread(a).total_cmp(&spread(b)));
    let (axis, half) = (widest.unwrap_or(0), rows.len().div_ceil(room) / 2 * room);
    rows.select_nth_unstable_by(half, |&a, &b| point(a)[axis].total_cmp(&point(b)[axis]));
    let (lower, upper) = rows.split_at_mut(half);
    sort_into_boxes(lower, room, point);
    sort_into_boxes(upper, room, point);
}

impl Lanes {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }
}

impl Node {
    fn empty() -> Self {
        Self {
            boxes: [[Lanes([NOWHERE; FAN]), Lanes([-NOWHERE; FAN])]; BOX_AXES],
            first_child: 0,
            has_leaves: true,
        }
    }

    /// Squared, to each child's box. They are summed as a row's are, so rounding never makes one more than that of a row in it.
    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, point: &[f32; MOST_FEATURES], least: f32) -> [f32; FAN] {
        let mut sums = [f32x16::splat(simd, 0.0); 2];
        for (axis, [low, high]) in self.boxes.iter().enumerate() {
            let own = f32x16::splat(simd, point[axis]);
            let gap = own.min(high.load(simd)).max(low.load(simd)) - own;
            sums[axis % 2] = gap.madd(gap, sums[axis % 2]);
            if axis == 2 * BATCH - 1 && !(sums[0] + sums[1]).simd_le(least).any_true() {
                break;
            }
        }
        (sums[0] + sums[1]).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::locomotion::matching::features::cost;

    #[test]
    fn it_finds_what_trying_every_row_does_with_any_number_of_rows_and_of_features() {
        let mut random = fastrand::Rng::with_seed(7);
        for (count, width) in [(0, 25), (1, 25), (16, 25), (17, 31), (257, 61), (5000, 25)] {
            // A wandering line, as the frames of a take are, with some rows twice.
            let mut rows: Vec<f32> = vec![0.0; width * count.min(1)];
            for index in width..count * width {
                let is_twin = (index / width) % 50 == 0;
                let change = if is_twin { 0.0 } else { random.f32() - 0.5 };
                rows.push(0.97 * rows[index - width] + change);
            }
            let index = Index::new(&rows, width);
            for round in 0..200 {
                let query = Vec::from_iter((0..width).map(|_| 4.0 * random.f32() - 2.0));
                let allowed = |row: usize| round % 2 == 0 || !row.is_multiple_of(3);
                let costs = rows.chunks(width).map(|row| cost(row, &query)).enumerate();
                let costs = costs.filter(|&(row, _)| allowed(row)).map(|(_, cost)| cost);
                let least = costs.reduce(f32::min);
                let found = index.nearest(&query, f32::INFINITY, &allowed);
                assert_eq!(found.is_some(), least.is_some());
                if let Some(((row, found), least)) = found.zip(least) {
                    let own = cost(&rows[row * width..][..width], &query);
                    assert!(
                        allowed(row) && (own - least).max((found - least).abs()) < 1e-4 * least
                    );
                    assert_eq!(index.nearest(&query, 0.999 * least, &allowed), None);
                }
            }
        }
    }
}
