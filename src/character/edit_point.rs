/// Where in a frame a game may [edit the pose](crate::Character::evaluate_with).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditPoint {
    /// The pose is the animator's. Feet, look-at and reaching come next. A far character comes here only on its turns.
    AfterSampling,
    /// The face, the constraints and the springs come next, so IK of the game's own belongs here.
    AfterIk,
}
