//! Writes `openapi.json` from the table of operations and their types.

use carryover_model::Error;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::{Reach, Route, route_of};
use crate::operations;

/// The status of each failure that the caller can mend. Any other is `default`.
const REFUSALS: [(&str, &str); 8] = [
    ("400", "Bad JSON, not UTF-8, or a bad field."),
    ("401", "No valid credentials."),
    ("403", "The credentials do not reach that memory."),
    ("404", "No such memory, session or turn."),
    ("409", "An idempotency key was used with other content."),
    ("413", "The body or a field is past its limit."),
    ("415", "The body is not `application/json`."),
    ("422", "The set-up lacks the operation, or cannot read the export."),
];

pub struct Paths {
    generator: SchemaGenerator,
    paths: Map<String, Value>,
}

impl Paths {
    /// Describes an operation, if it is served.
    pub(crate) fn add<Request: JsonSchema, Response: JsonSchema>(&mut self, variant: &str, doc: &[&str]) {
        let Some(route) = route_of(variant) else { return };
        let mut responses = Map::new();
        responses.insert("200".to_owned(), body("The result.", self.generator.subschema_for::<Response>()));
        for status in REFUSALS.map(|(status, _)| status).into_iter().chain(["default"]) {
            responses
                .insert(status.to_owned(), json!({ "$ref": format!("#/components/responses/{status}") }));
        }
        let mut operation =
            json!({ "operationId": route.name, "summary": doc.concat().trim(), "responses": responses });
        if let Some(fields) = operation.as_object_mut().filter(|_| route.reach != Reach::Engine) {
            let limit = format!("At most {} bytes.", route.body_limit());
            let content = json_of(self.generator.subschema_for::<Request>());
            let request = json!({ "description": limit, "content": content, "required": true });
            fields.insert("requestBody".to_owned(), request);
        }
        self.paths.insert([Route::PREFIX, &route.name].concat(), json!({ "post": operation }));
    }
}

fn body(description: &str, schema: Schema) -> Value {
    json!({ "description": description, "content": json_of(schema) })
}

fn json_of(schema: Schema) -> Value {
    json!({ "application/json": { "schema": schema } })
}

/// The whole file.
pub fn document() -> String {
    let settings =
        SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let mut all = Paths { generator: settings.into_generator(), paths: Map::new() };
    operations::describe(&mut all);

    let error = all.generator.subschema_for::<Error>();
    let failure = json_schema!({ "type": "object", "properties": { "error": error }, "required": ["error"] });
    let failures = REFUSALS.into_iter().chain([("default", "A hook, the store or a backend failed.")]);
    let responses: Map<_, _> =
        failures.map(|(status, cause)| (status.to_owned(), body(cause, failure.clone()))).collect();
    let document = json!({
        "openapi": "3.1.0",
        "info": { "title": "Carryover", "version": env!("CARGO_PKG_VERSION") },
        "servers": [{ "url": "http://127.0.0.1:7077" }],
        "security": [{ "token": [] }],
        "paths": all.paths,
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "responses": responses,
            "schemas": all.generator.take_definitions(true),
        },
    });
    format!("{document:#}\n")
}

#[test]
fn the_committed_file_is_up_to_date() {
    let committed = include_str!("../../../openapi.json").replace('\r', "");
    assert!(committed == document(), "openapi.json is stale. Run `make openapi`.");
}
