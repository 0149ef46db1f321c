//! Setters for the option structs, so that one that differs from the default is a single expression.

use glam::{Quat, Vec3};

use super::{
    AimOptions, ChainOptions, FootLockOptions, FootOptions, SpringOptions, TwoBoneOptions,
};

macro_rules! setters {
    ($options:ty { $($setter:ident => $field:ident: $kind:ty),+ $(,)? }) => {
        impl $options {$(
            #[doc = concat!("The same options with another [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            #[must_use]
            pub fn $setter(mut self, $field: $kind) -> Self {
                self.$field = $field.into();
                self
            }
        )+}
    };
}
pub(crate) use setters;

setters!(AimOptions {
    with_limit => limit: f32,
    with_weight => weight: f32,
});
setters!(ChainOptions {
    with_iterations => iterations: u32,
    with_weight => weight: f32,
});
setters!(FootLockOptions {
    with_contact_height => contact_height: f32,
    with_drift => drift: f32,
    with_twist => twist: f32,
    with_weight => weight: f32,
});
setters!(FootOptions {
    with_reach => reach: f32,
    with_tilt_limit => tilt_limit: f32,
    with_smoothing => smoothing: f32,
    with_weight => weight: f32,
});
setters!(SpringOptions {
    with_stiffness => stiffness: f32,
    with_damping => damping: f32,
    with_gravity => gravity: Vec3,
    with_radius => radius: f32,
});
setters!(TwoBoneOptions {
    with_pole => pole: Vec3,
    with_softness => softness: f32,
    with_weight => weight: f32,
    with_holds_end => holds_end: bool,
    with_rotation => rotation: Quat,
});
