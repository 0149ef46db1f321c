//! The enumerations of the glTF specification.

/// A value as the file has it.
#[derive(Clone, Copy)]
pub(in crate::import) enum Written<'a> {
    Text(&'a str),
    Number(u64),
}

pub(in crate::import) trait Constant: Sized {
    fn from_written(written: Written<'_>) -> Option<Self>;
}

macro_rules! constants {
    ($name:ident as $form:ident { $($variant:ident = $value:literal),+ $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::import) enum $name {
            $($variant),+
        }

        impl Constant for $name {
            fn from_written(written: Written<'_>) -> Option<Self> {
                match written {
                    $(Written::$form($value) => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

constants!(ComponentType as Number { I8 = 5120, U8 = 5121, I16 = 5122, U16 = 5123, U32 = 5125, F32 = 5126 });
constants!(Type as Text {
    Scalar = "SCALAR", Vec2 = "VEC2", Vec3 = "VEC3", Vec4 = "VEC4", Mat2 = "MAT2", Mat3 = "MAT3", Mat4 = "MAT4",
});
constants!(Mode as Number {
    Points = 0, Lines = 1, LineLoop = 2, LineStrip = 3, Triangles = 4, TriangleStrip = 5, TriangleFan = 6,
});
constants!(Interpolation as Text { Linear = "LINEAR", Step = "STEP", CubicSpline = "CUBICSPLINE" });
constants!(AlphaMode as Text { Opaque = "OPAQUE", Mask = "MASK", Blend = "BLEND" });
constants!(WrappingMode as Number { ClampToEdge = 33071, MirroredRepeat = 33648, Repeat = 10497 });
constants!(MagFilter as Number { Nearest = 9728, Linear = 9729 });
constants!(MinFilter as Number {
    Nearest = 9728, Linear = 9729,
    NearestMipmapNearest = 9984, LinearMipmapNearest = 9985, NearestMipmapLinear = 9986, LinearMipmapLinear = 9987,
});

impl ComponentType {
    /// In bytes.
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

impl Type {
    /// How many components it has.
    pub fn multiplicity(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            Self::Vec4 | Self::Mat2 => 4,
            Self::Mat3 => 9,
            Self::Mat4 => 16,
        }
    }
}
