//! The flags that make several clips of one.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use sinew::locomotion::propose_cuts;
use sinew::retarget::Anatomy;

use super::editing::{ClipEditor, loop_in_words};
use super::flags::Editing;
use crate::inputs::clip_choice::{Numbered, free_name, has_name, require_matches};
use crate::inputs::input::finite;
use crate::inputs::subject::Subject;
use crate::sources::{ClipEdit, pace_name};

#[derive(clap::Args, Default, PartialEq)]
pub struct Cutting {
    /// Cut a clip at these seconds, into `CLIP 1`, `CLIP 2` and so on; may be repeated
    #[arg(long, value_name = "CLIP=TIME,...", value_parser = times)]
    split: Vec<(String, Vec<f32>)>,
    /// Replace a long take by its best loops, as Idle, Walk and Run: straight, closed and with locked feet; may be repeated
    #[arg(long, value_name = "CLIP")]
    cut_loops: Vec<String>,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Edits {
    #[command(flatten)]
    editing: Editing,
}

fn times(text: &str) -> Result<(String, Vec<f32>), String> {
    let (clip, times) = text
        .rsplit_once('=')
        .ok_or("expected a clip and its cuts, as in Take=2.5,7")?;
    let mut times = times
        .split(',')
        .map(|own| finite(own.trim()))
        .collect::<Result<Vec<_>, _>>()?;
    times.sort_by(f32::total_cmp);
    times.dedup();
    Ok((clip.to_owned(), times))
}

impl Cutting {
    /// The new clips come last.
    pub fn apply(
        &self,
        character: &Subject,
        mut clips: Vec<Numbered>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Numbered>> {
        require_matches("--split", self.split.iter().map(|own| &own.0), &clips)?;
        require_matches("--cut-loops", &self.cut_loops, &clips)?;
        let used = clips.iter().map(|own| own.index + 1).max().unwrap_or(0);
        let mut indices = used.max(character.model.clips().len())..;
        let mut add = |clips: &mut Vec<Numbered>, clip: sinew::Clip, wanted: &str| {
            let clip = clip.with_name(&free_name(wanted, |name| has_name(clips, name)));
            clips.extend(indices.next().map(|index| Numbered { index, clip }));
        };
        let takes = Vec::from_iter(clips.extract_if(.., |own| own.fits_any(&self.cut_loops)));
        for (pattern, times) in &self.split {
            for Numbered { clip, .. } in
                Vec::from_iter(clips.extract_if(.., |own| own.fits(pattern)))
            {
                let ends = [&[0.0], &times[..], &[clip.duration()]].concat();
                ensure!(
                    ends.is_sorted_by(|a, b| a < b),
                    "--split: {times:?} are not all within the {} seconds of {:?}",
                    clip.duration(),
                    clip.name()
                );
                for (number, &[start, end]) in (1..).zip(ends.array_windows()) {
                    add(
                        &mut clips,
                        clip.trimmed(start..end)?,
                        &format!("{} {number}", clip.name()),
                    );
                }
            }
        }
        for take in takes {
            let anatomy =
                ClipEditor::new(&Editing::default(), character)?.anatomy("--cut-loops")?;
            let is_humanoid = matches!(anatomy, Anatomy::Humanoid(_));
            let mut loops = propose_cuts(anatomy, &take.clip)
                .context("--cut-loops")?
                .loops;
            loops.dedup_by_key(|own| own.pace);
            let name = take.clip.name();
            ensure!(
                !loops.is_empty(),
                "--cut-loops: {name:?} has no stride, and does not stand for a second"
            );
            for found in loops {
                let flags = ClipEdit::of_loop(&found, is_humanoid)
                    .flags(&format!("#{}", take.index), &take.clip);
                let clip = ClipEditor::new(&Edits::try_parse_from(flags)?.editing, character)?
                    .apply(&take, warnings)?;
                add(&mut clips, clip, pace_name(found.pace));
                let new = clips[clips.len() - 1].clip.name();
                warnings.push(format!(
                    "--cut-loops: {new:?} of {name:?} {}",
                    loop_in_words(&found)
                ));
            }
        }
        Ok(clips)
    }
}
