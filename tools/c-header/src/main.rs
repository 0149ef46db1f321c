//! Writes `sinew.h` from the sources of `sinew-c`, and fails if that changed it.

use std::path::Path;
use std::process::ExitCode;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates/sinew-c");
    let config = cbindgen::Config::from_file(package.join("cbindgen.toml"))?;
    let header = cbindgen::Builder::new()
        .with_config(config)
        .with_src(package.join("src/lib.rs"))
        .generate()?;
    if header.write_to_file(package.join("include/sinew.h")) {
        eprintln!("sinew.h was out of date, and has been written again");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
