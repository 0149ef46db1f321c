//! Times frames of 1,000 mannequins through the C API and through the Rust API, in turns. The C calls and the ground's
//! answers go through pointers that cannot be inlined, as they would across a library's edge.

use std::ffi::{CString, c_void};
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::time::{Duration, Instant};

use sinew::documents::GraphFile;
use sinew::glam::Vec3;
use sinew::rigging::GroundHit;
use sinew::{CharacterDef, Characters, Ray, Transform};
use sinew_c::definition::{sinew_default_load_options, sinew_load_memory};
use sinew_c::ground::{SinewGround, SinewHit, SinewRay};
use sinew_c::movement::sinew_character_steer;
use sinew_c::playback::{sinew_character_seek, sinew_character_set_float};
use sinew_c::pose::sinew_set_palettes;
use sinew_c::set::{SinewViewer, sinew_set_create, sinew_set_spawn, sinew_set_update};
use sinew_c::status::SinewStatus;

const CHARACTERS: u16 = 1000;
const DT: f32 = 1.0 / 60.0;
/// Each has new sets, since where one lies in memory changes its time by a few percent.
const ROUNDS: usize = 15;
const TURNS: usize = 12;
const FRAMES_IN_A_TURN: usize = 8;
const NORMAL: Vec3 = Vec3::new(-0.2, 1.0, -0.1);

/// What the game tells each character in each frame.
#[derive(Clone, Copy)]
enum Order {
    Nothing,
    Speed,
    Velocity,
}

const CASES: [(&str, Order, &str); 3] = [
    (
        "one clip",
        Order::Nothing,
        r#""layers": [{"name": "body", "motion": "Walk"}]"#,
    ),
    (
        "a blend on feet",
        Order::Speed,
        r#""parameters": {"speed": "float"}, "rig": {"feet": true},
        "layers": [{"name": "body", "motion": {"blend_1d": "speed", "motions": [{"at": 1, "clip": "Walk"}, {"at": 3, "clip": "Run"}]}}]"#,
    ),
    (
        "steered",
        Order::Velocity,
        r#""layers": [{"name": "body", "motion": {"gaits": ["Idle", "Walk", "Run"]}}]"#,
    ),
];

type Frame = Box<dyn FnMut()>;

fn on_the_ground(point: Vec3) -> Vec3 {
    point.with_y(point.y - point.dot(NORMAL))
}

fn placement(number: u16) -> Transform {
    Transform::from_translation(on_the_ground(Vec3::new(
        f32::from(number % 32),
        0.0,
        f32::from(number / 32),
    )))
}

fn phase(number: u16) -> f32 {
    f32::from(number) * 0.618 % 1.0
}

fn speeds() -> Vec<f32> {
    (0..CHARACTERS)
        .map(|number| 1.0 + 2.0 * phase(number))
        .collect()
}

fn through_rust(order: Order, graph: &str) -> Result<Frame, sinew::Error> {
    let definition = CharacterDef::builder(sinew::import::mannequin())
        .file(&GraphFile::from_json(graph)?)
        .build()?;
    let (mut set, speeds, parameter) = (
        Characters::new(),
        speeds(),
        definition.graph().parameter_id("speed"),
    );
    let ids = Vec::from_iter((0..CHARACTERS).map(|number| {
        let id = set.spawn(&definition, placement(number));
        set[id].animator_mut().seek(phase(number));
        id
    }));
    Ok(Box::new(move || {
        for (&id, &speed) in ids.iter().zip(&speeds) {
            match (order, &parameter) {
                (Order::Speed, &Ok(parameter)) => set[id].animator_mut().set(parameter, speed),
                (Order::Velocity, _) => set[id].steer(Vec3::X * speed, None),
                _ => {}
            }
        }
        set.update(DT, Vec3::ZERO, |ray: Ray| {
            Some(GroundHit::new(on_the_ground(ray.origin), NORMAL))
        });
        black_box(set.palettes(&definition));
    }))
}

unsafe extern "C" fn cast(
    _: *mut c_void,
    rays: *const SinewRay,
    hits: *mut SinewHit,
    count: usize,
) {
    for index in 0..count {
        let (ray, hit) = unsafe { (&*rays.add(index), &mut *hits.add(index)) };
        (hit.point, hit.normal) = (on_the_ground(ray.origin.into()).into(), NORMAL.into());
    }
}

fn ok(status: SinewStatus) {
    assert_eq!(status, SinewStatus::SinewOk);
}

fn given<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> SinewStatus) -> T {
    let mut out = MaybeUninit::uninit();
    ok(call(Some(&mut out)));
    unsafe { out.assume_init() }
}

fn through_c(order: Order, graph: &str) -> Result<Frame, std::ffi::NulError> {
    let (file, graph, mut options) = (
        include_bytes!("../../../assets/mannequin.glb"),
        CString::new(graph)?,
        sinew_default_load_options(),
    );
    options.graph_text = graph.as_ptr();
    let definition =
        given(|out| unsafe { sinew_load_memory(file.as_ptr().cast(), file.len(), &options, out) });
    let (set, speeds) = (given(|out| sinew_set_create(out)), speeds());
    let characters = Vec::from_iter((0..CHARACTERS).map(|number| {
        let character =
            given(|out| sinew_set_spawn(set, definition, placement(number).into(), out));
        ok(unsafe { sinew_character_seek(character, std::ptr::null(), phase(number)) });
        character
    }));
    let set_float = black_box(sinew_character_set_float as unsafe extern "C" fn(_, _, _) -> _);
    let steer = black_box(sinew_character_steer as extern "C" fn(_, _, _) -> _);
    let ground = SinewGround {
        cast: black_box(Some(cast)),
        user: std::ptr::null_mut(),
    };
    let viewer = SinewViewer {
        position: Vec3::ZERO.into(),
        clip_from_relative: std::ptr::null(),
    };
    Ok(Box::new(move || {
        for (&character, &speed) in characters.iter().zip(&speeds) {
            match order {
                Order::Speed => ok(unsafe { set_float(character, c"speed".as_ptr(), speed) }),
                Order::Velocity => ok(steer(character, (Vec3::X * speed).into(), None)),
                Order::Nothing => {}
            }
        }
        ok(unsafe { sinew_set_update(set, DT, viewer, Some(&ground)) });
        black_box(given(|out| sinew_set_palettes(set, definition, out)));
    }))
}

/// In nanoseconds a character, the median frame of each. The two play the same frames.
fn round(mut frames: [Frame; 2]) -> [f64; 2] {
    let mut times = [const { Vec::<Duration>::new() }; 2];
    for _ in 0..TURNS {
        for (frame, times) in frames.iter_mut().zip(&mut times) {
            // The first warms the cache.
            frame();
            times.extend((0..FRAMES_IN_A_TURN).map(|_| {
                let start = Instant::now();
                frame();
                start.elapsed()
            }));
        }
    }
    times.map(|times| median(times.iter().map(Duration::as_secs_f64)) * 1e9 / f64::from(CHARACTERS))
}

fn median(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut sorted = Vec::from_iter(numbers);
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!(
        "{:16} {:>8} {:>8} {:>8}",
        "ns a character", "Rust", "C", "C / Rust"
    );
    for (name, order, keys) in CASES {
        let (graph, mut rounds) = (format!(r#"{{"sinew_graph": 2, {keys}}}"#), Vec::new());
        for _ in 0..ROUNDS {
            rounds.push(round([
                through_rust(order, &graph)?,
                through_c(order, &graph)?,
            ]));
        }
        let [rust, c] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side])));
        println!(
            "{name:16} {rust:8.0} {c:8.0} {:8.3}",
            median(rounds.iter().map(|[rust, c]| c / rust))
        );
    }
    Ok(())
}
