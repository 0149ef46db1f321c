//! Handles that outlive their graph, as through a hot reload.

use sinew::animator::*;

use crate::rig::*;

#[test]
fn a_handle_follows_its_name_into_a_reloaded_graph_and_does_nothing_once_that_is_gone() {
    let body = || Machine::new().state("A", "A").state("B", "B");
    let old = builder()
        .layer(Layer::new("body", body().state("C", "C")))
        .layer(Layer::new("over", "C"))
        .build()
        .unwrap();
    let [x, y] = ["x", "y"].map(|name| old.parameter_id::<f32>(name).unwrap());
    let on = old.parameter_id::<bool>("on").unwrap();
    let [b, c] = ["B", "C"].map(|name| old.state_id("body", name).unwrap());
    let over = old.layer_id("over").unwrap();

    let new = Graph::builder(&model())
        .int("on", 3)
        .float("z", 0.0)
        .float("x", 0.0);
    let new = new
        .layer(Layer::new("under", "Still"))
        .layer(Layer::new("body", body()))
        .build()
        .unwrap();
    let mut animator = Animator::new(&old);
    animator.switch_graph(&new, 0.0).unwrap();
    animator.set(x, 0.5);
    animator.cut_to(b);
    assert!(animator.float("x").unwrap() == 0.5 && animator.is_in(b));
    assert_eq!(new.state_id("body", "B").unwrap(), b);

    let before = animator.trace().to_string();
    animator.set(y, 1.0);
    animator.set(on, true);
    animator.cross_fade_to(c, 0.1);
    animator.layer_mut_by_id(over).set_weight(0.3);
    assert!(animator.layer_mut_by_id(over).play("A").is_err());
    assert_eq!(animator.trace().to_string(), before);
    assert_eq!(
        (
            animator.get(y),
            animator.get(on),
            animator.is_in(c),
            animator.layer_by_id(over).weight()
        ),
        (0.0, false, false, 0.0)
    );
}
