//! From a mesh's and a texture's settings to wgpu's, for pipelines and samplers.

use crate::mesh::{Filter, Topology, Wrap};

impl From<Topology> for wgpu::PrimitiveTopology {
    fn from(topology: Topology) -> Self {
        match topology {
            Topology::Points => Self::PointList,
            Topology::Lines => Self::LineList,
            Topology::Triangles => Self::TriangleList,
        }
    }
}

impl From<Wrap> for wgpu::AddressMode {
    fn from(wrap: Wrap) -> Self {
        match wrap {
            Wrap::Repeat => Self::Repeat,
            Wrap::Mirror => Self::MirrorRepeat,
            Wrap::Clamp => Self::ClampToEdge,
        }
    }
}

impl From<Filter> for wgpu::FilterMode {
    fn from(filter: Filter) -> Self {
        match filter {
            Filter::Nearest => Self::Nearest,
            Filter::Linear => Self::Linear,
        }
    }
}

impl From<Filter> for wgpu::MipmapFilterMode {
    fn from(filter: Filter) -> Self {
        match filter {
            Filter::Nearest => Self::Nearest,
            Filter::Linear => Self::Linear,
        }
    }
}
