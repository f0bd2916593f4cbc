//! gzip finds repeats only within 32 kB, so it pays to put functions that are alike next to each other.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection};
use wasmparser::{CodeSectionReader, FunctionBody, FunctionSectionReader};

use crate::{Outline, order, rewrite};

/// The same module, with its functions reordered.
pub fn arrange(wasm: &[u8]) -> Result<Vec<u8>> {
    let Outline { imports, bodies, .. } = Outline::of(wasm)?;
    let bodies: Vec<_> = bodies.iter().map(FunctionBody::as_bytes).collect();
    let order = order::order(&bodies);
    let mut indexes: Vec<u32> = (0..).take(imports + bodies.len()).collect();
    for (index, function) in (imports as u32..).zip(&order) {
        indexes[imports + function] = index;
    }
    rewrite(wasm, Arrangement { order, indexes })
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
