//! `ToJson` and `FromJson`, for `carryover_core::json`, which gives the reason for them.
//!
//! A derived impl only lists its fields, and shared code does the rest. The options are serde's attributes, so
//! that the generators of TypeScript and OpenAPI read the same ones.

mod options;
mod read;
mod shape;
mod write;

use proc_macro::TokenStream;
use shape::Shape;
use syn::{DeriveInput, Error, Ident, parse_macro_input};

#[proc_macro_derive(ToJson, attributes(serde))]
pub fn to_json(input: TokenStream) -> TokenStream {
    derive(input, write::expand)
}

#[proc_macro_derive(FromJson, attributes(serde))]
pub fn from_json(input: TokenStream) -> TokenStream {
    derive(input, read::expand)
}

fn derive(input: TokenStream, expand: fn(&Ident, &Shape) -> proc_macro2::TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    Shape::of(&input).map_or_else(Error::into_compile_error, |shape| expand(&input.ident, &shape)).into()
}
