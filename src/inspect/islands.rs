//! Union-find, for the connected pieces of a mesh.

use crate::mesh::{MeshData, Topology};

pub(super) struct Islands(Vec<usize>);

impl Islands {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The item that stands for all of this one's island.
    pub fn of(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [self.of(a), self.of(b)];
        self.0[a.max(b)] = a.min(b);
    }
}

pub(super) fn triangles(data: &MeshData) -> impl Iterator<Item = [usize; 3]> {
    let indices = if data.topology == Topology::Triangles {
        &data.indices[..]
    } else {
        &[]
    };
    indices
        .as_chunks()
        .0
        .iter()
        .map(|corners: &[u32; 3]| corners.map(|corner| corner as usize))
}
