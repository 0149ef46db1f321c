//! Finding the states that a graph never enters by itself.

use crate::animator::graph::compiled::CompiledGraph;
use crate::error::Error;

/// One warning for each state that no chain of transitions leads to from its layer's first.
pub(in crate::animator) fn unreachable_states(graph: &CompiledGraph) -> Vec<Error> {
    let mut reached = vec![false; graph.states.len()];
    let mut waiting: Vec<u32> = graph
        .layers
        .iter()
        .map(|layer| layer.states.start)
        .collect();
    waiting
        .iter()
        .for_each(|&state| reached[state as usize] = true);
    while let Some(state) = waiting.pop() {
        for exit in graph.exits(state) {
            if !std::mem::replace(&mut reached[exit.to as usize], true) {
                waiting.push(exit.to);
            }
        }
    }
    let warning = |state: usize| {
        let scope = &graph.scopes[graph.scope_of_state[state] as usize];
        scope.origin.locate(Error::invalid(
            format!("state {:?}", scope.path),
            "it is unreachable: no transition leads to it from the start, so only a call can enter it",
        ))
    };
    (0..graph.states.len())
        .filter(|&state| !reached[state] && graph.states[state].variant == 0)
        .map(warning)
        .collect()
}
