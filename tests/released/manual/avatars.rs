//! The examples of `docs/avatars.md`.

#[test]
fn vrm_avatars() -> Result<(), Box<dyn std::error::Error>> {
    super::files::enter();
    use sinew::{Animator, Graph, Pose, glam::Vec3};
    let (placement, dt, camera) = (sinew::Transform::IDENTITY, 1.0 / 60.0, Vec3::Z);

    let import = sinew::import::load("avatar.vrm")?;
    let asset = import.asset().clone().facing_forward()?; // turns a 0.x avatar to face +z
    let mut animator = Animator::new(&Graph::from_clips(asset.model()));
    let mut pose = Pose::new(asset.model().skeleton());
    let mut avatar = asset.avatar(); // one for each character
    let blink = avatar.expression("blink")?;

    // Each frame:
    animator.advance(dt);
    animator.evaluate(&mut pose);
    blink.set(&mut pose, 0.3);
    avatar.set_expression(&mut pose, "happy", 1.0)?;
    avatar.look_at(&mut pose, placement.inverse_transform_point(camera));
    avatar.update(&mut pose, placement, dt); // gaze, expressions, constraints, springs
    Ok(())
}

#[test]
fn expressions() -> Result<(), Box<dyn std::error::Error>> {
    super::files::enter();
    use sinew::animator::{Layer, Machine, Motion};
    use sinew::{Animator, Graph, Mask};
    let import = sinew::import::load("avatar.vrm")?;
    let avatar = import.avatar();

    let model = import
        .model()
        .clone()
        .with_clips(avatar.expressions().map(|expression| expression.clip()))?;
    let moods = Machine::new()
        .state("calm", Motion::none())
        .state("happy", "happy")
        .state("sad", "sad");
    let face = Layer::new("face", moods)
        .masked(Mask::none(model.skeleton()).with_subtree("VRM expressions", 1.0)?);
    let mut animator = Animator::new(
        &Graph::builder(&model)
            .layer(Layer::new("body", "Idle"))
            .layer(face)
            .build()?,
    );
    animator.layer_mut("face")?.cross_fade("happy", 0.3)?;
    Ok(())
}
