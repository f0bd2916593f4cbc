# Needs rustup, Node 20 or later, and make. It fetches the rest itself, Node 24 included.

export PATH := $(CURDIR)/node_modules/.bin:$(PATH)
export DO_NOT_TRACK := 1

# By path, since make may look a command up before it has set PATH.
BIN := $(CURDIR)/node_modules/.bin
NODE := $(BIN)/node --disable-warning=ExperimentalWarning
GENERATED := npm/src/generated
RUST_SOURCES := Cargo.toml Cargo.lock $(shell find core .cargo wasm/js \( -name '*.rs' -o -name '*.toml' -o -name '*.bin' \) -not -path '*/tests/*')
TS_SOURCES := npm/tsconfig.json $(shell find npm/src -name '*.ts' -not -path '$(GENERATED)/*')
JS_TESTS := $(shell find npm/test -name '*.test.ts' -not -path '*/node_modules/*' -not -path 'npm/test/full/*' | sort)
FULL_TESTS := $(sort $(wildcard npm/test/full/*.test.ts))

# `make build QUICK=1` skips the optimisers, for working on the core.
PROFILE := $(if $(QUICK),wasm-quick,wasm)
JS_WASM := --locked -p carryover-js --profile $(PROFILE) --target wasm32-unknown-unknown
# A runtime compiles each function when it is first called, so merging large ones would slow a cold start.
# Sorting them puts the copies of a generic function side by side, where gzip finds them.
WASM_OPT := -Os --one-caller-inline-max-function-size 0 --reorder-functions-by-name --strip-debug --strip-producers

COMPONENT := dist/carryover.component.wasm
COMPONENT_PROFILE := $(if $(QUICK),wasm-quick,component)
HOST := --locked -p carryover-host
VENV := target/python
FUZZ_VENV := target/schemathesis
OLDEST_NODE := npm/test/runtimes/oldest-node
FRAMEWORKS := npm/test/frameworks

.PHONY: build package demo web test test-all lint clean component plugin test-component bench-component
.PHONY: bench bench-lives bench-recall bench-speed bench-directives bench-server openapi
.DELETE_ON_ERROR:

build: node_modules/.package-lock.json
	@$(MAKE) --no-print-directory --silent package

# What `npm pack` and an install from git run. For the latter, npm has installed the dependencies itself.
package: $(if $(wildcard $(BIN)/tsc),dist/npm/index.js,build)

demo: build
	@$(NODE) examples/demo/main.ts

web: build
	cd examples/web && npm install --ignore-scripts --no-audit --no-fund --loglevel=error && npm start

test: build npm/test/tools/node_modules/.package-lock.json
	cargo test --locked --all-features
	$(NODE) --test --test-concurrency=2 $(JS_TESTS)

# Also needs Chromium, Firefox, a Postgres server's binaries, Python 3, Go and the .NET 10 SDK.
test-all: test test-component $(FUZZ_VENV)/installed $(OLDEST_NODE)/node_modules/.package-lock.json $(FRAMEWORKS)/node_modules/.package-lock.json
	SIMULATION_RUNS=100000 cargo test --locked --release -p carryover-core --test engine simulation
	$(NODE) --test --test-concurrency=1 $(FULL_TESTS)

component:
	rustup target add wasm32-wasip2
	cargo build --locked -p carryover-component --profile $(COMPONENT_PROFILE) --target wasm32-wasip2
	@mkdir -p dist
	cp target/wasm32-wasip2/$(COMPONENT_PROFILE)/carryover_component.wasm $(COMPONENT)

plugin: component
	cargo run $(HOST) --profile host --example plugin

test-component: build component $(VENV)/installed
	cargo test $(HOST) --profile host
	$(VENV)/bin/python -B -m unittest discover -s examples/python-host

bench-component: component
	cargo bench $(HOST) --bench turn

bench: bench-lives bench-recall bench-speed
	@$(NODE) npm/bench/chart.ts

bench-lives: build
	@$(NODE) npm/bench/lives/main.ts --prefeval "$(PREFEVAL)" $(if $(LITE),--lite)

bench-recall: build $(if $(EMBED),npm/bench/model/node_modules/.package-lock.json)
	@$(NODE) npm/bench/recall/main.ts --locomo "$(LOCOMO)" --prefeval "$(PREFEVAL)" \
		--implicit "$(IMPLICIT)" --pooled "$(POOLED)" $(if $(EMBED),--embed) $(if $(LITE),--lite)

bench-speed: build npm/test/tools/node_modules/.package-lock.json
	@$(NODE) npm/bench/speed/main.ts --locomo "$(LOCOMO)" --only "$(ONLY)"

bench-directives: build
	@$(NODE) npm/bench/directives.ts

bench-server: build
	$(NODE) npm/bench/server.ts $(if $(TURNS),--turns $(TURNS))

openapi:
	cargo run --locked -q --all-features --example openapi > openapi.json

lint: build
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	$(BIN)/biome ci --error-on-warnings .
	$(BIN)/tsc -p npm --noEmit

clean:
	rm -rf dist target $(GENERATED)

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --loglevel=error
	npm rebuild node
	@touch $@

npm/test/tools/node_modules/.package-lock.json: npm/test/tools/package-lock.json
	cd npm/test/tools && npm ci
	@touch $@

$(FRAMEWORKS)/node_modules/.package-lock.json: $(FRAMEWORKS)/package-lock.json
	cd $(FRAMEWORKS) && npm ci
	@touch $@

$(OLDEST_NODE)/node_modules/.package-lock.json: $(OLDEST_NODE)/package-lock.json
	cd $(OLDEST_NODE) && npm ci
	@touch $@

npm/bench/model/node_modules/.package-lock.json: npm/bench/model/package-lock.json
	cd npm/bench/model && npm ci --ignore-scripts
	@touch $@

$(VENV)/installed: examples/python-host/requirements.txt
$(FUZZ_VENV)/installed: npm/test/tools/requirements.txt
$(VENV)/installed $(FUZZ_VENV)/installed:
	python3 -m venv $(@D)
	$(@D)/bin/pip install -q --disable-pip-version-check -r $<
	@touch $@

$(GENERATED)/types.ts: $(RUST_SOURCES) core/examples/typescript.rs
	@mkdir -p $(GENERATED)
	cargo run --locked -q --all-features --example typescript > $@

# Rebuilds the wasm when the profile changes.
$(GENERATED)/$(PROFILE).profile:
	@mkdir -p $(GENERATED) && rm -f $(GENERATED)/*.profile && touch $@

$(GENERATED)/core.wasm: $(RUST_SOURCES) $(GENERATED)/$(PROFILE).profile
	rustup target add wasm32-unknown-unknown
	cargo build $(JS_WASM)
	cargo run --locked -q -p carryover-bindgen -- target/wasm32-unknown-unknown/$(PROFILE)/carryover_js.wasm $(GENERATED)
	mv $(GENERATED)/core_bg.wasm $@
ifndef QUICK
	$(BIN)/wasm-opt $(WASM_OPT) $@ -o $@
endif
	$(NODE) npm/scripts/inline.ts < $@ > $(GENERATED)/core-inline.ts

$(GENERATED)/table.wasm: core/meaning/src/words.bin
	@mkdir -p $(GENERATED)
	$(NODE) npm/scripts/table-wasm.ts < $< > $@
	$(NODE) npm/scripts/inline.ts < $< > $(GENERATED)/table-inline.ts

dist/npm/index.js: $(GENERATED)/types.ts $(GENERATED)/core.wasm $(GENERATED)/table.wasm $(TS_SOURCES)
	rm -rf dist/npm
	$(BIN)/tsc -p npm
	cp $(GENERATED)/core.js $(GENERATED)/core.d.ts $(GENERATED)/*.wasm dist/npm/generated/
