//! Keeps the commonest long constants in globals, which engines fold back. Most are the niches of `Option` and `Result`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{ConstExpr, GlobalSection, GlobalType, Instruction, ValType};
use wasmparser::{GlobalSectionReader, Operator};

use crate::{Outline, operators, rewrite};

const MOST_GLOBALS: usize = 8;
/// From here on, a constant takes four bytes or more.
const LONG: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Constant {
    I32(i32),
    I64(i64),
}

impl Constant {
    fn long(operator: &Operator) -> Option<Self> {
        match *operator {
            Operator::I32Const { value } if u64::from(value.unsigned_abs()) >= LONG => Some(Self::I32(value)),
            Operator::I64Const { value } if value.unsigned_abs() >= LONG => Some(Self::I64(value)),
            _ => None,
        }
    }
}

/// The same module, with the new globals after its own.
pub fn share(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut uses = BTreeMap::new();
    for body in Outline::of(wasm)?.bodies {
        for constant in operators(&body)?.iter().filter_map(Constant::long) {
            *uses.entry(constant).or_insert(0) += 1;
        }
    }
    let mut constants: Vec<_> = uses.keys().copied().collect();
    constants.sort_by_key(|constant| Reverse(uses[constant]));
    constants.truncate(MOST_GLOBALS);
    rewrite(wasm, Globals { constants, first: None })
}

struct Globals {
    constants: Vec<Constant>,
    /// The index of the first new global, once the module's own have been counted. It imports none.
    first: Option<u32>,
}

impl Reencode for Globals {
    type Error = Infallible;

    fn parse_global_section(
        &mut self,
        new: &mut GlobalSection,
        old: GlobalSectionReader,
    ) -> Result<(), Error> {
        utils::parse_global_section(self, new, old)?;
        self.first = Some(new.len());
        for &constant in &self.constants {
            let (val_type, value) = match constant {
                Constant::I32(value) => (ValType::I32, ConstExpr::i32_const(value)),
                Constant::I64(value) => (ValType::I64, ConstExpr::i64_const(value)),
            };
            new.global(GlobalType { val_type, mutable: false, shared: false }, &value);
        }
        Ok(())
    }

    fn instruction<'a>(&mut self, operator: Operator<'a>) -> Result<Instruction<'a>, Error> {
        let place =
            Constant::long(&operator).and_then(|it| self.constants.iter().position(|&other| other == it));
        match self.first.zip(place) {
            Some((first, place)) => Ok(Instruction::GlobalGet(first + place as u32)),
            None => utils::instruction(self, operator),
        }
    }
}
