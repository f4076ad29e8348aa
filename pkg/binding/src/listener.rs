use athena::mcp::http::Listener;
use std::rc::Rc;
use wasm_bindgen::JsValue;

pub fn connect(_listener: JsValue) -> Option<Rc<dyn Listener>> {
    None
}
