//! A turn over a vendor's own request body, for wrappers that sit below its client.

use carryover_model::Result;
use carryover_model::api::{
    OpenVendorCallRequest, OpenedVendorCall, Placement, RepairVendorCallRequest, TurnOptions, VendorCall,
    VendorRepair,
};
use carryover_model::conversation::VendorBody;
use carryover_text::Digest;

use super::{key_of, open, without_thinking};
use crate::runtime::Op;

/// Never fails. Any other endpoint's request, and any that cannot be read, goes out as it is.
pub async fn open_vendor_call(op: &Op, request: &OpenVendorCallRequest) -> Result<OpenedVendorCall> {
    let OpenVendorCallRequest { scope, call, options, wrapper, can_repair, started_at, is_stacked } = request;
    let Some(body) = op.or_report(parse(call)).flatten() else { return Ok(OpenedVendorCall::default()) };
    let mut options = TurnOptions::of_call(scope.as_ref(), options.as_ref(), wrapper.as_ref());
    if !body.can_change_system() {
        options.placement = Some(Placement::User);
    }
    let (mut read, is_stacked) = (body.read(), *is_stacked == Some(true));
    if is_stacked {
        read.0.overlook_blocks(&mut read.1);
    }
    let mut step = open(op, scope.as_ref(), &read, &options, *can_repair, *started_at).await;
    step.edits.retain(|edit| !(is_stacked && body.has(edit)));
    let (context, turn_id, fresh) = (step.context, step.turn_id, step.fresh);
    Ok(OpenedVendorCall { body: body.rewrite(step.edits), context, turn_id, fresh })
}

pub async fn repair_vendor_call(_: &Op, request: &RepairVendorCallRequest) -> Result<Option<VendorRepair>> {
    Ok(parse(&request.call)?.and_then(|body| {
        let repair = without_thinking(&request.error, || body.read())?;
        Some(VendorRepair { body: body.rewrite(repair.edits)?, until: repair.until })
    }))
}

pub async fn identify_vendor_call(_: &Op, request: &OpenVendorCallRequest) -> Result<Option<Digest>> {
    let OpenVendorCallRequest { scope, call, options, wrapper, .. } = request;
    let options = TurnOptions::of_call(scope.as_ref(), options.as_ref(), wrapper.as_ref());
    Ok(parse(call)?.and_then(|body| key_of(scope.as_ref(), &body.read().0, &options)))
}

fn parse(call: &VendorCall) -> Result<Option<VendorBody>> {
    VendorBody::parse(&call.url, &call.body)
}
