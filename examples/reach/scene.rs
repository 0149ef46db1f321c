//! Four characters of two definitions, and what they are told to do.

use sinew::animator::{Layer, Motion, RootMotionSource};
use sinew::character::{CharacterBuilder, CharacterId, PairedAction};
use sinew::glam::{Quat, Vec3};
use sinew::rigging::GroundHit;
use sinew::{CharacterDef, Characters, Error, Model, Ray, Transform};

use super::clips::GRIP;

/// The scene starts again after so many seconds.
pub const ROUND: f32 = 4.0;

/// It plays `stance`, and has all the actions.
pub fn person(model: &Model, stance: &str) -> CharacterBuilder {
    CharacterDef::builder(model.clone())
        .graph(|graph| {
            graph
                .root_motion(RootMotionSource::new("root"))
                .layer(Layer::new("body", stance))
                .action("chop", "Chop")
                .action("lean", Motion::clip("Lean").window(0.05..0.9, "reach"))
                .action("shake", Motion::clip("Shake").window(0.8..2.2, "clasp"))
                .build()
        })
        .feet()
        .full_body()
        .limb("right", "rightPalm")
}

/// No clip moves its left hand, which holds the hilt a hand's width below the right.
pub fn swordsman(model: &Model) -> CharacterBuilder {
    let [x, y, z, w] = GRIP.rotation.to_array();
    let mirrored = Transform::new(
        GRIP.translation * Vec3::new(-1.0, 1.0, 1.0),
        Quat::from_xyzw(x, -y, -z, w),
        Vec3::ONE,
    );
    person(model, "Guard")
        .socket("grip", "rightHand", GRIP)
        .socket(
            "hilt",
            "rightHand",
            GRIP * Transform::from_translation(Vec3::Z * -0.11),
        )
        .socket("fist", "leftHand", mirrored)
        .hold("second hand", "fist", "hilt")
}

pub struct Scene {
    pub cast: Characters,
    pub swordsman: CharacterId,
    /// The edge that a hand is laid on, which is elsewhere in each round.
    pub ledge: Vec3,
    climber: CharacterId,
    /// The tall one, and the short one.
    friends: [CharacterId; 2],
    seconds: f32,
    round: usize,
}

impl Scene {
    pub fn new(model: &Model) -> Result<Self, Error> {
        let (plain, armed) = (
            person(model, "Idle").look_at(1.0).build()?,
            swordsman(model).build()?,
        );
        let mut cast = Characters::new();
        let [climber, tall, short] = [(); 3].map(|()| cast.spawn(&plain, Transform::IDENTITY));
        Ok(Self {
            swordsman: cast.spawn(&armed, standing(-2.3, 0.2, 0.9, 1.0)),
            friends: [tall, short],
            ledge: Vec3::ZERO,
            seconds: ROUND,
            round: 0,
            climber,
            cast,
        })
    }

    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        self.seconds += dt;
        if self.seconds >= ROUND {
            self.start_round()?;
        }
        for (own, other) in
            [(0, 1), (1, 0)].map(|(own, other)| (self.friends[own], self.friends[other]))
        {
            let head = self.cast[other].placement().transform_point(Vec3::Y * 1.65);
            self.cast[own].look_at(head);
        }
        self.cast.update(dt, Vec3::ZERO, |ray: Ray| {
            Some(GroundHit::new(ray.origin.with_y(0.0), Vec3::Y))
        });
        Ok(())
    }

    fn start_round(&mut self) -> Result<(), Error> {
        let [height, ahead] = [[1.15, 0.2], [0.7, 0.0], [1.7, 0.3]][self.round % 3];
        (self.ledge, self.seconds, self.round) =
            (Vec3::new(0.1 + ahead, height, 0.2), 0.0, self.round + 1);
        self.cast[self.swordsman].animator_mut().perform("chop")?;

        let climber = &mut self.cast[self.climber];
        climber.teleport(standing(-1.0, -0.1, 1.3, 1.0));
        let facing = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
        climber.set_limb_warp_target(
            "reach",
            "right",
            Transform::new(self.ledge, facing, Vec3::ONE),
        )?;
        climber.animator_mut().perform("lean")?;

        if let Some([tall, short]) = self.cast.get_both_mut(self.friends) {
            tall.teleport(standing(1.5, 0.0, 1.2, 1.1));
            short.teleport(standing(2.6, 0.1, -1.9, 0.6));
            tall.pair(
                short,
                PairedAction::new(["shake"; 2], "clasp", ["right"; 2]),
            )?;
        }
        Ok(())
    }
}

fn standing(x: f32, z: f32, heading: f32, size: f32) -> Transform {
    Transform::new(
        Vec3::new(x, 0.0, z),
        Quat::from_rotation_y(heading),
        Vec3::splat(size),
    )
}
