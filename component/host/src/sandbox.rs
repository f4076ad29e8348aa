//! The store of one call.

use crate::Error;
use crate::network::Network;
use wasmtime::component::ResourceTable;
use wasmtime::{Engine, ResourceLimiter, Store};
use wasmtime_wasi::filesystem::WasiFilesystemCtx;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};
use wasmtime_wasi_http::{WasiHttpCtx, WasiHttpCtxView, WasiHttpView};

pub struct Grants {
    /// Opened once, so that no later change to a path moves a grant.
    pub folders: WasiFilesystemCtx,
    pub network: Network,
    pub settings: Vec<(String, String)>,
    pub memory_limit: usize,
}

pub struct Sandbox {
    table: ResourceTable,
    wasi: WasiCtx,
    http: WasiHttpCtx,
    network: Network,
    memory_limit: usize,
}

impl Grants {
    pub fn store(&self, engine: &Engine) -> Store<Sandbox> {
        let mut wasi = WasiCtx::builder();
        let mut wasi =
            wasi.envs(&self.settings).inherit_stderr().allow_tcp(false).allow_udp(false).build();
        *wasi.filesystem() = self.folders.clone();
        let sandbox = Sandbox {
            table: ResourceTable::new(),
            wasi,
            http: WasiHttpCtx::new(),
            network: self.network.clone(),
            memory_limit: self.memory_limit,
        };
        let mut store = Store::new(engine, sandbox);
        store.limiter(|sandbox| sandbox);
        // Busy code yields at every tick, which is when its time limit can stop it.
        store.set_epoch_deadline(1);
        store.epoch_deadline_async_yield_and_update(1);
        store
    }
}

impl WasiView for Sandbox {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

impl WasiHttpView for Sandbox {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        WasiHttpCtxView { ctx: &mut self.http, table: &mut self.table, hooks: &mut self.network }
    }
}

impl ResourceLimiter for Sandbox {
    fn memory_growing(
        &mut self,
        _: usize,
        wanted: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        match wanted <= self.memory_limit {
            true => Ok(true),
            false => Err(Error::MemoryLimit(self.memory_limit).into()),
        }
    }

    /// The instance pool bounds tables.
    fn table_growing(&mut self, _: usize, _: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(true)
    }
}
