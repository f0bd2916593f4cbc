/** Hosts that discard the working directory, by a variable that each one sets. */
const HOSTS = {
  VERCEL: "Vercel",
  AWS_LAMBDA_FUNCTION_NAME: "AWS Lambda",
  ECS_CONTAINER_METADATA_URI_V4: "Amazon ECS",
  K_SERVICE: "Cloud Run",
  CLOUD_RUN_JOB: "Cloud Run",
  GAE_SERVICE: "App Engine",
  FUNCTIONS_WORKER_RUNTIME: "Azure Functions",
  DENO_DEPLOYMENT_ID: "Deno Deploy",
  DYNO: "Heroku",
  FLY_MACHINE_ID: "Fly.io",
  RENDER_INSTANCE_ID: "Render",
  RAILWAY_REPLICA_ID: "Railway",
};

type Globals = { Deno?: { permissions: { querySync(permission: { name: "env" }): { state: string } } } };

/** The name of the host, if it is one where a file in the working directory would not last. */
export function ephemeralHost(): string | undefined {
  if (globalThis.navigator?.userAgent === "Cloudflare-Workers") return "Cloudflare Workers";
  // Without the permission, Deno would prompt or throw for each variable.
  const permission = (globalThis as Globals).Deno?.permissions.querySync({ name: "env" });
  if (permission && permission.state !== "granted") return undefined;
  const env = globalThis.process?.env ?? {};
  // `vercel dev` and `vercel env pull` set VERCEL on a developer's own machine.
  const isLocal = (variable: string) => variable === "VERCEL" && env.VERCEL_ENV === "development";
  return Object.entries(HOSTS).find(([variable]) => env[variable] && !isLocal(variable))?.[1];
}
