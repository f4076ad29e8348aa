//! `athena serve` with `--http`, `--sse` or `--remote`.

use super::{SUCCESS, Shell, usage};
use crate::config::with_env_file;
use crate::host::IoErrorKind;
use crate::mcp::http::{Endpoint, Log, Options, is_loopback};
use crate::mcp::{Peer, Service, stdio};
use crate::remote::Bridge;
use crate::{Athena, Error, Result, limits, paths, text};
use lexopt::{Arg, Parser, ValueExt};
use serde_json::json;
use std::rc::Rc;

const DEFAULT_PORT: u16 = 8787;
const TOKEN_FILE: &str = "http-token";

#[derive(Default, PartialEq)]
struct Flags {
    http: bool,
    sse: bool,
    no_auth: bool,
    host: Option<String>,
    port: Option<u16>,
}

pub async fn run(shell: &Shell, parser: &mut Parser) -> Result<u8> {
    let (mut flags, mut remote) = (Flags::default(), None);
    while let Some(arg) = parser.next()? {
        match arg {
            Arg::Long("http") => flags.http = true,
            Arg::Long("remote") => remote = Some(parser.value()?.string()?),
            Arg::Long("sse") => flags.sse = true,
            Arg::Long("no-auth") => flags.no_auth = true,
            Arg::Long("host") => flags.host = Some(parser.value()?.string()?),
            Arg::Long("port") => {
                let port = parser.value()?.parse();
                flags.port = Some(port.map_err(|_| usage("--port takes a number up to 65535"))?);
            }
            other => return Err(other.unexpected().into()),
        }
    }
    match remote {
        Some(url) if flags == Flags::default() => bridge(shell, &url).await,
        Some(_) => Err(usage("--remote serves on stdio, and goes with no other option")),
        None if flags.http || flags.sse => listen(shell, flags, None).await,
        None => Err(usage("--host, --port and --no-auth need --http or --sse")),
    }
}

async fn bridge(shell: &Shell, url: &str) -> Result<u8> {
    let athena = shell.start().await?;
    let peer = Peer::new(athena.local_caller(), shell.host.clock.clone(), athena.config.patience);
    stdio::serve(Bridge::new(athena, url)?, peer, shell.terminal.clone()).await;
    Ok(SUCCESS)
}

/// Serves a plugin's tools as `athena serve --http` serves Athena's, with the same tokens.
pub async fn serve_http(
    shell: &Shell,
    host: &str,
    port: u16,
    service: Rc<dyn Service>,
) -> Result<u8> {
    let flags = Flags { host: Some(host.to_owned()), port: Some(port), ..Flags::default() };
    listen(shell, flags, Some(service)).await
}

async fn listen(shell: &Shell, flags: Flags, service: Option<Rc<dyn Service>>) -> Result<u8> {
    let host = flags.host.as_deref().unwrap_or("127.0.0.1").trim_matches(['[', ']']);
    let loopback = is_loopback(host);
    if host.trim().is_empty() {
        return Err(usage("--host needs an address"));
    }
    if flags.no_auth && !loopback {
        return Err(usage("--no-auth works on loopback only, so it cannot go with this --host"));
    }
    let listener = shell.listener.as_ref();
    let listener = listener.ok_or_else(|| Error::config("this host cannot listen on a port"))?;
    let (athena, own_token) = start(shell, flags.no_auth).await?;
    let name = service.as_deref().unwrap_or(athena.as_ref()).info().name;
    let terminal = shell.terminal.clone();
    let options = Options {
        loopback,
        no_auth: flags.no_auth,
        sse: flags.sse,
        patience: athena.config.patience,
        log: Log::to(move |line| terminal.log(&format!("{line}\n"))),
        service,
        shared_limit: None,
    };
    let port = flags.port.unwrap_or(DEFAULT_PORT);
    let port = (listener.listen(host, port, Endpoint::new(athena, options)).await)
        .map_err(|error| Error::io(format!("cannot listen on {host} port {port}: {error}")))?;

    let origin = match host.contains(':') {
        true => format!("http://[{host}]:{port}"),
        false => format!("http://{host}:{port}"),
    };
    let mut greeting = format!("{name} is listening on {origin}/mcp\n");
    if flags.sse {
        greeting += &format!("The older SSE transport is at {origin}/sse\n");
    }
    if !loopback {
        greeting += "This is plain HTTP: put TLS in front of it before tokens cross a network.\n";
    }
    if let Some((token, path)) = own_token {
        let headers = json!({"Authorization": format!("Bearer {token}")});
        let entry = json!({"type": "http", "url": format!("{origin}/mcp"), "headers": headers});
        let entry = json!({"mcpServers": {name: entry}});
        greeting += &format!("Its token is kept in {path}. The entry for a client:\n{entry:#}\n");
    }
    shell.terminal.log(&greeting);
    std::future::pending().await
}

/// Athena with some way to authenticate. If that is a token of its own, also the token and its file.
async fn start(shell: &Shell, no_auth: bool) -> Result<(Rc<Athena>, Option<(String, String)>)> {
    let (mut env, _) = with_env_file(&shell.host, shell.env.clone()).await?;
    let athena = Athena::new(shell.host.clone(), &env)?;
    if no_auth || athena.config.http.has_authentication() {
        return Ok((athena, None));
    }
    let (token, path) = kept_token(&athena).await?;
    env.insert("ATHENA_TOKEN".into(), token.clone());
    Ok((Athena::new(shell.host.clone(), &env)?, Some((token, path))))
}

async fn kept_token(athena: &Athena) -> Result<(String, String)> {
    let host = &athena.host;
    let (Some(home), Some(files), Some(disk)) = (&athena.config.home, &host.files, &host.disk)
    else {
        return Err(Error::config(
            "set ATHENA_TOKEN, or ATHENA_HOME for Athena to keep a token in",
        ));
    };
    let path = paths::join(home, TOKEN_FILE);
    let mut secret = [0; 32];
    host.random.fill(&mut secret)?;
    let fresh = format!("athena_{}\n", text::hex(&secret));
    if let Err(error) = disk.create(&path, fresh.as_bytes(), true).await
        && error.kind != IoErrorKind::AlreadyExists
    {
        return Err(Error::io(format!("cannot keep a token in {path}: {error}")));
    }
    let kept = text::decode(&files.read(&path, 0, limits::ENV_FILE_BYTES).await?).text;
    match kept.trim() {
        token if !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Ok((token.to_owned(), path))
        }
        _ => Err(Error::config(format!("{path} holds no token; delete it to get a new one"))),
    }
}
