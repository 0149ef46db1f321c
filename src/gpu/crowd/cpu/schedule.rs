//! Which characters are posed in a frame, and where their palettes go.
//!
//! The palettes' buffer has a *zone* for each frame of the far characters' interval, and then one
//! for the near characters. A frame rewrites one far zone and the near one, and appends newcomers.
//!
//! For motion vectors all of that is there twice, in two *banks*. A zone is rewritten in the bank that it
//! was not in, so last frame's palettes are still there.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    /// Within its bank.
    pub index: u32,
    pub in_second_bank: bool,
}

/// A character in view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seen {
    /// In the caller's list.
    pub index: usize,
    pub is_far: bool,
    /// The place of its palette in the last frame, if it is still there.
    pub previous: Option<Place>,
    /// Whether that may serve again.
    pub may_keep: bool,
    pub place: Place,
}

impl Seen {
    fn kept(&self) -> Option<Place> {
        self.previous.filter(|_| self.may_keep)
    }
}

/// A character to pose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub index: usize,
    pub place: Place,
}

#[derive(Debug, Default)]
struct Zone {
    /// The places in use, with those whose character has left since the zone's last turn.
    filled: usize,
    in_second_bank: bool,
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
        seen.iter_mut()
            .for_each(|character| character.previous = None);
        let fitted = self.assign(seen);
        debug_assert!(fitted, "empty zones have room for all");
    }

    /// How many palettes a bank must hold.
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
        for rewritten in [self.turn, near] {
            self.zones[rewritten].filled = 0;
            self.zones[rewritten].in_second_bank ^= true;
        }
        for character in &mut *seen {
            match character.kept() {
                _ if !character.is_far => self.append(near, character),
                Some(place) if place.index as usize / self.zone_size == self.turn => {
                    self.append(self.turn, character)
                }
                Some(place) => character.place = place,
                None => {}
            }
        }
        for newcomer in seen
            .iter_mut()
            .filter(|character| character.is_far && character.kept().is_none())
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
        character.place = Place {
            index: (start + zone.filled) as u32,
            in_second_bank: zone.in_second_bank,
        };
        zone.filled += 1;
        zone.jobs.push(Job {
            index: character.index,
            place: character.place,
        });
    }
}
