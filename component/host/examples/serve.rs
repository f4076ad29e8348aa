//! An MCP server whose every message is answered in a fresh sandbox: on stdio, or with `--port`
//! over HTTP on loopback.
//!
//!     serve WASM [--port N] [--project DIR]… [--state DIR] [--cache DIR] [--host HOST]…
//!                [--set NAME=VALUE]… [--memory-mib N] [--seconds N] [--concurrency N]

use athena_host::Athena;
use http_body_util::BodyExt;
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use std::{env, error::Error, io, process::ExitCode, thread, time::Duration};
use tokio::{net::TcpListener, sync::mpsc, task::JoinSet};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Err(error) = run().await else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::from(2)
}

async fn run() -> Result<(), Box<dyn Error>> {
    let mut args = env::args().skip(1);
    let wasm = args.next().ok_or("the first argument is the component's path")?;
    let (mut builder, mut port) = (Athena::builder(), None);
    while let Some(flag) = args.next() {
        let value = args.next().ok_or(format!("{flag} needs a value"))?;
        match flag.as_str() {
            "--port" => port = Some(value.parse()?),
            "--project" => builder = builder.project(value),
            "--state" => builder = builder.state(value),
            "--cache" => builder = builder.cache(value),
            "--host" => builder = builder.host(value),
            "--set" => {
                let (name, value) = value.split_once('=').ok_or("--set takes NAME=VALUE")?;
                builder = builder.setting(name, value);
            }
            "--memory-mib" => {
                builder = builder.memory_limit(usize::from(value.parse::<u16>()?) << 20)
            }
            "--seconds" => builder = builder.time_limit(Duration::from_secs(value.parse()?)),
            "--concurrency" => builder = builder.concurrency(value.parse()?),
            _ => return Err(format!("unknown option {flag}").into()),
        }
    }
    let athena = builder.load(wasm)?;
    match port {
        Some(port) => serve_http(athena, port).await?,
        None => serve_stdio(athena).await,
    }
    Ok(())
}

async fn serve_http(athena: Athena, port: u16) -> io::Result<()> {
    let listener = TcpListener::bind(("127.0.0.1", port)).await?;
    eprintln!("listening on http://{}/mcp", listener.local_addr()?);
    loop {
        let (athena, (socket, _)) = (athena.clone(), listener.accept().await?);
        let service = service_fn(move |request: Request<Incoming>| {
            let request = request.map(|body| body.map_err(Into::into).boxed_unsync());
            let athena = athena.clone();
            async move { athena.http(request).await.inspect_err(|error| eprintln!("{error}")) }
        });
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(socket), service));
    }
}

async fn serve_stdio(athena: Athena) {
    let (sender, mut messages) = mpsc::channel(16);
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.blocking_send(line))
    });
    let mut calls = JoinSet::new();
    while let Some(message) = messages.recv().await {
        calls.spawn(answer(athena.clone(), message));
        while calls.try_join_next().is_some() {}
    }
    calls.join_all().await;
}

async fn answer(athena: Athena, message: String) {
    match athena.mcp(&message).await {
        Ok(Some(reply)) => println!("{reply}"),
        Ok(None) => {}
        Err(error) => {
            let request: Value = serde_json::from_str(&message).unwrap_or_default();
            let error = json!({"code": -32603, "message": error.to_string()});
            println!("{}", json!({"jsonrpc": "2.0", "id": request.get("id"), "error": error}));
        }
    }
}
