//! What the player can do: the graph, and the actions that play over it.

use sinew::animator::{
    Action, EventId, Graph, Layer, Machine, Motion, RootMotionSource, Transition,
};
use sinew::{Mask, Model};

use crate::window::Result;

pub const FEET: [&str; 2] = ["foot.L", "foot.R"];
/// Values of the "stance" parameter.
pub const ROAMING: i32 = 0;
pub const LOCKED_ON: i32 = 1;

fn root() -> RootMotionSource {
    RootMotionSource::new("root").turning()
}

/// A gait, with an event named after the foot wherever one touches down.
fn gait(model: &Model, name: &str) -> Result<Motion> {
    let clip = model.clip(name)?;
    let mut motion = Motion::from(clip);
    for foot in FEET {
        for contact in clip.foot_contacts(model.skeleton().find(foot)?) {
            motion = motion.event(contact.start, foot);
        }
    }
    Ok(motion)
}

fn body(model: &Model) -> Result<Machine> {
    let ahead = Motion::blend_by_speed(
        "speed",
        [gait(model, "WalkTravel")?, gait(model, "RunTravel")?],
    );
    let directions = [
        ([0.0, 0.0], Motion::clip("Idle")),
        ([0.0, 1.0], ahead.clone()),
        ([0.0, -1.0], gait(model, "WalkBack")?),
        ([1.0, 0.0], gait(model, "StrafeLeft")?),
        ([-1.0, 0.0], gait(model, "StrafeRight")?),
    ];
    let mut body = Machine::new()
        .state("idle", "Idle")
        .state("move", ahead.sync_feet(FEET))
        .state(
            "circle",
            Motion::blend_2d(["left", "forward"], directions).sync_feet(FEET),
        )
        .state(
            "jump",
            Motion::clip("Jump")
                .range(0.2..1.5)
                .once()
                .window(1.15..1.5, "landed"),
        )
        .transition(
            Transition::new("jump", "move")
                .during("landed")
                .when("moving", true),
        )
        .transition(
            Transition::new("idle", "move")
                .when("moving", true)
                .starting_at(0.2)
                .cross_fade(0.25),
        )
        .transition(
            Transition::new("idle", "circle")
                .when_equal("stance", LOCKED_ON)
                .cross_fade(0.2),
        )
        .transition(
            Transition::new("move", "circle")
                .when_equal("stance", LOCKED_ON)
                .in_step()
                .cross_fade(0.2),
        )
        .transition(
            Transition::new("circle", "idle")
                .when_equal("stance", ROAMING)
                .cross_fade(0.25),
        )
        .transition(
            Transition::from_any("jump")
                .except(["turn left", "turn right"])
                .on("jump")
                .inertialize(0.35),
        )
        .transition(
            Transition::new("jump", "idle")
                .after_lengths(0.85)
                .cross_fade(0.25),
        );
    for foot in FEET {
        let stop = Transition::new("move", "idle").when("moving", false);
        body = body.transition(stop.at_marker(foot).cross_fade(0.3));
    }
    for (turn, clip) in [("turn left", "TurnLeft"), ("turn right", "TurnRight")] {
        body = body
            .state(
                turn,
                Motion::clip(clip).once().root_motion(root().unblended()),
            )
            .transition(Transition::new("idle", turn).on(turn).cross_fade(0.15))
            .transition(
                Transition::new(turn, "idle")
                    .after_lengths(0.8)
                    .cross_fade(0.2),
            );
    }
    Ok(body)
}

pub fn graph(model: &Model) -> Result<Graph> {
    let guard = Machine::new()
        .state("down", Motion::none())
        .state("up", Motion::clip("Thrust").range(0.22..0.3).speed(0.0))
        .transition(
            Transition::new("down", "up")
                .when_equal("stance", LOCKED_ON)
                .cross_fade(0.25),
        )
        .transition(
            Transition::new("up", "down")
                .when_equal("stance", ROAMING)
                .cross_fade(0.25),
        );
    let arms = Machine::new()
        .state("rest", Motion::none())
        .state("wave", Motion::clip("Wave").once())
        .transition(Transition::new("rest", "wave").on("wave"))
        .transition(
            Transition::new("wave", "rest")
                .after_lengths(0.85)
                .cross_fade(0.35),
        );
    let spine = Mask::none(model.skeleton()).with_subtree("spine", 0.5)?;
    let (trunk, arm) = (
        spine.clone().with_subtree("chest", 1.0)?,
        spine.with_subtree("shoulder.R", 1.0)?,
    );

    let mut graph = Graph::builder(model)
        .damped_float("speed", 0.0, 0.15)
        .damped_float("forward", 0.0, 0.08)
        .damped_float("left", 0.0, 0.08)
        .float("haste", 1.0)
        .bool("moving", false)
        .int("stance", ROAMING)
        .layer(Layer::new("body", body(model)?))
        .layer(Layer::new("guard", guard).masked(trunk).in_model_space())
        .layer(Layer::new("arms", arms).masked(arm).keyed_only())
        .layer(
            Layer::new("actions", Motion::none())
                .keyed_only()
                .speed_from("haste"),
        )
        .root_motion(root());
    // A press counts if a transition can use it soon, and is then forgotten.
    for trigger in ["jump", "wave", "turn left", "turn right"] {
        graph = graph.expiring_trigger(trigger, 0.3);
    }
    Ok(graph.build()?)
}

pub struct Attack {
    pub action: Action,
    /// How far from its target its lunge should end, in metres.
    pub range: f32,
}

pub struct Moves {
    /// In the order of a combo.
    pub attacks: [Attack; 2],
    pub dodge: Action,
    pub lunge: EventId,
    pub hit: EventId,
    pub combo: EventId,
}

impl Moves {
    /// The times are those in `assets/README.md`.
    pub fn new(graph: &Graph) -> Result<Self> {
        let slash = Motion::clip("Slash")
            .window(0.067..0.567, "lunge")
            .window(0.433..0.533, "hit")
            .window(0.6..0.9, "combo");
        let thrust = Motion::clip("Thrust")
            .window(0.167..0.667, "lunge")
            .window(0.433..0.6, "hit")
            .window(0.767..1.0, "combo");
        let slash = Action::new(graph, "slash", slash)?;
        let thrust = Action::new(graph, "thrust", thrust)?;
        Ok(Self {
            lunge: slash.event_id("lunge")?,
            hit: slash.event_id("hit")?,
            combo: slash.event_id("combo")?,
            attacks: [(slash, 1.08), (thrust, 1.14)]
                .map(|(action, range)| Attack { action, range }),
            dodge: Action::new(
                graph,
                "dodge",
                Motion::clip("Dodge").root_motion(root().unblended()),
            )?,
        })
    }
}
