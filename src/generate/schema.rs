//! JSON Schemas in the plain form that every client accepts: no `$ref`, union or untyped property.

use crate::tools::{Effect, Entry, Tool};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Map, Value, json};

pub struct Schemas {
    pub input: Value,
    pub output: Value,
    /// The same two, with their parts named under `$defs`.
    pub named: [Value; 2],
}

impl Schemas {
    pub fn of<T: Tool>() -> Self {
        Self {
            input: read_schema::<T::Args>(),
            output: plain::<T::Output>(settings().for_serialize()),
            named: [
                named::<T::Args>(SchemaSettings::draft2020_12().for_deserialize()),
                named::<T::Output>(SchemaSettings::draft2020_12().for_serialize()),
            ],
        }
    }
}

/// The schema of a type that Athena reads.
pub fn read_schema<T: JsonSchema>() -> Value {
    plain::<T>(settings().for_deserialize())
}

fn settings() -> SchemaSettings {
    SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true)
}

fn named<T: JsonSchema>(settings: SchemaSettings) -> Value {
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

fn plain<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let mut schema = simplify(&named::<T>(settings));
    let root = schema.as_object_mut().unwrap();
    root.shift_remove("description");
    root.entry("properties").or_insert(json!({}));
    schema
}

/// An optional field is left out and never `null`, so `null` goes from every type.
fn simplify(schema: &Value) -> Value {
    let mut out = Map::new();
    let options = schema.get("anyOf").or(schema.get("oneOf")).and_then(Value::as_array);
    let options: Vec<_> =
        options.into_iter().flatten().filter(|option| option["type"] != "null").collect();
    match &options[..] {
        [] => {
            let kinds =
                schema["type"].as_array().cloned().unwrap_or_else(|| vec![schema["type"].clone()]);
            let kinds: Vec<_> =
                kinds.into_iter().filter(|kind| kind.is_string() && kind != "null").collect();
            assert_eq!(kinds.len(), 1, "a schema must have one type: {schema}");
            out.insert("type".into(), kinds[0].clone());
        }
        [only] if only.get("const").is_none() => out = simplify(only).as_object().unwrap().clone(),
        documented_variants => {
            let words = documented_variants.iter().flat_map(|variant| match variant.get("const") {
                Some(word) => vec![word.clone()],
                None => variant["enum"].as_array().expect("a union of words").clone(),
            });
            out.extend([("type".into(), "string".into()), ("enum".into(), words.collect())]);
        }
    }
    if let Some(words) = schema["enum"].as_array() {
        out.insert("enum".into(), words.iter().filter(|word| !word.is_null()).cloned().collect());
    }
    if let Some(description) = schema["description"].as_str() {
        out.insert("description".into(), description.replace('\n', " ").into());
    }
    if let Some(items) = schema.get("items") {
        out.insert("items".into(), simplify(items));
    }
    if let Some(values) = schema.get("additionalProperties").filter(|values| values.is_object()) {
        out.insert("additionalProperties".into(), simplify(values));
    }
    if let Some(properties) = schema["properties"].as_object() {
        let simple = properties.iter().map(|(name, property)| (name.clone(), simplify(property)));
        out.insert("properties".into(), simple.collect());
    }
    if let Some(required) = schema.get("required") {
        out.insert("required".into(), required.clone());
    }
    out.into()
}

/// A result's top-level fields. Clients pay for the schema in tokens and compile time, and the
/// manual and the TypeScript types have the rest.
fn outline(schema: &Value, is_root: bool) -> Value {
    let mut out = json!({"type": schema["type"]});
    if let Some(items) = schema.get("items") {
        out["items"] = outline(items, false);
    }
    if let Some(properties) = schema["properties"].as_object().filter(|_| is_root) {
        out["properties"] =
            properties.iter().map(|(name, field)| (name.clone(), outline(field, false))).collect();
    }
    for key in ["enum", "required"].into_iter().filter(|key| is_root == (*key == "required")) {
        if let Some(value) = schema.get(key) {
            out[key] = value.clone();
        }
    }
    out
}

/// The tool's entry in `tools/list`.
pub fn listing(tool: &Entry) -> Value {
    let Schemas { input, output, .. } = (tool.schemas)();
    let effect = tool.spec.effect;
    let mut annotations = json!({
        "readOnlyHint": matches!(effect, Effect::Reads | Effect::Asks),
        "openWorldHint": effect == Effect::Asks,
    });
    if matches!(effect, Effect::Adds | Effect::MayDelete) {
        annotations["destructiveHint"] = (effect == Effect::MayDelete).into();
    }
    json!({
        "name": tool.spec.name,
        "description": tool.spec.description,
        "inputSchema": input,
        "outputSchema": outline(&output, true),
        "annotations": annotations,
    })
}
