//! The pure functions.

use carryover_core::api::{Config, Recall, RenderDirectivesRequest};
use carryover_core::{assemble, tokens};

use crate::Component;
use crate::convert::{IntoCore, IntoWit};
use crate::driver::{Driver, run};
use crate::exported::blocks::{Context, Directive, Error, Guest, Output, RecalledMemory};

impl Guest for Component {
    fn estimate_tokens(text: String) -> u32 {
        tokens::estimate(&text)
    }

    fn assemble(memories: Vec<RecalledMemory>, token_budget: u32, output: Output) -> Result<Context, Error> {
        let recall = Recall { memories: memories.into_core()? };
        Ok(assemble(recall, token_budget, output.into_core()?)?.into_wit())
    }

    fn render_directives(directives: Vec<Directive>, token_budget: u32) -> Result<String, Error> {
        let request =
            RenderDirectivesRequest { directives: directives.into_core()?, token_budget: Some(token_budget) };
        Ok(run!(Driver::new(Config::default())?, fully, RenderDirectives(request))?)
    }
}
