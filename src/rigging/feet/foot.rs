//! What one foot remembers.

use glam::{FloatExt, Vec3};

use crate::math::easing::{Damped, wrapped};
use crate::math::level::Shift;
use crate::snapshot::{Fields, Plain};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Contact {
    /// It goes where the pose has it.
    #[default]
    Free,
    Planted,
    /// It is on its way to a known place.
    Stepping,
}

/// A sole's place on the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Print {
    pub base: Vec3,
    pub heading: f32,
    pub slope: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Foot {
    pub contact: Contact,
    /// Under the foot as it is shown, and how far its base is above that.
    pub print: Print,
    pub lift: f32,
    /// What is left, while it is free, of how far it was held from the pose.
    pub shift: Damped<Vec3>,
    pub turn: Damped<f32>,
    /// The same for its height, after a gait has taken it over or let it go.
    pub rise: f32,
    /// From 0 to 1: how far its leg is kept from being straight.
    pub flexing: f32,
    /// Its base as the last pose had it.
    pub posed: Vec3,
    pub step: Step,
}

/// The step that is being taken, or the last.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    /// Whether the solver takes it by itself.
    pub is_own: bool,
    /// That of the plan which it makes for, if any.
    pub author: Option<usize>,
    /// The share of its time that has passed, and that of the way that had been gone when it was taken over.
    pub time: f32,
    pub first_way: f32,
    pub from: Print,
    /// It eases to `next_end`, and that to what was surveyed, so that a change of foothold sets in gently.
    pub end: End,
    pub next_end: End,
    /// Where it was last told to land.
    pub goal: Vec3,
    pub survey: Option<Survey>,
    /// The ground's height under the foot once it had landed. While that stays, the survey holds.
    pub witness: Option<f32>,
}

/// Where a step ends, and how it gets there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct End {
    /// From where it was told to land to where it does.
    pub nudge: Vec3,
    pub height: f32,
    pub slope: Vec3,
    /// The heights of an early and a late arc that clear what lies between.
    pub arcs: [f32; 2],
}

/// What was found where a foot is to land.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    /// Where it was told to land.
    pub target: Vec3,
    pub foothold: Print,
    /// Whether the ground is one plane there, so that any place near will do.
    pub is_even: bool,
    pub arcs: [f32; 2],
}

impl Print {
    /// The height of its plane at a point.
    #[inline]
    pub fn height_at(&self, point: Vec3) -> f32 {
        self.base.y + self.slope.dot(point - self.base)
    }

    #[inline]
    fn shift(&mut self, shift: &Shift) {
        self.base = shift.matrix.transform_point3(self.base);
        self.heading = wrapped(self.heading + shift.turn);
        self.slope = shift.matrix.transform_vector3(self.slope).with_y(0.0);
    }

    fn list(&mut self, fields: &mut impl Fields) {
        fields.vectors([&mut self.base, &mut self.slope]);
        fields.number(&mut self.heading);
    }
}

impl End {
    pub fn ease(&mut self, to: Self, share: f32) {
        self.nudge = self.nudge.lerp(to.nudge, share);
        self.height = self.height.lerp(to.height, share);
        self.slope = self.slope.lerp(to.slope, share);
        self.arcs = [0, 1].map(|arc| self.arcs[arc].lerp(to.arcs[arc], share));
    }

    #[inline]
    fn shift(&mut self, shift: &Shift, rise: f32) {
        self.nudge = shift.matrix.transform_vector3(self.nudge);
        self.height += rise;
        self.slope = shift.matrix.transform_vector3(self.slope).with_y(0.0);
    }

    fn list(&mut self, fields: &mut impl Fields) {
        fields.vectors([&mut self.nudge, &mut self.slope]);
        fields.number(&mut self.height);
        fields.numbers(self.arcs.each_mut());
    }
}

impl Foot {
    /// Keeps all that is on the ground where it is, while the character moves.
    #[inline]
    pub fn shift(&mut self, shift: &Shift) {
        let before = self.print.base.y;
        self.print.shift(shift);
        let (step, rise) = (&mut self.step, self.print.base.y - before);
        step.witness.iter_mut().for_each(|height| *height += rise);
        if self.contact != Contact::Stepping {
            step.end.nudge = shift.matrix.transform_vector3(step.end.nudge);
        } else {
            step.from.shift(shift);
            step.end.shift(shift, rise);
            step.next_end.shift(shift, rise);
            step.goal = shift.matrix.transform_point3(step.goal).with_y(0.0);
            if let Some(survey) = &mut step.survey {
                survey.target = shift.matrix.transform_point3(survey.target).with_y(0.0);
                survey.foothold.shift(shift);
            }
        }
    }
}

impl Plain for Foot {
    #[inline(always)]
    fn list(&mut self, fields: &mut impl Fields) {
        const CONTACTS: [Contact; 3] = [Contact::Free, Contact::Planted, Contact::Stepping];
        let mut contact = self.contact as usize;
        fields.index(&mut contact, CONTACTS.len());
        self.contact = CONTACTS[contact];
        self.print.list(fields);
        fields.numbers([&mut self.lift, &mut self.rise, &mut self.flexing]);
        fields.vectors([&mut self.shift.value, &mut self.shift.rate, &mut self.posed]);
        fields.damped([&mut self.turn]);

        let step = &mut self.step;
        fields.optional(&mut step.witness, |fields, height| fields.number(height));
        if self.contact != Contact::Stepping {
            fields.vectors([&mut step.end.nudge]);
        } else {
            fields.flag(&mut step.is_own);
            fields.optional(&mut step.author, |fields, own| fields.index(own, 1 << 16));
            step.from.list(fields);
            fields.numbers([&mut step.time, &mut step.first_way]);
            step.end.list(fields);
            step.next_end.list(fields);
            fields.vectors([&mut step.goal]);
            fields.optional(&mut step.survey, |fields, survey| {
                fields.vectors([&mut survey.target]);
                survey.foothold.list(fields);
                fields.flag(&mut survey.is_even);
                fields.numbers(survey.arcs.each_mut());
            });
        }
    }
}
