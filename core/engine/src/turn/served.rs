//! The server's side of a turn whose messages stay with a client.

use carryover_model::api::{CloseStepRequest, ClosedStep, Plan, PlanTurnRequest};
use carryover_model::conversation::Answer;
use carryover_model::{Error, Result};

use super::{ModelCall, closed_by, plan};
use crate::runtime::Op;

pub async fn plan_turn(op: &Op, request: &PlanTurnRequest) -> Result<Plan> {
    let PlanTurnRequest { scope, conversation, options, can_repair, replay_budget } = request;
    let op = op.within(op.config().timeout());
    let can_repair = *can_repair == Some(true);
    let options = &options.clone().unwrap_or_default();
    let plan = plan::plan(
        &op,
        &ModelCall { scope, conversation, options, can_repair, client_limit: *replay_budget },
    )
    .await?;
    Ok(Plan { degraded: op.has_reported(), ..plan })
}

/// The client is off its response path and drops the write once it has an answer, so the store comes first.
pub async fn settle_turn(op: &Op, request: &CloseStepRequest) -> Result<ClosedStep> {
    let answer = Answer::read(request.answer.as_ref());
    let closed = closed_by(&answer);
    let scope = request.scope.as_ref().ok_or_else(|| Error::invalid("`scope` is missing."))?;
    let cached = op.cached(scope)?;
    op.home().close(op, scope, &request.turn_id, &answer, request.repaired).await?;
    cached.settle(op).await?;
    Ok(closed)
}
