//! The last seconds of a drive, to be scrubbed.

use std::collections::VecDeque;

use sinew::Character;
use sinew::glam::Vec3;

pub const RECORDED_SECONDS: f64 = 30.0;

pub struct Moment {
    pub time: f64,
    /// The character, as it saves itself.
    pub bytes: Vec<u8>,
    /// Of the ground.
    pub offset: Vec3,
    /// If a take plays: which, and whether it was jumped to just now.
    pub take: Option<(usize, bool)>,
}

#[derive(Default)]
pub struct Recording {
    /// In order.
    pub moments: VecDeque<Moment>,
    /// The one that is shown.
    pub present: usize,
}

impl Recording {
    pub fn time(&self) -> f64 {
        self.moments.get(self.present).map_or(0.0, |own| own.time)
    }

    pub fn is_live(&self) -> bool {
        self.present + 1 >= self.moments.len()
    }

    /// Adds a moment `dt` after the present one, in place of all that came after that.
    pub fn record(
        &mut self,
        dt: f32,
        character: &Character,
        offset: Vec3,
        take: Option<(usize, bool)>,
    ) {
        let (time, mut bytes) = (self.time() + f64::from(dt), Vec::new());
        character.save(&mut bytes);
        self.moments.truncate(self.present + 1);
        self.moments.push_back(Moment {
            time,
            bytes,
            offset,
            take,
        });
        let old = (self.moments).partition_point(|own| own.time < time - RECORDED_SECONDS);
        self.moments.drain(..old);
        self.present = self.moments.len() - 1;
    }

    /// The last moment at or before a time, or else the first.
    pub fn index_at(&self, time: f64) -> usize {
        (self.moments.partition_point(|own| own.time <= time)).saturating_sub(1)
    }
}
