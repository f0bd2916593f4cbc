//! The server's side of a turn whose messages stay with a client.

use super::{capture, closed_by, plan};
use crate::Result;
use crate::api::{CloseStepRequest, ClosedStep, Plan, PlanTurnRequest};
use crate::conversation::Answer;
use crate::runtime::Op;

pub(crate) async fn plan_turn(op: &Op, request: &PlanTurnRequest) -> Result<Plan> {
    let PlanTurnRequest { scope, conversation, options, can_repair, replay_budget } = request;
    let op = op.within(op.config().timeout());
    let can_repair = *can_repair == Some(true);
    let plan = plan::plan(&op, scope, conversation, options.as_ref(), can_repair, *replay_budget).await?;
    Ok(Plan { degraded: op.has_reported(), ..plan })
}

/// The client is off its response path and drops the write once it has an answer, so the store comes first.
pub(crate) async fn settle_turn(op: &Op, request: &CloseStepRequest) -> Result<ClosedStep> {
    let answer = Answer::read(request.answer.as_ref());
    let closed = closed_by(&answer);
    let scope = request.scope.as_ref().ok_or_else(|| crate::Error::invalid("`scope` is missing."))?;
    let shelf = op.shelf(scope)?;
    capture::close(op, scope, &request.turn_id, &answer, request.repaired).await?;
    shelf.settle(op).await?;
    Ok(closed)
}
