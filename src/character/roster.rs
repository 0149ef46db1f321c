//! Sorting a run of a set's characters into registers of one definition each.

use arrayvec::ArrayVec;

use super::frame::{self, Game, Member};
use crate::simd::{InstructionSet, MOST_LANES};

/// With more definitions than this waiting, the fullest register goes as it is.
const REGISTERS: usize = 8;

pub(super) struct Roster<'a, 'g> {
    set: InstructionSet,
    lanes: usize,
    pub game: Game<'g>,
    waiting: ArrayVec<ArrayVec<Member<'a>, MOST_LANES>, REGISTERS>,
}

impl<'a, 'g> Roster<'a, 'g> {
    #[inline]
    pub fn new(game: Game<'g>) -> Self {
        let set = InstructionSet::active();
        Self {
            set,
            lanes: set.lanes(),
            game,
            waiting: ArrayVec::new(),
        }
    }

    /// It is posed once its register is full, or by [`finish`](Self::finish).
    pub fn add(&mut self, member: Member<'a>) {
        let is_alike =
            |other: &Member<'_>| std::ptr::eq(other.inputs.definition, member.inputs.definition);
        let mut registers = self.waiting.iter();
        let own = registers
            .clone()
            .position(|members| members.first().is_some_and(is_alike));
        let index = own
            .or_else(|| registers.position(ArrayVec::is_empty))
            .unwrap_or_else(|| self.free_register());
        self.waiting[index].push(member);
        if self.waiting[index].len() == self.lanes {
            self.pose(index);
        }
    }

    #[inline]
    pub fn finish(&mut self) {
        (0..self.waiting.len()).for_each(|index| self.pose(index));
    }

    fn free_register(&mut self) -> usize {
        if self.waiting.try_push(ArrayVec::new()).is_ok() {
            return self.waiting.len() - 1;
        }
        let fullest = (0..REGISTERS)
            .max_by_key(|&index| self.waiting[index].len())
            .unwrap_or(0);
        self.pose(fullest);
        fullest
    }

    fn pose(&mut self, index: usize) {
        frame::pose(self.set, &mut self.waiting[index], &mut self.game);
        self.waiting[index].clear();
    }
}
