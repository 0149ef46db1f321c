//! A character that is steered, on its track.

use anyhow::{Result, anyhow, bail, ensure};
use sinew::glam::Vec3;
use sinew::import::printable;
use sinew::locomotion::{MatchTrace, propose_gaits};
use sinew::retarget::{Anatomy, Retargeter};
use sinew::{Character, CharacterDef, Clip, Transform};

use super::footfalls::Footfalls;
use super::recording::Recording;
use super::track::{Ground, Track};
use super::usage::Usage;
use crate::viewer::document::Document;

/// In metres, that of the person whom the tracks and the speeds are made for.
const LEG_LENGTH: f32 = 0.86;
const LONGEST_STEP: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, Default)]
pub struct Stick {
    /// Level, and of length 1 or 0.
    pub direction: Vec3,
    pub runs: bool,
}

pub struct Driver {
    pub character: Character,
    pub track: Track,
    pub footfalls: Footfalls,
    pub recording: Recording,
    /// These two are for matching.
    pub trace: Option<MatchTrace>,
    pub usage: Usage,
    /// Where its motion comes from.
    pub source: String,
    /// What a metre is to it.
    pub unit: f32,
    /// Of a walk and of a run.
    pub speeds: [f32; 2],
    /// It faces this way wherever it goes.
    pub facing: Option<Vec3>,
    /// It is let go after each frame.
    pub stick: Stick,
    forward: Vec3,
}

impl Driver {
    /// It plays the `given` definition, which comes with its source, or else the character's own gaits, or else the mannequin's.
    pub fn new(document: &Document, given: Option<(CharacterDef, &str)>) -> Result<Self> {
        let anatomy = document.rigs[0]
            .anatomy()
            .map_err(|why| anyhow!("Only what stands on legs can be driven: {why}"))?;
        let (definition, source) = match given {
            Some((definition, source)) => (definition, source.to_owned()),
            None => proposed(document, anatomy)?,
        };
        let unit = anatomy.leg_length() / LEG_LENGTH;
        let mut driver = Self {
            character: Character::new(&definition, Transform::IDENTITY),
            track: Track::new(Ground::default(), unit)?,
            footfalls: Footfalls::default(),
            recording: Recording::default(),
            trace: None,
            usage: Usage::default(),
            speeds: if matches!(anatomy, Anatomy::Humanoid(_)) {
                [1.3, 3.5]
            } else {
                [1.3, 5.0]
            }
            .map(|speed| speed * unit),
            facing: None,
            stick: Stick::default(),
            forward: anatomy.forward(),
            source,
            unit,
        };
        driver.step(0.0);
        Ok(driver)
    }

    /// Starts again, in the middle.
    pub fn set_ground(&mut self, ground: Ground) -> Result<()> {
        self.track = Track::new(ground, self.unit)?;
        self.character = Character::new(self.character.definition(), Transform::IDENTITY);
        (self.footfalls, self.recording) = Default::default();
        self.step(0.0);
        Ok(())
    }

    pub fn heading(&self) -> Vec3 {
        self.character.placement().rotation * self.forward
    }

    /// A slow frame is played in short steps, so that no footfall is missed.
    pub fn advance(&mut self, seconds: f32) {
        let Stick { direction, runs } = std::mem::take(&mut self.stick);
        self.character
            .steer(direction * self.speeds[usize::from(runs)], self.facing);
        let steps = (seconds / LONGEST_STEP).ceil();
        (0..steps as usize).for_each(|_| self.step(seconds / steps));
    }

    fn step(&mut self, dt: f32) {
        if !self.recording.is_live() {
            self.footfalls = Footfalls::default();
        }
        self.track.advance(&mut self.character, dt);
        self.footfalls.record(&self.character, &self.track.terrain);
        let before = std::mem::replace(&mut self.trace, self.character.match_trace());
        let take = self.trace.as_ref().map(|MatchTrace { playing, .. }| {
            self.usage.record(playing);
            let goes_on = before.is_some_and(|MatchTrace { playing: last, .. }| {
                (last.take, last.is_mirrored) == (playing.take, playing.is_mirrored)
                    && (last.time - playing.time).abs() < 4.0 * LONGEST_STEP
            });
            (playing.take, !goes_on)
        });
        (self.recording).record(dt, &self.character, self.track.terrain.offset, take);
    }

    /// Shows a moment of the recording. It drives on from there.
    pub fn show_moment(&mut self, index: usize) {
        if let Some(moment) = self.recording.moments.get(index)
            && self.character.restore(&moment.bytes).is_ok()
        {
            self.track.return_to(moment.time as f32, moment.offset);
            (self.trace, self.recording.present) = (self.character.match_trace(), index);
        }
    }

    pub fn step_frame(&mut self, forwards: bool) {
        match (forwards, self.recording.present) {
            (true, _) if self.recording.is_live() => self.advance(LONGEST_STEP),
            (true, present) => self.show_moment(present + 1),
            (false, present) => self.show_moment(present.saturating_sub(1)),
        }
    }
}

fn proposed(document: &Document, anatomy: &Anatomy) -> Result<(CharacterDef, String)> {
    let model = &document.character.model;
    let mut clips = Vec::from_iter(propose_gaits(anatomy, model.clips()).into_iter().cloned());
    let names = Vec::from_iter(clips.iter().map(Clip::name)).join(", ");
    let mut source = printable(format!("Its gaits are {names}."));
    if clips.is_empty() {
        let Anatomy::Humanoid(humanoid) = anatomy else {
            bail!("It has no idle and walk; add another animal's in the Retarget tab");
        };
        let mannequin = sinew::import::mannequin();
        let lender = mannequin.humanoid()?;
        let retargeter = Retargeter::between(&lender, humanoid);
        let lent = propose_gaits(&lender, mannequin.model().clips()).into_iter();
        let lent = lent
            .map(|clip| retargeter.retarget(clip))
            .collect::<Result<Vec<_>, _>>()?;
        clips.extend(propose_gaits(humanoid, &lent).into_iter().cloned());
        ensure!(
            !clips.is_empty(),
            "It has no idle and walk, and its legs cannot play the mannequin's"
        );
        source = "It has no idle and walk of its own, so it plays the mannequin's.".to_owned();
    }
    let asset = document
        .character
        .import
        .asset()
        .clone()
        .with_graph_file(None)
        .with_model(model.clone())?;
    Ok((
        CharacterDef::builder_as_stored(asset)
            .gaits(&clips)
            .build()?,
        source,
    ))
}
