//! `web-bindings MODULE FOLDER`: writes a WebAssembly module and its JavaScript bindings into a folder.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        bail!("usage: web-bindings MODULE FOLDER");
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .web(true)?
        .remove_name_section(true)
        .generate(folder)
}
