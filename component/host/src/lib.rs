//! Embeds the Athena component with wasmtime.
