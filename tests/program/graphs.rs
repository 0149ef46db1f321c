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

#[test]
fn a_cooked_file_holds_a_graph_that_is_checked_whenever_it_is_written() {
    let folder = Folder::new();
    std::fs::write(folder.path("base.json"), GRAPH).unwrap();
    let own = r#"{"sinew_graph": 2, "include": "base.json", "rig": {"feet": true, "sockets": {"grip": "rightHand"}}}"#;
    std::fs::write(folder.path("g.json"), own).unwrap();
    folder.succeed(&format!("convert {MANNEQUIN} --graph g.json -o hero.sinew"));
    assert!(
        folder
            .fail(&format!("convert {MANNEQUIN} --graph g.json -o hero.glb"))
            .contains("only a .sinew")
    );
    std::fs::remove_file(folder.path("base.json")).unwrap();

    folder.succeed("convert hero.sinew --compress -o small.sinew");
    let definition = sinew::CharacterDef::load(folder.path("small.sinew")).unwrap();
    assert!(definition.graph().action("slash").is_ok() && definition.sockets().eq(["grip"]));
    assert!(
        folder
            .succeed("check small.sinew")
            .contains("its graph: it builds")
    );
    assert_eq!(folder.json("info small.sinew --json")["graph"], true);

    assert!(
        folder
            .fail("convert hero.sinew --drop Dodge -o less.sinew")
            .contains("$.included")
    );
    folder.succeed("convert hero.sinew --drop Dodge --no-graph -o less.sinew");
    assert_eq!(folder.json("info less.sinew --json")["graph"], false);
    std::fs::write(
        folder.path("g.json"),
        r#"{"sinew_graph": 2, "rig": {"sockets": {"grip": "rihgtHand"}}}"#,
    )
    .unwrap();
    assert_eq!(
        folder
            .command("check hero.sinew --graph g.json")
            .output()
            .unwrap()
            .status
            .code(),
        Some(1)
    );
}
