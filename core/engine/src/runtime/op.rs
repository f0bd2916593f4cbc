//! An operation's handle on the world: the time, the settings, and the channel for its effects.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use carryover_meaning::Table;
use carryover_model::api::{Capability, Config, Scope};
use carryover_model::{Effect, Error, ErrorCode, Notice, Reply, Result};
use carryover_text::time::SECOND;
use carryover_text::{Digest, Timestamp};

use crate::Home;
use crate::storage::{Cache, CachedScope};

type Flow = Pin<Box<dyn Future<Output = ()>>>;
type Chore = Box<dyn FnOnce(Op) -> Flow>;

/// What all of an engine's operations share.
pub struct Instance {
    config: Config,
    pub cache: Cache,
    pub home: Box<dyn Home>,
    rng: RefCell<fastrand::Rng>,
}

impl Instance {
    pub fn new(config: Config, home: Box<dyn Home>, seed: u64, table: Option<Table>) -> Self {
        let (cache, rng) = (Cache::new(config.cache_bytes(), table), fastrand::Rng::with_seed(seed).into());
        Self { config, cache, home, rng }
    }
}

/// What passes between one task and its engine.
#[derive(Default)]
struct Channel {
    started_at: Timestamp,
    now: Cell<Timestamp>,
    effect: Cell<Option<(Effect, u32)>>,
    performer: Cell<Option<(&'static str, ErrorCode)>>,
    reply: Cell<Option<Reply>>,
    reported: Cell<bool>,
    notices: RefCell<Vec<Notice>>,
    chores: RefCell<Vec<Chore>>,
}

/// One running operation.
#[derive(Clone)]
pub struct Op {
    instance: Rc<Instance>,
    channel: Rc<Channel>,
    deadline: Option<Timestamp>,
    is_discreet: bool,
}

impl Op {
    pub fn new(instance: Rc<Instance>, now: Timestamp) -> Self {
        let channel = Channel { started_at: now, now: Cell::new(now), ..Channel::default() };
        Self { instance, channel: Rc::new(channel), deadline: None, is_discreet: false }
    }

    /// Runs what was put off with [`Self::later`].
    pub async fn run_chores(&self) {
        while let chores = self.channel.chores.take()
            && !chores.is_empty()
        {
            for chore in chores {
                chore(self.clone()).await;
            }
        }
    }

    pub fn deliver(&self, now: Timestamp, reply: Reply) {
        self.channel.now.set(now);
        self.channel.reply.set(Some(reply));
    }

    /// The effect that it waits for, and how many milliseconds that may take.
    pub fn take_effect(&self) -> Option<(Effect, u32)> {
        self.channel.effect.take()
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.channel.notices.take()
    }

    pub fn now(&self) -> Timestamp {
        self.channel.now.get()
    }

    pub fn started_at(&self) -> Timestamp {
        self.channel.started_at
    }

    pub fn config(&self) -> &Config {
        &self.instance.config
    }

    pub fn has(&self, capability: Capability) -> bool {
        let reads_messages = matches!(capability, Capability::Embed | Capability::Mask);
        self.config().has(capability) && !(self.is_discreet && reads_messages)
    }

    /// The same operation. If `is_private`, its message must not leave the core, so it has no hook that would read it.
    pub fn discreet(&self, is_private: bool) -> Self {
        Self { is_discreet: is_private, ..self.clone() }
    }

    pub fn is_discreet(&self) -> bool {
        self.is_discreet
    }

    pub fn cache(&self) -> &Cache {
        &self.instance.cache
    }

    /// What the cache has of a scope, whose ids it checks.
    pub fn cached(&self, scope: &Scope) -> Result<Rc<CachedScope>> {
        Ok(self.cache().scope(&scope.key()?))
    }

    pub fn home(&self) -> &dyn Home {
        &*self.instance.home
    }

    /// Refuses an `operation` whose write would be acknowledged and then lost with the instance.
    pub fn require_store(&self, operation: &str) -> Result<()> {
        if !self.home().is_per_instance() {
            return Ok(());
        }
        Err(Error::new(ErrorCode::NoStore, &format!("`{operation}` needs a store beside the backend.")))
    }

    pub fn random(&self) -> u64 {
        self.instance.rng.borrow_mut().u64(..)
    }

    pub fn new_id(&self) -> String {
        Digest::from_bits(self.random()).to_string()
    }

    /// The same operation, with all its effects to be over by `deadline`.
    pub fn until(&self, deadline: Timestamp) -> Self {
        Self { deadline: Some(deadline), ..self.clone() }
    }

    /// The same, by this many milliseconds from now.
    pub fn within(&self, millis: i64) -> Self {
        self.until(self.now() + millis)
    }

    /// The same, within `timeoutMs` of when the host began its call, which may be before the core heard of it.
    pub fn on_deadline(&self, started_at: Option<i64>) -> Self {
        self.until(started_at.map_or(self.now(), Timestamp).min(self.now()) + self.config().timeout())
    }

    /// How long the next effect may take. Off a turn's path there is time for a slow disk or a cold database.
    pub fn time_left(&self) -> i64 {
        self.deadline.map_or((self.config().timeout() * 10).max(2 * SECOND), |deadline| deadline - self.now())
    }

    /// Has the host perform an effect, and gives what `expected` finds in the reply. It must be awaited at once.
    pub fn ask<T>(
        &self,
        effect: Effect,
        expected: fn(&mut Reply) -> Option<T>,
    ) -> impl Future<Output = Result<T>> {
        self.request(effect, self.time_left());
        poll_fn(move |_| {
            self.reply().map(|mut reply| expected(&mut reply).ok_or_else(|| self.failure(reply)))
        })
    }

    /// It must be awaited at once.
    pub fn sleep(&self, millis: u32) -> impl Future<Output = ()> {
        self.request(Effect::Sleep(millis), i64::from(millis) + 10 * SECOND);
        poll_fn(|_| self.reply().map(drop))
    }

    /// Waits in the background. False if the host ended the wait early, and wants no more tries.
    pub async fn linger(&self, millis: u32) -> bool {
        let op = self.within(i64::from(millis) + 10 * SECOND);
        crate::ask!(op, Linger(millis)).await.unwrap_or(false)
    }

    fn request(&self, effect: Effect, timeout: i64) {
        self.channel.performer.set(Some(effect.performer()));
        if timeout <= 0 {
            return self.channel.reply.set(Some(Reply::TimedOut(())));
        }
        // JavaScript timers overflow past 31 bits.
        self.channel.effect.set(Some((effect, timeout.min(i32::MAX.into()) as u32)));
    }

    fn reply(&self) -> Poll<Reply> {
        self.channel.reply.take().map_or(Poll::Pending, Poll::Ready)
    }

    fn failure(&self, reply: Reply) -> Error {
        reply.into_error(self.channel.performer.take().unwrap_or(("The host", ErrorCode::HookFailed)))
    }

    /// Runs `chore` once the caller's answer is ready, with no deadline, and reports its failure.
    /// The answer leaves with the chore's first effect, so slow work should start with a sleep.
    pub fn later(&self, chore: impl AsyncFnOnce(&Op) -> Result<()> + 'static) {
        self.channel.chores.borrow_mut().push(Box::new(|op| {
            Box::pin(async move {
                op.or_report(chore(&op).await);
            })
        }));
    }

    /// Tells `onError` of a failure that the operation survives.
    pub fn or_report<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    pub fn report(&self, error: Error) {
        self.channel.reported.set(true);
        self.notify(Notice::Error(error));
    }

    pub fn has_reported(&self) -> bool {
        self.channel.reported.get()
    }

    pub(super) fn notify(&self, notice: Notice) {
        self.channel.notices.borrow_mut().push(notice);
    }
}

/// `ask!(op, Read(input))` performs that effect, and gives the reply of the same name.
#[macro_export]
macro_rules! ask {
    ($op:expr, $name:ident($input:expr)) => {
        $op.ask(carryover_model::Effect::$name($input), |reply| match reply {
            carryover_model::Reply::$name(value) => Some(std::mem::take(value)),
            _ => None,
        })
    };
}
