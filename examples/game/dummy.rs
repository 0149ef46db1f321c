//! A training dummy, which flinches and slides back when it is hit.

use std::f32::consts::PI;

use sinew::glam::{Quat, Vec3};
use sinew::{Character, CharacterDef, MorphId, Transform};

use crate::window::Result;

pub struct Dummy {
    pub character: Character,
    breath: MorphId,
    velocity: Vec3,
}

impl Dummy {
    pub fn new(definition: &CharacterDef) -> Result<Self> {
        let placement = Transform::new(Vec3::Z * 2.5, Quat::from_rotation_y(PI), Vec3::ONE);
        Ok(Self {
            character: Character::new(definition, placement),
            breath: definition.model().morph_id("Breath")?,
            velocity: Vec3::ZERO,
        })
    }

    pub fn position(&self) -> Vec3 {
        self.character.placement().translation
    }

    pub fn take_hit(&mut self, direction: Vec3) -> Result {
        self.velocity = direction * 1.5;
        Ok(self.character.animator_mut().perform("flinch")?)
    }

    pub fn advance(&mut self, dt: f32) {
        const DRAG: f32 = 5.0;
        let lost = self.velocity * (1.0 - (-DRAG * dt).exp());
        self.character
            .set_position(self.character.position() + (lost / DRAG).as_dvec3());
        self.velocity -= lost;
        self.character.advance(dt);
        let gasp = self.velocity.length().min(1.0);
        self.character
            .evaluate_with(|_| None, |_, pose| self.breath.set(pose, gasp));
    }
}
