//! The `memory` resource. Each method builds the core's request, and unwraps its response.

use std::cell::RefCell;

use carryover_core::conversation::RawAnswer;
use carryover_core::{ErrorCode, api, json};

use crate::Component;
use crate::convert::{IntoCore, IntoWit};
use crate::driver::{self, Driver, report};
use crate::exported::engine::{Memory as Handle, *};

type Result<T> = std::result::Result<T, Error>;

/// `run!(self.fully, Recall(RecallRequest { scope, query }))` converts each field, and runs the operation.
/// A last `; options` takes the other fields from an optional record.
macro_rules! run {
    ($memory:ident.$how:ident, $name:ident($request:ident { $($field:ident $(: $value:expr)?),* $(; $rest:expr)? })) => {
        (|| {
            let request = api::$request {
                $($field: run!(@field $field $($value)?),)*
                $(..IntoCore::<Option<api::$request>>::into_core($rest)?.unwrap_or_default())?
            };
            driver::run!($memory.0.borrow_mut(), $how, $name(request))
        })()
    };
    (@field $field:ident) => { $field.into_core()? };
    (@field $field:ident $value:expr) => { $value };
}

pub struct Memory(RefCell<Driver>);

impl Guest for Component {
    type Memory = Memory;
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.flush();
    }
}

impl GuestMemory for Memory {
    fn open(config: Config) -> Result<Handle> {
        let config: api::Config = config.into_core()?;
        if config.backend.is_none() && !config.host.contains(&api::Capability::Store) {
            let message = "There is neither a store nor a backend, so nothing would last.";
            return Err(carryover_core::Error::new(ErrorCode::NoStore, message).into());
        }
        Ok(Handle::new(Self(RefCell::new(Driver::new(config)?))))
    }

    fn begin_turn(&self, scope: Scope, messages: String, options: Option<TurnOptions>) -> BegunTurn {
        let (begun, errors) = self.surviving(run!(
            self.promptly,
            BeginTurn(BeginTurnRequest { scope, messages: json::parse_input(&messages)?, options })
        ));
        let (messages, context, turn_id) = match begun {
            Some(turn) => (turn.messages.into_wit(), turn.context, turn.turn_id),
            None => (messages, api::Context::default(), String::new()),
        };
        BegunTurn { messages, context: context.into_wit(), turn_id, errors }
    }

    fn finish_turn(&self, scope: Scope, turn_id: String, assistant_text: Option<String>) {
        run!(self.fully, FinishTurn(FinishTurnRequest { scope, turn_id, assistant_text }))
            .unwrap_or_else(report);
    }

    fn open_call(&self, scope: Scope, call: VendorCall, options: Option<TurnOptions>) -> OpenedCall {
        let (scope, can_repair) = (Some(scope), Some(true));
        let (opened, errors) = self.surviving(run!(
            self.promptly,
            OpenVendorCall(OpenVendorCallRequest {
                scope,
                call,
                options,
                can_repair,
                is_stacked: None,
                started_at: None,
                wrapper: None
            })
        ));
        let api::OpenedVendorCall { body, context, turn_id, fresh } = opened.unwrap_or_default();
        OpenedCall { body, context: context.into_wit(), turn_id, fresh, errors }
    }

    fn close_call(&self, scope: Scope, turn_id: String, outcome: CallOutcome) -> bool {
        let CallOutcome { reply, repaired, unedited } = outcome;
        let marked = |answer| if unedited { RawAnswer::Unedited(Box::new(answer)) } else { answer };
        let (scope, answer) = (Some(scope), reply.map(RawAnswer::Vendor).map(marked));
        let closed =
            run!(self.fully, CloseStep(CloseStepRequest { scope, turn_id, answer: answer, repaired }));
        closed.map_err(report).is_ok_and(|closed| closed.finished)
    }

    fn catch_up(&self) {
        self.0.borrow_mut().catch_up();
    }

    fn flush(&self) {
        driver::run!(self.0.borrow_mut(), fully, Flush(())).unwrap_or_else(report);
    }

    fn recall(
        &self,
        scope: Scope,
        query: String,
        options: Option<RecallOptions>,
    ) -> Result<Vec<RecalledMemory>> {
        Ok(run!(self.promptly, Recall(RecallRequest { scope, query; options }))?.memories.into_wit())
    }

    fn build_context(
        &self,
        memories: Vec<RecalledMemory>,
        token_budget: Option<u32>,
        output: Output,
    ) -> Result<Context> {
        let (recall, output) = (api::Recall { memories: memories.into_core()? }, Some(output));
        Ok(run!(self.promptly, BuildContext(BuildContextRequest { recall: recall, token_budget, output }))?
            .into_wit())
    }

    fn context_for(
        &self,
        scope: Scope,
        messages: String,
        options: Option<ContextOptions>,
    ) -> Result<Context> {
        Ok(run!(self.promptly, ContextFor(ContextForRequest { scope, messages; options }))?.into_wit())
    }

    fn explain(
        &self,
        scope: Scope,
        messages: String,
        options: Option<ContextOptions>,
    ) -> Result<Explanation> {
        Ok(run!(self.fully, Explain(ContextForRequest { scope, messages; options }))?.into_wit())
    }

    fn list(&self, scope: Scope, options: Option<ListOptions>) -> Result<Listed> {
        Ok(run!(self.fully, List(ListRequest { scope; options }))?.into_wit())
    }

    fn get(&self, scope: Scope, memory_id: String) -> Result<MemoryRecord> {
        Ok(run!(self.fully, Get(MemoryRequest { scope, memory_id }))?.memory.into_wit())
    }

    fn remember(
        &self,
        scope: Scope,
        memories: Vec<NewMemory>,
        idempotency_key: Option<String>,
    ) -> Result<Vec<MemoryRecord>> {
        let memories = Some(memories);
        let remembered = run!(
            self.fully,
            Remember(RememberRequest {
                scope,
                memories,
                idempotency_key,
                text: None,
                metadata: None,
                expires_at: None,
                age_ms: None
            })
        )?;
        Ok(remembered.memories.into_wit())
    }

    fn capture(
        &self,
        scope: Scope,
        messages: Vec<Message>,
        idempotency_key: Option<String>,
    ) -> Result<Captured> {
        Ok(run!(
            self.fully,
            Capture(CaptureRequest { scope, messages, idempotency_key, queued_at: None, age_ms: None })
        )?
        .into_wit())
    }

    fn revise(
        &self,
        scope: Scope,
        memory_id: String,
        correction: Correction,
        idempotency_key: Option<String>,
    ) -> Result<MemoryRecord> {
        let revised = run!(
            self.fully,
            Revise(ReviseRequest { scope, memory_id, idempotency_key; Some(correction) })
        )?;
        Ok(revised.memory.into_wit())
    }

    fn merge(&self, scope: Scope, dry_run: bool) -> Result<Vec<Cluster>> {
        Ok(run!(self.fully, Merge(MergeRequest { scope, dry_run: Some(dry_run) }))?.clusters.into_wit())
    }

    fn withdraw(&self, scope: Scope, memory_id: String) -> Result<MemoryRecord> {
        Ok(run!(self.fully, Withdraw(MemoryRequest { scope, memory_id }))?.memory.into_wit())
    }

    fn restore(&self, scope: Scope, memory_id: String) -> Result<MemoryRecord> {
        Ok(run!(self.fully, Restore(MemoryRequest { scope, memory_id }))?.memory.into_wit())
    }

    fn forget(&self, scope: Scope, memory_id: String) -> Result<u32> {
        Ok(run!(self.fully, Forget(ForgetRequest { scope, memory_id }))?.forgotten)
    }

    fn forget_session(&self, scope: Scope) -> Result<u32> {
        Ok(run!(self.fully, ForgetSession(ScopeRequest { scope }))?.forgotten)
    }

    fn forget_all(&self, scope: Scope) -> Result<u32> {
        Ok(run!(self.fully, ForgetAll(ScopeRequest { scope }))?.forgotten)
    }

    fn forget_user(&self, user_id: String, tenant_id: Option<String>) -> Result<u32> {
        Ok(run!(self.fully, ForgetUser(ForgetUserRequest { user_id, tenant_id }))?.forgotten)
    }

    fn forget_tenant(&self, tenant_id: String) -> Result<u32> {
        Ok(run!(self.fully, ForgetTenant(ForgetTenantRequest { tenant_id }))?.forgotten)
    }

    fn add_directive(&self, scope: Scope, directive: NewDirective) -> Result<Directive> {
        let NewDirective { kind, text, triggers, because, steps, hold } = directive;
        let (steps, hold) = (Some(steps), Some(hold));
        let added = run!(
            self.fully,
            AddDirective(AddDirectiveRequest { scope, kind, text, triggers, because, steps, hold })
        )?;
        Ok(added.directive.into_wit())
    }

    fn list_directives(&self, scope: Scope) -> Result<Vec<Directive>> {
        Ok(run!(self.fully, ListDirectives(ScopeRequest { scope }))?.directives.into_wit())
    }

    fn recall_directives(&self, query: DirectiveQuery) -> Result<RecalledDirectives> {
        Ok(driver::run!(self.0.borrow_mut(), promptly, RecallDirectives(query.into_core()?))?.into_wit())
    }

    fn advise(
        &self,
        recall: DirectiveQuery,
        texts: Vec<String>,
        parallel: Option<ParallelCall>,
    ) -> Result<Advice> {
        Ok(run!(self.promptly, Advise(AdviceRequest { recall, texts: Some(texts); parallel }))?.into_wit())
    }

    fn run_tool(
        &self,
        scope: Scope,
        name: String,
        input: String,
        options: Option<ToolOptions>,
    ) -> Result<String> {
        let result =
            run!(self.fully, RunMemoryTool(MemoryToolRequest { scope, name, input: input.into(); options }))?;
        Ok(json::to_string(&result))
    }

    fn export(&self, scope: Scope, options: ExportOptions) -> Result<ExportDocument> {
        match self.exported(scope, options, ExportFormat::Json)? {
            api::Exported::Document(document) => Ok(document.into_wit()),
            api::Exported::Markdown(_) => Err(driver::no_answer().into()),
        }
    }

    fn import(&self, scope: Scope, document: ExportDocument) -> Result<Imported> {
        let document: api::ExportDocument = document.into_core()?;
        self.import_file(scope, json::to_string(&document), None)
    }

    fn export_file(&self, scope: Scope, options: ExportOptions, format: ExportFormat) -> Result<String> {
        Ok(match self.exported(scope, options, format)? {
            api::Exported::Document(document) => json::to_string(&document),
            api::Exported::Markdown(page) => page,
        })
    }

    fn import_file(
        &self,
        scope: Scope,
        contents: String,
        options: Option<ImportOptions>,
    ) -> Result<Imported> {
        let data = json::parse(&json::to_string(&contents))?;
        let (from, dry_run) = options.map_or((None, None), |it| (it.from, it.dry_run));
        Ok(run!(self.fully, Import(ImportRequest { scope, data: data, from, dry_run, age_ms: None }))?
            .into_wit())
    }

    fn start_session(&self, scope: Scope) -> Result<Session> {
        Ok(run!(self.fully, StartSession(ScopeRequest { scope }))?.into_wit())
    }

    fn append_session(&self, scope: Scope, messages: Vec<Message>) -> Result<Session> {
        Ok(run!(self.fully, AppendSession(AppendRequest { scope, messages }))?.into_wit())
    }

    fn get_session(&self, scope: Scope) -> Result<Option<Session>> {
        Ok(run!(self.fully, GetSession(ScopeRequest { scope }))?.into_wit())
    }

    fn end_session(&self, scope: Scope, archive: Archive) -> Result<EndedSession> {
        let archive = Some(archive);
        Ok(run!(self.fully, EndSession(EndSessionRequest { scope, archive }))?.into_wit())
    }

    fn enqueue_remember(
        &self,
        scope: Scope,
        messages: Vec<Message>,
        idempotency_key: String,
        reason: Option<String>,
    ) -> Result<Job> {
        let enqueued =
            run!(self.fully, EnqueueRemember(EnqueueRequest { scope, messages, idempotency_key, reason }))?;
        Ok(enqueued.job.into_wit())
    }

    fn drain_jobs(&self, scope: Option<Scope>, max_jobs: Option<u32>) -> Result<Vec<Job>> {
        Ok(run!(self.fully, DrainJobs(DrainRequest { scope, max_jobs }))?.jobs.into_wit())
    }

    fn list_jobs(&self, scope: Scope) -> Result<Vec<Job>> {
        Ok(run!(self.fully, ListJobs(ScopeRequest { scope }))?.jobs.into_wit())
    }
}

impl Memory {
    /// A turn's answer, if it has one, and all that went wrong.
    fn surviving<T>(&self, outcome: carryover_core::Result<T>) -> (Option<T>, Vec<Error>) {
        let mut errors = std::mem::take(&mut self.0.borrow_mut().survived);
        if let Err(error) = &outcome {
            report(error.clone());
            errors = vec![error.clone()];
        }
        (outcome.ok(), errors.into_wit())
    }

    fn exported(&self, scope: Scope, options: ExportOptions, format: ExportFormat) -> Result<api::Exported> {
        let (include_sessions, include_history) =
            (Some(options.include_sessions), Some(options.include_history));
        let format = Some(format);
        Ok(run!(self.fully, Export(ExportRequest { scope, include_sessions, include_history, format }))?)
    }
}
