//! Choosing where a step lands, and how high it must swing to get there.

use glam::Vec3;

use super::foot::{Print, Survey};
use super::ground::Ground;
use crate::anatomy::sole::Sole;
use crate::math::easing::smoothstep;
use crate::math::level::direction_of;

/// In leg lengths: how far a sole keeps from a wall, and how far ground may be below it and still bear it.
const MARGIN: f32 = 0.03;
const BORNE: f32 = 0.015;
/// The places that are tried on each side of the target, each a sixth of a foot further.
const TRIES: i8 = 4;
/// What it costs that the ground does not bear each of the [points](sole_points), beside a nudge of a foot's length.
const UNBORNE: [f32; 6] = [0.15, 0.15, 0.15, 0.15, 2.0, 2.0];
/// The moments of a swing at which the ground under it is looked at.
const MOMENTS: usize = 8;

/// Of the early arc, which peaks at 1 after two fifths of the time. The late one is its mirror image.
#[inline]
pub(super) fn early_arc(time: f32) -> f32 {
    let rest = 1.0 - time;
    28.935 * time * time * rest * rest * rest
}

/// A foot that climbs rises before it moves on, and one that descends moves on before it drops.
#[inline]
pub(super) fn way_over_edges(way: f32, [early, late]: [f32; 2], leg_length: f32) -> f32 {
    way + ((late - early) / (0.15 * leg_length)).clamp(-0.7, 0.7) * way * (1.0 - way)
}

/// Of the foothold that lies best on the ground near `target`. `last` is an earlier survey for the same step.
pub(super) fn survey(
    ground: &mut Ground<'_>,
    sole: &Sole,
    from: &Print,
    target: Vec3,
    heading: f32,
    last: Option<Survey>,
) -> Option<Survey> {
    let forward = direction_of(heading);
    let (points, borne) = (sole_points(sole, forward), BORNE * sole.leg_length);
    let try_at = |ground: &mut Ground<'_>, base: Vec3| {
        let (spot, gaps) = ground.rest_on(base, points.map(|point| base + point))?;
        Some((
            Print {
                base: base.with_y(spot.height),
                heading,
                slope: spot.slope,
            },
            gaps,
        ))
    };
    let unborne = |gaps: [f32; 6]| {
        gaps.iter()
            .zip(UNBORNE)
            .map(|(&gap, cost)| if gap > borne { cost } else { 0.0 })
            .sum::<f32>()
    };
    let (mut foothold, gaps) = try_at(ground, target)?;
    let is_even = unborne(gaps) == 0.0;
    if !is_even {
        let length = (sole.reaches[2] - sole.reaches[0]).max(0.1 * sole.leg_length);
        // An edge that parts the left corners from the right runs along the foot.
        let is_low = |corner: usize| f32::from(gaps[corner] > borne);
        let [along, across] = [
            is_low(0) + is_low(1) - is_low(2) - is_low(3),
            is_low(0) + is_low(2) - is_low(1) - is_low(3),
        ];
        let stride = if across.abs() > along.abs() {
            Vec3::Y.cross(forward) * 0.6
        } else {
            forward
        } * length
            / 6.0;
        let kept = last
            .filter(|last| !last.is_even)
            .map(|last| last.foothold.base.with_y(0.0));
        // It changes its mind only for a clearly better place.
        let distance = |base: Vec3| {
            (base.distance(target)
                - if Some(base) == kept {
                    0.3 * length
                } else {
                    0.0
                })
                / length
        };
        let mut least = unborne(gaps);
        let others = (1..=TRIES)
            .flat_map(|count| [-count, count])
            .map(|count| target + stride * f32::from(count));
        for base in kept.into_iter().chain(others) {
            if distance(base) < least
                && let Some((print, gaps)) = try_at(ground, base)
                && distance(base) + unborne(gaps) < least
            {
                (foothold, least) = (print, distance(base) + unborne(gaps));
            }
        }
    }
    Some(Survey {
        target,
        foothold,
        is_even,
        arcs: arcs(ground, sole, from, &foothold),
    })
}

/// From the base: the left and right corners of the heel, those of the toes, and two points in the middle.
fn sole_points(sole: &Sole, forward: Vec3) -> [Vec3; 6] {
    let margin = MARGIN * sole.leg_length;
    let [heel, tip] = [
        forward * (sole.reaches[0] - margin),
        forward * (sole.reaches[2] + margin),
    ];
    let left = Vec3::Y.cross(forward) * sole.half_width;
    [
        heel + left,
        heel - left,
        tip + left,
        tip - left,
        heel.lerp(tip, 0.4),
        heel.lerp(tip, 0.62),
    ]
}

/// The heights of the early and the late arc.
fn arcs(ground: &mut Ground<'_>, sole: &Sole, from: &Print, to: &Print) -> [f32; 2] {
    let (way, borne) = (to.base - from.base, BORNE * sole.leg_length);
    let is_on_line = |ground: &mut Ground<'_>, share: f32| {
        let point = from.base + way * share;
        ground
            .at(point)
            .is_none_or(|spot| (spot.height - point.y).abs() < borne)
    };
    if (from.height_at(to.base) - to.base.y).abs() < borne
        && is_on_line(ground, 0.35)
        && is_on_line(ground, 0.7)
    {
        return [0.0; 2];
    }
    // How far the ground under the sole is above the straight way, at each moment.
    let highest = |ground: &mut Ground<'_>, moment: usize| {
        let share = smoothstep(0.0, MOMENTS as f32, moment as f32);
        let (base, slope) = (from.base + way * share, from.slope.lerp(to.slope, share));
        let forward = direction_of(if share < 0.5 {
            from.heading
        } else {
            to.heading
        });
        let over = |reach: f32| {
            ground
                .at(base + forward * reach)
                .map(|spot| spot.height - slope.dot(forward * reach))
        };
        let height = [sole.reaches[0], sole.reaches[2]]
            .into_iter()
            .filter_map(over)
            .fold(f32::NEG_INFINITY, f32::max);
        (height, base.y)
    };
    let ground: [(f32, f32); MOMENTS + 1] = std::array::from_fn(|moment| highest(ground, moment));
    // A rise between two moments is an edge if the slopes at the ends do not account for it.
    let least_edge =
        4.0 * borne + 1.5 / MOMENTS as f32 * from.slope.dot(way).abs().max(to.slope.dot(way).abs());
    let (mut arcs, mut most) = ([0.0_f32; 2], [0.0_f32; 2]);
    for moment in 1..MOMENTS {
        let time = moment as f32 / MOMENTS as f32;
        // An edge may lie anywhere between two moments.
        let (side, toward_middle) = if time < 0.5 {
            (0, moment + 1)
        } else {
            (1, moment - 1)
        };
        let beyond = if ground[toward_middle].0 - ground[moment].0 > least_edge {
            ground[toward_middle].0
        } else {
            ground[moment].0
        };
        let lack = beyond - ground[moment].1;
        let shapes = [early_arc(time), early_arc(1.0 - time)];
        arcs[side] = arcs[side]
            .max((lack - arcs[1 - side].min(most[1 - side]) * shapes[1 - side]) / shapes[side]);
        most[side] = most[side].max(lack);
    }
    [0, 1].map(|side| arcs[side].min(most[side]))
}
