//! The one table of operations. A row that ends with a [`Reach`] is served over HTTP, and no other is.

use std::pin::Pin;
use std::task::{self, Poll};

use pin_project_lite::pin_project;

use super::*;
use crate::json::{self, ToJson, Value};
use crate::runtime::Op;
use crate::server::{Reach, Route};
use crate::{Digest, Result, ops, remote, server, turn};

type Answering<'a> = Pin<Box<dyn Future<Output = Result<Response>> + 'a>>;

pin_project! {
    /// An operation, and the variant that names its answer. Boxed one by one they make less code than one state
    /// machine for them all.
    struct Named<Flow, Name> {
        #[pin]
        flow: Flow,
        name: Name,
    }
}

impl<T, Flow: Future<Output = Result<T>>, Name: Fn(T) -> Response> Future for Named<Flow, Name> {
    type Output = Result<Response>;

    fn poll(self: Pin<&mut Self>, context: &mut task::Context) -> Poll<Self::Output> {
        let this = self.project();
        this.flow.poll(context).map_ok(this.name)
    }
}

/// `perform!(op, Recall(request))` runs that operation, here or on the server, and gives its answer.
macro_rules! perform {
    ($op:expr, $name:ident($request:expr)) => {
        match $crate::api::Request::$name($request).run($op).await {
            Ok($crate::api::Response::$name(answer)) => Ok(answer),
            Ok(_) => Err($crate::Error::invalid("The answer is another operation's.")),
            Err(error) => Err(error),
        }
    };
}
pub(crate) use perform;

macro_rules! operations {
    ($($(#[doc = $doc:literal])* $name:ident($request:ty) -> $response:ty = $run:path $(, $reach:ident)?;)*) => {
        /// Something to do, by name: `{ "recall": { … } }` in JSON.
        #[derive(Clone, Debug, crate::json::ToJson, crate::json::FromJson)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "OperationRequest"))]
        #[serde(rename_all = "camelCase")]
        pub enum Request {
            $($(#[doc = $doc])* $name($request),)*
        }

        /// The answer to the request of the same name.
        #[derive(Clone, Debug, PartialEq, crate::json::ToJson)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "OperationResponse"))]
        #[serde(rename_all = "camelCase")]
        pub enum Response {
            $($name($response),)*
        }

        /// The operations that are served: each one's variant name, and whose memory it touches.
        pub(crate) const SERVED: &[(&str, Reach)] = &[$($((stringify!($name), Reach::$reach),)?)*];

        #[cfg(feature = "openapi")]
        pub(crate) fn describe(paths: &mut server::openapi::Paths) {
            $(paths.add::<$request, $response>(stringify!($name), &[$($doc),*]);)*
        }

        impl Request {
            pub(crate) fn run<'a>(&'a self, op: &'a Op) -> Answering<'a> {
                if let Some((route, body, read)) = op.config().is_remote().then(|| self.forwarded()).flatten() {
                    return Box::pin(remote::forward(op, route, body, read));
                }
                match self {
                    $(Self::$name(request) => Box::pin(Named { flow: $run(op, request), name: Response::$name }),)*
                }
            }

            /// What to send to a Carryover server, unless the operation is worked out on this side.
            fn forwarded(&self) -> Option<(Route, Value, remote::Reader)> {
                let (name, body, read): (_, &dyn ToJson, remote::Reader) = match self {
                    $($(Self::$name(request) if const { Reach::$reach.is_forwarded() } => {
                        (stringify!($name), request, |answer| json::from_value(answer).map(Response::$name))
                    })?)*
                    _ => return None,
                };
                Some((Route::of(name)?, Value::of(body), read))
            }
        }
    };
}

operations! {
    /// Stores text verbatim, with secrets masked.
    Remember(RememberRequest) -> Remembered = ops::remember::remember, Scope;
    /// Stores what the write policy keeps of some messages.
    Capture(CaptureRequest) -> Captured = ops::capture::capture, Scope;
    /// Searches a scope.
    Recall(RecallRequest) -> Recall = ops::recall::recall, Scope;
    /// Fits recalled memories into a budget.
    BuildContext(BuildContextRequest) -> Context = ops::recall::build_context, Nothing;
    /// Recalls for a conversation, and fits the result into a budget.
    ContextFor(ContextForRequest) -> Context = ops::recall::context_for, Composed;
    /// Adds memory to a conversation, and queues the user's half. It reports failures and never returns one.
    BeginTurn(BeginTurnRequest) -> BegunTurn = turn::begin_turn, Composed;
    /// Ends a turn, and queues the assistant's half. It reports failures and never returns one.
    FinishTurn(FinishTurnRequest) -> () = turn::finish_turn, Composed;
    /// Replaces a memory's text, and keeps the history.
    Revise(ReviseRequest) -> Revised = ops::revise::revise, Scope;
    /// Erases a memory or a directive.
    Forget(ForgetRequest) -> Forgotten = ops::forget::forget, Scope;
    /// Erases a scope.
    ForgetAll(ScopeRequest) -> Forgotten = ops::forget::forget_all, Scope;
    /// Erases a user, in every workspace.
    ForgetUser(ForgetUserRequest) -> Forgotten = ops::forget::forget_user, Tenant;
    /// Erases a tenant.
    ForgetTenant(ForgetTenantRequest) -> Forgotten = ops::forget::forget_tenant, Tenant;
    /// Gives everything that a scope knows.
    Export(ExportRequest) -> Exported = ops::export::export, Scope;
    /// Adds an export to a scope, all or nothing.
    Import(ImportRequest) -> Imported = ops::import::import, Scope;
    /// Finds near-duplicates, and joins them on request.
    Merge(MergeRequest) -> Merged = ops::merge::merge, Scope;
    /// Stores a lesson or a procedure. An exact repeat gives the existing one.
    AddDirective(AddDirectiveRequest) -> AddedDirective = ops::directives::add, Scope;
    /// Lists a scope's directives.
    ListDirectives(ScopeRequest) -> Directives = ops::directives::list, Directives;
    /// Finds the directives that a tool call or some symbols fire.
    RecallDirectives(RecallDirectivesRequest) -> RecalledDirectives = ops::directives::recall, Composed;
    /// Fits directives into a budget. It needs no store.
    RenderDirectives(RenderDirectivesRequest) -> String = ops::directives::render, Nothing;
    /// Starts a session, or gives the one that is running.
    StartSession(ScopeRequest) -> Session = ops::sessions::start, Scope;
    /// Adds messages to a session.
    AppendSession(AppendRequest) -> Session = ops::sessions::append, Scope;
    /// Gives a session, or null.
    GetSession(ScopeRequest) -> Option<Session> = ops::sessions::get, Scope;
    /// Ends a session.
    EndSession(EndSessionRequest) -> EndedSession = ops::sessions::end, Scope;
    /// Queues a capture durably.
    EnqueueRemember(EnqueueRequest) -> Enqueued = ops::jobs::enqueue, Scope;
    /// Runs the jobs that are due.
    DrainJobs(DrainRequest) -> Jobs = ops::jobs::drain, Scope;
    /// Lists a scope's jobs, failed ones included.
    ListJobs(ScopeRequest) -> Jobs = ops::jobs::list, Scope;
    /// Saves whatever this engine still has queued.
    Flush(()) -> () = ops::upkeep::flush, Engine;

    /// For the backend `carryover`: plans one model call from the text of its conversation.
    PlanTurn(PlanTurnRequest) -> Plan = turn::plan_turn, Composed;
    /// For the backend `carryover`: takes note of the call's answer, and saves the turn before it replies.
    SettleTurn(CloseStepRequest) -> ClosedStep = turn::settle_turn, Composed;

    /// For wrappers: plans one model call.
    OpenStep(OpenStepRequest) -> OpenedStep = turn::open_step;
    /// For wrappers: takes note of its answer.
    CloseStep(CloseStepRequest) -> ClosedStep = turn::close_step;
    /// For wrappers: tells whether a refused call can be mended. It needs no store.
    Repair(RepairRequest) -> Option<Repair> = turn::repair;
    /// For wrappers: a key that every call of one turn shares. It needs no store.
    IdentifyTurn(IdentifyTurnRequest) -> Digest = turn::identify;
    /// For `createHandler`: answers one HTTP request.
    Serve(HttpCall) -> HttpAnswer = server::serve;
    /// For wrappers: plans one call to a vendor's own API, and rewrites its body.
    OpenVendorCall(OpenVendorCallRequest) -> OpenedVendorCall = turn::open_vendor_call;
    /// For wrappers: as `Repair`, for such a call.
    RepairVendorCall(RepairVendorCallRequest) -> Option<VendorRepair> = turn::repair_vendor_call;
    /// For wrappers: as `IdentifyTurn`, for such a call.
    IdentifyVendorCall(VendorCall) -> Digest = turn::identify_vendor_call;
    /// For wrappers: gives the directives that a tool call should bring, and tells whether it is held.
    Advise(AdviceRequest) -> Advice = ops::advice::advise;
    /// For wrappers: gives again the block that went with an earlier tool call.
    ReplayAdvice(AdviceRequest) -> String = ops::advice::replay;
    /// For wrappers: runs a model's call of a memory tool.
    RunMemoryTool(MemoryToolRequest) -> MemoryToolResult = ops::memory_tools::run;
}
