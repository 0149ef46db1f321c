//! The joints, their offsets, and which numbers of a frame each takes.

use glam::Vec3;

use super::words::Words;
use crate::import::error::{ErrorKind, Result};
use crate::import::limits::{Limits, allowance};

/// With an axis: 0 for x.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    Position(usize),
    Rotation(usize),
}

const COLUMNS: [(&str, Column); 6] = [
    ("Xposition", Column::Position(0)),
    ("Yposition", Column::Position(1)),
    ("Zposition", Column::Position(2)),
    ("Xrotation", Column::Rotation(0)),
    ("Yrotation", Column::Rotation(1)),
    ("Zrotation", Column::Rotation(2)),
];
const LONGEST_NAME: usize = 1024;

pub(super) struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub offset: Vec3,
    pub columns: Vec<Column>,
}

/// Reads as far as `MOTION`, or the end of a file that has only a skeleton.
pub(super) fn read_joints(words: &mut Words<'_>, limits: &Limits) -> Result<Vec<Joint>> {
    words.expect("HIERARCHY")?;
    let mut joints = Vec::<Joint>::new();
    let mut open = None::<usize>;
    let nodes = allowance!(limits, nodes);
    loop {
        let word = words.word();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        match open {
            None if !joints.is_empty() && (is("MOTION") || word.is_empty()) => return Ok(joints),
            Some(joint) if is("}") => open = joints[joint].parent,
            Some(joint) if is("OFFSET") => {
                joints[joint].offset = Vec3::new(words.number()?, words.number()?, words.number()?);
            }
            Some(joint)
                if is("CHANNELS")
                    && joints[joint].columns.is_empty()
                    && joint + 1 == joints.len() =>
            {
                joints[joint].columns = read_columns(words)?;
            }
            _ if open.map_or(is("ROOT"), |_| is("JOINT") || is("End")) => {
                nodes.spend(1).map_err(|error| error.at(words.place()))?;
                let name = match (words.name(), open) {
                    (name, _) if name.len() > LONGEST_NAME => {
                        return Err(words.unexpected("a shorter name", name));
                    }
                    (_, Some(parent)) if is("End") => {
                        format!("{:.LONGEST_NAME$}_End", joints[parent].name)
                    }
                    (name, _) => name.to_owned(),
                };
                words.expect("{")?;
                joints.push(Joint {
                    name,
                    parent: open,
                    offset: Vec3::ZERO,
                    columns: Vec::new(),
                });
                open = Some(joints.len() - 1);
            }
            Some(_) => return Err(words.unexpected("OFFSET, CHANNELS, JOINT, End Site or }", word)),
            None => return Err(words.unexpected("ROOT or MOTION", word)),
        }
    }
}

fn read_columns(words: &mut Words<'_>) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    for _ in 0..words.count()? {
        let word = words.word();
        let known = COLUMNS
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word));
        let &(name, column) = known
            .ok_or_else(|| words.unexpected("a channel such as Xposition or Zrotation", word))?;
        // Orders such as Z X Z turn about one axis twice.
        if columns.len() == COLUMNS.len()
            || (matches!(column, Column::Position(_)) && columns.contains(&column))
        {
            return Err(words.error(
                ErrorKind::Invalid,
                format_args!("{name} is one channel too many"),
            ));
        }
        columns.push(column);
    }
    Ok(columns)
}
