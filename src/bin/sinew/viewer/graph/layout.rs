//! Placing a layer's states on a grid, so that its transitions are short and pass over little.

use std::collections::{BTreeMap, HashMap};

use sinew::animator::trace::LayerOutline;
use sinew::glam::Vec2;

/// About how many tests of an arrow a layout may take. A large machine gets a rougher one.
const BUDGET: usize = 4_000_000;
/// In cells of an arrow's length.
const COST_OF_COVERING: f32 = 4.0;
const COST_OF_CROSSING: f32 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// By its index in the layer.
    State(usize),
    /// Any state of the layer, or of the machine that the node is named after.
    Any,
}

pub struct Node {
    pub role: Role,
    pub name: String,
    /// Its column and row.
    pub cell: Vec2,
}

pub struct Arrow {
    pub ends: [usize; 2],
    /// The indices of all transitions between them.
    pub transitions: Vec<usize>,
}

pub struct Diagram {
    /// The states come first.
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
}

impl Diagram {
    pub fn new(layer: &LayerOutline) -> Self {
        let node = |role: Role, name: &str| Node {
            role,
            name: name.to_owned(),
            cell: Vec2::ZERO,
        };
        let states = layer.states.iter().enumerate();
        let mut nodes: Vec<Node> = states
            .clone()
            .map(|(index, state)| node(Role::State(index), &state.name))
            .collect();
        let mut indices: HashMap<Option<&str>, usize> = states
            .map(|(index, state)| (Some(state.name.as_str()), index))
            .collect();
        let mut arrows: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
        for (index, transition) in layer.transitions.iter().enumerate() {
            let ends = [transition.from.as_deref(), Some(&transition.to)].map(|name| {
                *indices.entry(name).or_insert_with(|| {
                    nodes.push(node(Role::Any, name.unwrap_or_default()));
                    nodes.len() - 1
                })
            });
            arrows.entry(ends).or_default().push(index);
        }
        let links = arrows
            .keys()
            .filter(|[from, to]| from < to || (from > to && !arrows.contains_key(&[*to, *from])));
        let cells = arranged(nodes.len(), &links.copied().collect::<Vec<_>>());
        let corner = cells.iter().copied().fold(Vec2::INFINITY, Vec2::min);
        for (node, cell) in nodes.iter_mut().zip(cells) {
            node.cell = cell - corner;
        }
        let arrows = arrows
            .into_iter()
            .map(|(ends, transitions)| Arrow { ends, transitions });
        Self {
            nodes,
            arrows: arrows.collect(),
        }
    }

    /// In cells.
    pub fn size(&self) -> Vec2 {
        self.nodes
            .iter()
            .map(|node| node.cell)
            .fold(Vec2::ZERO, Vec2::max)
            + 1.0
    }
}

/// Swaps the contents of two cells for as long as that helps.
fn arranged(count: usize, links: &[[usize; 2]]) -> Vec<Vec2> {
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
