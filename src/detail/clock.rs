use crate::error::Error;
use crate::snapshot::{Reader, Writer};

/// How many frames and seconds have passed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub frame: u64,
    pub seconds: f64,
}

impl Clock {
    /// A `dt` that is negative or not finite counts as 0.
    pub fn pass(&mut self, dt: f32) {
        if dt > 0.0 && dt.is_finite() {
            self.seconds += f64::from(dt);
        }
    }

    pub fn write(self, writer: &mut Writer<'_>) {
        writer.whole(self.frame);
        writer.f64(self.seconds, 0.0);
    }

    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        let (frame, seconds) = (reader.whole()?, reader.f64(0.0)?);
        reader.check(frame < 1 << 62 && seconds >= 0.0, "a clock")?;
        Ok(Self { frame, seconds })
    }
}
