//! Writes requests straight to bytes, so that a prompt is copied once, and reads replies by path.

use serde::Serialize;
use serde_json::Value;

/// The inside of a JSON object or list.
pub struct Writer(Vec<u8>);

/// A JSON object of about `size` bytes.
pub fn object(size: usize, fill: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut writer = Writer(Vec::with_capacity(size));
    writer.item(fill);
    writer.0
}

impl Writer {
    pub fn put(&mut self, name: &'static str, value: impl Serialize) -> &mut Self {
        self.key(name);
        // Writing strings and numbers to memory cannot fail.
        let _ = serde_json::to_writer(&mut self.0, &value);
        self
    }

    pub fn maybe(&mut self, name: &'static str, value: Option<impl Serialize>) -> &mut Self {
        match value {
            Some(value) => self.put(name, value),
            None => self,
        }
    }

    /// A field whose value is JSON already.
    pub fn raw(&mut self, name: &'static str, json: &str) -> &mut Self {
        self.key(name);
        self.0.extend(json.as_bytes());
        self
    }

    /// An object, which is left out if it stays empty.
    pub fn object(&mut self, name: &'static str, fill: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.0.len();
        self.key(name);
        let value = self.0.len();
        self.item(fill);
        if self.0.len() == value + "{}".len() {
            self.0.truncate(start);
        }
        self
    }

    pub fn list(&mut self, name: &'static str, fill: impl FnOnce(&mut Self)) -> &mut Self {
        self.key(name);
        self.0.push(b'[');
        fill(self);
        self.0.push(b']');
        self
    }

    /// An object in a list.
    pub fn item(&mut self, fill: impl FnOnce(&mut Self)) -> &mut Self {
        self.separate();
        self.0.push(b'{');
        fill(self);
        self.0.push(b'}');
        self
    }

    /// A list of one `{"text": …}`.
    pub fn text_part(&mut self, name: &'static str, text: &str) -> &mut Self {
        self.list(name, |parts| _ = parts.item(|part| _ = part.put("text", text)))
    }

    /// A `{"role": …, "content": …}` in a list.
    pub fn message(&mut self, role: &str, content: &str) -> &mut Self {
        self.item(|message| _ = message.put("role", role).put("content", content))
    }

    fn key(&mut self, name: &'static str) {
        self.separate();
        self.0.push(b'"');
        self.0.extend(name.as_bytes());
        self.0.extend(b"\":");
    }

    fn separate(&mut self) {
        if !matches!(self.0.last(), None | Some(b'{' | b'[' | b':')) {
            self.0.push(b',');
        }
    }
}

/// Reads by a path such as `choices.0.delta`. Whatever is absent or of another type is nothing.
pub trait Lookup {
    fn at(&self, path: &str) -> &Value;

    fn text(&self, path: &str) -> Option<&str> {
        self.at(path).as_str().filter(|text| !text.is_empty())
    }

    fn count(&self, path: &str) -> Option<u32> {
        self.at(path).as_u64()?.try_into().ok()
    }

    fn items(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    /// The first of `paths` that is present.
    fn either(&self, paths: [&str; 2]) -> &Value {
        let [first, second] = paths;
        if self.at(first).is_null() { self.at(second) } else { self.at(first) }
    }
}

impl Lookup for Value {
    fn at(&self, path: &str) -> &Value {
        let found = path.split('.').try_fold(self, |value, step| match value {
            // Comparing a few short keys is quicker than hashing one.
            Value::Object(fields) => fields.iter().find(|(key, _)| *key == step).map(|(_, v)| v),
            Value::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => None,
        });
        found.unwrap_or(&Value::Null)
    }
}
