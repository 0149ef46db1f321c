//! Bending the trunk by as little as meets what is asked of it.
//!
//! Each joint is a spring that stiffens towards its limits, and each goal pulls with a force that has a ceiling. Newton's method finds
//! where those balance. A goal that leaves reach only pulls a little harder, so the balance moves smoothly with the goals.

use glam::{FloatExt, Quat, Vec3A};

use super::forces::Forces;
use super::limbs::Need;
use super::posed::{Aim, Motion, Posed, weakened};
use crate::math::easing::smoothstep;
use crate::math::level::yaw;
use crate::simd::{Arena, ArenaVec};

const STEPS: usize = 10;
/// These are in sizes: the most of an error that one step takes on, what counts as none, and a step that is the last.
const LONGEST_STEP: f32 = 0.25;
const CLOSE_ENOUGH: f32 = 1e-4;
const SHORTEST_STEP: f32 = 2e-3;
/// The hardest that a goal pulls. It takes joints to about nine tenths of their limits.
const STRONGEST: f32 = 20.0;
/// In sizes, how far a unit of force stretches what must be met, and a limb that reaches.
const COMPLIANCE: [f32; 2] = [5e-5, 2e-3];
/// How many times as much a joint is taken to resist a step, since the others turn the same way with it. Under 3, steps overshoot.
const TAUT: f32 = 4.5;
/// The compliance that a goal of little weight has besides, so that it takes hold gradually.
const YIELDING: f32 = 0.025;
/// What a radian counts for.
const RADIAN: f32 = 0.3;
/// How readily the pelvis moves to the left, up and forwards, and how far it may against those directions and along them.
const SLIDING: Vec3A = Vec3A::new(0.025, 0.09, 0.025);
const SLIDES: [Vec3A; 2] = [Vec3A::new(0.25, 0.75, 0.3), Vec3A::new(0.25, 0.3, 0.25)];
/// The pelvis turns about a point this far above it, so that the hips go back as the chest leans out.
const BALANCE: f32 = 0.15;
/// In radians, the least that is left to a joint that may turn at all.
const LEAST_ROOM: f32 = 0.02;
/// The cosine from the middle of an arm's range beyond which the trunk turns to help.
const ACROSS: f32 = -0.2;
/// The compliance of that.
const TURNING_TO_HELP: f32 = 0.05;

/// The three ways in which a joint turns, or the pelvis slides.
#[derive(Clone, Copy)]
struct Freedom {
    /// As posed.
    axes: Quat,
    pivot: Vec3A,
    /// Against its axes, and along them.
    rooms: [Vec3A; 2],
    ease: f32,
    /// The angles that its torque would give it, if it had no limits.
    strain: Vec3A,
    /// Whether any constraint depends on it.
    is_pulled: bool,
    /// As it is now: its turn, the turn into its axes, its pivot, and how much of a further strain becomes motion.
    turn: Quat,
    to_axes: Quat,
    moved_pivot: Vec3A,
    slopes: Vec3A,
}

/// One constraint, as it is now.
#[derive(Clone, Copy)]
struct Row {
    part: usize,
    /// It moves this point along `direction`, or without one turns the part about that.
    point: Option<Vec3A>,
    direction: Vec3A,
    error: f32,
    may_push: bool,
    weight: f32,
    /// How much a unit of force stretches it, and the reciprocal of the most that it bears.
    compliance: f32,
    weakness: f32,
}

pub(super) struct Trunk<'a> {
    arena: &'a Arena,
    posed: &'a Posed<'a>,
    /// Each joint's, and last the pelvis's sliding.
    freedoms: ArenaVec<'a, Freedom>,
}

/// What the steps of one solution work in.
struct System<'a> {
    /// For each row, how each freedom changes it.
    gradients: ArenaVec<'a, Vec3A>,
    /// For each freedom: the share of the way to its balance that it goes, and how far it then moves for a unit of strain.
    shares: ArenaVec<'a, Vec3A>,
    yields: ArenaVec<'a, Vec3A>,
    forces: Forces<'a>,
}

impl Freedom {
    fn new(axes: Quat, pivot: Vec3A, rooms: [Vec3A; 2], ease: f32) -> Self {
        Self {
            is_pulled: false,
            turn: Quat::IDENTITY,
            to_axes: axes.conjugate(),
            moved_pivot: pivot,
            slopes: Vec3A::select(rooms[1].cmpgt(Vec3A::ZERO), Vec3A::ONE, Vec3A::ZERO),
            strain: Vec3A::ZERO,
            axes,
            pivot,
            rooms,
            ease,
        }
    }

    /// Its angles, or its slide. It notes their slopes.
    #[inline]
    fn amounts(&mut self) -> Vec3A {
        let room = Vec3A::select(self.strain.cmplt(Vec3A::ZERO), self.rooms[0], self.rooms[1]);
        let share = room / (room * room + self.strain * self.strain + 1e-12).sqrt();
        self.slopes = share * share * share;
        self.strain * share
    }
}

impl<'a> Trunk<'a> {
    pub fn new(arena: &'a Arena, posed: &'a Posed<'a>) -> Self {
        let plan = &posed.layout.plan;
        let mut freedoms = ArenaVec::with_capacity_in(plan.trunk_count() + 1, arena);
        for (part, joint) in plan.joints[..plan.trunk_count()].iter().enumerate() {
            let (own, above) = (posed.orientation(part), posed.above(part));
            let (axes, rooms) =
                posed.layout.parts[part]
                    .range
                    .map_or((own, [Vec3A::splat(3.0); 2]), |range| {
                        let angles = Vec3A::from(range.angles_of(above.conjugate() * own));
                        // A box that fits in a circle.
                        let most = Vec3A::from(range.angles)
                            * if range.is_round {
                                Vec3A::new(1.0, 0.7, 0.7)
                            } else {
                                Vec3A::ONE
                            };
                        (
                            own * range.axes,
                            [most + angles, most - angles]
                                .map(|room| room.max(most.min(Vec3A::splat(LEAST_ROOM)))),
                        )
                    });
            let pivot = posed.at(part) + Vec3A::Y * (BALANCE * plan.size * f32::from(part == 0));
            freedoms.push(Freedom::new(
                axes,
                pivot,
                rooms,
                joint.ease / joint.stiffness,
            ));
        }
        freedoms.push(Freedom::new(
            yaw(plan.front),
            Vec3A::ZERO,
            SLIDES,
            plan.joints[0].stiffness.recip(),
        ));
        Self {
            arena,
            posed,
            freedoms,
        }
    }

    /// Gives its parts their motions, which are none so far.
    pub fn solve(&mut self, needs: &[Need], aims: &[Aim], motions: &mut [Motion]) {
        let (arena, width) = (self.arena, self.freedoms.len());
        let mut rows = ArenaVec::with_capacity_in(2 * needs.len() + 6 * aims.len(), arena);
        self.list(needs, aims, motions, &mut rows);
        if are_met(&rows) {
            return;
        }
        let zeros =
            |count: usize| ArenaVec::from_iter_in(std::iter::repeat_n(Vec3A::ZERO, count), arena);
        let mut system = System {
            gradients: zeros(rows.len() * width),
            shares: zeros(width),
            yields: zeros(width),
            forces: Forces::new(arena, rows.len()),
        };
        for row in &rows {
            for part in self.posed.layout.ancestors(row.part) {
                self.freedoms[part].is_pulled = true;
            }
        }
        for _ in 0..STEPS {
            let length = self.step(&rows, &mut system);
            self.place(motions);
            if length < SHORTEST_STEP {
                break;
            }
            self.turn_axes(motions);
            self.list(needs, aims, motions, &mut rows);
        }
    }

    /// Turns the head by a further `turn`, as far as the neck allows.
    pub fn steady_head(&mut self, turn: Quat, motions: &mut [Motion]) {
        let neck = self.posed.layout.plan.neck.clone();
        let each = Vec3A::from((turn * turn.w.signum()).to_scaled_axis()) / neck.len() as f32;
        for own in self.freedoms[neck].iter_mut().filter(|own| own.ease > 0.0) {
            // The strain that gives these angles, short of the limits.
            let angles = own.axes.conjugate() * each;
            let room = Vec3A::select(angles.cmplt(Vec3A::ZERO), own.rooms[0], own.rooms[1]) + 1e-6;
            let share = (angles / room).clamp(Vec3A::splat(-0.95), Vec3A::splat(0.95));
            own.is_pulled = true;
            own.strain += room * share / (1.0 - share * share).sqrt();
        }
        self.place(motions);
    }

    #[inline]
    fn place(&mut self, motions: &mut [Motion]) {
        let (layout, Some((sliding, joints))) = (self.posed.layout, self.freedoms.split_last_mut())
        else {
            return;
        };
        let slid = Motion {
            shift: sliding.axes * sliding.amounts() * layout.plan.size,
            ..Motion::NONE
        };
        // Apart from the loop that waits for each joint's parent, so that the processor overlaps the joints.
        for own in joints.iter_mut().filter(|own| own.is_pulled) {
            let angles = own.axes * own.amounts();
            // The series of half the angle's tangent, which never turns further than asked.
            let half = angles * (0.5 + angles.length_squared() * (1.0 / 24.0));
            own.turn = Quat::from_vec4(half.extend(1.0)).normalize();
        }
        for (part, own) in joints.iter_mut().enumerate() {
            let above = (layout.parts[part].parent).map_or(slid, |parent| motions[parent]);
            own.moved_pivot = above.of(own.pivot);
            motions[part] = if own.is_pulled {
                above.turning(own.pivot, own.turn)
            } else {
                above
            };
        }
    }

    /// Gives the freedoms the axes that they have halfway through their turns.
    #[inline]
    fn turn_axes(&mut self, motions: &[Motion]) {
        let parts = self.posed.layout.parts.iter().zip(motions);
        let joints = self.freedoms.iter_mut().zip(parts);
        for (own, (part, motion)) in joints.filter(|(own, _)| own.is_pulled) {
            let above = part.parent.map_or(Quat::IDENTITY, |own| motions[own].turn);
            own.to_axes = ((above + motion.turn).normalize() * own.axes).conjugate();
        }
    }

    #[inline]
    fn list(&self, needs: &[Need], aims: &[Aim], motions: &[Motion], rows: &mut ArenaVec<'_, Row>) {
        let per_size = self.posed.layout.plan.size.recip();
        rows.clear();
        for &Need {
            part,
            root,
            target,
            spans,
            middle,
            weight,
            softness,
        } in needs
        {
            let point = motions[part].of(root);
            let (way, distance) = (target - point).normalize_and_length();
            let [near, far] = [spans[0] - distance, distance - spans[1]];
            let direction = if near > far { -way } else { way };
            let row = Row {
                point: Some(point),
                error: near.max(far) * per_size,
                may_push: false,
                part,
                direction,
                weight,
                compliance: COMPLIANCE[0].lerp(COMPLIANCE[1], softness),
                weakness: softness / STRONGEST,
            };
            rows.push(row);
            if let Some(middle) = middle {
                // It goes by the pose alone, since the way to a goal swings wildly as a shoulder passes that. Right through the body,
                // neither way round is nearer, and right at the shoulder there is no way at all.
                let (way, distance) = (target - root).normalize_and_length();
                let (cosine, axis, turn) = (middle.dot(way), middle.cross(way), motions[part].turn);
                let weight = weight
                    * smoothstep(-1.0, -0.75, cosine)
                    * smoothstep(0.1, 0.4, distance / spans[1])
                    * smoothstep(ACROSS + 0.3, ACROSS, cosine);
                let error = (ACROSS - cosine - 2.0 * axis.dot(turn.xyz().into())) * RADIAN;
                rows.extend((weight > 0.0).then_some(Row {
                    point: None,
                    direction: axis * RADIAN,
                    error,
                    weight,
                    compliance: TURNING_TO_HELP,
                    ..row
                }));
            }
        }
        for &Aim {
            part,
            point,
            goal,
            turn,
            weight,
        } in aims
        {
            let now = motions[part].of(point);
            let row = Row {
                point: Some(now),
                direction: Vec3A::ZERO,
                error: 0.0,
                may_push: true,
                compliance: COMPLIANCE[0],
                weakness: STRONGEST.recip(),
                part,
                weight,
            };
            let way = (point.lerp(goal, weight) - now) * per_size;
            let way = way * shortened(way.length());
            rows.extend(Vec3A::AXES.map(|direction| Row {
                error: way.dot(direction),
                direction,
                ..row
            }));
            if let Some(turn) = turn {
                // This is the sine of the angle, which fades towards half a turn, where it would change sides.
                let rest = weakened(turn, weight) * motions[part].turn.conjugate();
                let way = Vec3A::from(rest.xyz()) * (2.0 * RADIAN * rest.w);
                rows.extend(Vec3A::AXES.map(|axis| Row {
                    point: None,
                    direction: axis * RADIAN,
                    error: way.dot(axis),
                    ..row
                }));
            }
        }
    }

    /// Gives its largest change of an angle or a slide.
    #[inline]
    fn step(&mut self, rows: &[Row], system: &mut System<'_>) -> f32 {
        let (gradients, eases, yields) = (
            &mut system.gradients[..],
            &mut system.shares[..],
            &mut system.yields[..],
        );
        let forces = &mut system.forces;
        let (layout, freedoms, count) = (self.posed.layout, &mut self.freedoms[..], rows.len());
        let (width, per_size) = (freedoms.len(), layout.plan.size.recip());
        let error = |row: &Row| row.error * shortened(row.error.max(0.0));
        // The further it is stretched, the more it yields.
        let compliance = |row: &Row| {
            let stretch = row.weakness
                * if row.may_push {
                    error(row)
                } else {
                    error(row).max(0.0)
                };
            let slack = YIELDING * (1.0 - row.weight) * (1.0 - row.weight);
            ((row.compliance * row.compliance + stretch * stretch).sqrt() + slack * row.weight)
                / (row.weight * row.weight + 1e-12)
        };
        // A joint that is pulled on resists turning, as a taut chain does. Without that it would swing past the goal's line.
        eases.fill(Vec3A::ZERO);
        for ((row, gradient), before) in rows
            .iter()
            .zip(gradients.chunks_exact_mut(width))
            .zip(&forces.forces)
        {
            let parts = || layout.ancestors(row.part);
            let lever = |own: &Freedom| row.point.map(|point| (point - own.moved_pivot) * per_size);
            let mut mobility = 1e-6;
            for part in parts() {
                let own = &freedoms[part];
                gradient[part] = own.to_axes
                    * lever(own).map_or(row.direction, |lever| lever.cross(row.direction));
                mobility += own.ease * (gradient[part] * own.slopes).dot(gradient[part]);
            }
            gradient[width - 1] = row
                .point
                .map_or(Vec3A::ZERO, |_| freedoms[width - 1].to_axes * row.direction);
            let pull = before.abs() * mobility
                + if row.may_push {
                    error(row).abs()
                } else {
                    error(row)
                };
            if pull > 0.0 {
                let force = TAUT * pull / (mobility + compliance(row));
                parts().for_each(|part| {
                    eases[part] += force * lever(&freedoms[part]).map_or(RADIAN, Vec3A::length)
                });
                eases[width - 1] += force * f32::from(row.point.is_some());
            }
        }
        // From here on, each is the share of the way to its balance that a freedom goes.
        let ease_of = |index: usize, own: &Freedom| {
            own.ease
                * if index + 1 == width {
                    SLIDING
                } else {
                    Vec3A::ONE
                }
        };
        for (index, (own, share)) in freedoms.iter().zip(&mut *eases).enumerate() {
            *share = (1.0 + ease_of(index, own) * *share * own.slopes).recip();
            yields[index] = own.slopes * *share;
        }
        for (index, (row, own)) in rows.iter().zip(gradients.chunks_exact(width)).enumerate() {
            let mut relaxed = Vec3A::ZERO;
            let responses = &mut forces.response[index * count..][..=index];
            responses.fill(0.0);
            for part in layout.ancestors(row.part).chain([width - 1]) {
                let moved = own[part] * yields[part];
                relaxed += moved * freedoms[part].strain;
                let moved = moved * ease_of(part, &freedoms[part]);
                for (other, response) in responses.iter_mut().enumerate() {
                    *response += moved.dot(gradients[other * width + part]);
                }
            }
            responses[index] += compliance(row);
            for other in 0..index {
                forces.response[other * count + index] = forces.response[index * count + other];
            }
            // As it would be if all let go.
            forces.errors[index] = (error(row) + relaxed.element_sum(), row.may_push);
        }
        forces.solve();
        let mut longest = Vec3A::ZERO;
        for (part, (own, share)) in freedoms.iter_mut().zip(&*eases).enumerate() {
            let torque = forces
                .forces
                .iter()
                .zip(gradients.chunks_exact(width))
                .map(|(&force, gradient)| gradient[part] * force);
            let change = (ease_of(part, own) * torque.sum::<Vec3A>() - own.strain) * share;
            (own.strain, longest) = (
                own.strain + change,
                longest.max((change * own.slopes).abs()),
            );
        }
        longest.max_element()
    }
}

fn are_met(rows: &[Row]) -> bool {
    rows.iter().all(|row| {
        row.weight
            * if row.may_push {
                row.error.abs()
            } else {
                row.error
            }
            < CLOSE_ENOUGH
    })
}

/// The factor that takes an error of this length smoothly under the longest step.
#[inline]
fn shortened(length: f32) -> f32 {
    (1.0 + (length / LONGEST_STEP) * (length / LONGEST_STEP))
        .sqrt()
        .recip()
}
