//! The examples of `docs/ragdolls.md`.

#[test]
fn the_bodies() -> Result<(), sinew::Error> {
    use sinew::ragdoll::{Ragdoll, RagdollOptions};
    use sinew::retarget::Humanoid;
    let model = sinew::import::mannequin().into_model();

    let ragdoll = Ragdoll::new(
        &Humanoid::detect(&model)?,
        RagdollOptions::default().with_mass(80.0),
    )?;
    for body in ragdoll.bodies() {
        // Make a body of `body.mass`, with a capsule of `body.radius` between `body.ends`,
        // and join it to its parent as `body.joint` says.
    }
    assert_eq!(
        ragdoll.bodies()[ragdoll.find("leftLowerLeg")?]
            .joint
            .unwrap()
            .limits
            .x,
        0.0
    );
    Ok(())
}

#[test]
fn a_frame() -> Result<(), sinew::Error> {
    use sinew::{ragdoll::*, retarget::Humanoid, *};
    let model = import::mannequin().into_model();
    let mut ragdoll = Ragdoll::new(&Humanoid::detect(&model)?, RagdollOptions::default())?;
    let (animator, mut pose) = (
        Animator::new(&Graph::from_clips(&model)),
        Pose::new(model.skeleton()),
    );
    let (placement, dt) = (Transform::IDENTITY, 1.0 / 60.0);
    animator.evaluate(&mut pose);
    ragdoll.track(&pose, placement, dt);
    for target in ragdoll.targets() {
        // Move a kinematic body to `target.transform`, or drive a motor there. A body that is
        // let go starts with `target.velocity` and `target.angular_velocity`.
    }

    // After the physics has stepped. A weight of 0 is the animation, and 1 the physics.
    let simulated = Vec::from_iter(ragdoll.targets().iter().map(|target| target.transform));
    let arm = ragdoll.find("leftUpperArm")?;
    ragdoll.write(&mut pose, placement, |body| {
        (simulated[body], if body == arm { 1.0 } else { 0.0 })
    });
    Ok(())
}

#[test]
fn setting_joints_in_model_space() -> Result<(), sinew::Error> {
    use sinew::glam::Quat;
    let model = sinew::import::mannequin().into_model();
    let mut pose = sinew::Pose::new(model.skeleton());

    let head = model.skeleton().find("head")?;
    pose.set_model_rotation(head, Quat::from_rotation_y(0.5) * pose.model_rotation(head));
    Ok(())
}
