use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use fastrand::Rng;
use proptest::prelude::*;
use sinew::Transform2D;
use sinew::glam::{Vec2, vec2};

use crate::assert_near;
use crate::support::{rigs, seeded};

#[test]
fn each_constructor_moves_a_point_as_documented() {
    let numbers = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    assert_eq!(Transform2D::from_array(numbers).to_array(), numbers);
    for (transform, expected) in [
        (Transform2D::default(), vec2(1.0, 2.0)),
        (Transform2D::from_array(numbers), vec2(12.0, 16.0)),
        (
            Transform2D::new(vec2(10.0, 0.0), FRAC_PI_2, vec2(2.0, 3.0)),
            vec2(4.0, 2.0),
        ),
        (Transform2D::reflection(vec2(5.0, -5.0)), vec2(2.0, 1.0)),
        (Transform2D::reflection(Vec2::ZERO), vec2(1.0, 2.0)),
        (Transform2D::skew(vec2(FRAC_PI_4, 0.0)), vec2(3.0, 2.0)),
        (Transform2D::skew(vec2(0.0, FRAC_PI_4)), vec2(1.0, 3.0)),
    ] {
        assert_near!(transform.transform_point(vec2(1.0, 2.0)), expected);
    }
}

#[test]
fn a_singular_transform_has_no_inverse() {
    for [a, b, c, d] in [[0.0; 4], [0.1, 0.2, 0.3, 0.6], [f32::NAN, 0.0, 0.0, 1.0]] {
        let flat = Transform2D::from_array([a, b, c, d, 1.0, 1.0]);
        assert_eq!(
            (flat.inverse(), flat.inverse_transform_point(Vec2::ONE)),
            (None, None)
        );
    }
    assert!(
        Transform2D::new(Vec2::ZERO, 1.0, Vec2::splat(1e-6))
            .inverse()
            .is_some()
    );
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn products_apply_right_to_left_and_are_undone(seed: u64, angle in -7.0f32..7.0) {
        let rng = &mut Rng::with_seed(seed);
        let [point, position, scale, lean] = [(); 4].map(|()| rigs::vector(rng).truncate());
        let first = Transform2D::skew(lean * 0.5) * Transform2D::reflection(scale);
        let second = Transform2D::new(position, angle, scale + 1.5);
        let (both, moved) = (second * first, second.transform_point(first.transform_point(point)));
        assert_near!(both.transform_point(point), moved);
        assert_near!(both.inverse_transform_point(moved).unwrap(), point);
        assert_near!(both.inverse().unwrap().transform_point(moved), point);
    }
}
