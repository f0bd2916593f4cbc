//! Gives the frame pointer the same number in every function, so that their uses of the stack look alike.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, Function, Instruction, ValType};
use wasmparser::{FunctionBody, Operator};

use crate::{Outline, operators, rewrite};

/// Above nearly every function's parameters, which are numbered first.
const FRAME_POINTER: usize = 10;

/// The same module, with its locals renumbered.
pub fn renumber(wasm: &[u8]) -> Result<Vec<u8>> {
    let Outline { types, signatures, .. } = Outline::of(wasm)?;
    let parameters = signatures.iter().map(|&signature| types[signature as usize].params().len());
    rewrite(wasm, Frames { parameters: parameters.collect::<Vec<_>>().into_iter() })
}

/// The local in which the function keeps the stack pointer, once it has moved it.
fn frame_pointer(code: &[Operator]) -> Option<usize> {
    code.windows(4).find_map(|code| match code {
        [Operator::GlobalGet { global_index: 0 }, _, _, Operator::LocalTee { local_index }] => {
            Some(*local_index as usize)
        }
        _ => None,
    })
}

struct Frames {
    /// How many each of the remaining functions has.
    parameters: std::vec::IntoIter<usize>,
}

impl Reencode for Frames {
    type Error = Infallible;

    fn parse_function_body(&mut self, new: &mut CodeSection, old: FunctionBody) -> Result<(), Error> {
        let (parameters, code) = (self.parameters.next().unwrap_or(0), operators(&old)?);
        // Each local's old number and its type, in the new order.
        let mut locals = Vec::new();
        for group in old.get_locals_reader()? {
            let (count, kind) = group?;
            for _ in 0..count {
                locals.push((Some(parameters + locals.len()), self.val_type(kind)?));
            }
        }
        if let Some(pointer) = frame_pointer(&code).and_then(|local| local.checked_sub(parameters))
            && let Some(place) = FRAME_POINTER.checked_sub(parameters)
        {
            let pointer = locals.remove(pointer);
            locals.sort_by_key(|&(_, kind)| kind != ValType::I32);
            let integers = locals.partition_point(|&(_, kind)| kind == ValType::I32);
            let unused = std::iter::repeat_n((None, ValType::I32), place.saturating_sub(integers));
            locals.splice(integers..integers, unused);
            locals.insert(place, pointer);
        }

        let renumbered = |old: u32| {
            let place = locals.iter().position(|&(number, _)| number == Some(old as usize));
            place.map_or(old, |place| (parameters + place) as u32)
        };
        let mut function = Function::new_with_locals_types(locals.iter().map(|&(_, kind)| kind));
        for operator in code {
            function.instruction(&match operator {
                Operator::LocalGet { local_index } => Instruction::LocalGet(renumbered(local_index)),
                Operator::LocalSet { local_index } => Instruction::LocalSet(renumbered(local_index)),
                Operator::LocalTee { local_index } => Instruction::LocalTee(renumbered(local_index)),
                other => self.instruction(other)?,
            });
        }
        new.function(&function);
        Ok(())
    }
}
