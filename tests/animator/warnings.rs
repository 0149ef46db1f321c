//! What a graph allows, and warns of.

use sinew::animator::{Layer, Machine, Motion, Transition};
use sinew::*;

use crate::support::rigs::chain;

#[test]
fn a_transition_is_pre_empted_only_by_an_earlier_one_that_is_always_ready_with_it() {
    let model = Model::new(&chain(1), Vec::new(), Vec::new()).unwrap();
    let (walk, run) = (
        || Transition::new("idle", "walk"),
        || Transition::new("idle", "run"),
    );
    let any = || Transition::from_any("walk");
    for (index, (first, second, is_lost)) in [
        (
            walk().when_above("speed", 0.1),
            run().when_above("speed", 3.0),
            true,
        ),
        (
            run().when_above("speed", 3.0),
            walk().when_above("speed", 0.1),
            false,
        ),
        (
            walk().when_below("speed", 3.0),
            run().when_above("speed", 1.0),
            false,
        ),
        (
            walk().on("go"),
            run().on("go").when_above("speed", 3.0),
            true,
        ),
        (
            walk().on("go").when_above("speed", 3.0),
            run().on("go"),
            false,
        ),
        (
            walk().when_not_equal("gear", 0),
            run().when_equal("gear", 2),
            true,
        ),
        (
            walk().when_not_equal("gear", 2),
            run().when_above("gear", 1.0),
            false,
        ),
        (walk(), run(), true),
        (walk(), run().on("go"), false),
        (
            walk().on("go").at_phase(0.5),
            run().on("go").at_phase(0.25),
            false,
        ),
        (any().on("go"), run().on("go"), true),
        (any().on("go").except(["idle"]), run().on("go"), false),
        (
            any().when_above("speed", 1.0),
            Transition::from_any("run").when_above("speed", 2.0),
            false,
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let states = ["idle", "walk", "run"]
            .into_iter()
            .fold(Machine::new(), |machine, name| {
                machine.state(
                    name,
                    Motion::from(
                        &Clip::new(name, model.skeleton(), [])
                            .unwrap()
                            .with_duration(1.0)
                            .unwrap(),
                    ),
                )
            });
        let graph = Graph::builder(&model)
            .float("speed", 0.0)
            .int("gear", 0)
            .trigger("go");
        let graph = graph.layer(Layer::new(
            "body",
            states.transition(first).transition(second),
        ));
        let warnings = graph.build().unwrap().warnings();
        let lost = Vec::from_iter(
            warnings
                .iter()
                .map(Error::to_string)
                .filter(|text| text.contains("never taken")),
        );
        assert_eq!(lost.len(), usize::from(is_lost), "case {index}: {lost:?}");
        assert!(
            lost.iter()
                .all(|text| text.contains(r#"from "idle" to "run": it is never"#)),
            "{lost:?}"
        );
    }
}
