//! Halving an image again and again, in linear light.

use std::borrow::Cow;

use crate::mesh::Image;

pub(super) struct Level<'a> {
    pub size: [u32; 2],
    pub pixels: Cow<'a, [[u8; 4]]>,
}

/// The image and each of its halvings, down to one pixel.
pub(super) fn chain(image: &Image, srgb: bool) -> Vec<Level<'_>> {
    let color = Encoding::new(srgb);
    let alpha = Encoding::new(false);
    let full = Level {
        size: image.size(),
        pixels: image.rgba().as_chunks().0.into(),
    };
    let next = |level: &Level<'_>| {
        (level.size != [1, 1]).then(|| halved(level, [&color, &color, &color, &alpha]))
    };
    std::iter::successors(Some(full), next).collect()
}

fn halved(level: &Level<'_>, encodings: [&Encoding; 4]) -> Level<'static> {
    let size = level.size.map(|side| (side / 2).max(1));
    let [width, height] = level.size.map(|side| side as usize);
    let mut pixels = Vec::with_capacity(size[0] as usize * size[1] as usize);
    for y in 0..size[1] as usize {
        let rows =
            [2 * y, (2 * y + 1).min(height - 1)].map(|y| &level.pixels[y * width..][..width]);
        pixels.extend((0..size[0] as usize).map(|x| {
            let left = 2 * x;
            let right = (2 * x + 1).min(width - 1);
            let four = [rows[0][left], rows[0][right], rows[1][left], rows[1][right]];
            [0, 1, 2, 3].map(|channel| encodings[channel].average(four.map(|pixel| pixel[channel])))
        }));
    }
    Level {
        size,
        pixels: pixels.into(),
    }
}

/// Tables between stored bytes and linear light, in steps fine enough to tell all bytes apart.
struct Encoding {
    light_of_byte: [usize; 256],
    byte_of_light: Vec<u8>,
}

impl Encoding {
    const BRIGHTEST: usize = 8191;

    fn new(srgb: bool) -> Self {
        let light_of_byte = std::array::from_fn(|byte| {
            let stored = byte as f32 / 255.0;
            let light = match srgb {
                false => stored,
                true if stored <= 0.04045 => stored / 12.92,
                true => libm::powf((stored + 0.055) / 1.055, 2.4),
            };
            (light * Self::BRIGHTEST as f32).round() as usize
        });
        let midpoints: Vec<usize> = light_of_byte
            .windows(2)
            .map(|pair| pair[0].midpoint(pair[1]))
            .collect();
        let nearest = |light: usize| midpoints.partition_point(|&midpoint| midpoint < light) as u8;
        Self {
            light_of_byte,
            byte_of_light: (0..=Self::BRIGHTEST).map(nearest).collect(),
        }
    }

    fn average(&self, bytes: [u8; 4]) -> u8 {
        let sum: usize = bytes
            .iter()
            .map(|&byte| self.light_of_byte[usize::from(byte)])
            .sum();
        self.byte_of_light[(sum + 2) / 4]
    }
}
