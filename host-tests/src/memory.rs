//! One memory in an instance of its own, which is made again after a trap.

use std::time::Duration;

use wasmtime::component::{ResourceAny, ResourceTable};
use wasmtime::{Store, StoreLimits, StoreLimitsBuilder, UpdateDeadline};
use wasmtime_wasi::{WasiCtxView, WasiView};

use crate::bindings::Plugin;
use crate::runtime::TICK;
use crate::wit::errors::{Error, Problem};
use crate::wit::settings::Config;
use crate::{Imports, Runtime};

/// What a guest may use. Past either limit, it traps.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The size of its linear memory. Default: 512 MiB.
    pub memory_bytes: usize,
    /// How long it may compute in one call. Time in imports does not count. Default: 10 seconds.
    pub compute: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory_bytes: 512 << 20, compute: Duration::from_secs(10) }
    }
}

/// What the host keeps for one instance.
pub struct State {
    pub(crate) imports: Imports,
    table: ResourceTable,
    memory_limit: StoreLimits,
    compute_left: Duration,
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.imports.wasi, table: &mut self.table }
    }
}

/// A Carryover memory. Begin a [`Turn`](crate::Turn) or a [`ModelCall`](crate::ModelCall) on it, or use [`call!`](crate::call).
pub struct Memory {
    /// These apply from the next call for `compute`, and from the next instance for `memory_bytes`.
    pub limits: Limits,
    runtime: Runtime,
    config: Config,
    store: Store<State>,
    /// None between a trap and the next call.
    instance: Option<(Plugin, ResourceAny)>,
}

impl Memory {
    /// Starts an instance, and opens a memory in it.
    pub fn open(runtime: &Runtime, config: Config, imports: Imports, limits: Limits) -> Result<Self, Error> {
        let store = new_store(runtime, imports, limits);
        let mut memory = Self { limits, runtime: runtime.clone(), config, store, instance: None };
        memory.enter(|_, _, _| Ok(()))?;
        Ok(memory)
    }

    /// Calls into the guest, and turns a trap into an error.
    pub fn enter<T>(
        &mut self,
        call: impl FnOnce(&Plugin, &mut Store<State>, ResourceAny) -> wasmtime::Result<T>,
    ) -> Result<T, Error> {
        self.store.data_mut().compute_left = self.limits.compute;
        self.store.set_epoch_deadline(1);
        let (plugin, handle) = match self.instance.take() {
            Some(instance) => instance,
            None => self.start().map_err(|trap| self.discard(&trap))??,
        };
        let answer = call(&plugin, &mut self.store, handle).map_err(|trap| self.discard(&trap))?;
        self.instance = Some((plugin, handle));
        Ok(answer)
    }

    /// Calls into the guest for a turn, which goes on after a trap. The observer hears of that.
    pub(crate) fn reporting<T>(
        &mut self,
        call: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        call(self).inspect_err(|trap| self.report(trap.clone()))
    }

    fn report(&mut self, error: Error) {
        self.store.data_mut().imports.observer.on_error(error);
    }

    fn start(&mut self) -> wasmtime::Result<Result<(Plugin, ResourceAny), Error>> {
        let plugin = self.runtime.0.instantiate(&mut self.store)?;
        let opened = plugin.carryover_memory_engine().memory().call_open(&mut self.store, &self.config)?;
        Ok(opened.map(|handle| (plugin, handle)))
    }

    /// Nothing in an instance can be trusted after a trap. The store is the truth, so a fresh one will do.
    fn discard(&mut self, trap: &wasmtime::Error) -> Error {
        let imports = std::mem::take(&mut self.store.data_mut().imports);
        self.store = new_store(&self.runtime, imports, self.limits);
        Error::Trapped(Problem {
            message: format!("The component trapped: {}.", trap.root_cause()),
            hint: "Try again. If it recurs, raise the host's limits.".into(),
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if self.instance.is_some() {
            self.enter(|_, store, handle| handle.resource_drop(store))
                .unwrap_or_else(|trap| self.report(trap));
        }
    }
}

fn new_store(runtime: &Runtime, imports: Imports, limits: Limits) -> Store<State> {
    let memory_limit =
        StoreLimitsBuilder::new().memory_size(limits.memory_bytes).trap_on_grow_failure(true).build();
    let state = State { imports, table: ResourceTable::new(), memory_limit, compute_left: limits.compute };
    let mut store = Store::new(runtime.0.engine(), state);
    store.limiter(|state| &mut state.memory_limit);
    // Only a running guest notices a tick, so however long an import takes, it costs one.
    store.epoch_deadline_callback(|mut store| {
        let left = &mut store.data_mut().compute_left;
        *left = left.saturating_sub(TICK);
        Ok(if left.is_zero() { UpdateDeadline::Interrupt } else { UpdateDeadline::Continue(1) })
    });
    store
}

/// `call!(memory, call_recall(&scope, "tea", None))` calls a method of the `memory` resource.
/// The outer error is a trap.
#[macro_export]
macro_rules! call {
    ($memory:expr, $method:ident($($argument:expr),* $(,)?)) => {
        $memory.enter(|plugin, store, handle| {
            plugin.carryover_memory_engine().memory().$method(store, handle, $($argument),*)
        })
    };
}
