//! The ground under a foot that is not stepping, for a register of characters.

use std::slice;

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3A};

use super::ground::{Cast, GroundHit, LEAST_UPRIGHT, Sounding};
use crate::anatomy::sole::Sole;
use crate::math::Ray;
use crate::simd::*;

/// A moving foot rises to the ground that it will be over in so many seconds.
const LOOK_AHEAD: f32 = 0.1;
/// A foot is probed at its heel, at its tip, and ahead.
const PLACES: usize = 3;
const MOST_RAYS: usize = PLACES * MOST_LANES;

/// One foot, as its probe needs it and leaves it.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    /// The base on the ground, and how far the foot is above that.
    pub base_and_lift: Quad,
    /// The slope's x and z, and the share that is made of a change that can wait.
    pub slope_and_share: Quad,
    /// The x and z of where it points, and of its velocity.
    pub forward_and_velocity: Quad,
    /// Afterwards: the height, the slope's x and z, and how far the ground is above where it was expected, or NaN if there is none.
    pub found: Quad,
}

/// A [`Sounding`] in each lane, with the slope of the floor.
pub(super) struct Soundings<'a, S: Simd> {
    each: [&'a Sounding; MOST_LANES],
    axes: WideMat3<S>,
    origin: [WideVec3<S>; 2],
    height_axis: WideVec3<S>,
    reach: Floats<S>,
    pub slope: WideVec3<S>,
}

/// The ground at one place in each lane.
struct Spots<S: Simd> {
    height: Floats<S>,
    slope: WideVec3<S>,
    are_found: Flags<S>,
}

impl<'a, S: Simd> Soundings<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, each: [&'a Sounding; MOST_LANES]) -> Self {
        Self {
            axes: WideMat3([
                gather_vectors(simd, |lane| &each[lane].axes.x_axis),
                gather_vectors(simd, |lane| &each[lane].axes.y_axis),
                gather_vectors(simd, |lane| &each[lane].axes.z_axis),
            ]),
            origin: [
                gather_vectors(simd, |lane| &each[lane].origin[0]),
                gather_vectors(simd, |lane| &each[lane].origin[1]),
            ],
            height_axis: gather_vectors(simd, |lane| &each[lane].height_axis),
            reach: Floats::<S>::from_fn(simd, |lane| each[lane].reach),
            slope: WideVec3::splat(simd, Vec3::ZERO),
            each,
        }
    }

    /// Rests the sole on the ground under its heel and its tip, and lifts it over what lies ahead, in the `chosen` lanes.
    #[inline(never)]
    pub fn probe(
        &self,
        simd: S,
        cast: &mut Cast<'_>,
        sole: &Sole,
        probes: &mut [Probe; MOST_LANES],
        chosen: u64,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let zero = splat(simd, 0.0);
                let [x, y, z, lift] = gather(simd, |lane| &probes[lane].base_and_lift);
                let [slope_x, slope_z, share, _] =
                    gather(simd, |lane| &probes[lane].slope_and_share);
                let [forward_x, forward_z, velocity_x, velocity_z] =
                    gather(simd, |lane| &probes[lane].forward_and_velocity);
                let (base, lift) = (WideVec3::<S>::new(x, y, z), lift.at_least(0.0));
                let forward = WideVec3::<S>::new(forward_x, zero, forward_z);
                let velocity = WideVec3::<S>::new(velocity_x, zero, velocity_z);
                let [heel, tip] = [
                    forward * splat(simd, sole.reaches[0]),
                    forward * splat(simd, sole.reaches[2]),
                ];
                let speed = velocity.length();
                let seconds = (speed.reciprocal() * (0.4 * sole.leg_length)).at_most(LOOK_AHEAD);
                let ahead = velocity.scaled_sum(
                    seconds,
                    WideVec3::select(velocity.dot(forward).simd_gt(0.0), tip, heel),
                );
                let moving = chosen & speed.simd_gt(0.1 * sole.leg_length).to_bitmask();

                let [at_heel, at_tip, at_next] = self.at(
                    simd,
                    cast,
                    [
                        (base + heel, chosen),
                        (base + tip, chosen),
                        (base + ahead, moving),
                    ],
                );
                let slope = (at_heel.slope + at_tip.slope)
                    * (at_heel.are_found & at_tip.are_found)
                        .select(splat(simd, 0.5), splat(simd, 1.0));
                let height =
                    (at_heel.height - slope.dot(heel)).at_least(at_tip.height - slope.dot(tip));
                let mut wanted = height;
                if moving != 0 {
                    wanted = (at_next.height - slope.dot(ahead) - lift).at_least(height);
                }
                // Without ground, it goes back to a level floor.
                let are_found = at_heel.are_found | at_tip.are_found;
                let found = [
                    (wanted.only(are_found) - y)
                        .madd(share, y)
                        .at_least(height - lift),
                    (slope.x - slope_x).madd(share, slope_x),
                    (slope.z - slope_z).madd(share, slope_z),
                    are_found.select(height - y, splat(simd, f32::NAN)),
                ];
                let found = scatter(simd, found);
                for (lane, probe) in probes.iter_mut().enumerate().take(lanes::<S>()) {
                    found[lane / 4][lane % 4].store_array(&mut probe.found);
                }
            },
        );
    }

    /// As [`Ground::at_each`](super::Ground::at_each), for each place in its chosen lanes.
    #[inline(always)]
    fn at(
        &self,
        simd: S,
        cast: &mut Cast<'_>,
        places: [(WideVec3<S>, u64); PLACES],
    ) -> [Spots<S>; PLACES] {
        let mut floors = [splat(simd, 0.0); PLACES];
        let mut rays = ArrayVec::<Ray, MOST_RAYS>::new();
        let mut hits = ArrayVec::<GroundHit, MOST_RAYS>::new();
        for ((point, chosen), floor) in places.iter().zip(&mut floors) {
            *floor = self.slope.x.madd(point.x, self.slope.z * point.z);
            let starts = self.origin[0]
                + (self.origin[1] + self.axes.transform(point.with_y(*floor + self.reach)));
            for lane in lanes_in(*chosen) {
                rays.push(Ray {
                    origin: starts.lane(lane),
                    ..self.each[lane].ray
                });
                hits.push(GroundHit::MISS);
            }
        }
        cast.cast_all(&rays, &mut hits);
        let mut hits = hits.iter();
        std::array::from_fn(|place| self.spots(simd, &floors[place], places[place].1, &mut hits))
    }

    /// Takes one of `answers` for each chosen lane. Where there is no ground, the height is minus infinity and the slope is zero.
    #[inline(never)]
    fn spots(
        &self,
        simd: S,
        &floor: &Floats<S>,
        chosen: u64,
        answers: &mut slice::Iter<'_, GroundHit>,
    ) -> Spots<S> {
        let mut hits = [&GroundHit::MISS; MOST_LANES];
        for (lane, answer) in lanes_in(chosen).zip(answers) {
            hits[lane] = answer;
        }
        simd.vectorize(
            #[inline(always)]
            || {
                let height = self.height_axis.dot(
                    gather_vectors(simd, |lane| &hits[lane].point)
                        - self.origin[0]
                        - self.origin[1],
                );
                let normal = self
                    .axes
                    .transform_transposed(gather_vectors(simd, |lane| &hits[lane].normal));
                let (slope, are_found) = (
                    normal * -normal.y.reciprocal(),
                    (height - floor).abs().simd_le(self.reach),
                );
                let is_slope = are_found
                    & slope
                        .length_squared()
                        .simd_lt((LEAST_UPRIGHT * LEAST_UPRIGHT).recip());
                Spots {
                    height: are_found.select(height, splat(simd, f32::NEG_INFINITY)),
                    slope: WideVec3::new(
                        slope.x.only(is_slope),
                        splat(simd, 0.0),
                        slope.z.only(is_slope),
                    ),
                    are_found,
                }
            },
        )
    }
}

#[inline(always)]
fn gather_vectors<'a, S: Simd>(simd: S, vector: impl Fn(usize) -> &'a Vec3A) -> WideVec3<S> {
    WideVec3::from_quads(gather(simd, |lane| bytemuck::cast_ref(vector(lane))))
}
