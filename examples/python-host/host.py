"""Carryover in Python: the component on the `wasmtime` package."""

import logging
from functools import cache
from pathlib import Path

from wasmtime import Engine, Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker, Record, Variant

ROOT = Path(__file__).resolve().parents[2]
MEMORY_BYTES = 512 << 20
VERSION = "0.2.0"
STORE = ["read", "select", "commit", "list-scopes"]
HOOKS = ["count-tokens", "embed", "extract", "llm", "judge", "mask", "veto"]

log = logging.getLogger("carryover")


class CarryoverError(Exception):
    """A case of the WIT's `error`, such as `store-failed`."""

    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code = code


class Fields(Record):
    """A WIT record. Underscores stand for hyphens, and a field that is not given is `none`."""

    def __init__(self, **fields):
        vars(self).update({name.replace("_", "-"): value for name, value in fields.items()})

    def __getattr__(self, name):
        return None


@cache
def compiled():
    engine = Engine()
    return engine, Component.from_file(engine, ROOT / "dist/carryover.component.wasm")


class Memory:
    """One memory in an instance of its own, which is made again after a trap. Use it from one thread at a time."""

    def __init__(self, store, memory_bytes=MEMORY_BYTES, **config):
        def absent(*_):
            return Variant("other", "this host does not supply it")

        self._config = Fields(host=["store", "select"], **config)
        self._memory_bytes = memory_bytes
        self._handle = None
        self._linker = Linker(compiled()[0])
        self._linker.add_wasip2()
        self._define("store", {name: getattr(store, name.replace("-", "_")) for name in STORE})
        self._define("observer", {"on-error": lambda error: log.warning(_error(error)), "on-span": log.debug})
        self._define("http", {"fetch": absent})
        self._define("hooks", dict.fromkeys(HOOKS, absent))

    def call(self, method, *arguments):
        """Calls a method of the `memory` resource by its WIT name, such as `recall`."""
        return self._enter(lambda: self._invoke("engine", f"[method]memory.{method}", self._handle, *arguments))

    def pure(self, function, *arguments):
        """Calls a function of the `blocks` interface."""
        return self._enter(lambda: self._invoke("blocks", function, *arguments))

    def _enter(self, invoke):
        try:
            if self._handle is None:
                self._start()
            return invoke()
        except WasmtimeError as trap:
            self._handle = None
            raise CarryoverError("trapped", trap) from trap

    def _define(self, interface, functions):
        with self._linker.root() as root, root.add_instance(f"carryover:memory/{interface}@{VERSION}") as instance:
            for name, function in functions.items():
                instance.add_func(name, lambda _store, *arguments, function=function: function(*arguments))

    def _start(self):
        engine, component = compiled()
        self._store = Store(engine)
        self._store.set_wasi(WasiConfig())
        self._store.set_limits(memory_size=self._memory_bytes)
        self._instance = self._linker.instantiate(self._store, component)
        self._handle = self._invoke("engine", "[static]memory.open", self._config)

    def _invoke(self, interface, name, *arguments):
        store, instance = self._store, self._instance
        interface = instance.get_export_index(store, f"carryover:memory/{interface}@{VERSION}")
        function = instance.get_func(store, instance.get_export_index(store, name, interface))
        result = function(store, *arguments)
        # No method's success is a variant, so the package gives successes bare.
        if isinstance(result, Variant):
            raise _error(result)
        return result


def _error(variant):
    return CarryoverError(variant.tag, f"{variant.payload.message} {variant.payload.hint}")
