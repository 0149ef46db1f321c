//! What building a mesh will repair in its weights.

use crate::import::fault::{self, Fault};
use crate::mesh::Influences;

/// The vertices that share a fault.
pub(in crate::import) struct WeightFault {
    pub fault: &'static Fault,
    pub first: usize,
    pub count: usize,
    /// About the first.
    pub message: String,
}

/// An unweighted vertex follows `stand_in`. A sum within `slack` of 1 is only rounding.
pub(in crate::import) fn weight_faults(
    sets: &[Vec<Influences>],
    stand_in: &str,
    slack: f32,
) -> impl Iterator<Item = WeightFault> + use<> {
    let mut found: [Option<WeightFault>; 3] = Default::default();
    let [unweighted, negative, uneven] = &mut found;
    for vertex in 0..sets.first().map_or(0, Vec::len) {
        let note = |slot: &mut Option<WeightFault>,
                    fault: &'static Fault,
                    predicate: std::fmt::Arguments<'_>| {
            let first = || WeightFault {
                fault,
                first: vertex,
                count: 0,
                message: format!("vertex {vertex} {predicate}"),
            };
            slot.get_or_insert_with(first).count += 1;
        };
        let weights = sets.iter().flat_map(|set| set[vertex].weights);
        let (sum, least) = weights.fold((0.0, 0.0), |(sum, least): (f32, f32), weight| {
            (sum + weight.max(0.0), least.min(weight))
        });
        if least < 0.0 {
            note(
                negative,
                &fault::NEGATIVE_WEIGHT,
                format_args!("has a negative weight, which is dropped"),
            );
        }
        if sum == 0.0 {
            note(
                unweighted,
                &fault::UNWEIGHTED,
                format_args!("is unweighted, so it follows {stand_in}"),
            );
        } else if (sum - 1.0).abs() > slack {
            note(
                uneven,
                &fault::WEIGHT_SUM,
                format_args!("has weights that sum to {sum:.3}; they are scaled to 1"),
            );
        }
    }
    found.into_iter().flatten()
}
