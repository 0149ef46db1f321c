//! Asking the game for the ground.

use glam::{DAffine3, Mat3A, Vec3, Vec3A};

use crate::math::Ray;

/// Where a [`Ray`] met the ground, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
// The C API shows it as it lies.
#[repr(C)]
pub struct GroundHit {
    pub(super) point: Vec3A,
    pub(super) normal: Vec3A,
}

impl GroundHit {
    /// Stands for a ray that met nothing, in a [batch](crate::Characters::update_in_batches).
    pub const MISS: Self = Self {
        point: Vec3A::NAN,
        normal: Vec3A::NAN,
    };

    /// A point, and the ground's normal there, of any length.
    #[inline]
    pub fn new(point: Vec3, normal: Vec3) -> Self {
        Self {
            point: point.into(),
            normal: normal.into(),
        }
    }
}

/// Casts rays in the game's world. A miss is out of every reach, so it counts as `None`.
pub(crate) trait Caster {
    fn cast(&mut self, ray: Ray) -> Option<GroundHit>;

    /// There is a hit for each ray, which starts as a miss.
    fn cast_all(&mut self, rays: &[Ray], hits: &mut [GroundHit]);
}

pub(crate) type Cast<'a> = dyn Caster + 'a;

impl<F: FnMut(Ray) -> Option<GroundHit>> Caster for F {
    fn cast(&mut self, ray: Ray) -> Option<GroundHit> {
        self(ray)
    }

    fn cast_all(&mut self, rays: &[Ray], hits: &mut [GroundHit]) {
        for (&ray, hit) in rays.iter().zip(hits) {
            *hit = self(ray).unwrap_or(GroundHit::MISS);
        }
    }
}

/// A game that answers a list of rays at once.
pub(crate) struct BatchCaster<F>(pub F);

impl<F: FnMut(&[Ray], &mut [GroundHit])> Caster for BatchCaster<F> {
    fn cast(&mut self, ray: Ray) -> Option<GroundHit> {
        let mut hits = [GroundHit::MISS];
        self.0(&[ray], &mut hits);
        Some(hits[0])
    }

    fn cast_all(&mut self, rays: &[Ray], hits: &mut [GroundHit]) {
        self.0(rays, hits);
    }
}

/// A face whose normal points up less than this is the side of a step, and no slope to follow.
pub(super) const LEAST_UPRIGHT: f32 = 0.2;

/// The ground at one place, in model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub height: f32,
    /// How much it rises along x and z.
    pub slope: Vec3,
}

/// The way from one character's model space to the game's ground, and back.
#[derive(Clone, Copy)]
pub(crate) struct Sounding {
    pub(super) axes: Mat3A,
    /// The nearest `f32` to the origin, and what that lacks.
    pub(super) origin: [Vec3A; 2],
    /// A point's way from the origin, dotted with this, is its height in model space.
    pub(super) height_axis: Vec3A,
    /// From the origin, down by twice the reach.
    pub(super) ray: Ray,
    pub(super) reach: f32,
}

/// The game's ground, as one character sees it.
pub(crate) struct Ground<'a> {
    cast: &'a mut Cast<'a>,
    sounding: &'a Sounding,
    /// That of the floor, which a far step follows.
    pub slope: Vec3,
    /// How far above that it is expected.
    pub rise: f32,
}

impl Sounding {
    /// The ground is sought within `reach` above and below the character's floor.
    #[inline(always)]
    pub fn new(to_world: DAffine3, to_model: DAffine3, reach: f32) -> Self {
        let (origin, down) = (to_world.translation.as_vec3a(), -to_world.matrix3.y_axis);
        let length = down.length();
        Self {
            axes: to_world.matrix3.as_mat3().into(),
            origin: [
                origin,
                (to_world.translation - origin.as_dvec3()).as_vec3a(),
            ],
            height_axis: to_model.matrix3.row(1).as_vec3a(),
            ray: Ray {
                origin: Vec3::ZERO,
                direction: (down * length.recip()).as_vec3(),
                length: 2.0 * reach * length as f32,
            },
            reach,
        }
    }
}

impl<'a> Ground<'a> {
    #[inline]
    pub fn new(cast: &'a mut Cast<'a>, sounding: &'a Sounding) -> Self {
        Self {
            cast,
            sounding,
            slope: Vec3::ZERO,
            rise: 0.0,
        }
    }

    /// Above or below a point, if it is within reach.
    #[inline(never)]
    pub fn at(&mut self, point: Vec3) -> Option<Spot> {
        let hit = self.cast.cast(self.ray_at(point))?;
        self.spot(point, hit)
    }

    /// As [`at`](Self::at), with one question to the game.
    #[inline(never)]
    pub fn at_each<const N: usize>(&mut self, points: [Vec3; N]) -> [Option<Spot>; N] {
        let (rays, mut hits) = (points.map(|point| self.ray_at(point)), [GroundHit::MISS; N]);
        self.cast.cast_all(&rays, &mut hits);
        std::array::from_fn(|index| self.spot(points[index], hits[index]))
    }

    /// The height at which the ground is expected.
    #[inline(always)]
    fn floor_at(&self, point: Vec3) -> f32 {
        self.slope.x * point.x + self.slope.z * point.z + self.rise
    }

    #[inline(always)]
    fn ray_at(&self, point: Vec3) -> Ray {
        let Sounding {
            axes,
            origin,
            ray,
            reach,
            ..
        } = self.sounding;
        let start = (axes.x_axis * point.x + axes.z_axis * point.z + origin[1])
            + axes.y_axis * (self.floor_at(point) + reach);
        Ray {
            origin: (origin[0] + start).into(),
            ..*ray
        }
    }

    #[inline(always)]
    fn spot(&self, point: Vec3, hit: GroundHit) -> Option<Spot> {
        let Sounding {
            axes,
            origin,
            height_axis,
            reach,
            ..
        } = self.sounding;
        let height = height_axis.dot(hit.point - origin[0] - origin[1]);
        let normal = axes.transpose() * hit.normal;
        let slope = normal / -normal.y;
        // Its y is -1, so its length is the secant of the normal's tilt.
        let is_slope = slope.length_squared() < (LEAST_UPRIGHT * LEAST_UPRIGHT).recip();
        ((height - self.floor_at(point)).abs() <= *reach).then_some(Spot {
            height,
            slope: if is_slope {
                Vec3::new(slope.x, 0.0, slope.z)
            } else {
                Vec3::ZERO
            },
        })
    }

    /// Expects the ground as it is at a far point, or on the way there. A long step up a flight would otherwise be out of reach.
    pub fn expect(&mut self, point: Vec3) {
        self.rise = 0.0;
        let found = [1.0, 0.6]
            .into_iter()
            .find_map(|share| Some(self.at(point * share)?.height - self.slope.dot(point * share)));
        self.rise = 0.75 * found.unwrap_or(0.0);
    }

    /// Lays a flat sole, with its base at `base`, on the ground at `points`, so that none of them is inside it. Gives the plane that
    /// it rests in, and how far each point is above the ground then.
    #[inline(always)]
    pub fn rest_on<const N: usize>(
        &mut self,
        base: Vec3,
        points: [Vec3; N],
    ) -> Option<(Spot, [f32; N])> {
        let (mut heights, mut sum, mut count) = ([f32::NEG_INFINITY; N], Vec3::ZERO, 0.0_f32);
        for (height, spot) in heights.iter_mut().zip(self.at_each(points)) {
            if let Some(spot) = spot {
                (*height, sum, count) = (spot.height, sum + spot.slope, count + 1.0);
            }
        }
        let (slope, mut height) = (sum * count.max(1.0).recip(), f32::NEG_INFINITY);
        for (own, point) in heights.iter_mut().zip(points) {
            *own -= slope.x * (point.x - base.x) + slope.z * (point.z - base.z);
            height = if *own > height { *own } else { height };
        }
        height
            .is_finite()
            .then(|| (Spot { height, slope }, heights.map(|own| height - own)))
    }
}
