use crate::desktop::Desktop;
use crate::run::Folder;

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
