//! Other crates' decoders, each held to the sizes that the survey allowed for.

#[cfg(feature = "draco")]
pub(super) mod draco;
pub(super) mod meshopt;

#[cfg(not(feature = "draco"))]
pub(super) mod draco {
    use std::convert::Infallible;
    use std::marker::PhantomData;

    use gltf::json::accessor::Type;

    use crate::import::error::Result;
    use crate::import::error::needs_feature;
    use crate::import::gltf::accessor::Accessor;
    use crate::import::gltf::document::Document;
    use crate::import::gltf::extensions::DRACO;
    use crate::import::gltf::json::Json;

    /// Stands in for the decoder, and never exists.
    pub struct Draco<'a>(Infallible, PhantomData<Json<'a>>);

    impl<'a> Draco<'a> {
        /// Passes only if the primitive has its vertices uncompressed as well.
        pub fn decode(document: &Document, primitive: Json<'a>) -> Result<Option<Self>> {
            let positions = primitive.get("attributes").get("POSITION");
            let stored = document.accessors.follow(positions)?.get("bufferView");
            match primitive.extension(DRACO).present() {
                Some(place) if !stored.exists() => Err(needs_feature(DRACO, "draco").at(place)),
                _ => Ok(None),
            }
        }

        pub fn faces(&self) -> Option<Vec<u32>> {
            match self.0 {}
        }

        pub fn attribute<'d>(
            &self,
            _: &'d Document,
            _: Json,
            _: &[Type],
        ) -> Option<Result<Accessor<'d>>> {
            match self.0 {}
        }
    }
}
