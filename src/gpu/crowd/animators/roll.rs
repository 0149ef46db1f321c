//! Which of a set's characters are on the GPU, and where. They leave no gaps, and most keep their places from frame to frame.

use super::record::NEW;
use crate::character::CharacterId;

#[derive(Debug, Default)]
pub(super) struct Roll {
    pub members: Vec<Member>,
    /// By a character's slot, its index among the members if it is one.
    places: Vec<u32>,
    /// Counts the roll calls.
    call: u8,
    answered: usize,
    newcomers: Vec<CharacterId>,
}

#[derive(Debug)]
pub(super) struct Member {
    pub id: CharacterId,
    /// Its index in the last frame, or [`NEW`].
    pub previous: u32,
    /// Whether the CPU must pose it in this frame, and whether its place has other looks than it.
    pub needs_cpu: bool,
    pub needs_looks: bool,
    /// The last that it answered.
    call: u8,
}

impl Roll {
    pub fn begin(&mut self) {
        (self.call, self.answered) = (self.call.wrapping_add(1), 0);
        self.newcomers.clear();
    }

    #[inline]
    pub fn answer(&mut self, id: CharacterId) {
        let member = self
            .places
            .get(id.slot as usize)
            .and_then(|&place| self.members.get_mut(place as usize));
        match member.filter(|member| member.id == id) {
            Some(member) => (member.call, self.answered) = (self.call, self.answered + 1),
            None => self.newcomers.push(id),
        }
    }

    /// Those that have not answered go. Their places are taken by newcomers, or else by the last members.
    pub fn finish(&mut self) {
        let mut index = if self.answered == self.members.len() {
            self.answered
        } else {
            0
        };
        while let Some(member) = self.members.get(index) {
            if member.call == self.call {
                self.places[member.id.slot as usize] = index as u32;
                index += 1;
            } else if let Some(id) = self.newcomers.pop() {
                self.members[index] = self.admit(id, index);
            } else {
                self.members.swap_remove(index);
            }
        }
        for newcomer in 0..self.newcomers.len() {
            let member = self.admit(self.newcomers[newcomer], self.members.len());
            self.members.push(member);
        }
    }

    fn admit(&mut self, id: CharacterId, index: usize) -> Member {
        self.places
            .resize(self.places.len().max(id.slot as usize + 1), NEW);
        self.places[id.slot as usize] = index as u32;
        Member {
            id,
            previous: NEW,
            needs_cpu: false,
            needs_looks: false,
            call: self.call,
        }
    }
}
