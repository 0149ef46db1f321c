//! One frame of the springs of a register of characters.

use glam::Vec3;

use super::collider::Shape;
use super::confinement::{Confinement, Placed};
use super::layout::{BONE_POINTS, Bone, Layout, Level, STEP, Tail};
use crate::pose::Pose;
use crate::pose::lanes::{PoseLanes, set_in_lanes};
use crate::pose::locals::{ROTATION, TRANSLATION};
use crate::rigging::PlaneRotation;
use crate::rigging::ancestry::Composed;
use crate::simd::*;

/// Tied tails part by at most this many times their posed distance. So many passes keep all of a level's ties.
const STRETCH: f32 = 1.25;
const TYING_PASSES: usize = 3;

/// A value at the last frame or step, and at this one.
#[derive(Clone, Copy)]
struct Moving<S: Simd> {
    before: WideVec3<S>,
    now: WideVec3<S>,
}

#[derive(Clone, Copy)]
struct SwingingBone<S: Simd> {
    /// As posed: the head, from that of the bone above if there is one, and the bone itself.
    posed_head: Moving<S>,
    posed: Moving<S>,
    /// At the last two steps: the tail, and how far the bone is from the posed one.
    position: Moving<S>,
    deflection: Moving<S>,
    /// Where it starts after a step, and how far it has turned from the pose.
    head: WideVec3<S>,
    turn: WideQuat<S>,
}

/// A bone within a step, before it is confined.
#[derive(Clone, Copy)]
struct Swing<S: Simd> {
    head: WideVec3<S>,
    wanted: WideVec3<S>,
    length: Floats<S>,
    /// Its direction as posed, and that as the bones above have turned it, which is by `above`.
    posed: WideVec3<S>,
    rest: WideVec3<S>,
    above: WideQuat<S>,
}

/// How the characters have moved since the last frame.
pub(super) struct Motion<S: Simd> {
    /// The placements, without their translations.
    pub axes: WideAffine<S>,
    /// Takes the last frame's points into this one, for a chain without a centre.
    pub carry: WideAffine<S>,
    /// World units in a model unit.
    pub scale: Floats<S>,
}

pub(super) struct Simulation<'a, S: Simd> {
    simd: S,
    layout: &'a Layout,
    composed: Composed<'a, S>,
    scale: Floats<S>,
    bones: ArenaVec<'a, SwingingBone<S>>,
    shapes: ArenaVec<'a, [Moving<S>; 2]>,
    placed: ArenaVec<'a, Placed<S>>,
    /// By bone, if any are tied.
    swings: ArenaVec<'a, Swing<S>>,
}

impl<S: Simd> Moving<S> {
    #[inline(always)]
    fn at(self, progress: Floats<S>) -> WideVec3<S> {
        self.before.lerp(self.now, progress)
    }

    /// For a vector that turns, which a straight line would shorten. It gives the direction and the length.
    #[inline(always)]
    fn turned_at(self, progress: Floats<S>) -> (WideVec3<S>, Floats<S>) {
        let (before, now, straight) = (self.before.length(), self.now.length(), self.at(progress));
        let is_lost = straight.length_squared().simd_le(LEAST_SQUARE);
        (
            WideVec3::select(is_lost, self.now, straight).normalize_or_zero(),
            (now - before).madd(progress, before),
        )
    }

    /// In the chosen lanes.
    #[inline(always)]
    fn advance(&mut self, lanes: Flags<S>, now: WideVec3<S>) {
        self.before = WideVec3::select(lanes, self.now, self.before);
        self.now = WideVec3::select(lanes, now, self.now);
    }
}

impl<S: Simd> Swing<S> {
    #[inline(always)]
    fn tail(&self) -> WideVec3<S> {
        self.wanted
            .normalize_or_zero()
            .scaled_sum(self.length, self.head)
    }
}

/// Each lane's points, to be read. Idle lanes repeat the first.
struct Points<'a>([&'a [Quad]; MOST_LANES]);

impl Points<'_> {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, point: usize) -> WideVec3<S> {
        WideVec3::from_quads(gather(simd, |lane| &self.0[lane][point]))
    }
}

impl<'a, S: Simd> Simulation<'a, S> {
    /// Takes in a new frame. It also gives how far the top of any chain was felt to move, in model units, or NaN for springs that
    /// are not finite.
    #[inline(never)]
    pub fn new(
        simd: S,
        arena: &'a Arena,
        layout: &'a Layout,
        poses: &[&mut Pose],
        points: &[&mut [Quad]],
        motion: &Motion<S>,
    ) -> (Self, Floats<S>) {
        simd.vectorize(
            #[inline(always)]
            || {
                let input = PoseLanes::new(layout.skeleton.rest_locals(), poses);
                let mut own = Self {
                    composed: layout.ancestry.compose(simd, arena, &input, &motion.axes),
                    scale: motion.scale,
                    bones: ArenaVec::with_capacity_in(layout.bones.len(), arena),
                    shapes: ArenaVec::with_capacity_in(layout.shapes.len(), arena),
                    placed: ArenaVec::with_capacity_in(layout.shapes.len(), arena),
                    swings: ArenaVec::new_in(arena),
                    simd,
                    layout,
                };
                let mut last = Points([&points[0][..]; MOST_LANES]);
                for (last, points) in last.0.iter_mut().zip(points) {
                    *last = points;
                }
                let mut carries = ArenaVec::with_capacity_in(1 + layout.centers.len(), arena);
                carries.push(motion.carry);
                for center in 0..layout.centers.len() {
                    carries.push(own.carry_of(center, &last, &motion.carry));
                }
                own.read_shapes(&last, &carries);
                let jump = own.read_bones(&last, &carries);
                (own, jump / motion.scale)
            },
        )
    }

    #[inline(always)]
    fn frame(&self, node: usize) -> &WideAffine<S> {
        &self.composed.frames[self.layout.ancestry.place(node)]
    }

    /// What takes a centre from where it was to where it is; `otherwise` if it was flat.
    #[inline(always)]
    fn carry_of(
        &self,
        center: usize,
        last: &Points<'_>,
        otherwise: &WideAffine<S>,
    ) -> WideAffine<S> {
        let (simd, first) = (self.simd, self.layout.first_point_of_center(center));
        let matrix3 = WideMat3([
            last.get(simd, first),
            last.get(simd, first + 1),
            last.get(simd, first + 2),
        ])
        .inverse();
        let back = WideAffine {
            translation: -matrix3.transform(last.get(simd, first + 3)),
            matrix3,
        };
        let mut carry = self.frame(self.layout.centers[center]).times(&back);
        let is_finite = back.translation.is_finite();
        for (own, other) in carry.matrix3.0.iter_mut().zip(otherwise.matrix3.0) {
            *own = WideVec3::select(is_finite, *own, other);
        }
        carry.translation = WideVec3::select(is_finite, carry.translation, otherwise.translation);
        carry
    }

    #[inline(always)]
    fn read_shapes(&mut self, last: &Points<'_>, carries: &[WideAffine<S>]) {
        let simd = self.simd;
        for (index, own) in self.layout.shapes.iter().enumerate() {
            let frame = match own.node {
                Some(node) => self.frame(node),
                None => &self.composed.frames[0],
            };
            let (first, carry) = (self.layout.first_point_of_shape(index), &carries[own.carry]);
            let (start, other) = match own.shape {
                Shape::Capsule { ends, .. } => (
                    ends[0],
                    Moving {
                        before: carry.transform_point(last.get(simd, first + 1)),
                        now: frame.transform_point(WideVec3::splat(simd, ends[1])),
                    },
                ),
                Shape::Plane { point, normal } => {
                    let now = frame
                        .matrix3
                        .inverse()
                        .transform_transposed(WideVec3::splat(simd, normal.normalize_or_zero()));
                    let now = WideVec3::select(
                        now.is_finite(),
                        now.normalize_or_zero(),
                        WideVec3::splat(simd, Vec3::ZERO),
                    );
                    (
                        point,
                        Moving {
                            before: carry.matrix3.transform(last.get(simd, first + 1)),
                            now,
                        },
                    )
                }
            };
            let start = Moving {
                before: carry.transform_point(last.get(simd, first)),
                now: frame.transform_point(WideVec3::splat(simd, start)),
            };
            self.shapes.push([start, other]);
        }
    }

    #[inline(always)]
    fn read_bones(&mut self, last: &Points<'_>, carries: &[WideAffine<S>]) -> Floats<S> {
        let simd = self.simd;
        let (mut jump, mut is_finite) = (splat(simd, 0.0), Flags::<S>::splat(simd, true));
        for (index, bone) in self.layout.bones.iter().enumerate() {
            let (first, carry) = (
                BONE_POINTS * index,
                &carries[self.layout.strands[bone.strand].carry],
            );
            let (frame, turn) = (self.frame(bone.node), &carry.matrix3);
            let head = frame.translation;
            let posed_head = match bone.above {
                Some(above) => Moving {
                    before: turn.transform(last.get(simd, first)),
                    now: head - self.frame(self.layout.bones[above].node).translation,
                },
                None => {
                    let before = carry.transform_point(last.get(simd, first));
                    jump = (head - before)
                        .length_squared()
                        .at_most(f32::INFINITY)
                        .at_least(jump);
                    Moving { before, now: head }
                }
            };
            let own = SwingingBone {
                posed: Moving {
                    before: turn.transform(last.get(simd, first + 1)),
                    now: match bone.tail {
                        Tail::Node(tail) => self.frame(tail).translation - head,
                        Tail::Tip(tip) => frame.matrix3.transform(WideVec3::splat(simd, tip)),
                    },
                },
                position: Moving {
                    before: carry.transform_point(last.get(simd, first + 2)),
                    now: carry.transform_point(last.get(simd, first + 3)),
                },
                deflection: Moving {
                    before: turn.transform(last.get(simd, first + 4)),
                    now: turn.transform(last.get(simd, first + 5)),
                },
                turn: WideQuat::identity(simd),
                posed_head,
                head,
            };
            is_finite &= (own.position.now + own.deflection.now).is_finite();
            self.bones.push(own);
        }
        is_finite.select(jump.sqrt(), splat(simd, f32::NAN))
    }

    /// The chosen lanes come to rest as posed.
    #[inline(always)]
    pub fn settle(&mut self, lanes: Flags<S>) {
        let zero = WideVec3::splat(self.simd, Vec3::ZERO);
        for bone in &mut self.bones {
            for _ in 0..2 {
                bone.position.advance(lanes, bone.head + bone.posed.now);
                bone.deflection.advance(lanes, zero);
            }
        }
    }

    /// One Verlet step in the chosen lanes, which ends `progress` of the way from the last frame to this one.
    #[inline(never)]
    pub fn step(&mut self, lanes: &Flags<S>, progress: &Floats<S>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (layout, lanes, progress) = (self.layout, *lanes, *progress);
                self.placed.clear();
                for (own, [start, other]) in layout.shapes.iter().zip(&self.shapes) {
                    self.placed.push(Placed::new(
                        &own.shape,
                        [start.at(progress), other.at(progress)],
                    ));
                }
                for level in &layout.levels {
                    if level.rungs.is_empty() {
                        for &index in &level.bones {
                            self.settle_swing(index, &self.swing(index, progress), lanes);
                        }
                        continue;
                    }
                    for &index in &level.bones {
                        self.note(index, self.swing(index, progress));
                    }
                    self.tie(level);
                    for &index in &level.bones {
                        self.settle_swing(index, &self.swings[index].clone(), lanes);
                    }
                }
            },
        );
    }

    /// Where a bone would go if nothing held it.
    #[inline(always)]
    fn swing(&self, index: usize, progress: Floats<S>) -> Swing<S> {
        let (simd, bone, own) = (self.simd, &self.layout.bones[index], &self.bones[index]);
        let (posed, length) = own.posed.turned_at(progress);
        let (head, above) = match bone.above {
            Some(above) => {
                let (above, (way, distance)) =
                    (&self.bones[above], own.posed_head.turned_at(progress));
                (
                    above.turn.rotate(way).scaled_sum(distance, above.head),
                    above.turn,
                )
            }
            None => (own.posed_head.at(progress), WideQuat::identity(simd)),
        };
        let rest = above.rotate(posed);
        let pull = rest.scaled_sum(
            splat(simd, bone.options.stiffness),
            WideVec3::splat(simd, bone.options.gravity),
        );
        let coasted = (own.position.now - own.position.before)
            .scaled_sum(splat(simd, bone.inertia), own.position.now - head);
        Swing {
            wanted: pull.scaled_sum(self.scale * (STEP * STEP) as f32, coasted),
            head,
            length,
            posed,
            rest,
            above,
        }
    }

    /// Takes a bone as near to that as it may go. Only the chosen lanes remember it.
    #[inline(always)]
    fn settle_swing(&mut self, index: usize, swing: &Swing<S>, lanes: Flags<S>) -> WideVec3<S> {
        let Swing {
            head,
            wanted,
            length,
            posed,
            rest,
            above,
        } = *swing;
        let swung = self
            .confinement()
            .confine(&self.layout.bones[index], head, wanted, length);
        let own = &mut self.bones[index];
        own.position.advance(lanes, head + swung);
        own.deflection
            .advance(lanes, posed.scaled_sum(-length, swung));
        own.turn = WideQuat::from_arc(rest, swung * length.at_least(1e-18).reciprocal()) * above;
        own.head = head;
        swung
    }

    #[inline(always)]
    fn confinement(&self) -> Confinement<'_, S> {
        Confinement {
            layout: self.layout,
            shapes: &self.placed,
            scale: self.scale,
        }
    }

    #[inline(always)]
    fn note(&mut self, index: usize, swing: Swing<S>) {
        self.swings.resize(self.layout.bones.len(), swing);
        self.swings[index] = swing;
    }

    /// Changes what the noted bones of a level want, so that their ties hold.
    #[inline(never)]
    fn tie(&mut self, level: &Level) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for rung in (0..TYING_PASSES).flat_map(|_| &level.rungs) {
                    let [one, other] = rung.bones;
                    let longest =
                        (self.posed_tail(one) - self.posed_tail(other)).length() * STRETCH;
                    let mut tails = [self.swings[one].tail(), self.swings[other].tail()];
                    self.confinement().tie(rung, longest, &mut tails);
                    for (bone, tail) in rung.bones.into_iter().zip(tails) {
                        self.swings[bone].wanted = tail - self.swings[bone].head;
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn posed_tail(&self, bone: usize) -> WideVec3<S> {
        self.frame(self.layout.bones[bone].node).translation + self.bones[bone].posed.now
    }

    /// Notes how each bone is to be shown. The last step is behind the colliders, which would show between tied chains.
    #[inline(never)]
    fn tie_shown(&mut self, between: &Floats<S>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for level in &self.layout.levels {
                    for &index in &level.bones {
                        let (own, swing) =
                            (&self.bones[index], self.swing(index, splat(self.simd, 1.0)));
                        let wanted = own.posed.now + own.deflection.at(*between);
                        self.note(index, Swing { wanted, ..swing });
                    }
                    self.tie(level);
                    for &index in &level.bones {
                        let none = Flags::<S>::splat(self.simd, false);
                        self.swings[index].wanted =
                            self.settle_swing(index, &self.swings[index].clone(), none);
                    }
                }
            },
        );
    }

    /// Poses the bones as they are `between` their last two steps, and keeps the points for the next frame. Only the `chosen` poses change.
    #[inline(never)]
    pub fn finish(
        &mut self,
        between: &Floats<S>,
        poses: &mut [&mut Pose],
        chosen: u64,
        points: &mut [&mut [Quad]],
    ) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (simd, layout) = (self.simd, self.layout);
                self.keep(points);
                self.placed.clear();
                for (own, [start, other]) in layout.shapes.iter().zip(&self.shapes) {
                    self.placed
                        .push(Placed::new(&own.shape, [start.now, other.now]));
                }
                let is_tied = !layout.ties.is_empty();
                if is_tied {
                    self.tie_shown(between);
                }
                for &(place, bone) in &layout.swinging {
                    if let Some(bone) = bone {
                        let own = &self.bones[bone];
                        let wanted = if is_tied {
                            self.swings[bone].wanted
                        } else {
                            own.posed.now + own.deflection.at(*between)
                        };
                        self.show(&layout.bones[bone], wanted);
                    }
                    let Composed { locals, frames } = &mut self.composed;
                    frames[place] =
                        frames[layout.ancestry.parent(place)].times(&locals[place].to_affine());
                }
                for bone in &layout.bones {
                    let Some(node) = layout.edited_node(bone) else {
                        continue;
                    };
                    let local = &self.composed.locals[layout.ancestry.place(node)];
                    let (part, values) = if node == bone.node {
                        (ROTATION, local.rotation.to_quads())
                    } else {
                        (TRANSLATION, local.translation.to_quads())
                    };
                    set_in_lanes(simd, poses, (node, part), values, chosen);
                }
            },
        );
    }

    #[inline(always)]
    fn keep(&self, points: &mut [&mut [Quad]]) {
        for (index, own) in self.bones.iter().enumerate() {
            let kept = [
                own.posed_head.now,
                own.posed.now,
                own.position.before,
                own.position.now,
                own.deflection.before,
                own.deflection.now,
            ];
            put(self.simd, points, BONE_POINTS * index, &kept);
        }
        for (index, [start, other]) in self.shapes.iter().enumerate() {
            put(
                self.simd,
                points,
                self.layout.first_point_of_shape(index),
                &[start.now, other.now],
            );
        }
        for (index, &node) in self.layout.centers.iter().enumerate() {
            let WideAffine {
                matrix3: WideMat3([x, y, z]),
                translation,
            } = *self.frame(node);
            put(
                self.simd,
                points,
                self.layout.first_point_of_center(index),
                &[x, y, z, translation],
            );
        }
    }

    /// Edits a local transform so that the bone comes as near to `wanted` as it may. Its parent's frame is up to date.
    #[inline(always)]
    fn show(&mut self, bone: &Bone, wanted: WideVec3<S>) {
        let (layout, Composed { locals, frames }) = (self.layout, &mut self.composed);
        let (ancestry, strand) = (&layout.ancestry, &layout.strands[bone.strand]);
        let place = ancestry.place(bone.node);
        let parent = &frames[ancestry.parent(place)];
        let mut tail = match bone.tail {
            Tail::Node(tail) => locals[ancestry.place(tail)].translation,
            Tail::Tip(tip) => WideVec3::splat(self.simd, tip),
        };
        for between in layout.between(bone) {
            tail = locals[between].transform_point(tail);
        }
        // What is inner is in the space of the joint's parent.
        let inner_from = locals[place].transform_vector(tail);
        let (head, length) = (
            parent.transform_point(locals[place].translation),
            parent.matrix3.transform(inner_from).length(),
        );
        let confinement = Confinement {
            layout,
            shapes: &self.placed,
            scale: self.scale,
        };
        let inner_to = parent
            .matrix3
            .inverse()
            .transform(confinement.confine(bone, head, wanted, length));
        let (from, to) = (inner_from.normalize_or_zero(), inner_to.normalize_or_zero());
        let turn = match (strand.plane, bone.tail) {
            (Some((_, PlaneRotation::Locked)), Tail::Tip(_)) => return,
            (Some((_, PlaneRotation::Locked)), Tail::Node(tail)) => {
                let mut outward = WideAffine::identity(self.simd);
                for above in layout.between(bone).chain([place]) {
                    outward = locals[above].to_affine().times(&outward);
                }
                let own = &mut locals[ancestry.place(tail)].translation;
                let slid = *own + outward.matrix3.inverse().transform(inner_to - inner_from);
                *own = WideVec3::select(slid.is_finite(), slid, *own);
                return;
            }
            (Some((plane, PlaneRotation::AboutNormal)), _) => {
                let normal = parent
                    .matrix3
                    .transform_transposed(self.placed[plane].axis)
                    .normalize_or_zero();
                let turn = turn_about(normal, from, to);
                // A bone that is posed out of the plane must also tip into it.
                WideQuat::from_arc(turn.rotate(from), to) * turn
            }
            _ => WideQuat::from_arc(from, to),
        };
        let own = &mut locals[place].rotation;
        *own = WideQuat::select(inner_to.is_finite(), (turn * *own).normalize(), *own);
    }
}

/// The turn about the unit `axis` that takes one unit vector nearest to another.
#[inline(always)]
fn turn_about<S: Simd>(axis: WideVec3<S>, from: WideVec3<S>, to: WideVec3<S>) -> WideQuat<S> {
    let (from, to) = (
        from.reject_from_normalized(axis),
        to.reject_from_normalized(axis),
    );
    let are_across = from
        .length_squared()
        .at_most(to.length_squared())
        .simd_gt(1e-10);
    WideQuat::from_axis_angle(
        axis,
        from.cross(to)
            .dot(axis)
            .arctangent(from.dot(to))
            .only(are_across),
    )
}

/// Sets a run of each lane's points.
#[inline(always)]
fn put<S: Simd, const N: usize>(
    simd: S,
    points: &mut [&mut [Quad]],
    first: usize,
    values: &[WideVec3<S>; N],
) {
    let mut quads = [[[f32x4::splat(simd, 0.0); 4]; MOST_LANES / 4]; N];
    for (quads, value) in quads.iter_mut().zip(values) {
        *quads = scatter(simd, value.to_quads());
    }
    for (lane, points) in points.iter_mut().enumerate().take(lanes::<S>()) {
        for (point, quads) in points[first..][..N].iter_mut().zip(&quads) {
            quads[lane / 4][lane % 4].store_array(point);
        }
    }
}
