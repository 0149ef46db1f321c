//! A character as bytes, and back.

use super::instance::Character;
use super::solvers::Solvers;
use crate::animator::RootMotion;
use crate::error::Error;
use crate::snapshot::{self, RecordFormat};

const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNc",
    version: 1,
    name: "the saved character",
    mismatch: "it is for another skeleton, face or set-up",
};

impl Character {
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
        self.live_pose.outdate();
        snapshot::read(&FORMAT, fingerprint, bytes, passes, |reader, keeps| {
            self.animator.read(reader.record()?, &[], &[keeps])?;
            self.controls.read(reader, definition, keeps)?;
            let seconds = reader.f64(0.0)?;
            reader.check(seconds >= 0.0, "its age")?;
            let is_posed = reader.flag()?;
            if keeps {
                self.seconds = seconds;
                self.root_motion = RootMotion::default();
                self.animator.set_drive(
                    self.controls
                        .travel
                        .as_ref()
                        .map(|travel| travel.walker.drive),
                );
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
