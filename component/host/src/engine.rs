//! The engine, and the cache of what it compiles.

use ring::digest::{SHA256, digest};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::{fs, io, path::Path, process, thread, time::Duration};
use wasmtime::component::Component;
use wasmtime::{Config, Enabled, Engine, PoolingAllocationConfig, Result};

/// How long busy code runs before it yields.
const TICK: Duration = Duration::from_millis(20);
/// How much of a slot is reset by copying, which is cheaper than faulting it in again.
const RESIDENT_BYTES: usize = 4 << 20;

/// An engine with room for `calls` instances.
pub fn start(calls: u16) -> Result<Engine> {
    let calls = u32::from(calls);
    let mut pool = PoolingAllocationConfig::new();
    pool.total_component_instances(calls)
        .total_core_instances(calls * 8)
        .total_memories(calls)
        .total_tables(calls * 2)
        .total_stacks(calls)
        .table_elements(50_000)
        .linear_memory_keep_resident(RESIDENT_BYTES)
        .table_keep_resident(RESIDENT_BYTES)
        .pagemap_scan(Enabled::Auto);
    let engine = Engine::new(Config::new().allocation_strategy(pool).epoch_interruption(true))?;

    let ticking = engine.weak();
    thread::Builder::new().name("athena-epoch".into()).spawn(move || {
        while ticking.upgrade().map(|engine| engine.increment_epoch()).is_some() {
            thread::sleep(TICK);
        }
    })?;
    Ok(engine)
}

/// A cache that is stale, cut short or not writable costs a compilation and nothing more.
pub fn compile(engine: &Engine, wasm: &Path, cache: Option<&Path>) -> Result<Component> {
    let bytes = fs::read(wasm)?;
    let Some(cache) = cache else { return Component::from_binary(engine, &bytes) };
    let entry = cache.join(entry_name(engine, &bytes));
    #[expect(unsafe_code, reason = "the embedder trusts the folder, and entries never change")]
    if let Ok(component) = unsafe { Component::deserialize_file(engine, &entry) } {
        return Ok(component);
    }
    let component = Component::from_binary(engine, &bytes)?;
    let draft = entry.with_extension(format!("{}-{:?}", process::id(), thread::current().id()));
    if publish(&component.serialize()?, &draft, &entry).is_err() {
        fs::remove_file(draft).ok();
    }
    Ok(component)
}

fn entry_name(engine: &Engine, wasm: &[u8]) -> String {
    let mut compiler = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut compiler);
    let hash = digest(&SHA256, wasm);
    let source: String = hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{source}-{:016x}.cwasm", compiler.finish())
}

/// Another process may map the entry at any moment, so it appears whole or not at all.
fn publish(code: &[u8], draft: &Path, entry: &Path) -> io::Result<()> {
    let mut file = fs::File::create(draft)?;
    file.write_all(code)?;
    file.sync_all()?;
    fs::rename(draft, entry)
}
