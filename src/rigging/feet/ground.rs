//! Asking the game for the ground.

use glam::{DAffine3, DVec3, Mat3A, Vec3};

use crate::math::Ray;

/// Where a [`Ray`] met the ground, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundHit {
    point: Vec3,
    normal: Vec3,
}

impl GroundHit {
    /// A point, and the ground's normal there, of any length.
    #[inline]
    pub fn new(point: Vec3, normal: Vec3) -> Self {
        Self { point, normal }
    }
}

/// A face whose normal points up less than this is the side of a step, and no slope to follow.
const LEAST_UPRIGHT: f32 = 0.2;

/// The ground at one place, in model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub height: f32,
    /// How much it rises along x and z.
    pub slope: Vec3,
}

/// The game's ground, as one character sees it.
pub(crate) struct Ground<'a> {
    cast: &'a mut dyn FnMut(Ray) -> Option<GroundHit>,
    /// From model space to the world: the axes, and the origin.
    axes: Mat3A,
    origin: DVec3,
    /// A point's way from the origin, dotted with this, is its height in model space.
    height_axis: DVec3,
    /// From the origin, down by twice the reach.
    ray: Ray,
    reach: f32,
    /// That of the floor, which a far step follows.
    pub slope: Vec3,
    /// How far above that it is expected.
    pub rise: f32,
}

impl<'a> Ground<'a> {
    /// It is sought within `reach` above and below the character's floor.
    #[inline]
    pub fn new(
        cast: &'a mut dyn FnMut(Ray) -> Option<GroundHit>,
        to_world: DAffine3,
        to_model: DAffine3,
        reach: f32,
    ) -> Self {
        let (direction, length) = (-to_world.matrix3.y_axis).normalize_and_length();
        Self {
            axes: to_world.matrix3.as_mat3().into(),
            origin: to_world.translation,
            height_axis: to_model.matrix3.row(1),
            ray: Ray {
                origin: Vec3::ZERO,
                direction: direction.as_vec3(),
                length: 2.0 * reach * length as f32,
            },
            slope: Vec3::ZERO,
            rise: 0.0,
            cast,
            reach,
        }
    }

    /// Above or below a point, if it is within reach.
    #[inline(always)]
    pub fn at(&mut self, point: Vec3) -> Option<Spot> {
        let floor = self.slope.dot(point) + self.rise;
        let start = self.axes * point.with_y(floor + self.reach);
        let hit = (self.cast)(Ray {
            origin: (self.origin + start.as_dvec3()).as_vec3(),
            ..self.ray
        })?;
        let height = self.height_axis.dot(hit.point.as_dvec3() - self.origin) as f32;
        let normal = self.axes.transpose() * hit.normal;
        let slope = (normal * -normal.y.recip()).with_y(0.0);
        let is_slope = normal.y * normal.y
            > LEAST_UPRIGHT * LEAST_UPRIGHT * normal.length_squared()
            && slope.is_finite();
        ((height - floor).abs() <= self.reach).then_some(Spot {
            height,
            slope: if is_slope { slope } else { Vec3::ZERO },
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
        let mut spots = [None; N];
        for (spot, point) in spots.iter_mut().zip(points) {
            *spot = self.at(point);
        }
        let found = spots.iter().flatten();
        let slope = found.clone().map(|spot| spot.slope).sum::<Vec3>() / found.count() as f32;
        let at_base = |index: usize| {
            spots[index].map_or(f32::NEG_INFINITY, |spot| {
                spot.height - slope.dot(points[index] - base)
            })
        };
        let heights: [f32; N] = std::array::from_fn(at_base);
        let height = heights.into_iter().fold(f32::NEG_INFINITY, f32::max);
        height
            .is_finite()
            .then(|| (Spot { height, slope }, heights.map(|own| height - own)))
    }
}
