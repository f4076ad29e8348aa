//! The component as an MCP endpoint, for an embedder's own HTTP server.

use crate::{Athena, Error, Result};
use http::{Request, Response};
use http_body_util::BodyExt;
use tokio::sync::oneshot;
use wasmtime_wasi_http::p2::bindings::{Proxy, http::types::Scheme};
use wasmtime_wasi_http::{WasiBody, WasiHttpView};

impl Athena {
    /// Answers one Streamable HTTP request, which must bear a token from the settings. Dropping
    /// the future, or the response's body, stops the call.
    pub async fn http(&self, request: Request<WasiBody>) -> Result<Response<WasiBody>> {
        let (athena, (sender, receiver)) = (self.clone(), oneshot::channel());
        // The instance goes on writing the body after it has given the response.
        let call = wasmtime_wasi::runtime::spawn(async move {
            let (_slot, mut store) = athena.fresh_store().await;
            let serve = async {
                let request =
                    store.data_mut().http().new_incoming_request(Scheme::Http, request)?;
                let reply = store.data_mut().http().new_response_outparam(sender)?;
                let instance =
                    athena.0.component.instance_pre().instantiate_async(&mut store).await?;
                let proxy = Proxy::new(&mut store, &instance)?;
                proxy
                    .wasi_http_incoming_handler()
                    .call_handle(&mut store, request, reply)
                    .await
                    .map(Ok)
            };
            athena.limited(serve).await
        });
        match receiver.await {
            Ok(Ok(response)) => Ok(response.map(|body| {
                let holding_the_call = move |frame| {
                    let _call = &call;
                    frame
                };
                body.map_frame(holding_the_call).map_err(Into::into).boxed_unsync()
            })),
            _ => call.await.and(Err(Error::Trap(wasmtime::format_err!("it gave no response")))),
        }
    }
}
