//! The examples of `docs/outfits.md`.

#[test]
fn outfits() -> Result<(), sinew::Error> {
    use sinew::{Animator, Graph, Pose};
    let [body, coat, hair] = [(); 3].map(|()| sinew::import::mannequin().asset().clone());
    let mut animator = Animator::new(&Graph::from_clips(body.model()));

    let dressed = body.wearing([&coat, &hair])?;

    // The animator goes on where it was: states, fades, parameters and actions.
    animator.switch_graph(&Graph::from_clips(dressed.model()), 0.0)?;
    let mut pose = Pose::new(dressed.model().skeleton());
    let mut avatar = dressed.avatar(); // the springs and constraints of the body and of each piece

    animator.evaluate(&mut pose);
    avatar.update(&mut pose, sinew::Transform::IDENTITY, 1.0 / 60.0);
    Ok(())
}
