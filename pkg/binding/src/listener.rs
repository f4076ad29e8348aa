//! Passes the requests of a JavaScript server to the core's endpoint.

use crate::bridge::{Chunks, Source, from_json, settled};
use async_trait::async_trait;
use athena::host::{Headers, IoResult, Tasks, read_body};
use athena::mcp::http::{Endpoint, Incoming, Listener};
use athena::text;
use futures_util::future::{FutureExt, LocalBoxFuture, abortable};
use futures_util::stream::StreamExt;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

type Handler = dyn Fn(JsExchange, String) -> Running;

#[wasm_bindgen]
extern "C" {
    type JsListener;
    #[wasm_bindgen(method, catch, js_name = listen)]
    fn start(
        this: &JsListener,
        host: &str,
        port: u16,
        handler: JsValue,
    ) -> Result<JsValue, JsValue>;

    /// One request and its response, as `pkg/node/listener.js` describes.
    type JsExchange;
    #[wasm_bindgen(method, catch)]
    fn body(this: &JsExchange) -> Result<Source, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn head(this: &JsExchange, status: u16, headers: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn write(this: &JsExchange, bytes: &[u8]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn end(this: &JsExchange, bytes: &[u8]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn fail(this: &JsExchange);
}

/// The work on one request. Freeing it drops whatever is left of that.
#[wasm_bindgen(skip_typescript)]
pub struct Running(futures_util::future::AbortHandle);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub fn connect(listener: JsValue) -> Option<Rc<dyn Listener>> {
    listener.is_object().then(|| Rc::new(listener.unchecked_into::<JsListener>()) as _)
}

#[async_trait(?Send)]
impl Listener for JsListener {
    async fn listen(&self, host: &str, port: u16, endpoint: Rc<Endpoint>) -> IoResult<u16> {
        let handler = Closure::<Handler>::new(move |exchange: JsExchange, head: String| {
            let endpoint = endpoint.clone();
            let (work, handle) = abortable(async move {
                if serve(&endpoint, &exchange, &head).await.is_err() {
                    exchange.fail();
                }
            });
            spawn_local(work.map(drop));
            Running(handle)
        });
        let bound = settled(self.start(host, port, handler.into_js_value())).await?;
        Ok(bound.as_f64().map_or(port, |port| port as u16))
    }
}

struct Detached;

impl Tasks for Detached {
    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        spawn_local(task);
    }
}

async fn serve(endpoint: &Endpoint, exchange: &JsExchange, head: &str) -> IoResult<()> {
    let (method, target, address, headers) = from_json(head)?;
    let (headers, body) = (Headers(headers), Chunks::open(exchange.body())?.into_body());
    let request =
        Incoming { method, target, headers, body, address, tasks: Some(Rc::new(Detached)) };
    let mut response = endpoint.handle(request).await;
    settled(exchange.head(response.status, &text::json(&response.headers.0))).await?;
    if response.headers.get("content-length").is_none() {
        while let Some(chunk) = response.body.next().await {
            settled(exchange.write(&chunk?)).await?;
        }
        return settled(exchange.end(&[])).await.map(drop);
    }
    let whole = read_body(response.body, usize::MAX).await?.unwrap_or_default();
    settled(exchange.end(&whole)).await.map(drop)
}
