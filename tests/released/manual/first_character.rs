//! The examples of `docs/first-character.md`.

use sinew::{Animator, Graph, Pose, Transform};

fn main() -> Result<(), sinew::Error> {
    let model = sinew::cooked::load("hero.sinew")?.into_model();
    let mut animator = Animator::new(&Graph::load(&model, "hero.graph.json")?);
    let (mut pose, mut placement) = (Pose::new(model.skeleton()), Transform::IDENTITY);

    for frame in 0..300 {
        animator.set_bool("moving", frame >= 60)?;
        animator.advance(1.0 / 60.0).apply(&mut placement);
        animator.evaluate(&mut pose);
        for _ in animator.events().filter(|event| event.name == "step") {
            println!("a step at {:.2}", placement.translation);
        }
    }
    Ok(())
}

#[test]
fn run_it() -> Result<(), sinew::Error> {
    super::files::enter();
    main()
}
