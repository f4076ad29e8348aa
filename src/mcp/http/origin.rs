//! Which hosts and web pages a request may name, and the CORS headers for those pages.

use super::Settings;
use crate::host::Headers;
use std::net::IpAddr;

const ALLOWED_HEADERS: &str = "Authorization, Content-Type, Accept, Last-Event-ID, \
    MCP-Protocol-Version, Mcp-Method, Mcp-Name, Mcp-Session-Id";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Url<'a> {
    pub scheme: &'a str,
    pub authority: &'a str,
    /// Empty, or from the first `/` on.
    pub path: &'a str,
}

/// The parts of a URL that has no user name, and nothing in its host that parsers disagree on.
pub fn split_url(url: &str) -> Option<Url<'_>> {
    let (scheme, rest) = url.split_once("://")?;
    let (authority, path) = rest.split_at_checked(rest.find('/').unwrap_or(rest.len()))?;
    let is_plain = is_authority(authority) && url.bytes().all(|byte| byte.is_ascii_graphic());
    is_plain.then_some(Url { scheme, authority, path })
}

fn is_authority(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b".-_:[]".contains(&byte);
    !text.is_empty() && text.bytes().all(is_plain)
}

pub fn without_port(authority: &str) -> &str {
    match authority.rsplit_once(':') {
        Some((host, port))
            if port.bytes().all(|byte| byte.is_ascii_digit())
                && (host.ends_with(']') || !host.contains(':')) =>
        {
            host
        }
        _ => authority,
    }
}

/// Whether a host, with or without a port, is this machine whatever DNS says.
pub fn is_loopback(authority: &str) -> bool {
    let host = without_port(authority);
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Whether nobody on the network can read or change what travels to `url`.
pub fn is_safe_url(url: &str) -> bool {
    split_url(url).is_some_and(|url| {
        url.scheme == "https" || (url.scheme == "http" && is_loopback(url.authority))
    })
}

/// Checks `Host` and `Origin`. The error is the reason for a 403.
pub(super) fn admit(
    settings: &Settings,
    loopback: bool,
    headers: &Headers,
) -> Result<(), &'static str> {
    let is_listed =
        |list: &[String], item: &str| list.iter().any(|other| other.eq_ignore_ascii_case(item));
    let host = headers.get("host").unwrap_or_default();
    let any_host = !loopback && settings.hosts.is_empty();
    if !is_authority(host)
        || !(any_host || is_loopback(host) || is_listed(&settings.hosts, without_port(host)))
    {
        return Err("This Host is not allowed. The server's ATHENA_ALLOWED_HOSTS can add it.");
    }
    let is_local_page = |origin| {
        is_loopback(host) && split_url(origin).is_some_and(|url| is_loopback(url.authority))
    };
    match headers.get("origin") {
        Some(origin) if !is_local_page(origin) && !is_listed(&settings.origins, origin) => {
            Err("This Origin is not allowed. The server's ATHENA_ALLOWED_ORIGINS can add it.")
        }
        _ => Ok(()),
    }
}

/// The scheme and host by which an admitted request came. Only loopback goes without TLS.
pub(super) fn own_origin(headers: &Headers) -> String {
    let host = headers.get("host").unwrap_or_default();
    format!("{}://{host}", if is_loopback(host) { "http" } else { "https" })
}

/// Lets an admitted page read a response.
pub(super) fn share(headers: &mut Headers, origin: String) {
    headers.set("access-control-allow-origin", origin);
    headers.set("access-control-expose-headers", "WWW-Authenticate, Retry-After");
    headers.set("vary", "Origin");
}

pub(super) fn preflight() -> Headers {
    Headers::default()
        .with("access-control-allow-methods", "GET, POST, DELETE")
        .with("access-control-allow-headers", ALLOWED_HEADERS)
        .with("access-control-max-age", "86400")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{for_seeds, text_from};

    #[test]
    fn only_this_machine_is_loopback() {
        for host in ["localhost", "LocalHost:80", "127.0.0.1:1", "127.9.9.9", "[::1]:80", "::1"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["localhost.example.com", "127.0.0.1.example.com", "0.0.0.0", "::", ""] {
            assert!(!is_loopback(host), "{host}");
        }
    }

    #[test]
    fn plain_http_is_safe_only_if_it_names_no_other_host() {
        for_seeds(|random| {
            let pieces = ["localhost", "example.com", "@", ":", "80", "\\", "#", "?", ".", "é"];
            let url = format!("http://{}/path", text_from(random, &pieces, 4));
            assert!(!is_safe_url(&url) || !url.contains("example"), "{url}");
        });
        assert!(is_safe_url("http://localhost:80/path"));
    }
}
