import { after, describe } from "node:test";
import { z } from "zod";
import openapi from "../../../openapi.json" with { type: "json" };
import { testMemory } from "../support/memory.ts";
import { apiSuite } from "./api.ts";
import { clientOf, serve, timeoutMs } from "./kit.ts";

const { paths, components } = JSON.parse(
  JSON.stringify(openapi).replaceAll("#/components/schemas/", "#/$defs/"),
);

function assertFits({ content }, body) {
  z.fromJSONSchema({ ...content["application/json"].schema, $defs: components.schemas }).parse(body);
}

/** Holds each success to the OpenAPI file. A fuzzer's random requests reach few of them. */
async function checkedFetch(request: Request) {
  const { requestBody, responses } = paths[new URL(request.url).pathname].post;
  const sent = await request.clone().json();
  const response = await fetch(request);
  if (response.ok) {
    assertFits(requestBody, sent);
    assertFits(responses[200], await response.clone().json());
  }
  return response;
}

describe("the embedded engine", () => {
  const embedded = testMemory({ timeoutMs });
  apiSuite(() => embedded);
});

describe("carryover serve", async () => {
  const server = await serve(":memory:");
  after(() => server.stop());
  apiSuite(() => clientOf(server.url, { fetch: checkedFetch }));
});
