//! The examples of `docs/graph-files.md`.

#[test]
fn graph_files() -> Result<(), sinew::Error> {
    use sinew::{Animator, Graph};
    let model = sinew::import::mannequin().into_model();

    let text = r#"{
  "sinew_graph": 1,
  "parameters": {
    "speed": {"type": "float", "half_life": 0.1},
    "jump": {"type": "trigger", "lifetime": 0.2}
  },
  "root_motion": "root",
  "layers": [{
    "name": "body",
    "motion": {
      "start": "move",
      "states": {
        "move": {
          "blend_by_speed": "speed",
          "sync_feet": ["foot.L", "foot.R"],
          "motions": ["Idle", "WalkTravel", "RunTravel"]
        },
        "jump": {"clip": "Jump", "range": [0.2, 1.5], "repeat": "once", "events": {"land": 1.1}}
      },
      "transitions": [
        {"from": "move", "to": "jump", "on": "jump", "when": {"speed": {"below": 3}}, "inertialize": 0.3},
        {"from": "jump", "to": "move", "after_lengths": 0.85}
      ]
    }
  }],
  "actions": {
    "slash": {"clip": "Slash", "windows": {"hit": [0.433, 0.533]}}
  }
}"#;
    let graph = Graph::from_json(&model, text)?; // or Graph::load(&model, "hero.graph.json")?
    for warning in graph.warnings() {
        eprintln!("warning: {warning}");
    }
    let mut animator = Animator::new(&graph);
    animator.play_action(&graph.action("slash")?, Default::default())?;
    animator.advance(0.3);

    // After the designer has saved a change:
    let edited = Graph::from_json(&model, text.replace("0.85", "0.7"))?;
    animator.switch_graph(&edited, 0.2)?;
    assert_eq!(animator.action(), Some("slash"));
    Ok(())
}
