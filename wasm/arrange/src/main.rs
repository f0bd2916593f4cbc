//! `carryover-arrange FILE.wasm`: reorders a module's functions in place, and changes nothing else.
//!
//! gzip finds repeats only within 32 kB, so it pays to put functions that are alike next to each other.

#![expect(clippy::indexing_slicing, reason = "a build tool may panic, and every index is a function's")]

mod order;

use std::convert::Infallible;
use std::fs;

use anyhow::{Context, Result};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: carryover-arrange FILE.wasm")?;
    let wasm = fs::read(&path)?;
    let (mut imports, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(&wasm) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imports += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }

    let order = order::order(&bodies);
    let mut indexes: Vec<u32> = (0..).take(imports + bodies.len()).collect();
    for (index, function) in (imports as u32..).zip(&order) {
        indexes[imports + function] = index;
    }
    let mut module = Module::new();
    Arrangement { order, indexes }.parse_core_module(&mut module, Parser::new(0), &wasm)?;
    Ok(fs::write(path, module.finish())?)
}

struct Arrangement {
    /// The module's own functions, in their new order.
    order: Vec<usize>,
    /// The new index for each old one, imports included.
    indexes: Vec<u32>,
}

impl Reencode for Arrangement {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indexes[old as usize])
    }

    fn parse_function_section(
        &mut self,
        new: &mut FunctionSection,
        old: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types: Vec<u32> = old.into_iter().collect::<Result<_, _>>()?;
        for &function in &self.order {
            new.function(types[function]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Result<(), Error> {
        let bodies: Vec<_> = old.into_iter().collect::<Result<_, _>>()?;
        self.order
            .clone()
            .into_iter()
            .try_for_each(|function| self.parse_function_body(new, bodies[function].clone()))
    }
}
