//! The pure functions.

use carryover_core::api::{self, Config, Recall, RenderDirectivesRequest, RepairVendorCallRequest};
use carryover_core::{assemble, tokens};

use crate::Component;
use crate::convert::{IntoCore, IntoWit};
use crate::driver::{Driver, run};
use crate::exported::blocks::{
    Advice, Context, Directive, Error, Guest, Output, RecalledMemory, Repair, Tool, VendorCall,
};

impl Guest for Component {
    fn estimate_tokens(text: String) -> u32 {
        tokens::estimate(&text)
    }

    fn assemble(memories: Vec<RecalledMemory>, token_budget: u32, output: Output) -> Result<Context, Error> {
        let recall = Recall { memories: memories.into_core()? };
        Ok(assemble(recall, token_budget, output.into_core()?)?.into_wit())
    }

    fn repair_call(sent: VendorCall, refusal: String) -> Option<Repair> {
        let request = RepairVendorCallRequest { call: sent.into_core().ok()?, error: refusal };
        run!(Driver::new(Config::default()).ok()?, fully, RepairVendorCall(request)).ok()?.into_wit()
    }

    fn render_directives(directives: Vec<Directive>, token_budget: u32) -> Result<String, Error> {
        let request =
            RenderDirectivesRequest { directives: directives.into_core()?, token_budget: Some(token_budget) };
        Ok(run!(Driver::new(Config::default())?, fully, RenderDirectives(request))?)
    }

    fn with_advice(Advice { context, .. }: Advice, outcome: String) -> String {
        api::Advice { context, ..Default::default() }.ahead_of(&outcome)
    }

    fn memory_tools() -> Vec<Tool> {
        let tool = |tool: &api::MemoryTool| Tool {
            name: tool.name.to_owned(),
            description: tool.description.to_owned(),
            input_schema: tool.input_schema().to_string(),
        };
        api::MEMORY_TOOLS.iter().map(tool).collect()
    }
}
