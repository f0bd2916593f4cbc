//! `carryover-arrange FILE.wasm`: rewrites a module in place, so that it does the same and compresses better.

#![expect(clippy::indexing_slicing, reason = "a build tool may panic, and every index is a function's")]

mod arrange;
mod copies;
mod order;

use std::fs;

use anyhow::{Context, Result};
use wasmparser::{FuncType, FunctionBody, Parser, Payload, TypeRef};

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: carryover-arrange FILE.wasm")?;
    let wasm = copies::share(&fs::read(&path)?)?;
    Ok(fs::write(path, arrange::arrange(&wasm)?)?)
}

/// What the passes need to know of a module before they rewrite it.
#[derive(Default)]
struct Outline<'a> {
    types: Vec<FuncType>,
    /// How many functions are imported. They are numbered first.
    imports: usize,
    bodies: Vec<FunctionBody<'a>>,
}

impl<'a> Outline<'a> {
    fn of(wasm: &'a [u8]) -> Result<Self> {
        let mut outline = Self::default();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(section) => {
                    outline.types = section.into_iter_err_on_gc_types().collect::<Result<_, _>>()?;
                }
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        outline.imports += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::CodeSectionEntry(body) => outline.bodies.push(body),
                _ => {}
            }
        }
        Ok(outline)
    }
}
