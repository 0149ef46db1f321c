//! Clips, with their rows of keys as the kernels read them.

use super::bytes::{Sink, Source};
use crate::clip::stored::{
    ChannelTarget, StoredCodes, StoredKeys, StoredRows, StoredSegments, StoredTrack,
};
use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::error::{Error, require};
use crate::model::Model;
use crate::skeleton::Skeleton;

const INTERPOLATIONS: [Interpolation; 3] = [
    Interpolation::Step,
    Interpolation::Linear,
    Interpolation::CubicSpline,
];
const LOOPING: [Option<bool>; 3] = [None, Some(false), Some(true)];
/// A morph weight's code is its index plus the number of these.
const TRANSFORMS: [Property; 3] = [Property::Translation, Property::Rotation, Property::Scale];

pub(super) fn write(sink: &mut Sink, model: &Model) -> Result<(), Error> {
    let own = |clip: &Clip| {
        require!(
            !clip.is_additive(),
            format!("clip {:?}", clip.name()),
            "it is additive; store the clip that it was made from"
        );
        clip.rebased(model.skeleton())
    };
    let clips = model
        .clips()
        .iter()
        .map(own)
        .collect::<Result<Vec<_>, _>>()?;
    sink.list(&clips, |sink, clip| {
        let keys = clip.stored_keys();
        sink.text(clip.name()).plain(clip.duration());
        write_channel_targets(sink, &keys.resting);
        sink.list(&keys.constants, |sink, &(channel_target, value)| {
            _ = sink.plain(code(channel_target)).plain(value)
        });
        sink.list(&keys.tracks, write_track);
        sink.list(&keys.visibility, |sink, channel| {
            _ = sink
                .index(channel.node)
                .array(&channel.times)
                .array(&channel.values)
        });
        sink.choice(&LOOPING, clip.is_looping());
        sink.list(clip.events(), |sink, (time, name)| {
            _ = sink.plain(time).text(name)
        });
        sink.list(clip.windows(), |sink, (seconds, name)| {
            _ = sink.plain([seconds.start, seconds.end]).text(name)
        });
    });
    Ok(())
}

pub(super) fn read(source: &mut Source<'_>, skeleton: &Skeleton) -> Result<Vec<Clip>, Error> {
    source.list(|source| {
        let name = source.text()?;
        let duration = source.float()?;
        let keys = StoredKeys {
            resting: read_channel_targets(source)?,
            constants: source
                .list(|source| Ok((channel_target(source.plain()?), source.plain()?)))?,
            tracks: source.list(read_track)?,
            visibility: source.list(|source| {
                let channel = Channel::new(
                    source.index()?,
                    Property::Visibility,
                    source.array::<f32>()?,
                    source.array()?,
                );
                Ok(channel.with_interpolation(Interpolation::Step))
            })?,
        };
        let mut clip = Clip::from_stored(name, skeleton, duration, keys)?;
        if let Some(loops) = source.choice(&LOOPING)? {
            clip = clip.with_looping(loops);
        }
        for (time, name) in source.list(|source| Ok((source.float()?, source.text()?)))? {
            clip = clip.with_event(time, name)?;
        }
        for (seconds, name) in
            source.list(|source| Ok((source.float()?..source.float()?, source.text()?)))?
        {
            clip = clip.with_window(seconds, name)?;
        }
        Ok(clip)
    })
}

/// What version 2 added to each clip: its frame rate, which is 0 for none, and its curves.
pub(super) fn write_additions(sink: &mut Sink, model: &Model) {
    for clip in model.clips() {
        sink.plain(clip.frame_rate().unwrap_or(0.0));
        sink.list(clip.curves(), |sink, (name, curve)| {
            sink.text(name).list(curve.keys(), |sink, &(time, value)| {
                _ = sink.plain([time, value])
            });
        });
    }
}

pub(super) fn read_additions(
    source: &mut Source<'_>,
    clips: Vec<Clip>,
) -> Result<Vec<Clip>, Error> {
    let completed = |clip: Clip| {
        let mut clip = match source.float()? {
            0.0 => clip,
            rate => clip.with_frame_rate(rate)?,
        };
        for (name, keys) in
            source.list(|source| Ok((source.text()?, source.array::<[f32; 2]>()?)))?
        {
            clip = clip.with_curve(name, keys.into_iter().map(Into::into))?;
        }
        Ok(clip)
    };
    clips.into_iter().map(completed).collect()
}

fn write_track(sink: &mut Sink, track: &StoredTrack) {
    sink.array(&track.times)
        .choice(&INTERPOLATIONS, track.interpolation);
    write_channel_targets(sink, &track.channel_targets);
    match &track.rows {
        StoredRows::Exact(numbers) => _ = sink.flag(false).array(numbers),
        StoredRows::Packed(segments) => {
            sink.flag(true).plain(segments.power);
            sink.list(&segments.all, |sink, codes| {
                _ = sink
                    .array(&codes.bits)
                    .array(&codes.grids)
                    .array(&codes.rows)
            });
        }
    }
}

fn read_track(source: &mut Source<'_>) -> Result<StoredTrack, Error> {
    Ok(StoredTrack {
        times: source.array::<f32>()?.into(),
        interpolation: source.choice(&INTERPOLATIONS)?,
        channel_targets: read_channel_targets(source)?,
        rows: if source.flag()? {
            StoredRows::Packed(StoredSegments {
                power: source.plain()?,
                all: source.list(|source| {
                    Ok(StoredCodes {
                        bits: source.array()?,
                        grids: source.array()?,
                        rows: source.array()?,
                    })
                })?,
            })
        } else {
            StoredRows::Exact(source.array()?)
        },
    })
}

fn write_channel_targets(sink: &mut Sink, channel_targets: &[ChannelTarget]) {
    sink.array(&Vec::from_iter(channel_targets.iter().copied().map(code)));
}

fn read_channel_targets(source: &mut Source<'_>) -> Result<Vec<ChannelTarget>, Error> {
    Ok(source.array()?.into_iter().map(channel_target).collect())
}

fn code((node, property): ChannelTarget) -> [u32; 2] {
    let code = match property {
        Property::MorphWeight(target) => TRANSFORMS.len() + target,
        Property::Translation => 0,
        Property::Rotation => 1,
        Property::Scale => 2,
        Property::Visibility => unreachable!("visibility has a list of its own"),
    };
    [node as u32, code as u32]
}

fn channel_target([node, code]: [u32; 2]) -> ChannelTarget {
    let weight = || Property::MorphWeight(code as usize - TRANSFORMS.len());
    (
        node as usize,
        TRANSFORMS
            .get(code as usize)
            .copied()
            .unwrap_or_else(weight),
    )
}
