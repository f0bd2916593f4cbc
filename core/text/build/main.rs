//! Writes compact tables, so that the libraries that they come from stay out of the wasm.

mod fold;
mod zones;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("fold_tables.rs"), fold::tables())?;
    fs::write(folder.join("zone_tables.rs"), zones::tables()?)?;
    println!("cargo::rerun-if-changed=build");
    Ok(())
}
