//! The `memory` resource. Each method builds the core's request, and unwraps its response.

use std::cell::RefCell;

use carryover_core::{ErrorCode, api, json};

use crate::Component;
use crate::convert::{IntoCore, IntoWit};
use crate::driver::{self, Driver, report};
use crate::exported::engine::{Memory as Handle, *};

type Result<T> = std::result::Result<T, Error>;

/// `run!(self.fully, Recall(RecallRequest { scope, query }))` converts each field, and runs the operation.
macro_rules! run {
    ($memory:ident.$how:ident, $name:ident($request:ident { $($field:ident $(: $value:expr)?),* })) => {
        (|| {
            let request = api::$request { $($field: run!(@field $field $($value)?)),* };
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

    fn begin_turn(
        &self,
        scope: Scope,
        messages: Vec<ChatMessage>,
        options: Option<TurnOptions>,
    ) -> BegunTurn {
        let begun = run!(
            self.promptly,
            BeginTurn(BeginTurnRequest { scope, messages: messages.clone().into_core()?, options })
        );
        let mut errors = std::mem::take(&mut self.0.borrow_mut().survived);
        let (messages, context, turn_id) = match begun {
            Ok(turn) => (turn.messages.into_wit(), turn.context, turn.turn_id),
            Err(error) => {
                report(error.clone());
                errors.push(error);
                (messages, api::Context::default(), String::new())
            }
        };
        BegunTurn { messages, context: context.into_wit(), turn_id, errors: errors.into_wit() }
    }

    fn finish_turn(&self, scope: Scope, turn_id: String, assistant_text: Option<String>) {
        run!(self.fully, FinishTurn(FinishTurnRequest { scope, turn_id, assistant_text }))
            .unwrap_or_else(report);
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
        limit: Option<u32>,
        retrieval_profile: Option<RetrievalProfile>,
    ) -> Result<Vec<RecalledMemory>> {
        let recall = run!(self.promptly, Recall(RecallRequest { scope, query, limit, retrieval_profile }))?;
        Ok(recall.memories.into_wit())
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
        messages: Vec<ChatMessage>,
        token_budget: Option<u32>,
        retrieval_profile: Option<RetrievalProfile>,
    ) -> Result<Context> {
        let context = run!(
            self.promptly,
            ContextFor(ContextForRequest { scope, messages, token_budget, retrieval_profile })
        )?;
        Ok(context.into_wit())
    }

    fn remember(
        &self,
        scope: Scope,
        memories: Vec<NewMemory>,
        idempotency_key: Option<String>,
    ) -> Result<Vec<MemoryRecord>> {
        let memories = Some(memories);
        let remembered =
            run!(self.fully, Remember(RememberRequest { scope, memories, text: None, idempotency_key }))?;
        Ok(remembered.memories.into_wit())
    }

    fn capture(
        &self,
        scope: Scope,
        messages: Vec<Message>,
        idempotency_key: Option<String>,
    ) -> Result<Captured> {
        Ok(run!(self.fully, Capture(CaptureRequest { scope, messages, idempotency_key, queued_at: None }))?
            .into_wit())
    }

    fn revise(
        &self,
        scope: Scope,
        memory_id: String,
        Correction { text, reason, evidence }: Correction,
        idempotency_key: Option<String>,
    ) -> Result<MemoryRecord> {
        let revised = run!(
            self.fully,
            Revise(ReviseRequest { scope, memory_id, text, reason, evidence, idempotency_key })
        )?;
        Ok(revised.memory.into_wit())
    }

    fn merge(&self, scope: Scope, dry_run: bool) -> Result<Vec<Cluster>> {
        Ok(run!(self.fully, Merge(MergeRequest { scope, dry_run: Some(dry_run) }))?.clusters.into_wit())
    }

    fn forget(&self, scope: Scope, memory_id: String) -> Result<u32> {
        Ok(run!(self.fully, Forget(ForgetRequest { scope, memory_id }))?.forgotten)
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

    fn advise(&self, query: DirectiveQuery, texts: Vec<String>) -> Result<Advice> {
        let request =
            api::AdviceRequest { recall: query.into_core()?, texts: Some(texts), ..Default::default() };
        Ok(driver::run!(self.0.borrow_mut(), promptly, Advise(request))?.into_wit())
    }

    fn export(&self, scope: Scope, options: ExportOptions) -> Result<ExportDocument> {
        match self.exported(scope, options, ExportFormat::Json)? {
            api::Exported::Document(document) => Ok(document.into_wit()),
            api::Exported::Markdown(_) => Err(driver::no_answer().into()),
        }
    }

    fn import(&self, scope: Scope, document: ExportDocument) -> Result<Imported> {
        let document: api::ExportDocument = document.into_core()?;
        self.import_file(scope, json::to_string(&document))
    }

    fn export_file(&self, scope: Scope, options: ExportOptions, format: ExportFormat) -> Result<String> {
        Ok(match self.exported(scope, options, format)? {
            api::Exported::Document(document) => json::to_string(&document),
            api::Exported::Markdown(page) => page,
        })
    }

    fn import_file(&self, scope: Scope, contents: String) -> Result<Imported> {
        let data = json::parse(&json::to_string(&contents))?;
        Ok(run!(self.fully, Import(ImportRequest { scope, data: data }))?.into_wit())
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
    fn exported(&self, scope: Scope, options: ExportOptions, format: ExportFormat) -> Result<api::Exported> {
        let (include_sessions, include_history) =
            (Some(options.include_sessions), Some(options.include_history));
        let format = Some(format);
        Ok(run!(self.fully, Export(ExportRequest { scope, include_sessions, include_history, format }))?)
    }
}
