//! `sinew bench --gpu`: what a frame costs the CPU and the GPU on each path.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;
use sinew::glam::Affine3A;
use sinew::gpu::{Attachments, Crowd, GpuCrowd, Instance, PassFormat, Playback, Renderer};
use sinew::{Characters, Matrix3x4, Model, Pose, wgpu};

use super::timestamps::Clock;
use super::timing::WARM_UP_FRAMES;
use super::townsfolk::Townsfolk;
use super::work::FRAME_SECONDS;
use crate::stage::crowd::{Formation, crowd_options};
use crate::stage::device::Gpu;
use crate::stage::scene::IMAGE_FORMAT;

const SIZE: [u32; 2] = [1920, 1080];
/// Each path runs for this many seconds, within these numbers of frames.
const SECONDS: f32 = 2.0;
const FRAMES: std::ops::Range<usize> = 3..240;
/// Without levels of detail, a larger crowd takes gigabytes of skinned vertices, and on a software
/// adapter many seconds a frame.
const MOST_FULL_VERTICES: usize = 6_000_000;
const MOST_FULL_VERTICES_IN_SOFTWARE: usize = 300_000;

#[derive(Serialize)]
pub struct Report {
    adapter: String,
    /// A software adapter's GPU times say nothing about a GPU.
    software: bool,
    characters: u32,
    size: [u32; 2],
    paths: Vec<PathReport>,
}

/// Medians over the frames.
#[derive(Serialize)]
struct PathReport {
    path: &'static str,
    characters: u32,
    in_view: u64,
    triangles: u64,
    /// Written in a frame, by the CPU or by the GPU. Null for single characters, where it is nearly all that is uploaded.
    palette_bytes: Option<u64>,
    /// By the wall clock, from the start of a frame until the GPU has finished it.
    frame_ms: f64,
    cpu_ms: f64,
    bytes_uploaded: u64,
    draw_calls: usize,
    /// None if the adapter has no timestamp queries.
    gpu_ms: Option<PassTimes>,
}

#[derive(Serialize)]
struct PassTimes {
    pose: f64,
    skin: f64,
    draw: f64,
}

enum Path {
    Single(Pose),
    CpuCrowd(Box<Crowd>),
    GpuCrowd(Box<GpuCrowd>),
    Set(Characters),
}

pub fn measure(
    model: &Model,
    characters: u32,
    clip: Option<usize>,
    townsfolk: &Townsfolk,
) -> Result<Report> {
    let gpu = Gpu::headless()?;
    let vertices: usize = model
        .parts()
        .iter()
        .map(|part| part.mesh.data().positions.len())
        .sum();
    let info = gpu.adapter.get_info();
    let software = info.device_type == wgpu::DeviceType::Cpu;
    let most = if software {
        MOST_FULL_VERTICES_IN_SOFTWARE
    } else {
        MOST_FULL_VERTICES
    };
    let in_full = characters.min((most / vertices.max(1)).max(1) as u32);
    // A `Crowd` keeps its palettes in one buffer, where a `GpuCrowd` takes as many as it needs.
    let palette_bytes = size_of::<Matrix3x4>() * model.whole_skin().joints().len().max(1);
    let room = gpu.device.limits().max_storage_buffer_binding_size / palette_bytes as u64;
    let paths = [
        ("vertex", in_full),
        ("compute", in_full),
        ("crowd", room.clamp(1, characters.into()) as u32),
        ("gpu-crowd", characters),
        ("gpu-set", characters),
    ];
    let paths = paths
        .into_iter()
        .map(|(path, count)| {
            crate::host::output::report("timing", format_args!("{path}, {count} characters"));
            measure_path(&gpu, model, path, count, clip, townsfolk)
        })
        .collect::<Result<_>>()?;
    Ok(Report {
        adapter: info.name,
        software,
        characters,
        size: SIZE,
        paths,
    })
}

fn measure_path(
    gpu: &Gpu,
    model: &Model,
    name: &'static str,
    characters: u32,
    clip: Option<usize>,
    townsfolk: &Townsfolk,
) -> Result<PathReport> {
    let formation = Formation::new(model, characters, clip)?;
    let target = PassFormat::new(IMAGE_FORMAT);
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, target);
    let mut attachments = Attachments::new(&gpu.device, target);
    renderer.studio_mut().shadows = false;
    renderer.set_compute_skinning(name == "compute");
    let uploaded = renderer.upload(model)?;
    let canvas = gpu.canvas(SIZE, IMAGE_FORMAT)?;
    let clock = Clock::new(gpu);
    let mut path = match name {
        "crowd" => Path::CpuCrowd(Box::new(Crowd::new(
            renderer.skinner(),
            &uploaded,
            &crowd_options(),
        ))),
        "gpu-crowd" => Path::GpuCrowd(Box::new(formation.on_gpu(renderer.skinner(), &uploaded)?)),
        "gpu-set" => Path::Set(townsfolk.spawn(&formation)?),
        _ => Path::Single(Pose::new(model.skeleton())),
    };
    let (members, camera): (Vec<_>, _) = (
        formation.members().collect(),
        formation.overview(SIZE[0] as f32 / SIZE[1] as f32),
    );

    let mut cpu_times = Vec::new();
    let mut gpu_times = Vec::new();
    let mut started = Instant::now();
    let mut frame_times = Vec::new();
    for frame in 0..WARM_UP_FRAMES + FRAMES.end {
        if cpu_times.len() >= FRAMES.start && started.elapsed().as_secs_f32() > SECONDS {
            break;
        }
        let animate = |(_, playback): &(Affine3A, Playback), pose: &mut Pose| {
            let clip = &model.clips()[playback.clip];
            clip.sample(
                (playback.time + frame as f32 * FRAME_SECONDS) % clip.duration(),
                pose,
            );
        };
        let start = Instant::now();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        clock.mark(&mut encoder, 0);
        renderer.begin(&camera);
        match &mut path {
            Path::Single(pose) => members.iter().for_each(|member| {
                animate(member, pose);
                renderer.add(&uploaded, Instance::new(pose).at(member.0));
            }),
            Path::CpuCrowd(crowd) => {
                renderer.add_crowd(crowd, &members, |member| member.0, animate)?
            }
            Path::GpuCrowd(crowd) => {
                crowd.advance(FRAME_SECONDS);
                renderer.add_gpu_crowd(crowd, &mut encoder);
            }
            Path::Set(set) => {
                set.update(FRAME_SECONDS, camera.position, |_| None);
                renderer.add_characters(set)?;
            }
        }
        clock.mark(&mut encoder, 1);
        renderer.prepare(&mut encoder)?;
        clock.mark(&mut encoder, 2);
        renderer.render(&mut attachments.begin_pass(&mut encoder, &canvas, wgpu::Color::BLACK));
        clock.mark(&mut encoder, 3);
        let commands = encoder.finish();
        // Submitting is left out, since a software adapter does its drawing there.
        let cpu_time = start.elapsed().as_secs_f64() * 1e3;
        gpu.queue.submit([commands]);
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        let frame_time = start.elapsed().as_secs_f64() * 1e3;
        let passes = clock.read(gpu)?;
        if frame >= WARM_UP_FRAMES {
            frame_times.push(frame_time);
            cpu_times.push(cpu_time);
            gpu_times.extend(passes);
        } else {
            started = Instant::now();
        }
    }
    let [pose, skin, draw] =
        [0, 1, 2].map(|pass| median(gpu_times.iter().map(|times| times[pass]).collect()));
    // A set's passes are recorded as the frame is prepared.
    let [pose, skin] = if let Path::Set(_) = path {
        [skin, pose]
    } else {
        [pose, skin]
    };
    let counts = match &path {
        Path::Single(_) => None,
        Path::CpuCrowd(crowd) => Some(crowd.counts()),
        Path::Set(_) => Some(
            renderer
                .skinner()
                .read_set_counts()
                .context("the device cannot be read")?,
        ),
        Path::GpuCrowd(crowd) => Some(
            crowd
                .read_counts(renderer.skinner())
                .context("the device cannot be read")?,
        ),
    };
    let full_triangles: usize = renderer
        .skinner()
        .draws()
        .map(|draw| draw.part_index())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|part| model.parts()[part].mesh.data().indices.len() / 3)
        .sum();
    Ok(PathReport {
        path: name,
        characters,
        in_view: counts.map_or(characters.into(), |counts| counts.in_view),
        triangles: counts.map_or(u64::from(characters) * full_triangles as u64, |counts| {
            counts.triangles
        }),
        palette_bytes: counts.map(|counts| counts.palette_bytes),
        frame_ms: median(frame_times),
        cpu_ms: median(cpu_times),
        bytes_uploaded: renderer.skinner().bytes_uploaded(),
        draw_calls: renderer
            .skinner()
            .draws()
            .map(|draw| draw.skinned_vertices().count().max(1))
            .sum(),
        gpu_ms: (!gpu_times.is_empty()).then_some(PassTimes { pose, skin, draw }),
    })
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let caveat = if self.software {
            " (software: its GPU times say nothing about a GPU)"
        } else {
            ""
        };
        writeln!(f, "{}{caveat}, {}x{}\n", self.adapter, SIZE[0], SIZE[1])?;
        write!(
            f,
            "path         in view   triangles  palettes MB  uploaded MB  draws  frame ms   CPU ms   pose ms   skin ms   draw ms"
        )?;
        for PathReport {
            path,
            in_view,
            triangles,
            palette_bytes,
            frame_ms,
            cpu_ms,
            bytes_uploaded,
            draw_calls,
            gpu_ms,
            ..
        } in &self.paths
        {
            let [palettes, uploaded] = [palette_bytes.unwrap_or(*bytes_uploaded), *bytes_uploaded]
                .map(|bytes| bytes as f64 / 1e6);
            write!(
                f,
                "\n{path:<10}{in_view:>10}{triangles:>12}{palettes:>13.2}{uploaded:>13.4}{draw_calls:>7}{frame_ms:>10.2}{cpu_ms:>9.3}"
            )?;
            if let Some(PassTimes { pose, skin, draw }) = gpu_ms {
                write!(f, "{pose:>10.2}{skin:>10.2}{draw:>10.2}")?;
            }
        }
        Ok(())
    }
}
