//! A clip as pictures that follow one another.

use std::ops::Range;

use anyhow::{Result, ensure};
use image::{RgbaImage, imageops};
use sinew::Clip;

use super::caption::Captioner;
use super::shot::{Look, Shot};
use crate::host::progress::Progress;
use crate::inputs::input::posed;
use crate::inputs::subject::Subject;
use crate::stage::frames::Frames;

/// Of a video or a numbered sequence.
const MOST_FRAMES: f32 = 100_000.0;

/// What is filmed, and how.
#[derive(Clone, Default)]
pub struct Take {
    /// Without one, the character's default clip.
    pub clip: Option<usize>,
    pub look: Look,
    pub size: [u32; 2],
    /// Without any, the whole clip.
    pub seconds: Option<Range<f32>>,
    pub frames_per_second: Option<f32>,
    /// Whether the clip's name and frame are written on each picture.
    pub label: bool,
}

pub struct Film<'a> {
    character: &'a Subject,
    take: &'a Take,
    clip: Option<usize>,
    frames: Frames,
    pub seconds: Range<f32>,
    pub shot: Shot<'a>,
    captioner: Option<Captioner>,
}

impl<'a> Film<'a> {
    pub fn new(character: &'a Subject, take: &'a Take) -> Result<Self> {
        let index = take.clip.or(character.default_clip_index());
        let clip = index.map(|index| &character.model.clips()[index]);
        let duration = clip.map_or(0.0, Clip::duration);
        let Range { start, end } = take.seconds.clone().unwrap_or(0.0..duration);
        ensure!(
            (0.0..=duration).contains(&start),
            "the range starts at {start} s, and the clip lasts {duration} s"
        );
        let mut shot = Shot::new(character, take.clip, &take.look, take.size)?;
        shot.frame_clip(clip);
        shot.scene
            .crowd
            .iter_mut()
            .for_each(|crowd| crowd.advance(start));
        let [width, height] = take.size;
        let captioner = take
            .label
            .then(|| Captioner::new(&shot.scene.gpu, [width, (height / 24).max(18)]));
        Ok(Self {
            character,
            take,
            clip: index,
            frames: clip.map(Frames::of).unwrap_or_default(),
            seconds: start..end.min(duration),
            captioner: captioner.transpose()?,
            shot,
        })
    }

    /// The rate that was asked for, or else the clip's own.
    pub fn frames_per_second(&self) -> f32 {
        self.take
            .frames_per_second
            .unwrap_or(self.frames.per_second)
    }

    /// The number and time of each frame in the range, both ends included.
    pub fn whole_frames(&self) -> Result<Vec<(u32, f32)>> {
        let rate = self.frames_per_second();
        let own = self
            .take
            .frames_per_second
            .is_none()
            .then_some(&self.frames);
        let [first, last] = [self.seconds.start, self.seconds.end]
            .map(|time| own.map_or((time * rate).round(), |frames| frames.at(time)));
        ensure!(
            last - first < MOST_FRAMES,
            "that would be {:.0} frames, and the most is {MOST_FRAMES}: give a shorter --range or a lower --fps",
            last - first + 1.0
        );
        let time = |frame: f32| own.map_or(frame / rate, |frames| frames.time_of(frame));
        Ok((first as u32..=last as u32)
            .map(|frame| (frame, time(frame as f32)))
            .collect())
    }

    /// Hands `develop` the picture of each time, with its place among them.
    pub fn shoot(
        &mut self,
        times: &[f32],
        progress: &Progress,
        mut develop: impl FnMut(usize, RgbaImage) -> Result<()>,
    ) -> Result<()> {
        let mut previous = self.seconds.start;
        for (index, &time) in times.iter().enumerate() {
            progress.step("frames", index, times.len());
            develop(index, self.picture(time, time - previous)?)?;
            previous = time;
        }
        Ok(())
    }

    fn picture(&mut self, time: f32, since_last: f32) -> Result<RgbaImage> {
        let model = &self.character.model;
        let pose = posed(model, self.clip.map(|index| &model.clips()[index]), time);
        self.shot.studio.time = time;
        let mut image = self.shot.take(pose, since_last)?;
        if let Some(captioner) = &mut self.captioner {
            let strip =
                captioner.write(&label(self.character, self.clip, &self.frames, time), &[])?;
            let top = i64::from(image.height()) - i64::from(strip.height());
            imageops::replace(&mut image, &strip, 0, top);
        }
        Ok(image)
    }
}

fn label(character: &Subject, clip: Option<usize>, frames: &Frames, time: f32) -> String {
    clip.map_or("rest pose".to_owned(), |clip| {
        format!(
            "{}    frame {:.0}    {time:.2} s",
            character.clip_label(clip),
            frames.at(time)
        )
    })
}
