use athena::code::graph::Parser;
use std::rc::Rc;
use wasm_bindgen::JsValue;

pub fn connect(_parser: JsValue) -> Option<Rc<dyn Parser>> {
    None
}
