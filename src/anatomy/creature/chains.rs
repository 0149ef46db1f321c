//! The parts of a creature that have been named, and need not be found.

use crate::error::{Error, require};
use crate::skeleton::Skeleton;

pub(super) const NOT_A_CREATURE: &str = "not a creature";
pub(super) const MOST_LEGS: usize = 64;
pub(super) const LONGEST_CHAIN: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chains {
    /// From the rear to the front.
    pub spine: Option<Vec<usize>>,
    /// These go outwards. A neck ends with the head, and a leg with its paw.
    pub neck: Option<Vec<usize>>,
    pub tail: Option<Vec<usize>>,
    pub legs: Option<Vec<Vec<usize>>>,
}

impl Chains {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn check(&self, skeleton: &Skeleton) -> Result<(), Error> {
        let legs = self.legs.as_deref().unwrap_or_default();
        require!(
            self.legs.is_none() || (1..=MOST_LEGS).contains(&legs.len()),
            "legs",
            "there must be from 1 to {MOST_LEGS}"
        );
        require!(self.spine != Some(Vec::new()), "spine", "it needs a joint");
        let mut is_named = vec![false; skeleton.node_count()];
        let mut claim = |place: String, joints: &[usize]| {
            require!(
                joints.len() <= LONGEST_CHAIN,
                place,
                "it has over {LONGEST_CHAIN} joints"
            );
            for &joint in joints {
                require!(joint < is_named.len(), place, "there is no node {joint}");
                let was_named = std::mem::replace(&mut is_named[joint], true);
                require!(
                    !was_named,
                    place,
                    "{:?} is named twice",
                    skeleton.name(joint)
                );
            }
            Ok(())
        };
        for (name, joints) in [
            ("spine", &self.spine),
            ("neck", &self.neck),
            ("tail", &self.tail),
        ] {
            claim(name.to_owned(), joints.as_deref().unwrap_or_default())?;
        }
        for (index, leg) in legs.iter().enumerate() {
            let place = format!("legs[{index}]");
            require!(
                (3..=4).contains(&leg.len()),
                place,
                "a leg is two or three bones and then its paw, from the top down"
            );
            claim(place.clone(), leg)?;
            for (number, &[upper, lower]) in leg.array_windows().enumerate() {
                let may_hang_elsewhere =
                    number + 2 == leg.len() && !skeleton.is_above(lower, upper);
                require!(
                    skeleton.is_above(upper, lower) || may_hang_elsewhere,
                    place,
                    "{:?} does not hang from {:?}",
                    skeleton.name(lower),
                    skeleton.name(upper)
                );
            }
        }
        Ok(())
    }
}
