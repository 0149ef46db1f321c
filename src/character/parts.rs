//! Which of its parts one character hides or tints.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec3;

use crate::error::Error;
use crate::model::Model;
use crate::snapshot::{Reader, Writer};

/// The brightest that a tint may make a colour, as a factor.
const BRIGHTEST: f32 = 3.99;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PartLook {
    /// None leaves it to the pose.
    pub is_hidden: Option<bool>,
    pub tint: Vec3,
}

impl PartLook {
    pub const PLAIN: Self = Self {
        is_hidden: None,
        tint: Vec3::ONE,
    };
}

#[derive(Clone, Debug, Default)]
pub(super) struct PartLooks {
    /// By part. Those past its end are plain.
    pub all: Vec<PartLook>,
    /// The same only for the same looks, so that a renderer can tell when to send them. It is 0 while there are none.
    pub stamp: u64,
}

impl PartLooks {
    pub fn get(&self, part: usize) -> PartLook {
        self.all.get(part).copied().unwrap_or(PartLook::PLAIN)
    }

    #[track_caller]
    pub fn get_mut(&mut self, model: &Model, part: usize) -> &mut PartLook {
        let count = model.parts().len();
        assert!(
            part < count,
            "there is no part {part} in a model of {count}"
        );
        static CHANGES: AtomicU64 = AtomicU64::new(1);
        self.stamp = CHANGES.fetch_add(1, Ordering::Relaxed);
        self.all.resize(count, PartLook::PLAIN);
        &mut self.all[part]
    }

    pub fn tint_of(color: Vec3) -> Option<Vec3> {
        color
            .is_finite()
            .then(|| color.clamp(Vec3::ZERO, Vec3::splat(BRIGHTEST)))
    }

    /// Each part of `new` takes the look of the old one with the same node's name and number.
    pub fn carried_over(&self, old: &Model, new: &Model) -> Self {
        let name = |model: &Model, part: usize| {
            let part = &model.parts()[part];
            (model.skeleton().name(part.node).to_owned(), part.primitive)
        };
        let mut carried = Self::default();
        for (index, look) in self
            .all
            .iter()
            .enumerate()
            .filter(|(_, look)| **look != PartLook::PLAIN)
        {
            let mut candidates = [index]
                .into_iter()
                .chain(0..new.parts().len())
                .filter(|&part| part < new.parts().len());
            if let Some(part) = candidates.find(|&part| name(new, part) == name(old, index)) {
                *carried.get_mut(new, part) = *look;
            }
        }
        carried
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        for (part, look) in (0..)
            .zip(&self.all)
            .filter(|(_, look)| **look != PartLook::PLAIN)
        {
            writer.flag(true);
            writer.word(part);
            writer.optional(look.is_hidden, |writer, is_hidden| {
                _ = writer.flag(is_hidden)
            });
            writer.numbers(look.tint.as_ref(), &[1.0; 3]);
        }
        writer.flag(false);
    }

    /// A server's model may lack parts, so the looks of those are left out.
    pub fn read(
        &mut self,
        reader: &mut Reader<'_>,
        model: &Model,
        keeps: bool,
    ) -> Result<(), Error> {
        if keeps {
            self.all.clear();
            self.stamp = 0;
        }
        while reader.flag()? {
            let part = reader.word()? as usize;
            let mut look = PartLook {
                is_hidden: reader.optional(Reader::flag)?,
                ..PartLook::PLAIN
            };
            reader.numbers(look.tint.as_mut())?;
            reader.check(Self::tint_of(look.tint) == Some(look.tint), "a tint")?;
            if keeps && part < model.parts().len() {
                *self.get_mut(model, part) = look;
            }
        }
        Ok(())
    }
}
