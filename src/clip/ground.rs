//! How fast a clip moves over the ground.

use glam::Vec3;

use super::Clip;
use crate::pose::Pose;

/// The pieces that each of a foot's contacts is measured in.
const PIECES: u8 = 24;
/// How many of the nodes at and below a foot are tried as the point that stays planted.
const MOST_CONTACT_POINTS: usize = 4;

impl Clip {
    /// The velocity at which a looping gait carries its character over level ground, in model units
    /// a second. It comes from how the `feet` move while they are [down](Self::foot_contacts), so a
    /// clip gives the same whether it travels or is in place. Its length is the ground speed.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn ground_velocity(&self, feet: &[usize]) -> Vec3 {
        if self.duration == 0.0 || feet.is_empty() {
            return Vec3::ZERO;
        }
        let total: Vec3 = feet
            .iter()
            .map(|&foot| self.ground_velocity_under(foot))
            .sum();
        total.with_y(0.0) / feet.len() as f32
    }

    /// An ankle rolls over the ground and a toe may not, so the steadiest point of the foot decides.
    fn ground_velocity_under(&self, foot: usize) -> Vec3 {
        let contacts = self.foot_contacts(foot);
        let mut pose = Pose::new(self.skeleton());
        let mut position = |node: usize, time: f32| {
            self.sample(time, &mut pose);
            pose.model_position(node)
        };
        let stride = position(foot, self.duration) - position(foot, 0.0);
        let slips = self
            .skeleton()
            .subtree(foot)
            .take(MOST_CONTACT_POINTS)
            .filter_map(|node| {
                let mut velocities = Vec::new();
                for contact in &contacts {
                    let seconds = (contact.end - contact.start) / f32::from(PIECES);
                    let starts = (0..PIECES)
                        .map(|piece| (contact.start + seconds * f32::from(piece)) % self.duration);
                    for start in starts.filter(|start| start + seconds <= self.duration) {
                        velocities.push(
                            (position(node, start + seconds) - position(node, start)) / seconds,
                        );
                    }
                }
                Slip::typical_of(&velocities)
            });
        let steadiest = slips.min_by(|a, b| a.spread.total_cmp(&b.spread));
        stride / self.duration - steadiest.map_or(Vec3::ZERO, |slip| slip.velocity)
    }
}

/// How a point moves while its foot is down.
struct Slip {
    velocity: Vec3,
    spread: f32,
}

impl Slip {
    fn typical_of(velocities: &[Vec3]) -> Option<Self> {
        let along = |axis: usize| median(velocities.iter().map(|velocity| velocity[axis]));
        let velocity = Vec3::new(along(0)?, along(1)?, along(2)?);
        let spread = median(velocities.iter().map(|own| own.distance(velocity)))?;
        Some(Self { velocity, spread })
    }
}

fn median(numbers: impl Iterator<Item = f32>) -> Option<f32> {
    let mut numbers: Vec<f32> = numbers.collect();
    numbers.sort_by(f32::total_cmp);
    numbers.get(numbers.len() / 2).copied()
}
