//! A closed triangle mesh, with the edge operations that keep it manifold.

use glam::Vec3;

#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    /// For each vertex, the other two corners of every triangle on it, anticlockwise.
    fans: Vec<Vec<[usize; 2]>>,
}

impl Mesh {
    pub fn add_vertex(&mut self, position: Vec3) -> usize {
        self.positions.push(position);
        self.fans.push(Vec::new());
        self.fans.len() - 1
    }

    pub fn add_triangle(&mut self, [a, b, c]: [usize; 3]) {
        self.fans[a].push([b, c]);
        self.fans[b].push([c, a]);
        self.fans[c].push([a, b]);
    }

    fn remove_triangle(&mut self, [a, b, c]: [usize; 3]) {
        self.fans[a].retain(|&far| far != [b, c]);
        self.fans[b].retain(|&far| far != [c, a]);
        self.fans[c].retain(|&far| far != [a, b]);
    }

    pub fn triangles(&self) -> Vec<[usize; 3]> {
        let corners = self.fans.iter().enumerate();
        corners
            .flat_map(|(a, fan)| fan.iter().map(move |&[b, c]| [a, b, c]))
            .filter(|&[a, b, c]| a < b && a < c)
            .collect()
    }

    pub fn edges(&self) -> Vec<(usize, usize)> {
        (0..self.fans.len())
            .flat_map(|a| self.neighbours(a).map(move |b| (a, b)))
            .filter(|(a, b)| a < b)
            .collect()
    }

    pub fn neighbours(&self, vertex: usize) -> impl ExactSizeIterator<Item = usize> {
        self.fans[vertex].iter().map(|far| far[0])
    }

    pub fn length(&self, a: usize, b: usize) -> f32 {
        self.positions[a].distance(self.positions[b])
    }

    /// The third corners of the triangles to the left and right of an edge, if it exists.
    pub fn wings(&self, a: usize, b: usize) -> Option<(usize, usize)> {
        let third = |from: usize, to| self.fans[from].iter().find(|far| far[0] == to);
        Some((third(a, b)?[1], third(b, a)?[1]))
    }

    /// Whether moving `vertex` to `to` leaves its triangles facing about the same way. Those that
    /// touch `ignoring` are left out.
    pub fn can_move(&self, vertex: usize, to: Vec3, ignoring: Option<usize>) -> bool {
        self.fans[vertex].iter().all(|&[b, c]| {
            let normal = |p: Vec3| (self.positions[b] - p).cross(self.positions[c] - p);
            let before = normal(self.positions[vertex]);
            let after = normal(to);
            ignoring.is_some_and(|v| v == b || v == c)
                || before.dot(after) > 0.3 * before.length() * after.length()
        })
    }

    /// Puts a new vertex at `position` on an edge.
    pub fn split(&mut self, a: usize, b: usize, position: Vec3) {
        let (c, d) = self.wings(a, b).expect("the edge exists");
        let middle = self.add_vertex(position);
        self.remove_triangle([a, b, c]);
        self.remove_triangle([b, a, d]);
        for [from, to] in [[b, c], [c, a], [a, d], [d, b]] {
            self.add_triangle([middle, from, to]);
        }
    }

    /// Merges `b` into `a` at `position`, unless that would pinch or fold the surface.
    pub fn collapse(&mut self, a: usize, b: usize, position: Vec3) {
        let shared = self.neighbours(a).filter(|&v| self.wings(b, v).is_some());
        if shared.count() != 2
            || !self.can_move(a, position, Some(b))
            || !self.can_move(b, position, Some(a))
        {
            return;
        }
        for [c, d] in self.fans[b].clone() {
            self.remove_triangle([b, c, d]);
            if c != a && d != a {
                self.add_triangle([a, c, d]);
            }
        }
        self.positions[a] = position;
    }

    /// Replaces an edge by the one between its wings, unless that one exists.
    pub fn flip(&mut self, a: usize, b: usize) {
        let (c, d) = self.wings(a, b).expect("the edge exists");
        if self.wings(c, d).is_none() {
            self.remove_triangle([a, b, c]);
            self.remove_triangle([b, a, d]);
            self.add_triangle([c, a, d]);
            self.add_triangle([d, b, c]);
        }
    }

    /// Drops the vertices that collapses left unused.
    pub fn compact(&mut self) {
        let mut kept = Mesh::default();
        let mut renumbered = vec![0; self.fans.len()];
        for v in (0..self.fans.len()).filter(|&v| !self.fans[v].is_empty()) {
            renumbered[v] = kept.add_vertex(self.positions[v]);
        }
        for triangle in self.triangles() {
            kept.add_triangle(triangle.map(|v| renumbered[v]));
        }
        *self = kept;
    }
}
