//! What a state of gaits or of matching shows, as plain data. It serves every such state of a graph.

use super::gait::CYCLES;
use super::matching::Stack;
use crate::snapshot::{Fields, Plain};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drive {
    /// The speed that the gaits are chosen for.
    pub pace: f32,
    /// What is being left and what is present, and how far the change has come: the bearings of a person's families of gaits, or
    /// the speeds of an animal's gaits.
    pub choices: [f32; 2],
    pub changed: f32,
    pub cycle: usize,
    pub phase: f32,
    /// The gaits' weight, beside the idle.
    pub vigour: f32,
    pub idle_time: f32,
    pub maneuver: Option<Playing>,
    /// This is for matching, and the rest for gaits.
    pub stack: Option<Stack>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Playing {
    /// The key of its set, and its index there.
    pub set: usize,
    pub index: usize,
    pub time: f32,
    pub weight: f32,
    pub is_ending: bool,
    /// The clip's distance or angle for each of the character's, and for a start how far that has gone.
    pub scale: f32,
    pub gone: f32,
}

impl Plain for Drive {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.numbers([
            &mut self.pace,
            &mut self.changed,
            &mut self.phase,
            &mut self.vigour,
            &mut self.idle_time,
        ]);
        fields.numbers(self.choices.each_mut());
        fields.index(&mut self.cycle, CYCLES);
        fields.optional(&mut self.maneuver, |fields, own| {
            fields.index(&mut own.set, 1 << 16);
            fields.index(&mut own.index, 1 << 8);
            fields.numbers([
                &mut own.time,
                &mut own.weight,
                &mut own.scale,
                &mut own.gone,
            ]);
            fields.flag(&mut own.is_ending);
        });
        fields.optional(&mut self.stack, |fields, own| own.list(fields));
    }
}
