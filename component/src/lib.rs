//! Athena as a WebAssembly component: `wit/` on one side, WASI 0.2 on the other.

mod convert;
mod endpoint;
mod instance;
mod mcp;
mod tools;
mod wasi;

/// Quicker and smaller than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

struct Component;

#[expect(unsafe_code, reason = "generated bindings")]
mod bindings {
    use super::Component;

    wit_bindgen::generate!({ path: "../wit", world: "athena" });
    export!(Component);
    wasip2::http::proxy::export!(Component);
}
