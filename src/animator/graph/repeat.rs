/// What happens at the end of a motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeat {
    /// It starts again.
    #[default]
    Loop,
    /// It holds its last pose.
    Once,
    /// It plays back to its start, and so on.
    PingPong,
}
