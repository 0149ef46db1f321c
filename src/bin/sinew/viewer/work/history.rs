//! Undo and redo.

const MOST_STEPS: usize = 500;

#[derive(Default)]
pub struct History<T> {
    past: Vec<T>,
    present: T,
    future: Vec<T>,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(present: T) -> Self {
        Self {
            past: Vec::new(),
            present,
            future: Vec::new(),
        }
    }

    /// Makes one step of all that has changed since the last.
    pub fn commit(&mut self, value: &T) {
        if *value != self.present {
            self.past
                .push(std::mem::replace(&mut self.present, value.clone()));
            self.past
                .drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    /// Changes every step, for what has come to pass outside the history.
    pub fn rewrite(&mut self, change: impl FnMut(&mut T)) {
        let others = self.past.iter_mut().chain(&mut self.future);
        others.chain([&mut self.present]).for_each(change);
    }

    #[cfg(target_family = "wasm")]
    pub fn steps(&self) -> impl Iterator<Item = &T> {
        self.past.iter().chain([&self.present]).chain(&self.future)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn has_steps(&self) -> bool {
        self.can_undo() || self.can_redo()
    }

    pub fn undo(&mut self, value: &mut T) {
        self.commit(value);
        if let Some(earlier) = self.past.pop() {
            self.future
                .push(std::mem::replace(&mut self.present, earlier));
            value.clone_from(&self.present);
        }
    }

    pub fn redo(&mut self, value: &mut T) {
        self.commit(value);
        if let Some(later) = self.future.pop() {
            self.past.push(std::mem::replace(&mut self.present, later));
            value.clone_from(&self.present);
        }
    }
}
