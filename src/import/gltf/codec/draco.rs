//! KHR_draco_mesh_compression.

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use gltf::json::accessor::{ComponentType, Type};

use crate::import::error::Result;
use crate::import::gltf::accessor::{Accessor, Extent};
use crate::import::gltf::document::Document;
use crate::import::gltf::extensions::DRACO;
use crate::import::gltf::json::Json;
use crate::mesh::codec::guarded;

/// A primitive's decoded stream.
pub struct Draco<'a> {
    /// From each attribute's name to its id in the stream.
    ids: Json<'a>,
    mesh: Mesh,
}

impl<'a> Draco<'a> {
    /// Decodes the primitive's stream, if it has one.
    pub fn decode(document: &Document, primitive: Json<'a>) -> Result<Option<Self>> {
        let Some(json) = primitive.extension(DRACO).present() else {
            return Ok(None);
        };
        let bytes = document.view_bytes(document.views.index(json.get("bufferView"))?)?;
        let limits = declared_limits(document, primitive)?;
        let mesh = guarded(|| {
            let mut mesh = Mesh::new();
            let mut buffer = DecoderBuffer::new(bytes).with_limits(limits);
            let decoded = MeshDecoder::new().decode(&mut buffer, &mut mesh);
            decoded.map_err(|error| error.to_string())?;
            if mesh.num_points() as u64 <= limits.max_points {
                Ok(mesh)
            } else {
                Err("it has far more vertices than its accessors".to_owned())
            }
        });
        let mesh =
            mesh.map_err(|cause| json.invalid(format_args!("the Draco data is broken: {cause}")))?;
        let ids = json.get("attributes");
        Ok(Some(Self { ids, mesh }))
    }

    /// The triangles' indices, unless there are none.
    pub fn faces(&self) -> Option<Vec<u32>> {
        let corners = self.mesh.faces().as_flattened();
        (!corners.is_empty()).then(|| corners.iter().map(|point| point.0).collect())
    }

    /// The attribute that `reference`, a member of the primitive's `attributes`, names, if the
    /// stream holds it.
    pub fn attribute<'d>(
        &self,
        document: &'d Document,
        reference: Json,
        types: &[Type],
    ) -> Option<Result<Accessor<'d>>> {
        let id = self.ids.find(reference.key())?;
        Some(
            Accessor::declared(document, reference, types).and_then(|accessor| {
                let attribute = self.mesh.attribute_by_unique_id(id.integer()? as u32);
                let (component, bytes) = attribute
                    .and_then(|attribute| unpack(attribute, accessor.width, self.mesh.num_points()))
                    .ok_or_else(|| {
                        id.invalid("the Draco data has no attribute of this id and type")
                    })?;
                Ok(accessor.with_elements(component, bytes))
            }),
        )
    }
}

/// Holds the stream to what its accessors declare, which the survey has counted. Encoders split
/// and merge a few vertices without telling the accessors, so there is room for twice as much.
fn declared_limits(document: &Document, primitive: Json) -> Result<DecodeLimits> {
    let extent = |reference| Extent::of(document.accessors.follow(reference)?);
    let roomy = |count: u64| 2 * count + 64;
    let attributes = primitive.get("attributes");
    let vertices = extent(attributes.get("POSITION"))?.count;
    let faces = match primitive.get("indices").set() {
        Some(indices) => extent(indices)?.count,
        None => 3 * vertices,
    };
    // The stream may hold attributes that the primitive does not name, or that were not counted.
    let numbers = roomy(vertices) * (4 * attributes.members().count() as u64 + 16).min(64);
    Ok(DecodeLimits::default()
        .with_max_points(roomy(vertices))
        .with_max_faces(roomy(faces / 3))
        .with_max_decoded_bytes(4 * numbers))
}

/// The attribute's value for each point in turn.
fn unpack(
    attribute: &PointAttribute,
    width: usize,
    points: usize,
) -> Option<(ComponentType, Vec<u8>)> {
    let component = match attribute.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Int32 | DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        _ => return None,
    };
    if usize::from(attribute.num_components()) < width {
        return None;
    }
    let size = width * component.size();
    let stride = usize::try_from(attribute.byte_stride()).ok()?;
    let mut bytes = Vec::with_capacity(points * size);
    for point in 0..points as u32 {
        let value = attribute.mapped_index(PointIndex(point)).0 as usize;
        let rest = attribute
            .buffer()
            .data()
            .get(value.checked_mul(stride)?..)?;
        bytes.extend_from_slice(rest.get(..size)?);
    }
    Some((component, bytes))
}
