//! The Rust API's side of the C tests. `reference FOLDER [MODEL...]` writes the files that they load, and what they must give.

mod parity;
mod twist;

use std::path::PathBuf;

use sinew::documents::GraphFile;
use sinew::{Asset, CharacterDef, cooked, import};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let folder = paths.next().ok_or("give a folder")?;
    let graph = GraphFile::load(folder.join("hero.graph.json"))?;
    let hero = Asset::from(import::mannequin()).with_graph_file(Some(&graph));
    for (name, asset) in [
        ("hero.sinew", hero),
        ("twist.sinew", twist::model()?.into()),
    ] {
        std::fs::write(folder.join(name), cooked::to_bytes(&asset)?)?;
    }
    let [hero, avatar] =
        ["hero.sinew", "avatar.sinew"].map(|name| CharacterDef::load(folder.join(name)));
    let mut trace = parity::town(&hero?, &avatar?)?;
    for path in paths {
        trace.extend(parity::vertices(
            &CharacterDef::builder(import::load(path)?).build()?,
        )?);
    }
    Ok(std::fs::write(folder.join("rust.trace"), trace)?)
}
