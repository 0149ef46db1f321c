//! Placing a machine's states on a grid, so that its transitions are short and pass over little.

use sinew::glam::Vec2;

/// About how many tests of an arrow a layout may take. A large machine gets a rougher one.
const BUDGET: usize = 4_000_000;
/// In cells of an arrow's length.
const COST_OF_COVERING: f32 = 4.0;
const COST_OF_CROSSING: f32 = 1.5;

/// The column and the row of each of so many nodes. It swaps the contents of two cells for as long as that helps.
pub fn arranged(count: usize, links: &[[usize; 2]]) -> Vec<Vec2> {
    let columns = count.isqrt().max(3);
    let rows = if count <= 2 {
        1
    } else {
        (count + count / 2).div_ceil(columns)
    };
    // The first `count` are the nodes', and the others are empty.
    let mut cells: Vec<Vec2> = (0..columns * rows)
        .map(|index| Vec2::new((index % columns) as f32, (index / columns) as f32))
        .collect();
    let tries = BUDGET / (links.len() * (links.len() + count)).max(1);
    let pairs =
        (0..count).flat_map(|node| (node + 1..columns * rows).map(move |other| (node, other)));
    let mut best = cost(&cells[..count], links);
    let mut failures = 0;
    for (node, other) in pairs.cycle().take(tries) {
        cells.swap(node, other);
        let tried = cost(&cells[..count], links);
        if tried < best - 1e-3 {
            best = tried;
            failures = 0;
        } else {
            cells.swap(node, other);
            failures += 1;
        }
        if failures > count * cells.len() {
            break;
        }
    }
    cells.truncate(count);
    cells
}

fn cost(cells: &[Vec2], links: &[[usize; 2]]) -> f32 {
    let line = |link: &[usize; 2]| link.map(|node| cells[node]);
    let mut total = 0.0;
    for (index, [from, to]) in links.iter().map(line).enumerate() {
        let is_covered = |cell: &&Vec2| {
            let along = (**cell - from).dot(to - from) / from.distance_squared(to);
            along > 0.01 && along < 0.99 && cell.distance(from.lerp(to, along)) < 0.4
        };
        let splits = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
            (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
        };
        let crosses = |other: &[Vec2; 2]| splits([from, to], *other) && splits(*other, [from, to]);
        total += from.distance(to)
            + COST_OF_COVERING * cells.iter().filter(is_covered).count() as f32
            + COST_OF_CROSSING * links[..index].iter().map(line).filter(crosses).count() as f32;
    }
    total
}
