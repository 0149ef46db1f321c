//! A database for motion matching. Its index is made again when it is first played.

use super::bytes::{Sink, Source};
use crate::error::Error;
use crate::locomotion::Database;
use crate::locomotion::matching::{Bone, Segment, Store, Take, Weights};

pub(super) fn write(sink: &mut Sink, database: &Database) {
    let store = database.store();
    sink.plain(store.leg_length).flag(store.mirrors);
    sink.plain(store.weights.groups);
    sink.list(&store.weights.bones, |sink, bone| {
        sink.text(&bone.name)
            .plain(bone.weight)
            .index(bone.opposite);
    });
    sink.list(&store.takes, |sink, take| {
        sink.text(&take.name).plain(take.duration);
        sink.list(&take.tag, |sink, tag| _ = sink.text(tag));
    });
    sink.list(&store.segments, |sink, segment| {
        sink.index(segment.take)
            .flag(segment.is_reversed)
            .plain([segment.start, segment.frames_per_second])
            .optional_index(segment.period)
            .plain(segment.drift)
            .array(&segment.frames)
            .array(&segment.bones)
            .array(&segment.steps[0])
            .array(&segment.steps[1]);
    });
}

pub(super) fn read(source: &mut Source<'_>) -> Result<Database, Error> {
    Database::new(Store {
        leg_length: source.float()?,
        mirrors: source.flag()?,
        weights: Weights {
            groups: source.floats()?,
            bones: source.list(|source| {
                Ok(Bone {
                    name: source.text()?.to_owned(),
                    weight: source.float()?,
                    opposite: source.index()?,
                })
            })?,
        },
        takes: source.list(|source| {
            Ok(Take {
                name: source.text()?.to_owned(),
                duration: source.float()?,
                tag: source.optional(Source::text)?.map(str::to_owned),
            })
        })?,
        segments: source.list(|source| {
            Ok(Segment {
                take: source.index()?,
                is_reversed: source.flag()?,
                start: source.float()?,
                frames_per_second: source.float()?,
                period: source.optional_index()?,
                drift: source.plain()?,
                frames: source.array()?,
                bones: source.array()?,
                steps: [source.array()?, source.array()?],
            })
        })?,
    })
}
