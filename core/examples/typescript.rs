//! Prints the TypeScript declaration of every type that crosses the boundary.

use std::collections::BTreeMap;

use carryover_core::api::{Config, MEMORY_TOOLS, Request, Response};
use carryover_core::conversation::{
    FIELDS, GAP, REFUSALS, SPEAKER_FIELDS, SPEAKING_ROLES, STREAM_ENDS, VENDOR_PATHS,
};
use carryover_core::directives::FRAME;
use carryover_core::{Progress, Reply};
use serde_json::json;
use ts_rs::{TS, TypeVisitor};

struct Declarations {
    config: ts_rs::Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Primitives and containers have no declaration of their own.
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    let config = ts_rs::Config::new().with_large_int("number");
    let mut declarations = Declarations { config, by_name: BTreeMap::new() };
    declarations.visit::<Config>();
    declarations.visit::<Request>();
    declarations.visit::<Response>();
    declarations.visit::<Reply>();
    declarations.visit::<Progress>();

    println!("// Generated from the Rust types by `make build`.");
    for (name, list) in [
        ("MESSAGE_FIELDS", FIELDS),
        ("SPEAKER_FIELDS", &SPEAKER_FIELDS),
        ("SPEAKING_ROLES", &SPEAKING_ROLES),
        ("STREAM_ENDS", &STREAM_ENDS),
        ("VENDOR_PATHS", &VENDOR_PATHS),
    ] {
        println!("\nexport const {name}: readonly string[] = {list:?};");
    }
    println!("\nexport const DIRECTIVE_FRAME = {FRAME:?} as const;");
    println!("\nexport const BLOCK_GAP = {GAP:?};");
    println!("\nexport const REFUSALS: readonly number[] = {REFUSALS:?};");
    let tools = MEMORY_TOOLS
        .map(|tool| json!({ "name": tool.name, "description": tool.description, "inputSchema": tool.input_schema() }));
    println!("\nexport const MEMORY_TOOLS = {:#} as const;", json!(tools));
    for declaration in declarations.by_name.values() {
        println!("\n{declaration}");
    }
}
