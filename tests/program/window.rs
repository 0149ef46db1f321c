use crate::desktop::Desktop;
use crate::run::{Folder, MANNEQUIN, is_orange};

#[test]
fn the_viewer_plays_obeys_and_survives_its_window() {
    let folder = Folder::new();
    let mut desktop = Desktop::open(&mut folder.command(""));
    desktop.input("key n");
    desktop.wait_for_title("mannequin: Walk - Sinew");
    desktop.change("sleep 0");
    desktop.input("key space");
    desktop.wait_for_title("mannequin: Walk (paused) - Sinew");

    desktop.change("mousemove 640 300 mousedown 1 mousemove 760 320 mouseup 1");
    desktop.change("mousedown 3 mousemove 700 320 mouseup 3");
    desktop.change("click 5");

    desktop.input("windowunmap --sync WINDOW");
    desktop.wait_until("it is hidden", |desktop| {
        desktop.screenshot().orange().is_empty()
    });
    desktop.input("windowsize WINDOW 1 1 windowmap --sync WINDOW windowsize WINDOW 900 600 windowfocus --sync WINDOW");
    desktop.wait_until("it is drawn smaller", |desktop| {
        let orange = desktop.screenshot().orange();
        orange.len() > 50 && orange.iter().all(|&[x, y]| x < 900 && y < 600)
    });
    desktop.close();
}

#[test]
fn the_viewer_takes_clicks_reloads_saves_and_rests() {
    let folder = Folder::new();
    let mut file = std::fs::read(MANNEQUIN).unwrap();
    std::fs::write(folder.path("hero.glb"), &file).unwrap();
    let mut desktop = Desktop::open(&mut folder.command("hero.glb"));
    // The second clip in the list, and then the timeline.
    desktop.input("mousemove 1100 131 click 1");
    desktop.wait_for_title("hero: Walk - Sinew");
    desktop.input("mousemove 400 695 click 1");
    desktop.wait_for_title("hero: Walk (paused) - Sinew");
    desktop.change("key 2");

    let name = file
        .windows(6)
        .position(|text| text == b"\"Walk\"")
        .unwrap();
    file[name + 1] = b'T';
    std::fs::write(folder.path("hero.glb"), &file).unwrap();
    desktop.wait_for_title("hero: Idle (paused) - Sinew");
    desktop.input("key n");
    desktop.wait_for_title("hero: Talk (paused) - Sinew");

    desktop.input("key ctrl+p");
    desktop.wait_until("a PNG is saved", |_| folder.path("hero.png").exists());
    assert!(
        folder
            .image("hero.png")
            .pixels()
            .any(|pixel| is_orange(pixel.0))
    );

    desktop.wait_until("it rests", |desktop| {
        let before = desktop.processor_ticks();
        std::thread::sleep(std::time::Duration::from_secs(1));
        desktop.processor_ticks() == before
    });
    desktop.close();
}

#[test]
fn the_viewers_memory_stays_flat_with_overlays_and_with_a_crowd() {
    for (arguments, keys) in [
        ("--clip Walk", "key b w"),
        ("--clip Walk --crowd 4", "key f"),
    ] {
        let folder = Folder::new();
        let mut desktop = Desktop::open(&mut folder.command(arguments));
        desktop.input(keys);
        let mut play = |frames: usize| {
            (0..frames).for_each(|_| desktop.change("sleep 0"));
            desktop.resident_megabytes()
        };
        let (settled, later) = (play(15), play(40));
        assert!(
            later < settled + 25,
            "{arguments}: from {settled} MB to {later} MB"
        );
        desktop.close();
    }
}

/// Pauses the mannequin's walk, and makes it play once.
fn edit(desktop: &mut Desktop) {
    desktop.input("key space");
    desktop.wait_until("the Edit tab's \"One time\" is chosen", |desktop| {
        desktop.input("mousemove 988 47 click 1 sleep 0.5 mousemove 1135 241 click 1 sleep 0.5");
        desktop
            .input("getwindowname WINDOW")
            .starts_with("mannequin*: Walk")
    });
}

#[test]
fn an_edit_outlasts_a_surface_that_cannot_be_configured() {
    let folder = Folder::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/program/outage.rs");
    let compiled = std::process::Command::new("rustc")
        .args(["--edition=2024", "--crate-type=cdylib", source, "-o"])
        .arg(folder.path("outage.so"))
        .status();
    assert!(compiled.unwrap().success());
    let mut desktop = Desktop::open(
        folder
            .command("--clip Walk")
            .env("LD_PRELOAD", folder.path("outage.so"))
            .stderr(std::fs::File::create(folder.path("log")).unwrap()),
    );
    edit(&mut desktop);

    std::fs::write(folder.path("outage"), "").unwrap();
    desktop.input("windowsize WINDOW 900 600");
    desktop.wait_until("it says that it cannot draw", |_| {
        let log = std::fs::read_to_string(folder.path("log")).unwrap();
        log.contains("cannot be drawn to")
    });
    std::fs::remove_file(folder.path("outage")).unwrap();
    desktop.change("key space");
    desktop.wait_for_title("mannequin*: Walk - Sinew");
}

#[test]
fn esc_asks_about_an_edit_and_quits_once_it_is_exported() {
    let folder = Folder::new();
    let mut desktop = Desktop::open(&mut folder.command("--clip Walk"));
    edit(&mut desktop);
    let lit = desktop.screenshot().orange().len();
    for (key, has_dialog) in [
        ("key Escape", true),
        ("key Escape", false),
        ("key ctrl+e", true),
    ] {
        desktop.input(key);
        desktop.wait_until(&format!("`{key}` shows"), |desktop| {
            (desktop.screenshot().orange().len() < lit / 2) == has_dialog
        });
    }
    desktop.input("key Return");
    desktop.wait_for_title("mannequin: Walk (paused) - Sinew");
    let written = sinew::import::load(folder.path("mannequin-edited.glb")).unwrap();
    assert_eq!(
        written.model().clip("Walk").unwrap().is_looping(),
        Some(false)
    );
    desktop.close();
}
