//! Compiles and links the component, once for the whole process.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::Duration;
use std::{fs, process, thread};

use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::error::Context;
use wasmtime::{Config, Engine, Result};

use crate::State;
use crate::bindings::PluginPre;
use crate::wit::{hooks, http, observer, store};

/// How often a running guest is checked against its deadline.
pub(crate) const TICK: Duration = Duration::from_millis(10);

/// The compiled component. Clones share it.
#[derive(Clone)]
pub struct Runtime(pub PluginPre<State>);

impl Runtime {
    /// Loads the component at `path`. Its machine code is kept in `cache`, which only this user may write to.
    pub fn new(path: &Path, cache: &Path) -> Result<Self> {
        Self::with_config(&mut Config::new(), path, cache)
    }

    /// The same, with your own settings for wasmtime.
    pub fn with_config(config: &mut Config, path: &Path, cache: &Path) -> Result<Self> {
        let engine = Engine::new(config.epoch_interruption(true))?;
        let wasm = fs::read(path).with_context(|| format!("Cannot read {}", path.display()))?;
        let component = compile(&engine, &wasm, cache)?;

        let mut linker = Linker::<State>::new(&engine);
        wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
        store::add_to_linker::<_, HasSelf<dyn store::Host + Send>>(&mut linker, |it| &mut *it.imports.store)?;
        http::add_to_linker::<_, HasSelf<dyn http::Host + Send>>(&mut linker, |it| &mut *it.imports.http)?;
        hooks::add_to_linker::<_, HasSelf<dyn hooks::Host + Send>>(&mut linker, |it| &mut *it.imports.hooks)?;
        observer::add_to_linker::<_, HasSelf<dyn observer::Host + Send>>(&mut linker, |it| {
            &mut *it.imports.observer
        })?;

        let ticking = engine.weak();
        thread::spawn(move || {
            while ticking.upgrade().map(|engine| engine.increment_epoch()).is_some() {
                thread::sleep(TICK);
            }
        });
        Ok(Self(PluginPre::new(linker.instantiate_pre(&component)?)?))
    }
}

fn compile(engine: &Engine, wasm: &[u8], cache: &Path) -> Result<Component> {
    let mut hasher = DefaultHasher::new();
    (wasm, engine.precompile_compatibility_hash()).hash(&mut hasher);
    let compiled = cache.join(format!("carryover-{:016x}.cwasm", hasher.finish()));
    if !compiled.exists() {
        // Another process must never see half a file.
        let partial = compiled.with_extension(process::id().to_string());
        fs::create_dir_all(cache)?;
        fs::write(&partial, engine.precompile_component(wasm)?)?;
        fs::rename(partial, &compiled)?;
    }
    #[expect(unsafe_code, reason = "the file is this engine's own output, and is never changed in place")]
    unsafe {
        Component::deserialize_file(engine, compiled)
    }
}
