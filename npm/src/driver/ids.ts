import type { Scope } from "../generated/types.ts";

const IDS = ["userId", "workspaceId", "tenantId", "sessionId", "agentId"] satisfies (keyof Scope)[];

/**
 * A copy of a scope with every id where JSON finds it. JSON drops a getter or a function and makes NaN null, and a
 * scope that has lost its tenant is somebody else's. An id that is no string becomes one that the core refuses.
 */
export function withIds<T>(scope: T): T {
  if (typeof scope !== "object" || scope === null || Array.isArray(scope)) return scope;
  const copy = { ...scope } as Record<string, unknown>;
  for (const name of IDS) {
    const id = Reflect.get(scope, name);
    if (id !== undefined) copy[name] = id === null || typeof id === "string" ? id : false;
  }
  return copy as T;
}

/** The same for a request, and for each scope in it. */
export function withAllIds<T>(request: T): T {
  const copy = withIds(request) as Record<string, unknown> | undefined;
  if (copy?.scope) copy.scope = withIds(copy.scope);
  if (Array.isArray(copy?.sharedScopes)) copy.sharedScopes = copy.sharedScopes.map(withIds);
  // A filter that has lost a key would match everything.
  if (copy?.where instanceof Object && !Array.isArray(copy.where)) {
    copy.where = Object.fromEntries(Object.entries(copy.where).map(([key, value]) => [key, value ?? null]));
  }
  for (const name of ["recall", "options", "wrapper"]) {
    if (copy?.[name]) copy[name] = withAllIds(copy[name]);
  }
  return copy as T;
}
