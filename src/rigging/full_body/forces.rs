//! The forces with which some constraints hold, of which some can only pull: a small linear complementarity problem.

use crate::simd::{Arena, ArenaVec};

pub(super) struct Forces<'a> {
    /// Row by row: how far each constraint is met by a unit of each force. It is symmetric and positive definite.
    pub response: ArenaVec<'a, f32>,
    /// How far each constraint is from being met, and whether it may push too.
    pub errors: ArenaVec<'a, (f32, bool)>,
    pub forces: ArenaVec<'a, f32>,
    /// Those that hold. The last solution's are the first guess.
    active: ArenaVec<'a, usize>,
    factor: ArenaVec<'a, f32>,
}

impl<'a> Forces<'a> {
    pub fn new(arena: &'a Arena, count: usize) -> Self {
        let zeros = |count: usize| ArenaVec::from_iter_in(std::iter::repeat_n(0.0, count), arena);
        Self {
            response: zeros(count * count),
            factor: zeros(count * count),
            errors: ArenaVec::from_iter_in(std::iter::repeat_n((0.0, false), count), arena),
            forces: zeros(count),
            active: ArenaVec::with_capacity_in(count, arena),
        }
    }

    /// By Murty's method.
    pub fn solve(&mut self) {
        let count = self.forces.len();
        if self.active.is_empty() {
            self.active
                .extend((0..count).filter(|&row| self.errors[row].1 || self.errors[row].0 > 0.0));
        }
        for _ in 0..3 * count {
            self.solve_active();
            let is_wrong = |row: usize| {
                let (error, may_push) = self.errors[row];
                if self.active.contains(&row) {
                    return !may_push && self.forces[row] < 0.0;
                }
                let met = self
                    .active
                    .iter()
                    .map(|&other| self.response[row * count + other] * self.forces[other]);
                may_push || error - met.sum::<f32>() > 1e-6
            };
            let Some(row) = (0..count).find(|&row| is_wrong(row)) else {
                return;
            };
            match self.active.iter().position(|&own| own == row) {
                Some(place) => _ = self.active.remove(place),
                None => self.active.push(row),
            }
        }
    }

    /// By Cholesky's factors, whose diagonal is kept as its reciprocals.
    fn solve_active(&mut self) {
        let (active, response, factor, forces) = (
            &self.active[..],
            &self.response[..],
            &mut self.factor[..],
            &mut self.forces[..],
        );
        let count = forces.len();
        forces.fill(0.0);
        for (i, &row) in active.iter().enumerate() {
            let (earlier, own) = factor.split_at_mut(i * count);
            let (mut diagonal, mut force) = (response[row * count + row], self.errors[row].0);
            for (j, (&column, other)) in active.iter().zip(earlier.chunks_exact(count)).enumerate()
            {
                let known = own[..j].iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
                own[j] = (response[row * count + column] - known) * other[j];
                diagonal -= own[j] * own[j];
                force -= own[j] * forces[column];
            }
            own[i] = diagonal.max(1e-9).sqrt().recip();
            forces[row] = force * own[i];
        }
        for (i, &row) in active.iter().enumerate().rev() {
            forces[row] *= factor[i * count + i];
            for (j, &column) in active[..i].iter().enumerate() {
                forces[column] -= factor[i * count + j] * forces[row];
            }
        }
    }
}
