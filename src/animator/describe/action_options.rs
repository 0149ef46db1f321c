use crate::error::{Error, require};

/// How an [`Action`](crate::animator::Action) is played. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionOptions {
    /// The default is 0.1.
    pub blend_in: f32,
    /// It starts this long before the action's end, but not until the blend in is over. The default
    /// is 0.2.
    pub blend_out: f32,
    /// Whether the blend in is [inertial](super::Transition::inertialize), and not a cross-fade.
    pub inertial: bool,
    /// How far into the action it starts; by default at the end that it plays from.
    pub start: Option<f32>,
    /// Below 0 it plays backwards.
    pub speed: f32,
}

impl Default for ActionOptions {
    fn default() -> Self {
        Self {
            blend_in: 0.1,
            blend_out: 0.2,
            inertial: false,
            start: None,
            speed: 1.0,
        }
    }
}

impl ActionOptions {
    pub(in crate::animator) fn check(self, action: &str) -> Result<(), Error> {
        let place = || format!("action {action:?}");
        let times = [self.blend_in, self.blend_out, self.start.unwrap_or(0.0)];
        require!(
            times.iter().all(|time| (0.0..f32::INFINITY).contains(time)),
            place(),
            "a time is negative or not finite"
        );
        require!(self.speed.is_finite(), place(), "its speed is not finite");
        Ok(())
    }

    /// Sets [`blend_in`](Self::blend_in) and [`blend_out`](Self::blend_out).
    #[must_use]
    pub fn with_blends(self, blend_in: f32, blend_out: f32) -> Self {
        Self {
            blend_in,
            blend_out,
            ..self
        }
    }

    /// Sets [`inertial`](Self::inertial).
    #[must_use]
    pub fn with_inertia(self) -> Self {
        Self {
            inertial: true,
            ..self
        }
    }

    /// Sets [`start`](Self::start).
    #[must_use]
    pub fn with_start(self, seconds: f32) -> Self {
        Self {
            start: Some(seconds),
            ..self
        }
    }

    /// Sets [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }
}
