//! Gives each common size of `memory.copy` a function of its own.
//!
//! Every move of a struct is such a copy, which engines hand to a slow library call. A call to a few loads and
//! stores is shorter, and they inline it where it is hot.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, Function, FunctionSection, Instruction, MemArg};
use wasmparser::{CodeSectionReader, FuncType, FunctionBody, FunctionSectionReader, Operator, ValType};

use crate::{Outline, operators, rewrite};

const SIZES: RangeInclusive<i32> = 8..=256;
/// A function for a rarer size would take more bytes than it saves.
const LEAST_USES: usize = 30;

/// The same module, with the new functions at its end.
pub fn share(wasm: &[u8]) -> Result<Vec<u8>> {
    let Outline { types, imports, bodies, .. } = Outline::of(wasm)?;
    let mut uses = BTreeMap::new();
    for body in &bodies {
        for size in operators(body)?.windows(2).filter_map(copied_size) {
            *uses.entry(size).or_insert(0) += 1;
        }
    }
    uses.retain(|size, uses| SIZES.contains(size) && *uses >= LEAST_USES);

    let functions = uses.into_keys().zip((imports + bodies.len()) as u32..).collect();
    let two_addresses = FuncType::new([ValType::I32; 2], []);
    let signature =
        types.iter().position(|it| *it == two_addresses).context("no type takes two addresses")?;
    rewrite(wasm, Copies { functions, signature: signature as u32 })
}

/// The size of the copy that `code` starts with, if that is a constant.
fn copied_size(code: &[Operator]) -> Option<i32> {
    match code {
        [Operator::I32Const { value }, Operator::MemoryCopy { .. }, ..] => Some(*value),
        _ => None,
    }
}

/// Takes a destination and a source. Every load comes before the first store, since the two may overlap.
fn copier(size: u64) -> Function {
    let width = if size < 16 { 8 } else { 16 };
    // The last piece may cover part of the one before it.
    let offsets = (0..size.div_ceil(width)).map(|piece| (piece * width).min(size - width));
    let pieces = offsets.map(|offset| MemArg { offset, align: 0, memory_index: 0 });
    let mut function = Function::new([]);
    let mut code = function.instructions();
    for piece in pieces.clone() {
        code.local_get(0).local_get(1);
        if width == 8 {
            code.i64_load(piece)
        } else {
            code.v128_load(piece)
        };
    }
    for piece in pieces.rev() {
        if width == 8 {
            code.i64_store(piece)
        } else {
            code.v128_store(piece)
        };
    }
    code.end();
    function
}

struct Copies {
    /// The index of each size's function.
    functions: BTreeMap<i32, u32>,
    signature: u32,
}

impl Reencode for Copies {
    type Error = Infallible;

    fn parse_function_section(
        &mut self,
        new: &mut FunctionSection,
        old: FunctionSectionReader,
    ) -> Result<(), Error> {
        utils::parse_function_section(self, new, old)?;
        for _ in 0..self.functions.len() {
            new.function(self.signature);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Result<(), Error> {
        utils::parse_code_section(self, new, old)?;
        for &size in self.functions.keys() {
            new.function(&copier(size as u64));
        }
        Ok(())
    }

    fn parse_function_body(&mut self, new: &mut CodeSection, old: FunctionBody) -> Result<(), Error> {
        let mut function = self.new_function_with_parsed_locals(&old)?;
        let code = operators(&old)?;
        let mut rest = code.as_slice();
        while let [first, ..] = rest {
            let (instruction, replaced) = match copied_size(rest).and_then(|size| self.functions.get(&size)) {
                Some(&copier) => (Instruction::Call(copier), 2),
                None => (self.instruction(first.clone())?, 1),
            };
            function.instruction(&instruction);
            rest = &rest[replaced..];
        }
        new.function(&function);
        Ok(())
    }
}
