// What the IndexedDB tests use from inside a page.
import { indexedDbStore } from "../../src/stores/indexeddb.ts";
import { conformance } from "./conformance.ts";
import { commitOf, readAll, scopeOf } from "./kit.ts";

Object.assign(globalThis, { indexedDbStore, conformance, commitOf, readAll, scope: scopeOf("") });
