/// One `T` for each time that a crowd is added to a frame. A frame's uploads all land before any of
/// its draws, so two additions cannot share a buffer.
#[derive(Debug)]
pub(super) struct PerAddition<T> {
    frame_id: Option<u64>,
    taken: usize,
    pub all: Vec<T>,
}

impl<T> PerAddition<T> {
    pub fn new() -> Self {
        Self {
            frame_id: None,
            taken: 0,
            all: Vec::new(),
        }
    }

    /// Those of the last frame that took any.
    pub fn taken(&self) -> &[T] {
        &self.all[..self.taken]
    }

    /// The first that this frame has not yet taken. Each frame gets them in the same order.
    pub fn take(&mut self, frame_id: u64, create: impl FnOnce() -> T) -> &mut T {
        if self.frame_id.replace(frame_id) != Some(frame_id) {
            self.taken = 0;
        }
        if self.taken == self.all.len() {
            self.all.push(create());
        }
        self.taken += 1;
        &mut self.all[self.taken - 1]
    }
}
