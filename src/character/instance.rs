//! One character in the world.

use arrayvec::ArrayVec;
use glam::{Affine3A, DVec3, Vec3, Vec4};

use super::controls::Controls;
use super::definition::CharacterDef;
use super::edit_point::EditPoint;
use super::frame::{self, Game, Member};
use super::live_pose::LivePose;
use super::parts::PartLooks;
use super::solvers::{Arrival, Inputs, Solvers};
use super::travel;
use crate::animator::{Animator, RootMotion};
use crate::error::Error;
use crate::math::{Ray, Transform};
use crate::pose::{Pose, unit_weight};
use crate::rigging::GroundHit;
use crate::simd::{InstructionSet, MOST_LANES};

/// One character of a [`CharacterDef`]: its placement, its animator and the state of its solvers.
///
/// A clone is a complete copy. Numbers that are not finite are ignored.
#[derive(Clone, Debug)]
// What each frame reads comes first, in few cache lines.
#[repr(C)]
pub struct Character {
    pub(super) definition: CharacterDef,
    /// None until it is first posed, so that a server has no pose.
    pub(super) solvers: Option<Box<Solvers>>,
    /// All that it has advanced by.
    pub(super) seconds: f64,
    pub(super) root_motion: RootMotion,
    pub(super) animator: Animator,
    pub(super) live_pose: LivePose,
    pub(super) controls: Controls,
}

impl Character {
    /// A character at the start of its graph.
    pub fn new(definition: &CharacterDef, placement: Transform) -> Self {
        let mut controls = Controls::new(&definition.0);
        controls.placement.set(placement);
        Self {
            animator: Animator::new(definition.graph()),
            definition: definition.clone(),
            controls,
            seconds: 0.0,
            root_motion: RootMotion::default(),
            solvers: None,
            live_pose: LivePose::default(),
        }
    }

    /// A whole frame: [`advance`](Self::advance), [`stand`](Self::stand), and then [`evaluate`](Self::evaluate).
    pub fn update(&mut self, dt: f32, mut ground: impl FnMut(Ray) -> Option<GroundHit>) {
        self.advance(dt);
        self.stand(&mut ground);
        self.evaluate(ground);
    }

    /// Plays on for `dt` seconds, moves by its root motion and its [steering](Self::steer), and gives how far that was. This needs
    /// no pose, so a server calls it.
    #[inline(always)]
    pub fn advance(&mut self, dt: f32) -> RootMotion {
        self.live_pose.outdate();
        let Controls {
            travel,
            placement,
            warp_targets,
            meeting,
            ..
        } = &mut self.controls;
        let motion = if warp_targets.is_empty() && meeting.is_none() {
            let options = &self.definition.0.steering;
            travel::advance(
                travel.as_deref_mut(),
                &mut self.animator,
                placement,
                options,
                1.0,
                dt,
            )
        } else {
            self.advance_to_targets(dt)
        };
        if dt > 0.0 && dt.is_finite() {
            self.seconds += f64::from(dt);
        }
        self.root_motion = motion;
        motion
    }

    /// What its last [`advance`](Self::advance) gave, also where a set called that. Like the events, it is not saved.
    pub fn root_motion(&self) -> RootMotion {
        self.root_motion
    }

    /// Makes the [pose](Self::pose): the animator's, and then feet, look-at, limbs, face, constraints and springs. `ground`
    /// casts the feet's rays in the world; where it finds nothing, the foot stays as the clip has it. Only the
    /// first call allocates.
    ///
    /// # Panics
    /// If its animator has been given a graph for another skeleton. [`redefine`](Self::redefine) does that safely.
    pub fn evaluate(&mut self, mut ground: impl FnMut(Ray) -> Option<GroundHit>) {
        self.solve(
            0,
            0.0,
            Game {
                ground: &mut ground,
                edit: None,
            },
        );
    }

    /// As [`evaluate`](Self::evaluate), and calls `edit` at each [`EditPoint`].
    pub fn evaluate_with(
        &mut self,
        mut ground: impl FnMut(Ray) -> Option<GroundHit>,
        mut edit: impl FnMut(EditPoint, &mut Pose),
    ) {
        self.solve(
            0,
            0.0,
            Game {
                ground: &mut ground,
                edit: Some(&mut |_, point, pose| edit(point, pose)),
            },
        );
    }

    /// As a [set](super::Characters::evaluate) evaluates one that is in view, for an engine that keeps its own characters and
    /// poses. `distance` is from the viewer, and far characters with different `number`s take their turns in different frames.
    ///
    /// # Panics
    /// If `pose`, which is overwritten, is for another skeleton.
    pub fn evaluate_into(
        &mut self,
        pose: &mut Pose,
        number: usize,
        distance: f32,
        mut ground: impl FnMut(Ray) -> Option<GroundHit>,
    ) {
        if self.definition.0.has_state {
            self.solve(
                number,
                distance,
                Game {
                    ground: &mut ground,
                    edit: None,
                },
            );
        } else {
            self.controls.is_far = false;
            self.rest();
        }
        match self.kept_pose() {
            Some(kept) => pose.copy_from(kept),
            None => self.inputs().sample(pose),
        }
    }

    fn solve(&mut self, number: usize, distance: f32, mut game: Game<'_>) {
        self.controls.is_far = false;
        frame::pose(
            InstructionSet::active(),
            &mut [self.plan(number as u64, distance)],
            &mut game,
        );
    }

    /// Decides what it does in this frame, at this distance from the viewer. Far characters take turns by the low half of their `id`.
    #[inline]
    pub(super) fn plan(&mut self, id: u64, distance: f32) -> Member<'_> {
        let controls = &mut self.controls;
        let arrival = Arrival {
            has_teleported: std::mem::take(&mut controls.has_teleported),
            was_on_gpu: std::mem::take(&mut controls.is_on_gpu),
        };
        controls.shows_cut = arrival.has_teleported;
        let definition = &*self.definition.0;
        let inputs = Inputs {
            definition,
            animator: &self.animator,
            controls,
        };
        let solvers = self
            .solvers
            .get_or_insert_with(|| Box::new(Solvers::new(definition, id as u32 as usize)));
        Member {
            steps: solvers.plan(inputs, arrival, self.seconds, distance),
            id,
            solvers,
            inputs,
        }
    }

    /// In place of evaluating: its pose is sampled if it is asked for, and its solvers start afresh when it is next evaluated.
    #[inline]
    pub(super) fn rest(&mut self) {
        let controls = &mut self.controls;
        if let Some(solvers) = self.solvers.as_mut().filter(|_| !controls.is_on_gpu) {
            solvers.is_resting = true;
        }
        if controls.is_on_gpu != controls.is_far {
            self.live_pose.outdate();
            controls.is_on_gpu = controls.is_far;
        }
        controls.shows_cut = std::mem::take(&mut controls.has_teleported);
    }

    /// Whether it is far enough, and shows nothing that the GPU would not.
    #[inline]
    pub(super) fn is_ready_for_gpu(&self) -> bool {
        let controls = &self.controls;
        let is_plain = |solvers: &Solvers| solvers.is_resting || solvers.plainness == 1.0;
        controls.is_far
            && (controls.is_on_gpu
                || controls.has_teleported
                || self.solvers.as_deref().is_none_or(is_plain))
    }

    /// Whether its set has left it to the GPU, in a [tier](crate::detail::Tier::on_gpu) for that. That holds too in a frame in which a
    /// renderer must pose it on the CPU after all.
    pub fn is_on_gpu(&self) -> bool {
        self.controls.is_on_gpu
    }

    /// Spheres in model space, as middle and radius, of which one holds it: that of its clips, and that of its last pose.
    pub(crate) fn spheres(&self) -> impl Iterator<Item = Vec4> {
        let extent = self.definition.extent();
        let posed = self
            .solvers
            .iter()
            .filter_map(|solvers| extent.sphere_of(&solvers.pose));
        [extent.sphere()].into_iter().chain(posed)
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
        self.live_pose.outdate();
        &mut self.animator
    }

    /// The pose as it was last evaluated. If it never was, or a [set](super::Characters::evaluate) has left it out, this samples
    /// one now, with its face and its constraints but no IK and no springs.
    pub fn pose(&self) -> &Pose {
        self.kept_pose().unwrap_or_else(|| {
            self.live_pose
                .get_or_sample(&self.definition.0.rest, |pose| self.inputs().sample(pose))
        })
    }

    /// For each of a register of characters: notes its [pose](Self::pose) in `kept` if it has that at hand, and otherwise samples it into `lent`.
    #[inline(always)]
    pub(crate) fn pose_or_sample<'a>(
        characters: impl Iterator<Item = &'a Self>,
        lent: &mut [Pose],
        kept: &mut [Option<&'a Pose>],
    ) {
        let mut with_faces = ArrayVec::<_, MOST_LANES>::new();
        let each = characters.zip(&mut *lent).zip(kept).enumerate();
        Animator::evaluate_together(each.filter_map(|(lane, ((character, lent), kept))| {
            *kept = character.kept_pose();
            if kept.is_none() && character.inputs().shows_face() {
                with_faces.push((lane, character));
            }
            kept.is_none().then_some((&character.animator, lent))
        }));
        for &(lane, character) in &with_faces {
            character.inputs().apply_face(&mut lent[lane]);
        }
    }

    #[inline]
    fn kept_pose(&self) -> Option<&Pose> {
        let solvers = self.solvers.as_ref().filter(|solvers| !solvers.is_resting);
        solvers
            .map(|solvers| &solvers.pose)
            .or(self.live_pose.get())
    }

    #[inline]
    pub(super) fn inputs(&self) -> Inputs<'_> {
        Inputs {
            definition: &self.definition.0,
            animator: &self.animator,
            controls: &self.controls,
        }
    }

    /// Whether that pose is a cut from the one before, as after a teleport.
    #[cfg(feature = "gpu")]
    pub(crate) fn shows_cut(&self) -> bool {
        self.controls.shows_cut || self.controls.has_teleported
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

    /// Puts it elsewhere. Its next pose starts afresh there: hands and feet let go, springs hang at rest, and it shows no motion.
    pub fn teleport(&mut self, placement: Transform) {
        if self.controls.placement.set(placement) {
            self.controls.has_teleported = true;
            self.controls.warp_targets.teleport();
            self.controls
                .meeting
                .iter_mut()
                .for_each(|own| **own = None);
            self.controls
                .travel
                .iter_mut()
                .for_each(|travel| travel.walker.teleport());
        }
    }

    /// Looks at a point in the world from now on, or with `None` as its clips do. An avatar's eyes follow at once, and
    /// the head turns if the definition has [`look_at`](super::CharacterBuilder::look_at).
    pub fn look_at(&mut self, target: impl Into<Option<Vec3>>) {
        let target = target.into();
        if target.is_none_or(Vec3::is_finite) {
            self.live_pose.outdate();
            self.controls.look_target = target;
        }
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
            self.live_pose.outdate();
            self.controls.expressions[expression.index()] = unit_weight(weight);
        }
        Ok(())
    }

    /// Hides some of its model's [parts](crate::Model::find_parts), or shows them, whatever its pose says. `None` leaves them to the
    /// pose again.
    ///
    /// # Panics
    /// If there is no such part.
    pub fn set_hidden(
        &mut self,
        parts: impl IntoIterator<Item = usize>,
        hidden: impl Into<Option<bool>>,
    ) {
        let hidden = hidden.into();
        for part in parts {
            self.controls
                .parts
                .get_mut(self.definition.model(), part)
                .is_hidden = hidden;
        }
    }

    /// Multiplies the colour of some of its model's [parts](crate::Model::find_parts) by a linear red, green and blue, each from 0
    /// to just under 4. Characters of any tints are still drawn together.
    ///
    /// # Panics
    /// If there is no such part.
    pub fn set_tint(&mut self, parts: impl IntoIterator<Item = usize>, tint: Vec3) {
        let Some(tint) = PartLooks::tint_of(tint) else {
            return;
        };
        for part in parts {
            self.controls
                .parts
                .get_mut(self.definition.model(), part)
                .tint = tint;
        }
    }

    /// Whether a part is hidden, by [`set_hidden`](Self::set_hidden) or else by the pose.
    ///
    /// # Panics
    /// If there is no such part.
    pub fn is_hidden(&self, part: usize) -> bool {
        let model = self.definition.model();
        let node = model.parts()[part].node;
        let by_pose = || {
            model
                .skeleton()
                .ancestors(node)
                .chain([node])
                .any(|node| self.pose().is_hidden(node))
        };
        self.controls
            .parts
            .get(part)
            .is_hidden
            .unwrap_or_else(by_pose)
    }

    /// Whether its placement or its pose mirrors a part, so that a renderer of your own must take clockwise triangles as its front.
    ///
    /// # Panics
    /// If there is no such part.
    pub fn is_mirrored(&self, part: usize) -> bool {
        let model = self.definition.model();
        let (skin, joint) = (
            model.whole_skin(),
            model.palette_range(part).start + model.parts()[part].mesh.leading_joint(),
        );
        let matrix = self.placement()
            * self.pose().model_transform(skin.joints()[joint])
            * skin.offset(joint);
        matrix.matrix3.determinant() < 0.0
    }

    /// A part's [tint](Self::set_tint).
    pub fn tint(&self, part: usize) -> Vec3 {
        self.controls.parts.get(part).tint
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn part_looks(&self) -> &[super::parts::PartLook] {
        &self.controls.parts.all
    }

    /// It changes whenever its parts' looks do.
    #[cfg(feature = "gpu")]
    pub(crate) fn looks_stamp(&self) -> u64 {
        self.controls.parts.stamp
    }

    /// Where a [socket](super::CharacterBuilder::socket) is in the world, in its [pose](Self::pose).
    ///
    /// # Errors
    /// If the definition has none of this name.
    pub fn socket(&self, name: &str) -> Result<Affine3A, Error> {
        Ok(self.placement() * self.definition.socket(name, self.pose())?)
    }
}
