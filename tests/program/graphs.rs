//! Graph files on the command line, and in a window.

use crate::run::{Folder, GRAPH, MANNEQUIN};

#[test]
fn check_fails_for_a_graph_that_does_not_build_and_passes_one_with_warnings() {
    let folder = Folder::new();
    let check = format!("check {MANNEQUIN} --graph g.json");
    assert!(folder.fail(&check).contains("1 of 1"));

    std::fs::write(
        folder.path("g.json"),
        GRAPH.replace(r#""to": "circle""#, r#""to": "idle""#),
    )
    .unwrap();
    assert!(
        folder
            .succeed(&check)
            .contains("g.json: it builds\n  warning: $.layers[0].motion.states.circle")
    );
    let graph = &folder.json(&format!("{check} --json"))["files"][0]["graph"];
    assert!(graph["error"].is_null() && graph["warnings"].as_array().unwrap().len() == 1);
    #[cfg(target_os = "linux")]
    assert!(folder.fail("--graph g.json").contains("no display"));

    std::fs::write(
        folder.path("g.json"),
        GRAPH.replace(r#""Dodge""#, r#""\u001bDodge""#),
    )
    .unwrap();
    let output = folder.command(&check).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        text.contains("error: $.actions.dodge.clip: no clip is named") && !text.contains('\u{1b}'),
        "{text}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_viewer_plays_a_graph_and_reloads_it() {
    let folder = Folder::new();
    std::fs::write(folder.path("g.json"), GRAPH).unwrap();
    let mut desktop = crate::desktop::Desktop::open(&mut folder.command("--graph g.json"));
    desktop.wait_for_title("mannequin: idle - Sinew");
    std::fs::write(
        folder.path("g.json"),
        GRAPH.replace(r#""idle""#, r#""stand""#),
    )
    .unwrap();
    desktop.wait_for_title("mannequin: stand - Sinew");
    desktop.close();
}
