//! The examples of `docs/rigging.md`.

#[test]
fn arms_and_legs() -> Result<(), sinew::Error> {
    use sinew::glam::Vec3;
    use sinew::rigging::{TwoBone, TwoBoneOptions};
    let model = sinew::import::mannequin().into_model();
    let (skeleton, mut pose) = (model.skeleton(), sinew::Pose::new(model.skeleton()));

    let arm = TwoBone::ending_at(skeleton, "hand.L")?;

    let options = TwoBoneOptions::default().with_pole(Vec3::new(1.0, 0.5, -1.0));
    let miss = arm.solve(&mut pose, Vec3::new(0.2, 1.4, 0.35), options);
    assert!(miss < 1e-5);
    Ok(())
}

#[test]
fn aiming_and_looking() -> Result<(), sinew::Error> {
    use sinew::glam::Vec3;
    use sinew::rigging::{Aim, AimOptions};
    let model = sinew::import::mannequin().into_model();
    let (skeleton, mut pose) = (model.skeleton(), sinew::Pose::new(model.skeleton()));

    let shares = [("chest", 0.2), ("neck", 0.3), ("head", 0.5)];
    let gaze = Aim::new(skeleton, shares, Vec3::Z)?.with_origin(Vec3::new(0.0, 1.69, 0.08))?;

    gaze.solve(
        &mut pose,
        Vec3::new(5.0, 1.7, 0.0),
        AimOptions::default().with_limit(1.0),
    );
    let forward = pose
        .model_transform(skeleton.find("head")?)
        .transform_vector3(Vec3::Z);
    assert!((forward.angle_between(Vec3::Z) - 1.0).abs() < 1e-4);
    Ok(())
}

#[test]
fn longer_chains() -> Result<(), sinew::Error> {
    use sinew::glam::Vec3;
    use sinew::rigging::{Chain, ChainOptions};
    let model = sinew::import::mannequin().into_model();
    let (skeleton, mut pose) = (model.skeleton(), sinew::Pose::new(model.skeleton()));

    let joints = [
        "spine",
        "chest",
        "shoulder.R",
        "upper_arm.R",
        "forearm.R",
        "hand.R",
    ];
    let mut reach = Chain::new(skeleton, joints)?;
    assert!(
        reach.solve(
            &mut pose,
            Vec3::new(-0.4, 1.3, 0.6),
            ChainOptions::default()
        ) < 1e-4
    );
    Ok(())
}

#[test]
fn longer_chains_2() -> Result<(), sinew::Error> {
    use sinew::glam::Vec3;
    use sinew::rigging::{Chain, ChainOptions, JointLimit};
    let model = sinew::import::mannequin().into_model();
    let (skeleton, mut pose) = (model.skeleton(), sinew::Pose::new(model.skeleton()));

    let mut leg = Chain::new(skeleton, ["thigh.L", "shin.L", "foot.L"])?
        .with_limit("thigh.L", JointLimit::cone(1.6, 0.3))?
        .with_limit("shin.L", JointLimit::hinge(Vec3::X, 0.0..=2.5))?;
    assert!(
        leg.solve(
            &mut pose,
            Vec3::new(0.15, 0.4, 0.3),
            ChainOptions::default()
        ) < 1e-3
    );
    Ok(())
}

#[test]
fn feet_on_the_ground() -> Result<(), sinew::Error> {
    use sinew::glam::Vec3;
    use sinew::rigging::{FootOptions, FootPlacement, GroundHit, TwoBone};
    let model = sinew::import::mannequin().into_model();
    let (skeleton, mut pose) = (model.skeleton(), sinew::Pose::new(model.skeleton()));
    let (placement, dt) = (sinew::Transform::IDENTITY, 1.0 / 60.0);

    let legs = [
        TwoBone::ending_at(skeleton, "foot.L")?,
        TwoBone::ending_at(skeleton, "foot.R")?,
    ];
    let mut feet = FootPlacement::new(skeleton, "hips", legs)?;

    // Each frame. Here the ground is a step lower on one side; a game would cast the ray.
    feet.solve(&mut pose, placement, dt, FootOptions::default(), |ray| {
        let height = if ray.origin.x > 0.0 { -0.2 } else { 0.0 };
        Some(GroundHit::new(ray.origin.with_y(height), Vec3::Y))
    });
    assert!((pose.model_position(skeleton.find("hips")?).y - 0.78).abs() < 1e-4);
    Ok(())
}

#[test]
fn holding_planted_feet() -> Result<(), sinew::Error> {
    use sinew::rigging::{FootLock, FootLockOptions, TwoBone};
    let model = sinew::import::mannequin().into_model();
    let (skeleton, mut pose) = (model.skeleton(), sinew::Pose::new(model.skeleton()));
    let (placement, dt) = (sinew::Transform::IDENTITY, 1.0 / 60.0);

    let legs = [
        TwoBone::ending_at(skeleton, "foot.L")?,
        TwoBone::ending_at(skeleton, "foot.R")?,
    ];
    let mut lock = FootLock::new(skeleton, "hips", legs)?;

    // Each frame, before foot placement:
    lock.solve(&mut pose, placement, dt, FootLockOptions::default());
    assert!(lock.is_planted(0));
    Ok(())
}

#[test]
fn constraints() -> Result<(), sinew::Error> {
    use sinew::glam::Vec3;
    use sinew::rigging::{Constraint, Constraints};
    let model = sinew::import::mannequin().into_model();
    let (skeleton, mut pose) = (model.skeleton(), sinew::Pose::new(model.skeleton()));

    let constraints = Constraints::new(
        skeleton,
        [
            Constraint::rotation("toe.R", "toe.L"),
            Constraint::roll("neck", "head", Vec3::Y).with_weight(0.5),
        ],
    )?;
    constraints.solve(&mut pose);
    Ok(())
}

#[test]
fn planes() -> Result<(), sinew::Error> {
    use sinew::animator::{Graph, Layer, RootMotionSource};
    use sinew::glam::{Quat, Vec2, Vec3};
    use sinew::rigging::{PlaneConstraint, PlaneRotation};
    let model = sinew::import::mannequin().into_model();
    let graph = Graph::builder(&model)
        .layer(Layer::new("run", "RunTravel"))
        .root_motion(RootMotionSource::new("root"));
    let mut animator = sinew::Animator::new(&graph.build()?);

    // The model faces +z, so a quarter turn makes it face right.
    let plane = PlaneConstraint::new(Vec3::ZERO, Vec3::Z)?
        .with_rotation(PlaneRotation::Locked)
        .with_reference(Quat::from_rotation_y(90_f32.to_radians()));
    let mut placement = plane.hold(sinew::Transform::IDENTITY);
    plane.apply_root_motion(animator.advance(2.0), &mut placement);
    assert_eq!(placement.translation.z, 0.0);

    // From the pointer's ray (`Camera::ray`) to the plane, and on to the character's own coordinates.
    let pointer = plane
        .intersect(sinew::Ray::new(Vec3::new(9.0, 1.5, 10.0), Vec3::NEG_Z))
        .unwrap();
    let ahead = plane
        .to_2d(placement)
        .inverse_transform_point(pointer)
        .unwrap();
    assert!(ahead.abs_diff_eq(Vec2::new(2.0, 1.5), 0.01));
    Ok(())
}

#[test]
fn in_2d_coordinates() {
    use sinew::{Transform2D, glam::Vec2};

    let sprite = Transform2D::new(Vec2::new(4.0, 0.0), 0.0, Vec2::splat(2.0));
    let turned = sprite * Transform2D::reflection(Vec2::X); // the right side applies first
    assert_eq!(
        turned,
        Transform2D::from_array([-2.0, 0.0, 0.0, 2.0, 4.0, 0.0])
    );
    assert_eq!(
        turned.inverse_transform_point(Vec2::ZERO),
        Some(Vec2::new(2.0, 0.0))
    );
    assert_eq!(
        Transform2D::skew(Vec2::splat(45_f32.to_radians())).inverse(),
        None
    );
}

#[test]
fn spring_bones() -> Result<(), sinew::Error> {
    use sinew::glam::Vec3;
    use sinew::rigging::{Collider, SpringChain, SpringOptions, Springs};
    let model = sinew::import::mannequin().into_model();
    let (skeleton, mut pose) = (model.skeleton(), sinew::Pose::new(model.skeleton()));
    let (placement, dt) = (sinew::Transform::IDENTITY, 1.0 / 60.0);

    let limp = SpringOptions::default().with_stiffness(2.0);
    let joints = ["upper_arm.L", "forearm.L", "hand.L"];
    let body = Collider::capsule("hips", [Vec3::ZERO, Vec3::Y * 0.4], 0.17);
    let mut springs = Springs::new(
        skeleton,
        [SpringChain::new(joints, limp).with_colliders([body])],
    )?;

    // Each frame, after all else that edits the pose:
    springs.update(&mut pose, placement, dt);
    Ok(())
}
