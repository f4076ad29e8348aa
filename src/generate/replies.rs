//! The schemas that models answer in, in the subset that every provider's strict mode accepts.

use super::{check_file, schema::read_schema};
use crate::review::Extras;
use crate::tools::review::*;
use serde_json::Value;

/// Every property is required, and no other is allowed.
fn close(schema: &mut Value) {
    if let Some(items) = schema.get_mut("items") {
        close(items);
    }
    if let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        properties.values_mut().for_each(close);
        schema["required"] = properties.keys().cloned().collect();
        schema["additionalProperties"] = false.into();
    }
    // The prompt explains the fields, and the schema is sent twice.
    schema.as_object_mut().unwrap().shift_remove("description");
}

fn check<R: Reviewer>() {
    let mut schema = read_schema::<R::Verdict>();
    let extras = read_schema::<Extras>()["properties"].as_object().unwrap().clone();
    schema["properties"].as_object_mut().unwrap().extend(extras);
    close(&mut schema);
    check_file(&format!("src/tools/catalog/{}.reply.json", R::KIND.tool), &format!("{schema}\n"));
}

#[test]
fn the_reply_schemas_are_fresh() {
    check::<ThinkingValidation>();
    check::<ImpactAnalysis>();
    check::<AssumptionChecker>();
    check::<DependencyMapper>();
    check::<ThinkingOptimizer>();
}
