//! One character's part in a paired action. Each keeps all that it needs, so the two can be stepped, saved and sent apart.

use glam::{DAffine3, Vec3};

use super::limbs::Reach;
use super::placement::Placement;
use super::rehearsal::Rehearsal;
use super::warp_targets::Performer;
use crate::animator::{EventId, RootMotion};
use crate::error::Error;
use crate::math::easing::{smoothstep, wrapped};
use crate::math::level::heading_of;
use crate::snapshot::{Fields, Plain, Reader, Writer};

/// How many points of the shared path are kept.
pub(super) const POINTS: usize = 32;
/// In seconds: how long a limb takes to come to the path or to leave it, and the least that it takes.
const REACHING: [f32; 2] = [0.45, 0.15];

#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub action: EventId,
    pub part: Part,
}

/// Moments are shares of the action.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Part {
    /// Where it is to stand, without its scale, and from which moment on.
    pub mark: DAffine3,
    pub lined_up: f32,
    /// When the two touch, and where: at even moments of that, from the mark.
    pub window: [f32; 2],
    pub path: [Vec3; POINTS],
    /// The limb that goes there.
    pub limb: Option<usize>,
    /// The moment that it has come to, and whether the action has ended or been interrupted.
    pub progress: f32,
    pub is_over: bool,
    /// From 0 to 1, how far the limb has come to the path.
    pub share: f32,
}

impl Meeting {
    /// How much of its steering is left to it.
    pub fn freedom(&self) -> f32 {
        if self.part.is_over {
            1.0
        } else {
            self.part.astray()
        }
    }

    /// After a step of so many seconds of playback: moves the character towards its mark, and gives how far.
    pub fn pass(&mut self, performer: &mut Performer<'_>, seconds: f32) -> RootMotion {
        let (part, mut pull) = (&mut self.part, RootMotion::default());
        let now = (performer.animator.action_progress(self.action))
            .filter(|own| !part.is_over && own.0 >= part.progress);
        let mut wanted = 0.0;
        part.is_over = now.is_none();
        if let Some((progress, duration)) = now {
            let astray = part.astray();
            part.progress = progress;
            if astray > 0.0 {
                let mut then = *performer.placement;
                let left = (part.lined_up - progress).max(0.0) * duration;
                then.travel(Rehearsal::of(performer.animator, performer.rehearsal).play_on(left));
                pull = part.way_to_mark(performer.placement, &then, 1.0 - part.astray() / astray);
                performer.placement.travel(pull);
            }
            if progress <= part.window[1] {
                let ramp = (part.window[0] * duration).clamp(REACHING[1], REACHING[0]);
                wanted = 1.0 - (part.window[0] - progress) * duration / ramp;
            }
        }
        part.share = wanted
            .min(part.share + seconds / REACHING[1])
            .max(part.share - seconds / REACHING[0])
            .clamp(0.0, 1.0);
        pull
    }

    pub fn has_ended(&self) -> bool {
        self.part.is_over && self.part.share == 0.0
    }

    /// In model space.
    pub fn reach(&self, limb: usize, placement: &Placement) -> Option<Reach> {
        let Part {
            mark,
            window: [start, end],
            path,
            progress,
            share,
            ..
        } = &self.part;
        (self.part.limb == Some(limb) && *share > 0.0).then_some(())?;
        let along = ((progress - start) / (end - start).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
            * (POINTS - 1) as f32;
        let piece = (along as usize).min(POINTS - 2);
        // Catmull and Rom's spline, which comes to rest at both ends.
        let slope = |at: usize| {
            if at == 0 || at == POINTS - 1 {
                Vec3::ZERO
            } else {
                0.5 * (path[at + 1] - path[at - 1])
            }
        };
        let (t, rise, [first, last]) = (
            along - piece as f32,
            path[piece + 1] - path[piece],
            [piece, piece + 1].map(slope),
        );
        let point = path[piece]
            + t * (first + t * (3.0 * rise - 2.0 * first - last + t * (first + last - 2.0 * rise)));
        Some(Reach {
            position: placement.local_vector(
                (mark.transform_point3(point.as_dvec3()) - placement.position()).as_vec3(),
            ),
            rotation: None,
            weight: smoothstep(0.0, 1.0, *share),
        })
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        writer.whole(self.action.bits());
        self.part.write(writer);
    }

    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            action: EventId::from_bits(reader.whole()?),
            part: Part::read(reader, "its paired action")?,
        })
    }
}

impl Part {
    /// The share of its way to the mark that is left.
    fn astray(&self) -> f32 {
        if self.progress < self.lined_up {
            1.0 - smoothstep(0.0, self.lined_up, self.progress)
        } else {
            0.0
        }
    }

    /// A share of what it would miss its mark by, if its clips took it from where it is `now` to where it is `then`.
    fn way_to_mark(&self, now: &Placement, then: &Placement, share: f32) -> RootMotion {
        let heading = |forward: Vec3| heading_of(forward.with_y(0.0));
        let turn = share
            * wrapped(
                heading(self.mark.matrix3.z_axis.as_vec3())
                    - heading(then.transform().rotation * Vec3::Z),
            );
        let way = (self.mark.translation - then.position())
            .as_vec3()
            .with_y(0.0);
        let scale = now.transform().scale;
        let pull = RootMotion {
            translation: now.local_vector(way * share),
            turn: turn * (scale.x * scale.z).signum(),
        };
        if pull.translation.is_finite() && turn.is_finite() {
            pull
        } else {
            RootMotion::default()
        }
    }
}

impl Plain for Part {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.placement(&mut self.mark);
        fields.numbers([&mut self.lined_up, &mut self.progress, &mut self.share]);
        fields.numbers(self.window.each_mut());
        fields.vectors(self.path.each_mut());
        fields.optional(&mut self.limb, |fields, limb| fields.index(limb, 1 << 16));
        fields.flag(&mut self.is_over);
    }
}
