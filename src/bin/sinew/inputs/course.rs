//! A course: what the stick does, and the ground that it does it on.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use sinew::glam::{Vec2, Vec3};

use crate::host;
use crate::stage::terrain::Terrain;

const VERSION: f32 = 1.0;
const MOST_BYTES: usize = 1 << 20;
const MOST_SECONDS: f32 = 300.0;
/// In metres, and metres a second.
const FURTHEST: f32 = 1e4;
const FASTEST: f32 = 50.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Course {
    #[serde(rename = "sinew_course")]
    _version: f32,
    #[serde(rename = "note")]
    _note: Option<String>,
    pub seconds: f32,
    stick: Vec<Setting>,
    #[serde(default)]
    ground: Vec<Numbers<2>>,
    ground_velocity: Option<Numbers<3>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Setting {
    at: f32,
    velocity: Numbers<2>,
    facing: Option<Numbers<2>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Tag {
    sinew_course: f32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f32>")]
struct Numbers<const N: usize>([f32; N]);

impl<const N: usize> TryFrom<Vec<f32>> for Numbers<N> {
    type Error = String;

    fn try_from(list: Vec<f32>) -> Result<Self, String> {
        let count = list.len();
        list.try_into()
            .map(Self)
            .map_err(|_| format!("expected {N} numbers, and found {count}"))
    }
}

impl Course {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let bytes = host::read_start(path, MOST_BYTES + 1)?;
            ensure!(bytes.len() <= MOST_BYTES, "it is larger than 1 MiB");
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            // A newer version may have keys that are unknown here.
            let Tag { sinew_course } = parse(&text)?;
            ensure!(
                sinew_course == VERSION,
                "sinew_course: the version is {sinew_course}, and this Sinew reads version {VERSION}"
            );
            parse::<Self>(&text)?.checked()
        };
        read().with_context(|| path.display().to_string())
    }

    fn checked(self) -> Result<Self> {
        ensure!(
            self.seconds > 0.0 && self.seconds <= MOST_SECONDS,
            "seconds: it must be above 0 and at most {MOST_SECONDS}"
        );
        for (index, setting) in self.stick.iter().enumerate() {
            let place = format!("stick[{index}]");
            let earliest = index
                .checked_sub(1)
                .map_or(0.0, |last| self.stick[last].at.next_up());
            ensure!(
                (earliest..=self.seconds).contains(&setting.at),
                "{place}.at: the times must rise, from 0 to the course's seconds"
            );
            ensure!(
                Vec2::from(setting.velocity.0).length() <= FASTEST,
                "{place}.velocity: it is over {FASTEST} m/s"
            );
            ensure!(
                setting
                    .facing
                    .is_none_or(|facing| Vec2::from(facing.0).length().is_normal()),
                "{place}.facing: it is no direction"
            );
        }
        for (index, point) in self.ground.iter().enumerate() {
            ensure!(
                Vec2::from(point.0).length() <= FURTHEST,
                "ground[{index}]: it is over {FURTHEST} m away"
            );
            ensure!(
                index == 0 || self.ground[index - 1].0[0] <= point.0[0],
                "ground[{index}]: its z is below that of the point before"
            );
        }
        ensure!(
            self.terrain().velocity.length() <= FASTEST,
            "ground_velocity: it is over {FASTEST} m/s"
        );
        Ok(self)
    }

    pub fn terrain(&self) -> Terrain {
        Terrain::new(
            self.ground.iter().map(|point| point.0.into()).collect(),
            self.ground_velocity.map_or(Vec3::ZERO, |own| own.0.into()),
        )
    }

    /// The wanted velocity and facing.
    pub fn stick_at(&self, time: f32) -> (Vec3, Option<Vec3>) {
        let level = |Numbers([x, z]): Numbers<2>| Vec3::new(x, 0.0, z);
        let passed = &self.stick[..self.stick.partition_point(|setting| setting.at <= time)];
        passed.last().map_or((Vec3::ZERO, None), |setting| {
            (level(setting.velocity), setting.facing.map(level))
        })
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    let mut source = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut source)
        .map_err(|error| anyhow::anyhow!("{error}"))?;
    source.end()?;
    Ok(value)
}
