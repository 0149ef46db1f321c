//! The weights of a blend space's motions.

use glam::{DVec2, Vec2};

use super::parameter::Value;

/// The most times that clips are sped up to reach a speed.
const MOST_HASTE: f64 = 100.0;

/// A place in a state's blend tree: an index into its clips, or into its spaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::animator) enum Child {
    Clip(u32),
    Space(u32),
}

/// Up to three children with weights that sum to 1. The others have weight 0.
pub(in crate::animator) type Corners = [(Child, f32); 3];

/// A 1D space is a 2D one whose points lie on a line, and so has an outline but no triangles.
#[derive(Debug)]
pub(in crate::animator) struct BlendSpace {
    pub children: Vec<Child>,
    pub parameters: Vec<usize>,
    pub points: Vec<DVec2>,
    pub triangles: Vec<[u32; 3]>,
    outline: Vec<[u32; 2]>,
    /// If its places are ground speeds, the highest. Beyond that its clips play faster.
    pub top_speed: Option<f64>,
    /// Whether its places are the ways in which its motions travel.
    pub is_directional: bool,
}

impl BlendSpace {
    pub fn new(
        parameters: Vec<usize>,
        points: Vec<Vec2>,
        children: Vec<Child>,
    ) -> Result<Self, &'static str> {
        if points.is_empty() {
            return Err("the blend space has no clips");
        }
        if !points.iter().all(|point| point.is_finite()) {
            return Err("a clip's place is not finite");
        }
        if points
            .iter()
            .enumerate()
            .any(|(index, point)| points[..index].contains(point))
        {
            return Err("two clips have the same place");
        }
        let points: Vec<DVec2> = points.into_iter().map(Vec2::as_dvec2).collect();
        let corners: Vec<_> = points
            .iter()
            .map(|&DVec2 { x, y }| delaunator::Point { x, y })
            .collect();
        let delaunator::Triangulation {
            triangles,
            mut hull,
            ..
        } = delaunator::triangulate(&corners);
        if parameters.len() == 1 {
            hull = (0..points.len()).collect();
            hull.sort_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
        }
        // The outline of triangles is closed, and a single point is an edge to itself.
        if !triangles.is_empty() || hull.len() == 1 {
            hull.push(hull[0]);
        }
        Ok(Self {
            children,
            parameters,
            points,
            top_speed: None,
            is_directional: false,
            triangles: triangles
                .as_chunks::<3>()
                .0
                .iter()
                .map(|corners| corners.map(|i| i as u32))
                .collect(),
            outline: hull
                .windows(2)
                .map(|ends| [ends[0] as u32, ends[1] as u32])
                .collect(),
        })
    }

    /// How many times its top speed is asked for, or 1.
    #[inline]
    pub fn haste(&self, parameters: &[Value]) -> f64 {
        let haste =
            |top: f64| (parameters[self.parameters[0]].number() / top).clamp(1.0, MOST_HASTE);
        self.top_speed.map_or(1.0, haste)
    }

    /// A cycle covers Σ w·stride, so a long stride would pull the travel its own way. This divides that out of the weights of
    /// the motions that travel.
    pub fn even_out_strides(&self, corners: Corners, stride: impl Fn(Child) -> f64) -> Corners {
        let pulls = corners.map(|(child, weight)| {
            let place = self
                .children
                .iter()
                .position(|&own| own == child)
                .map_or(DVec2::ZERO, |index| self.points[index]);
            Some(f64::from(weight) * place.length() / stride(child))
                .filter(|&pull| pull > 0.0 && pull.is_finite())
        });
        let moving: f32 = corners
            .iter()
            .zip(pulls)
            .filter_map(|(corner, pull)| pull.and(Some(corner.1)))
            .sum();
        let total: f64 = pulls.iter().flatten().sum();
        [0, 1, 2].map(|corner| {
            (
                corners[corner].0,
                pulls[corner].map_or(corners[corner].1, |pull| moving * (pull / total) as f32),
            )
        })
    }

    /// By their places alone.
    #[inline(always)]
    pub fn corners(&self, parameters: &[Value]) -> Corners {
        let coordinate = |axis: usize| parameters[self.parameters[axis]].number();
        let weights = match self.parameters.len() {
            1 => self.weights_on_axis(coordinate(0)),
            _ => self.weights_in_plane(DVec2::new(coordinate(0), coordinate(1))),
        };
        let corner = |(child, weight): (u32, f32)| (self.children[child as usize], weight);
        [corner(weights[0]), corner(weights[1]), corner(weights[2])]
    }

    #[inline(never)]
    fn weights_in_plane(&self, point: DVec2) -> [(u32, f32); 3] {
        for &[i, j, k] in &self.triangles {
            let [a, b, c] = [i, j, k].map(|corner| self.points[corner as usize] - point);
            let areas = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
            let total: f64 = areas.iter().sum();
            let [u, v, w] = areas.map(|area| (area / total) as f32);
            if [u, v, w]
                .iter()
                .all(|weight| (-1e-6..=1.01).contains(weight))
            {
                return [(i, u), (j, v), (k, w)];
            }
        }
        let mut best = [(0, 1.0), (0, 0.0), (0, 0.0)];
        let mut nearest = f64::INFINITY;
        for &[i, j] in &self.outline {
            let from = self.points[i as usize];
            let to = self.points[j as usize];
            let along = ((point - from).dot(to - from)
                / from.distance_squared(to).max(f64::MIN_POSITIVE))
            .clamp(0.0, 1.0);
            // The squared distance less the point's own square, which would swamp it far away.
            let on_edge = from.lerp(to, along);
            let distance = on_edge.dot(on_edge - 2.0 * point);
            if distance < nearest {
                best = [(i, 1.0 - along as f32), (j, along as f32), (0, 0.0)];
                nearest = distance;
            }
        }
        best
    }

    /// The same for a 1D space, whose outline runs along rising x.
    #[inline]
    fn weights_on_axis(&self, x: f64) -> [(u32, f32); 3] {
        let place = |child: u32| self.points[child as usize].x;
        let passed = self
            .outline
            .iter()
            .take_while(|&&[_, end]| place(end) < x)
            .count();
        let [i, j] = self.outline[passed.min(self.outline.len() - 1)];
        let along = if i == j {
            0.0
        } else {
            ((x - place(i)) / (place(j) - place(i))).clamp(0.0, 1.0) as f32
        };
        [(i, 1.0 - along), (j, along), (0, 0.0)]
    }
}
