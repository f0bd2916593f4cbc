//! `carryover-arrange FILE.wasm`: rewrites a module in place, so that it does the same and compresses better.

#![expect(clippy::indexing_slicing, reason = "a build tool may panic, and every index is the module's own")]

mod arrange;
mod copies;
mod frames;
mod order;

use std::convert::Infallible;
use std::fs;

use anyhow::{Context, Result};
use wasm_encoder::Module;
use wasm_encoder::reencode::Reencode;
use wasmparser::{FuncType, FunctionBody, Operator, Parser, Payload, TypeRef};

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: carryover-arrange FILE.wasm")?;
    let mut wasm = fs::read(&path)?;
    for pass in [copies::share, frames::renumber, arrange::arrange] {
        wasm = pass(&wasm)?;
    }
    Ok(fs::write(path, wasm)?)
}

fn rewrite(wasm: &[u8], mut pass: impl Reencode<Error = Infallible>) -> Result<Vec<u8>> {
    let mut module = Module::new();
    pass.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

fn operators<'a>(body: &FunctionBody<'a>) -> wasmparser::Result<Vec<Operator<'a>>> {
    body.get_operators_reader()?.into_iter().collect()
}

/// What the passes need to know of a module before they rewrite it.
#[derive(Default)]
struct Outline<'a> {
    types: Vec<FuncType>,
    /// How many functions are imported. They are numbered first.
    imports: usize,
    /// The type of each body.
    signatures: Vec<u32>,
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
                Payload::FunctionSection(section) => {
                    outline.signatures = section.into_iter().collect::<Result<_, _>>()?;
                }
                Payload::CodeSectionEntry(body) => outline.bodies.push(body),
                _ => {}
            }
        }
        Ok(outline)
    }
}
