//! Athena as a WebAssembly component.
