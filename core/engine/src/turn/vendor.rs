//! A turn over a vendor's own request body, for wrappers that sit below its client.

use carryover_model::Result;
use carryover_model::api::{
    OpenVendorCallRequest, OpenedVendorCall, Placement, RepairVendorCallRequest, VendorCall, VendorRepair,
};
use carryover_model::conversation::VendorBody;
use carryover_text::Digest;

use super::{key_of, open, without_thinking};
use crate::runtime::Op;

/// Never fails. Any other endpoint's request, and any that cannot be read, goes out as it is.
pub async fn open_vendor_call(op: &Op, request: &OpenVendorCallRequest) -> Result<OpenedVendorCall> {
    let OpenVendorCallRequest { scope, call, options, can_repair, started_at } = request;
    let Some(body) = op.or_report(parse(call)).flatten() else { return Ok(OpenedVendorCall::default()) };
    let mut options = options.clone().unwrap_or_default();
    if !body.can_change_system() {
        options.placement = Some(Placement::User);
    }
    let step = open(op, scope.as_ref(), &body.read(), Some(&options), *can_repair, *started_at).await;
    let (context, turn_id, fresh) = (step.context, step.turn_id, step.fresh);
    Ok(OpenedVendorCall { body: body.rewrite(step.edits), context, turn_id, fresh })
}

pub async fn repair_vendor_call(_: &Op, request: &RepairVendorCallRequest) -> Result<Option<VendorRepair>> {
    Ok(parse(&request.call)?.and_then(|body| {
        let repair = without_thinking(&request.error, || body.read())?;
        Some(VendorRepair { body: body.rewrite(repair.edits)?, until: repair.until })
    }))
}

pub async fn identify_vendor_call(_: &Op, call: &VendorCall) -> Result<Digest> {
    Ok(key_of(&parse(call)?.map(|body| body.read().0).unwrap_or_default()))
}

fn parse(call: &VendorCall) -> Result<Option<VendorBody>> {
    VendorBody::parse(&call.url, &call.body)
}
