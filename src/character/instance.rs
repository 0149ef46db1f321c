//! One character in the world.

use glam::{Affine3A, DVec3, Vec3};

use super::controls::Controls;
use super::definition::CharacterDef;
use super::solvers::{EditPoint, Inputs, Solvers};
use crate::animator::{Animator, RootMotion};
use crate::error::{Error, find_name};
use crate::math::{Ray, Transform};
use crate::pose::{Pose, unit_weight};
use crate::rigging::GroundHit;
use crate::snapshot::{self, RecordFormat};

const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNc",
    version: 1,
    name: "the saved character",
    mismatch: "it is for another skeleton, face or set-up",
};

/// One character of a [`CharacterDef`]: its placement, its animator and the state of its solvers.
///
/// A clone is a complete copy. Numbers that are not finite are ignored.
#[derive(Clone, Debug)]
pub struct Character {
    definition: CharacterDef,
    animator: Animator,
    controls: Controls,
    /// All that it has advanced by.
    seconds: f64,
    /// None until it is first posed, so that a server has no pose.
    solvers: Option<Box<Solvers>>,
}

impl Character {
    /// A character at the start of its graph. Until it is evaluated, its pose is the rest pose.
    pub fn new(definition: &CharacterDef, placement: Transform) -> Self {
        let mut controls = Controls::new(definition.0.expressions.len());
        controls.placement.set(placement);
        Self {
            animator: Animator::new(definition.graph()),
            definition: definition.clone(),
            controls,
            seconds: 0.0,
            solvers: None,
        }
    }

    /// A whole frame: [`advance`](Self::advance), and then [`evaluate`](Self::evaluate).
    pub fn update(&mut self, dt: f32, ground: impl FnMut(Ray) -> Option<GroundHit>) {
        self.advance(dt);
        self.evaluate(ground);
    }

    /// Plays on for `dt` seconds, and moves by the root motion, which it gives. This needs no pose, and is all that
    /// a server calls.
    pub fn advance(&mut self, dt: f32) -> RootMotion {
        self.controls
            .warp_targets
            .aim(&mut self.animator, &self.controls.placement);
        let motion = self.animator.advance(dt);
        self.controls.placement.travel(motion);
        if dt > 0.0 && dt.is_finite() {
            self.seconds += f64::from(dt);
        }
        motion
    }

    /// Makes the [pose](Self::pose): the animator's, and then feet, look-at, face, constraints and springs. `ground`
    /// casts a ray in the world for each foot; where it finds nothing, the foot stays as the clip has it. Only the
    /// first call allocates.
    ///
    /// # Panics
    /// If its animator has been given a graph for another skeleton. [`redefine`](Self::redefine) does that safely.
    pub fn evaluate(&mut self, ground: impl FnMut(Ray) -> Option<GroundHit>) {
        self.evaluate_with(ground, |_, _| ());
    }

    /// As [`evaluate`](Self::evaluate), and calls `edit` at each [`EditPoint`].
    pub fn evaluate_with(
        &mut self,
        ground: impl FnMut(Ray) -> Option<GroundHit>,
        edit: impl FnMut(EditPoint, &mut Pose),
    ) {
        self.evaluate_as_member(0, 0.0, ground, edit);
    }

    /// `number` is its place in a set, and `distance` is from the viewer.
    pub(super) fn evaluate_as_member(
        &mut self,
        number: usize,
        distance: f32,
        ground: impl FnMut(Ray) -> Option<GroundHit>,
        edit: impl FnMut(EditPoint, &mut Pose),
    ) {
        let definition = &*self.definition.0;
        let inputs = Inputs {
            definition,
            animator: &self.animator,
            controls: &self.controls,
            seconds: self.seconds,
            distance,
        };
        let solvers = self
            .solvers
            .get_or_insert_with(|| Box::new(Solvers::new(definition, number)));
        solvers.run(inputs, ground, edit);
        self.controls.has_teleported = false;
    }

    /// What it was made from.
    pub fn definition(&self) -> &CharacterDef {
        &self.definition
    }

    /// Its playback, with the last step's [events](Animator::events).
    pub fn animator(&self) -> &Animator {
        &self.animator
    }

    /// Its playback, to set parameters and play actions.
    pub fn animator_mut(&mut self) -> &mut Animator {
        &mut self.animator
    }

    /// The pose as it was last evaluated.
    pub fn pose(&self) -> &Pose {
        self.solvers
            .as_ref()
            .map_or(&self.definition.0.rest, |solvers| &solvers.pose)
    }

    /// Whether that pose is a cut from the one before, as after a teleport.
    #[cfg(feature = "gpu")]
    pub(crate) fn shows_cut(&self) -> bool {
        self.solvers.as_ref().is_none_or(|solvers| solvers.is_cut)
    }

    /// From model space to the world.
    pub fn placement(&self) -> Transform {
        self.controls.placement.transform()
    }

    /// Moves it as a game does in each frame: its planted feet stay, and its springs swing. A coordinate that is given
    /// back unchanged keeps its [precision](Self::position).
    pub fn set_placement(&mut self, placement: Transform) {
        self.controls.placement.set(placement);
    }

    /// The placement's translation in full. Root motion adds up here, so it is exact at any distance from the origin.
    pub fn position(&self) -> DVec3 {
        self.controls.placement.position()
    }

    /// As [`set_placement`](Self::set_placement), for the position alone.
    pub fn set_position(&mut self, position: DVec3) {
        self.controls.placement.set_position(position);
    }

    /// Puts it elsewhere. Its next pose starts afresh there: feet let go, springs hang at rest, and it shows no motion.
    pub fn teleport(&mut self, placement: Transform) {
        self.controls.has_teleported |= self.controls.placement.set(placement);
    }

    /// Looks at a point in the world from now on, or with `None` as its clips do. An avatar's eyes follow at once, and
    /// the head turns if the definition has [`look_at`](super::CharacterBuilder::look_at).
    pub fn look_at(&mut self, target: impl Into<Option<Vec3>>) {
        let target = target.into();
        if target.is_none_or(Vec3::is_finite) {
            self.controls.look_target = target;
        }
    }

    /// Names a place in the world after a window. Whenever a state or an action with that window plays, its root motion is
    /// [stretched](crate::animator::LayerMut::warp) so that the character stands there, facing the target's +z, as the
    /// window closes. The target stays until it is replaced, or is given as `None`.
    ///
    /// # Errors
    /// If the graph has nothing of this name.
    pub fn set_warp_target(
        &mut self,
        window: &str,
        target: impl Into<Option<Transform>>,
    ) -> Result<(), Error> {
        let (window, target) = (self.animator.graph().event_id(window)?, target.into());
        if target.is_none_or(|target| target.is_finite()) {
            self.controls.warp_targets.set(window, target);
            self.animator.warp_everywhere(window, None);
        }
        Ok(())
    }

    /// How much its feet follow the ground and are held, from 0 to 1. Fade it out for a jump.
    pub fn set_foot_weight(&mut self, weight: f32) {
        if weight.is_finite() {
            self.controls.foot_weight = unit_weight(weight);
        }
    }

    /// Holds an avatar's expression at a weight from 0 to 1, on top of what its clips give.
    ///
    /// # Errors
    /// As for [`Avatar::expression`](crate::avatar::Avatar::expression).
    pub fn set_expression(&mut self, name: &str, weight: f32) -> Result<(), Error> {
        let expression = self.definition.0.avatar.expression(name)?;
        if weight.is_finite() {
            self.controls.expressions[expression.index()] = unit_weight(weight);
        }
        Ok(())
    }

    /// Where a [socket](super::CharacterBuilder::socket) is in the world, in the last pose.
    ///
    /// # Errors
    /// If the definition has none of this name.
    pub fn socket(&self, name: &str) -> Result<Affine3A, Error> {
        let sockets = &self.definition.0.sockets;
        let index = find_name(
            "socket",
            name,
            sockets.iter().map(|socket| socket.name.as_str()),
        )?;
        Ok(self.placement() * sockets[index].in_model_space(self.pose()))
    }

    /// Goes on with another definition, such as one with a weapon's clips, another outfit or a reloaded graph. Playback
    /// carries over as in [`Animator::switch_graph`], and expressions by name. Feet and springs go on if their
    /// joints are the same, and otherwise start afresh.
    ///
    /// # Errors
    /// If the definition is for another character. Nothing has then changed.
    pub fn redefine(&mut self, definition: &CharacterDef, seconds: f32) -> Result<(), Error> {
        self.animator.switch_graph(definition.graph(), seconds)?;
        let old = std::mem::replace(&mut self.definition, definition.clone());
        let weights = old.0.expressions.iter().zip(&self.controls.expressions);
        let weight_of = |name: &str| {
            weights
                .clone()
                .find(|(own, _)| own.name() == name)
                .map_or(0.0, |(_, &weight)| weight)
        };
        self.controls.expressions = definition
            .0
            .expressions
            .iter()
            .map(|own| weight_of(own.name()))
            .collect();
        let Some(before) = self.solvers.take() else {
            return Ok(());
        };
        let mut bytes = Vec::new();
        snapshot::write(&FORMAT, old.0.shape(), &mut bytes, |writer| {
            before.write(writer)
        });
        let mut solvers = Solvers::new(&definition.0, 0);
        let carried = snapshot::read(
            &FORMAT,
            definition.0.shape(),
            &bytes,
            snapshot::BOTH_PASSES,
            |reader, keeps| solvers.read(reader, &definition.0, keeps),
        );
        if carried.is_err() {
            // It must not show its rest pose if it is drawn before it is next evaluated.
            self.animator.evaluate(&mut solvers.pose);
            self.controls.has_teleported = true;
        }
        self.solvers = Some(Box::new(solvers));
        Ok(())
    }

    /// Appends all of its state to `bytes`, for [`restore`](Self::restore). Characters that are in the same state give
    /// the same bytes.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        snapshot::write(&FORMAT, self.definition.0.shape(), bytes, |writer| {
            writer.record(|bytes| self.animator.save(bytes));
            self.controls.write(writer);
            writer.f64(self.seconds, 0.0);
            writer.optional(self.solvers.as_deref(), |writer, solvers| {
                solvers.write(writer)
            });
        });
    }

    /// Returns exactly to what a character of the same definition [saved](Self::save), with its pose. This allocates
    /// only for room that it lacks.
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer version or for another definition, or play an action that the graph does
    /// not [declare](crate::animator::GraphBuilder::action). Nothing has then changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.read(bytes, snapshot::BOTH_PASSES)
    }

    pub(super) fn read(&mut self, bytes: &[u8], passes: &[bool]) -> Result<(), Error> {
        let definition = &*self.definition.0;
        let fingerprint = definition.shape();
        snapshot::read(&FORMAT, fingerprint, bytes, passes, |reader, keeps| {
            self.animator.read(reader.record()?, &[], &[keeps])?;
            self.controls.read(reader, keeps)?;
            let seconds = reader.f64(0.0)?;
            reader.check(seconds >= 0.0, "its age")?;
            let is_posed = reader.flag()?;
            if keeps {
                self.seconds = seconds;
                self.solvers.take_if(|_| !is_posed);
            }
            match &mut self.solvers {
                _ if !is_posed => Ok(()),
                Some(solvers) => solvers.read(reader, definition, keeps),
                None => {
                    let mut solvers = Box::new(Solvers::new(definition, 0));
                    solvers.read(reader, definition, keeps)?;
                    self.solvers = keeps.then_some(solvers);
                    Ok(())
                }
            }
        })
    }
}
