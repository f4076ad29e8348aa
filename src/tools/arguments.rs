//! Reads JSON as clients and models really write it.
//!
//! Objects, lists, numbers and booleans often arrive as strings, so each is converted by the type
//! that is declared for it. A declared string stays a string. `null` counts as absent.

use crate::{Error, Result, text};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde_json::Value;

/// The error names the field: `projectContext.analysisTargets[0].mode: unknown variant…`.
pub fn from_loose_json<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(Loose(value))
        .map_err(|error| field_error(error.path().to_string(), error.inner()))
}

fn field_error(path: String, error: &serde_json::Error) -> Error {
    let problem = error.to_string();
    let within = if path == "." { String::new() } else { format!("{path}.") };
    Error::invalid(match problem.strip_prefix("missing field `") {
        Some(field) => format!("{within}{} is required", field.trim_end_matches('`')),
        None => {
            // A long value is left out whole: cut short, a secret in it would not be recognised.
            let (found, expected) = problem.rsplit_once(", expected ").unwrap_or((&problem, ""));
            let found = if found.len() > 100 { "invalid value" } else { found };
            let expected = match expected {
                "" => "",
                "u32" | "u64" | "usize" => "a whole number, 0 or more",
                "a sequence" => "a list",
                _ if expected.starts_with("struct ") => "an object",
                _ => expected,
            };
            let path = within.strip_suffix('.').unwrap_or("arguments");
            let joint = if expected.is_empty() { "" } else { ", expected " };
            format!("{}: {found}{joint}{expected}", text::brief(path, 200))
        }
    })
}

/// Refuses a text argument that is blank.
pub fn require_text(field: &str, text: &str) -> Result<()> {
    match text.trim().is_empty() {
        true => Err(Error::invalid(format!("{field} is required, and must not be blank"))),
        false => Ok(()),
    }
}

struct Loose(Value);

impl Loose {
    /// The value inside a string, if it is of the wanted kind.
    fn unquoted(self, wanted: fn(&Value) -> bool) -> Self {
        let inner = self.0.as_str().and_then(|text| serde_json::from_str(text).ok());
        inner.filter(wanted).map_or(self, Self)
    }

    fn whole(self) -> Self {
        let number = self.unquoted(Value::is_number);
        match number.0.as_f64().filter(|float| number.0.is_f64() && float.fract() == 0.0) {
            Some(float) => Self((float as i64).into()),
            None => number,
        }
    }
}

impl IntoDeserializer<'_, serde_json::Error> for Loose {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! converting {
    ($convert:expr => $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
            let convert: fn(Loose) -> Loose = $convert;
            convert(self).0.$method(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Loose {
    type Error = serde_json::Error;

    converting!(Loose::whole => deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    converting!(|value| value.unquoted(Value::is_number) => deserialize_f32 deserialize_f64);
    converting!(|value| value.unquoted(Value::is_boolean) => deserialize_bool);
    converting!(|value| value => deserialize_any deserialize_str deserialize_string);

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        match self.unquoted(Value::is_array).0 {
            Value::Array(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Self)))
            }
            other => Err(mismatch(&other, &visitor)),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        match self.unquoted(Value::is_object).0 {
            Value::Object(fields) => {
                let present = fields.into_iter().filter(|(_, value)| !value.is_null());
                visitor.visit_map(MapDeserializer::new(
                    present.map(|(name, value)| (name, Self(value))),
                ))
            }
            other => Err(mismatch(&other, &visitor)),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        visitor.visit_newtype_struct(self)
    }

    /// A choice is a word, in any letter case.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        let Some(word) = self.0.as_str() else {
            return Err(mismatch(&self.0, &format!("one of {}", variants.join(", ")).as_str()));
        };
        let known = variants.iter().find(|variant| variant.eq_ignore_ascii_case(word.trim()));
        visitor.visit_enum(known.map_or(word, |variant| variant).into_deserializer())
    }

    serde::forward_to_deserialize_any! { char bytes byte_buf unit unit_struct tuple tuple_struct identifier }
}

fn mismatch(found: &Value, expected: &dyn serde::de::Expected) -> serde_json::Error {
    let kind = match found {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "list",
        Value::Object(_) => "object",
    };
    serde::de::Error::invalid_type(serde::de::Unexpected::Other(kind), expected)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::providers::Effort;
    use serde::Deserialize;
    use serde_json::json;

    #[derive(Debug, Deserialize, PartialEq)]
    struct Outer {
        text: String,
        inner: Option<Vec<Inner>>,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    struct Inner {
        lines: u32,
        #[serde(default)]
        strict: bool,
        effort: Option<Effort>,
    }

    #[test]
    fn strings_are_converted_by_the_declared_type_alone() {
        let inner = r#"[{"lines": "20", "strict": "true", "effort": "HIGH"}, "{\"lines\": 3.0, \"strict\": null}"]"#;
        let read: Outer =
            from_loose_json(json!({"text": "{\"a\":1}", "inner": inner, "other": 1})).unwrap();
        let inner = vec![
            Inner { lines: 20, strict: true, effort: Some(Effort::High) },
            Inner { lines: 3, strict: false, effort: None },
        ];
        assert_eq!(read, Outer { text: "{\"a\":1}".into(), inner: Some(inner) });
    }

    #[test]
    fn an_error_names_the_field() {
        let message = |value| from_loose_json::<Outer>(value).unwrap_err().message;
        assert_eq!(message(json!({})), "text is required");
        assert_eq!(message(json!({"text": "", "inner": [{}]})), "inner[0].lines is required");
        assert_eq!(
            message(json!({"text": "", "inner": 7})),
            "inner: invalid type: number, expected a list"
        );
        assert_eq!(
            message(json!({"text": "", "inner": [{"lines": -1}]})),
            "inner[0].lines: invalid value: integer `-1`, expected a whole number, 0 or more"
        );
        assert_eq!(
            message(json!({"text": "", "inner": [{"lines": 1, "effort": "max"}]})),
            "inner[0].effort: unknown variant `max`, expected one of `low`, `medium`, `high`"
        );
    }
}
