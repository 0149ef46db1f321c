//! What a model's parts share, each listed once, for writing it to a file.

use std::collections::HashMap;

use super::Model;
use crate::mesh::{Image, Material, MeshData};

/// Things told apart by where they are in memory, in the order of their first use.
pub(crate) struct Distinct<'a, T> {
    pub items: Vec<&'a T>,
    indices: HashMap<*const T, usize>,
}

impl<'a, T> Distinct<'a, T> {
    fn of(all: impl Iterator<Item = &'a T>) -> Self {
        let mut items = Vec::new();
        let mut indices = HashMap::new();
        for item in all {
            indices.entry(std::ptr::from_ref(item)).or_insert_with(|| {
                items.push(item);
                items.len() - 1
            });
        }
        Self { items, indices }
    }

    pub fn index(&self, item: &T) -> usize {
        self.indices[&std::ptr::from_ref(item)]
    }
}

impl Model {
    pub(crate) fn distinct_meshes(&self) -> Distinct<'_, MeshData> {
        Distinct::of(self.parts().iter().map(|part| part.mesh.data()))
    }

    pub(crate) fn distinct_materials(&self) -> Distinct<'_, Material> {
        Distinct::of(self.parts().iter().map(|part| &*part.mesh.data().material))
    }

    pub(crate) fn distinct_images(&self) -> Distinct<'_, Image> {
        let textures = self
            .distinct_materials()
            .items
            .into_iter()
            .flat_map(Material::textures);
        Distinct::of(textures.map(|texture| &*texture.image))
    }
}
