//! The backend kind `carryover`: everything lives on our own server, and whole operations are forwarded to it.

mod conversation;
mod messages;
mod offline;
mod outbox;
mod privacy;
mod reply;
mod turn;

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;
use carryover_engine::Home;
use carryover_engine::runtime::Op;
use carryover_engine::storage::{Cache, CachedScope};
use carryover_engine::turn::ModelCall;
use carryover_model::api::{
    Backend, Capability, Config, Context, ContextForRequest, Directives, Plan, Scope,
};
use carryover_model::conversation::{Answer, Position};
use carryover_model::store::ScopeKey;
use carryover_model::{Error, ErrorCode, Reach, Result, Route, json, limits};
use carryover_text::{Digest, Timestamp};
use outbox::Outbox;
use serde_json::{Value, json};

use crate::http::{BEARER, Call, EXPORT_BYTES, Endpoint};

/// A second call would add the messages again, lose the summary, or undo an erasure that came in between.
const NOT_REPEATABLE: [&str; 5] =
    ["appendSession", "endSession", "import", "addDirective", "enqueueRemember"];
/// These tell the server how long ago they were first tried, which takes no agreement between the clocks.
const AGED: [&str; 2] = ["capture", "remember"];

#[derive(Clone)]
pub struct Server {
    endpoint: Rc<Endpoint>,
    outbox: Rc<Outbox>,
    /// The latest messages that were private by their `userText`.
    confided: Rc<RefCell<Vec<Digest>>>,
}

impl Server {
    /// Refuses the settings that only the server could apply.
    pub fn new(config: &Config, backend: &Backend) -> Result<Self> {
        let belongs_to_server = config.has(Capability::Embed)
            || config.has_extractor()
            || config.keeps_assistant_text()
            || config.lifetime().is_some()
            || backend.scope.is_some();
        if belongs_to_server {
            let message = "With the backend `carryover`, the server has `embed`, `llm`, `extract`, `policy.assistantText` and \
                           `policy.expireAfterDays`, and its token stands for `backend.scope`.";
            return Err(Error::new(ErrorCode::Unsupported, message));
        }
        let endpoint = Rc::new(Endpoint::new(backend, "", BEARER, true)?);
        if backend.project_id.is_some() {
            return Err(Error::invalid("Only `memmesh` takes `backend.projectId`."));
        }
        Ok(Self { endpoint, outbox: Rc::default(), confided: Rc::default() })
    }

    /// Has the server run an operation whose request is `body`.
    async fn call(&self, op: &Op, route: &Route, mut body: Value) -> Result<Value> {
        let name = route.name.as_str();
        let scope = body.get("scope").map(json::from_value::<Scope>).transpose()?;
        let key = scope.as_ref().map(Scope::key).transpose()?;
        let vetoed = match scope.as_ref().filter(|_| name == "explain") {
            Some(scope) => self.screen_context(op, scope, &mut body).await.map(|()| Vec::new())?,
            None => privacy::screen_request(op, scope.as_ref(), &mut body).await?,
        };
        // Every other write finds its own earlier result.
        if let Value::Object(fields) = &mut body
            && name == "capture"
            && !fields.contains_key("idempotencyKey")
        {
            fields.insert("idempotencyKey".to_owned(), op.new_id().into());
        }

        let id = |field| body.get(field).and_then(Value::as_str);
        let is_touched = |other: &ScopeKey| match route.reach {
            Reach::Tenant => {
                other.tenant == id("tenantId").unwrap_or("")
                    && id("userId").is_none_or(|user| other.user == user)
            }
            _ => key.as_ref() == Some(other),
        };
        // What earlier turns owe goes first, so that this operation sees it. An erasure goes ahead regardless.
        let wipes = route.reach == Reach::Tenant || name == "forgetAll";
        if let Err(error) = self.send_owed(op, is_touched).await
            && !wipes
        {
            return Err(error);
        }
        let is_dated = body.get("ageMs").or(body.get("queuedAt")).is_some();
        let mut answer = self.post(op, route, json::to_string(&body), (!is_dated).then(|| op.now())).await?;
        if wipes && answer.get("forgotten").is_some() {
            self.outbox.discard(is_touched);
        }
        privacy::screen_reply(&mut answer, &vetoed);
        Ok(answer)
    }

    /// Sends one operation, and gives the answer.
    async fn post(
        &self,
        op: &Op,
        route: &Route,
        body: String,
        first_tried: Option<Timestamp>,
    ) -> Result<Value> {
        limits::at_most("body", body.len(), route.body_limit(), "bytes")?;
        let mut call = Call::new("POST", &[Route::PREFIX, &route.name].concat(), Some(body));
        call.repeatable = !NOT_REPEATABLE.contains(&route.name.as_str());
        call.first_tried = first_tried.filter(|_| AGED.contains(&route.name.as_str()));
        if route.name == "export" {
            call.max_bytes = EXPORT_BYTES;
        }
        reply::read(&self.endpoint.exchange(op, &call).await?, &self.endpoint)
    }
}

#[async_trait(?Send)]
impl Home for Server {
    fn is_idle(&self) -> bool {
        self.outbox.is_empty()
    }

    async fn flush(&self, op: &Op) -> Result<()> {
        self.send_owed(op, |_| true).await
    }

    fn unsaved(&self, _: &Cache) -> Option<String> {
        self.outbox.unsaved()
    }

    fn requeue(&self, op: &Op, unsaved: &str) -> Result<()> {
        self.owe_again(op, unsaved)
    }

    async fn forward(&self, op: &Op, route: Route, request: &dyn Fn() -> String) -> Option<Result<Value>> {
        Some(async { self.call(op, &route, json::parse(&request())?).await }.await)
    }

    async fn plan(&self, op: &Op, call: &ModelCall<'_>) -> Result<Plan> {
        turn::plan(self, op, call).await
    }

    async fn close(
        &self,
        op: &Op,
        scope: &Scope,
        turn_id: &str,
        answer: &Answer,
        repaired: Option<Position>,
    ) -> Result<()> {
        turn::close(self, op, scope, turn_id, answer, repaired).await
    }

    async fn context_for(&self, op: &Op, request: &ContextForRequest) -> Result<Context> {
        turn::context_for(self, op, request).await
    }

    /// Calls are matched on this side, so that their arguments never leave. After a failure the scope keeps only
    /// its holds, since any directive may have been forgotten.
    async fn load_directives(&self, op: &Op, scope: &Scope, cached: &CachedScope) -> Result<()> {
        let listed =
            self.call(op, &Route::new("listDirectives", Reach::Directives), json!({ "scope": scope })).await;
        let copy = &mut cached.state.borrow_mut().directives;
        let holds: Vec<_> =
            std::mem::take(copy).iter().filter(|it| it.hold && listed.is_err()).cloned().collect();
        holds.into_iter().for_each(|hold| copy.insert(Rc::new(hold)));
        let Directives { directives } = json::from_value(&listed?).map_err(|_| reply::wrong_shape())?;
        directives.into_iter().for_each(|directive| copy.insert(Rc::new(directive)));
        Ok(())
    }
}
