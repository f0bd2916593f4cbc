//! The one table of operations. A row that ends with a [`Reach`] is served over HTTP, and no other is.

use std::pin::Pin;

use carryover_engine::runtime::Op;
use carryover_engine::write::upkeep;
use carryover_engine::{ops, turn};
use carryover_model::api::*;
use carryover_model::{Error, ErrorCode, Reach, Result, Route, json};
use carryover_text::Digest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{memory_tools, server};

/// `answer!(Recall, outcome)` takes the answer of that name out of a `Result<Response>`.
#[macro_export]
macro_rules! answer {
    ($name:ident, $outcome:expr) => {
        $outcome.and_then(|response| match response {
            $crate::api::Response::$name(answer) => Ok(answer),
            _ => Err($crate::Error::invalid("The answer is another operation's.")),
        })
    };
}

type Running<'a> = Pin<Box<dyn Future<Output = Result<Response>> + 'a>>;

/// Reads what the engine's home answered in the engine's place.
fn read_answer<Answer: DeserializeOwned>(answer: &Value) -> Result<Answer> {
    json::from_value(answer)
        .map_err(|_| Error::new(ErrorCode::BackendBadReply, "The backend's reply has the wrong shape."))
}

macro_rules! operations {
    ($($(#[doc = $doc:literal])* $name:ident($request:ty) -> $response:ty = $run:path $(, $reach:ident)?;)*) => {
        /// Something to do, by name: `{ "recall": { … } }` in JSON.
        #[derive(Clone, Debug, Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "OperationRequest"))]
        #[serde(rename_all = "camelCase")]
        pub enum Request {
            $($(#[doc = $doc])* $name($request),)*
        }

        /// The answer to the request of the same name.
        #[derive(Clone, Debug, PartialEq, Serialize)]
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

        /// How a request is handed to a home, and its answer read.
        type Forwarding<'a> = (Route, Box<dyn Fn() -> String + 'a>, fn(&Value) -> Result<Response>);

        impl Request {
            /// Offers the operation to the engine's home, and otherwise runs it here.
            pub(crate) async fn run(&self, op: &Op) -> Result<Response> {
                if let Some((route, body, read)) = self.forwarding()
                    && let Some(answer) = op.home().forward(op, route, &body).await
                {
                    return read(&answer?);
                }
                self.run_here(op).await
            }

            fn forwarding(&self) -> Option<Forwarding<'_>> {
                match self {
                    $($(Self::$name(request) if const { Reach::$reach.is_forwarded() } => Some((
                        Route::new(stringify!($name), Reach::$reach),
                        Box::new(move || json::to_string(request)),
                        |answer| read_answer(answer).map(Response::$name),
                    )),)?)*
                    _ => None,
                }
            }

            /// Each is a function of its own, so that a cold runtime compiles only the one that it runs.
            fn run_here<'a>(&'a self, op: &'a Op) -> Running<'a> {
                match self {
                    $(Self::$name(request) => Box::pin(async { $run(op, request).await.map(Response::$name) }),)*
                }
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
    /// Tells what a turn would show or withhold, and why.
    Explain(ContextForRequest) -> Explanation = ops::explain::explain, Scope;
    /// Gives a page of a scope's memories, newest first.
    List(ListRequest) -> Listed = ops::browse::list, Scope;
    /// Gives one memory.
    Get(MemoryRequest) -> OneMemory = ops::browse::get, Scope;
    /// Takes a memory out of use. It is erased after 30 days, unless it is restored.
    Withdraw(MemoryRequest) -> OneMemory = ops::browse::withdraw, Scope;
    /// Puts a withdrawn memory back in use.
    Restore(MemoryRequest) -> OneMemory = ops::browse::restore, Scope;
    /// Changes a memory, and keeps the history of its text.
    Revise(ReviseRequest) -> Revised = ops::revise::revise, Scope;
    /// Erases a memory or a directive.
    Forget(ForgetRequest) -> Forgotten = ops::forget::forget, Scope;
    /// Erases what only one conversation taught, with its replay records and working state.
    ForgetSession(ScopeRequest) -> Forgotten = ops::forget::forget_session, Scope;
    /// Erases a scope.
    ForgetAll(ScopeRequest) -> Forgotten = ops::forget::forget_all, Scope;
    /// Erases a user, in every workspace.
    ForgetUser(ForgetUserRequest) -> Forgotten = ops::forget::forget_user, Tenant;
    /// Erases a tenant.
    ForgetTenant(ForgetTenantRequest) -> Forgotten = ops::forget::forget_tenant, Tenant;
    /// Gives everything that a scope knows.
    Export(ExportRequest) -> Exported = ops::export::export, Scope;
    /// Adds an export, or another product's file, to a scope.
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
    Flush(()) -> () = upkeep::flush, Engine;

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
    /// For wrappers: a key that every call of one turn shares, or null if it needs no memory. It needs no store.
    IdentifyTurn(OpenStepRequest) -> Option<Digest> = turn::identify;
    /// For drivers: queues again what `Engine::unsaved` gave.
    Requeue(String) -> () = upkeep::requeue;
    /// For drivers: checks a stretch of a long file, and turns it into batches for `Import`. It needs no store.
    ReadImport(ReadImportRequest) -> ImportRead = ops::import::read_import;
    /// For `createHandler`: answers one HTTP request.
    Serve(HttpCall) -> HttpAnswer = server::serve;
    /// For wrappers: plans one call to a vendor's own API, and rewrites its body.
    OpenVendorCall(OpenVendorCallRequest) -> OpenedVendorCall = turn::open_vendor_call;
    /// For wrappers: as `Repair`, for such a call.
    RepairVendorCall(RepairVendorCallRequest) -> Option<VendorRepair> = turn::repair_vendor_call;
    /// For wrappers: as `IdentifyTurn`, for such a call.
    IdentifyVendorCall(OpenVendorCallRequest) -> Option<Digest> = turn::identify_vendor_call;
    /// For wrappers: gives the directives that a tool call should bring, and tells whether it is held.
    Advise(AdviceRequest) -> Advice = ops::advice::advise;
    /// For wrappers: gives again the block that went with an earlier tool call.
    ReplayAdvice(AdviceRequest) -> String = ops::advice::replay;
    /// Runs a model's call of one of the [`MEMORY_TOOLS`].
    RunMemoryTool(MemoryToolRequest) -> MemoryToolResult = memory_tools::run;
}
