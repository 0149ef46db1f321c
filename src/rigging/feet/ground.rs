//! Asking the game for the ground.

use glam::{DAffine3, Vec3};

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
    pub cast: &'a mut dyn FnMut(Ray) -> Option<GroundHit>,
    pub to_world: DAffine3,
    pub to_model: DAffine3,
    /// How far above and below the character's floor it is sought.
    pub reach: f32,
    /// That of the floor, which a far step follows.
    pub slope: Vec3,
}

impl Ground<'_> {
    /// Above or below a point, if it is within reach.
    pub fn at(&mut self, point: Vec3) -> Option<Spot> {
        let (floor, down) = (self.slope.dot(point), -self.to_world.matrix3.y_axis);
        let length = down.length();
        let hit = (self.cast)(Ray {
            origin: self
                .to_world
                .transform_point3(point.with_y(floor + self.reach).as_dvec3())
                .as_vec3(),
            direction: (down / length).as_vec3(),
            length: 2.0 * self.reach * length as f32,
        })?;
        let height = self.to_model.transform_point3(hit.point.as_dvec3()).y as f32;
        let normal = (self.to_world.matrix3.transpose() * hit.normal.as_dvec3()).as_vec3();
        let slope = (normal / -normal.y).with_y(0.0);
        let is_slope = normal.y * normal.y
            > LEAST_UPRIGHT * LEAST_UPRIGHT * normal.length_squared()
            && slope.is_finite();
        ((height - floor).abs() <= self.reach).then_some(Spot {
            height,
            slope: if is_slope { slope } else { Vec3::ZERO },
        })
    }

    /// Lays a flat sole, with its base at `base`, on the ground at `points`, so that none of them is inside it. Gives the plane that
    /// it rests in, and how far each point is above the ground then.
    pub fn rest_on<const N: usize>(
        &mut self,
        base: Vec3,
        points: [Vec3; N],
    ) -> Option<(Spot, [f32; N])> {
        let spots = points.map(|point| self.at(point));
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
