//! Which characters are posed in a frame, and where their palettes go.
//!
//! The palettes' buffer has a *zone* for each frame of the far characters' interval, and then one
//! for the near characters. A frame rewrites one far zone and the near one, and appends newcomers.

/// A character in view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seen {
    /// In the caller's list.
    pub index: usize,
    pub is_far: bool,
    /// The place of the palette that it has from an earlier frame.
    pub kept: Option<u32>,
    /// The place of its palette in this frame.
    pub place: u32,
}

/// A character to pose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub index: usize,
    pub place: u32,
}

#[derive(Debug, Default)]
struct Zone {
    /// The places in use, with those whose character has left since the zone's last turn.
    filled: usize,
    /// This frame's, at places that follow one another.
    jobs: Vec<Job>,
}

#[derive(Debug)]
pub(super) struct Schedule {
    zones: Vec<Zone>,
    /// The places in each far zone.
    zone_size: usize,
    turn: usize,
}

impl Schedule {
    pub fn new(interval: usize) -> Self {
        Self {
            zones: (0..=interval).map(|_| Zone::default()).collect(),
            zone_size: 0,
            turn: 0,
        }
    }

    /// Gives each character its place. `crowd_size` counts those out of view too, so that turning
    /// the camera needs no more room. Spare room is left only within `most_places`.
    pub fn plan(&mut self, seen: &mut [Seen], crowd_size: usize, most_places: usize) {
        let interval = self.interval();
        self.turn = (self.turn + 1) % interval;
        let fitted = self.assign(seen);
        if !fitted || self.place_count() > most_places {
            let far = seen.iter().filter(|character| character.is_far).count();
            let roomy = (crowd_size + crowd_size / 4).div_ceil(interval) + crowd_size.min(4);
            let affordable = most_places.saturating_sub(seen.len() - far) / interval;
            self.zone_size = roomy.min(affordable).max(far.div_ceil(interval));
            self.start_afresh(seen);
        }
    }

    /// Plans to pose everyone, since the kept palettes are lost.
    pub fn start_afresh(&mut self, seen: &mut [Seen]) {
        self.zones.iter_mut().for_each(|zone| zone.filled = 0);
        seen.iter_mut().for_each(|character| character.kept = None);
        let fitted = self.assign(seen);
        debug_assert!(fitted, "empty zones have room for all");
    }

    /// How many palettes the buffer must hold.
    pub fn place_count(&self) -> usize {
        self.interval() * self.zone_size + self.zones[self.interval()].filled
    }

    /// Runs of characters to pose, each at places that follow one another.
    pub fn runs(&mut self) -> impl Iterator<Item = &mut [Job]> {
        self.zones
            .iter_mut()
            .map(|zone| &mut zone.jobs[..])
            .filter(|jobs| !jobs.is_empty())
    }

    fn interval(&self) -> usize {
        self.zones.len() - 1
    }

    /// False if the far zones are too small.
    fn assign(&mut self, seen: &mut [Seen]) -> bool {
        let near = self.interval();
        self.zones.iter_mut().for_each(|zone| zone.jobs.clear());
        self.zones[self.turn].filled = 0;
        self.zones[near].filled = 0;
        for character in &mut *seen {
            match character.kept {
                _ if !character.is_far => self.append(near, character),
                Some(place) if place as usize / self.zone_size == self.turn => {
                    self.append(self.turn, character)
                }
                Some(place) => character.place = place,
                None => {}
            }
        }
        for newcomer in seen
            .iter_mut()
            .filter(|character| character.is_far && character.kept.is_none())
        {
            let emptiest = (0..near)
                .min_by_key(|&zone| self.zones[zone].filled)
                .unwrap_or(0);
            if self.zones[emptiest].filled >= self.zone_size {
                return false;
            }
            self.append(emptiest, newcomer);
        }
        true
    }

    fn append(&mut self, zone: usize, character: &mut Seen) {
        let start = zone * self.zone_size;
        let zone = &mut self.zones[zone];
        character.place = (start + zone.filled) as u32;
        zone.filled += 1;
        zone.jobs.push(Job {
            index: character.index,
            place: character.place,
        });
    }
}
