use fastrand::Rng;
use proptest::prelude::*;
use sinew::Transform;
use sinew::glam::{Affine3A, Quat, Vec3};

use crate::assert_near;
use crate::support::{rigs, seeded};

fn uniform(rng: &mut Rng) -> Transform {
    Transform {
        scale: Vec3::splat(0.5 + rng.f32()),
        ..rigs::transform(rng)
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn applying_matches_the_matrix_and_is_undone(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (t, v) = (rigs::transform(rng), rigs::vector(rng));
        assert_near!(t.transform_point(v), t.to_matrix().transform_point3(v));
        assert_near!(t.transform_vector(v), t.to_matrix().transform_vector3(v));
        assert_near!(t.transform_direction(v), t.rotation * v);
        assert_near!(t.inverse_transform_point(t.transform_point(v)), v);
        assert_near!(t.inverse_transform_vector(t.transform_vector(v)), v);
        assert_near!(t.inverse_transform_direction(t.transform_direction(v)), v);
    }

    #[test]
    fn composing_and_inverting_are_exact_for_uniform_scale(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (parent, child) = (uniform(rng), rigs::transform(rng));
        assert_near!((parent * child).to_affine(), parent.to_affine() * child.to_affine());
        assert_near!(parent.inverse().to_affine(), parent.to_affine().inverse());
    }

    #[test]
    fn a_matrix_splits_back_even_when_mirrored_or_flat(seed: u64, factors in [-1..=1, -1..=1, -1..=1]) {
        let mut t = rigs::transform(&mut Rng::with_seed(seed));
        t.scale *= Vec3::from(factors.map(|factor| factor as f32));
        let split = Transform::from_matrix(t.to_matrix());
        assert!(split.rotation.is_normalized());
        assert_near!(split.to_affine(), t.to_affine());
    }

    #[test]
    fn interpolating_turns_at_a_steady_rate(seed: u64, angle in 0.0f32..3.1, amount in 0.0f32..=1.0, flipped: bool) {
        let start = rigs::transform(&mut Rng::with_seed(seed));
        let turned = |angle| start.rotation * Quat::from_rotation_x(angle);
        let end = Transform::new(start.translation + Vec3::X, turned(angle) * if flipped { -1.0 } else { 1.0 }, start.scale * 2.0);
        let expected = Transform::new(start.translation + Vec3::X * amount, turned(angle * amount), start.scale * (1.0 + amount));
        assert_near!(start.interpolate(end, amount).to_affine(), expected.to_affine(), 1e-4);
    }
}

#[test]
fn a_zero_scale_inverts_to_finite_numbers() {
    let flat = Transform::from_scale(Vec3::new(2.0, 0.0, 1.0));
    assert_eq!(
        flat.inverse_transform_point(Vec3::ONE),
        Vec3::new(0.5, 0.0, 1.0)
    );
    assert!(flat.inverse().is_finite());
    assert_eq!(
        Transform::from_affine(Affine3A::ZERO),
        Transform::from_scale(Vec3::ZERO)
    );
}
