//! The one check on every outgoing request, and the connections that calls share.

use crate::{Error, Result};
use http::{Request, Response, Uri};
use http_body_util::BodyExt;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::{Client, connect::HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use std::{iter, sync::Arc};
use wasmtime_wasi_http::{Error as HttpError, RequestOptions, WasiBody, WasiHttpHooks};

type Task<T> = Box<dyn Future<Output = Result<T, HttpError>> + Send>;

#[derive(Clone)]
pub struct Network(Arc<Granted>);

struct Granted {
    origins: Vec<Origin>,
    /// It outlives the instances, so that a call seldom pays for a TLS handshake. It follows no
    /// redirect.
    client: Client<HttpsConnector<HttpConnector>, WasiBody>,
}

#[derive(Debug, PartialEq)]
struct Origin {
    is_secure: bool,
    host: String,
    port: u16,
}

impl Origin {
    fn of(uri: &Uri) -> Option<Self> {
        let (is_secure, usual_port) = match uri.scheme_str()? {
            "https" => (true, 443),
            "http" => (false, 80),
            _ => return None,
        };
        let host = uri.host().filter(|host| !host.is_empty() && !host.contains('*'))?;
        let port = match uri.authority()?.as_str().strip_prefix(host)? {
            "" => usual_port,
            rest => rest.strip_prefix(':')?.parse().ok()?,
        };
        Some(Self { is_secure, host: host.to_ascii_lowercase(), port })
    }

    fn parse(host: &str) -> Option<Self> {
        let scheme = if host.contains("://") { "" } else { "https://" };
        Self::of(&format!("{scheme}{host}").parse().ok()?)
    }
}

impl Network {
    pub fn to(hosts: &[String]) -> Result<Self> {
        let origins = hosts.iter().map(|host| {
            let hint = "not a host such as api.openai.com or http://localhost:11434";
            Origin::parse(host).ok_or_else(|| Error::setup(host, hint))
        });
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        #[expect(deprecated, reason = "the other provider adds minutes of C to every build")]
        let cryptography = rustls::crypto::ring::default_provider();
        let connector = HttpsConnectorBuilder::new()
            .with_provider_and_webpki_roots(cryptography)
            .map_err(|cause| Error::setup("TLS", cause))?
            .https_or_http();
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .build(connector.enable_http1().wrap_connector(tcp));
        Ok(Self(Arc::new(Granted { origins: origins.collect::<Result<_>>()?, client })))
    }
}

impl WasiHttpHooks for Network {
    fn send_request(
        &mut self,
        request: Request<WasiBody>,
        _: Option<RequestOptions>,
        _: Task<()>,
    ) -> Task<(Response<WasiBody>, Task<()>)> {
        let granted = self.0.clone();
        Box::new(async move {
            if !Origin::of(request.uri()).is_some_and(|origin| granted.origins.contains(&origin)) {
                return Err(HttpError::HttpRequestDenied);
            }
            let response =
                granted.client.request(request).await.map_err(|error| describe(&error))?;
            let driven_by_the_pool: Task<()> = Box::new(async { Ok(()) });
            Ok((response.map(|body| body.map_err(Into::into).boxed_unsync()), driven_by_the_pool))
        })
    }
}

/// The innermost cause is the one that says what went wrong: refused, unknown host, bad certificate.
fn describe(error: &dyn std::error::Error) -> HttpError {
    let cause = iter::successors(Some(error), |error| error.source()).last();
    HttpError::InternalError(cause.map(ToString::to_string))
}

#[cfg(test)]
mod tests {
    use super::Origin;

    #[test]
    fn a_grant_is_one_scheme_host_and_port() {
        let granted = Origin::parse("models.example").unwrap();
        for same in
            ["https://models.example/v1", "https://MODELS.example:443", "models.example:443"]
        {
            assert_eq!(Origin::parse(same).as_ref(), Some(&granted), "{same}");
        }
        for other in [
            "http://models.example",
            "http://models.example:443",
            "https://models.example:8443",
            "https://eu.models.example",
            "https://models.example.other.example",
        ] {
            assert_ne!(Origin::parse(other).unwrap(), granted, "{other}");
        }
    }

    #[test]
    fn what_is_not_plainly_a_host_is_refused() {
        for wrong in
            ["", "*.example", "ftp://a.example", "a.example:99999", "https://a.example@b.example"]
        {
            assert_eq!(Origin::parse(wrong), None, "{wrong}");
        }
    }
}
