//! Taking connections, within limits on their number and their time.

use std::collections::HashMap;
use std::net::{IpAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use axum::response::{IntoResponse, Redirect, Response};
use hyper::body::Incoming;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::body::LONGEST_BODY;
use crate::support::pool::lock;
use crate::support::text::{IoContext, Result};

const MAX_CONNECTIONS: usize = 2000;
/// From one address, unless that is this machine's, where a proxy would be.
const MAX_FROM_ONE: usize = 200;
/// For the head of a request to arrive, on a new connection or an idle one.
const LONGEST_HEAD: Duration = Duration::from_secs(15);
/// After this a connection takes no new request.
const LIFETIME: Duration = Duration::from_secs(120);
const BUSY: &str = "HTTP/1.1 503 Service Unavailable\r\nretry-after: 15\r\nconnection: close\r\n\r\nToo many connections.\n";

/// Returns when the sender of `has_stopped` is dropped. `prefix` is that of the public address.
pub(in crate::web::serve) fn listen(
    listener: TcpListener,
    routes: Router,
    prefix: &str,
    has_stopped: oneshot::Receiver<()>,
) -> Result<()> {
    let starting = || "start the server";
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(16)
        .enable_all()
        .build();
    runtime.cannot(starting)?.block_on(async {
        listener.set_nonblocking(true).cannot(starting)?;
        let listener = tokio::net::TcpListener::from_std(listener).cannot(starting)?;
        tokio::select! {
            () = accept(listener, routes, prefix.into()) => {}
            _ = has_stopped => {}
        }
        Ok(())
    })
}

async fn accept(listener: tokio::net::TcpListener, routes: Router, prefix: Arc<str>) {
    let open = Arc::new(Mutex::new(HashMap::<IpAddr, usize>::new()));
    loop {
        let Ok((mut stream, peer)) = listener.accept().await else {
            // The process may be out of files for a moment.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let open = Arc::clone(&open);
        let routes = routes.clone();
        let prefix = Arc::clone(&prefix);
        tokio::spawn(async move {
            if !admit(&mut lock(&open), peer.ip()) {
                let _ = timeout(Duration::from_secs(1), stream.write_all(BUSY.as_bytes())).await;
                return;
            }
            serve(stream, routes, &prefix).await;
            let mut open = lock(&open);
            open.entry(peer.ip())
                .and_modify(|connections| *connections -= 1);
            open.retain(|_, connections| *connections > 0);
        });
    }
}

fn admit(open: &mut HashMap<IpAddr, usize>, peer: IpAddr) -> bool {
    let has_room = open.values().sum::<usize>() < MAX_CONNECTIONS
        && (peer.to_canonical().is_loopback()
            || open.get(&peer).is_none_or(|&own| own < MAX_FROM_ONE));
    if has_room {
        *open.entry(peer).or_default() += 1;
    }
    has_room
}

async fn serve(stream: TcpStream, routes: Router, prefix: &str) {
    let _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(|request| answer(&routes, prefix, request));
    let mut builder = hyper::server::conn::http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(LONGEST_HEAD)
        .max_buf_size(32 << 10);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service));
    if timeout(LIFETIME, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LONGEST_BODY, connection).await;
    }
}

/// A proxy may pass the prefix on, or take it off.
async fn answer(
    routes: &TowerToHyperService<Router>,
    prefix: &str,
    mut request: Request<Incoming>,
) -> std::result::Result<Response, std::convert::Infallible> {
    let address = request.uri().path_and_query().map_or("/", |it| it.as_str());
    if let Some(rest) = address
        .strip_prefix(prefix)
        .filter(|rest| rest.is_empty() || rest.starts_with('/'))
    {
        let Ok(rest) = rest.parse() else {
            return Ok(Redirect::permanent(&format!("{prefix}/")).into_response());
        };
        *request.uri_mut() = rest;
    }
    routes.call(request).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_take_all_the_connections() {
        let mut open = HashMap::new();
        let [one, other] = [1, 2].map(|last| IpAddr::from([192, 0, 2, last]));
        assert_eq!(
            (0..500).filter(|_| admit(&mut open, one)).count(),
            MAX_FROM_ONE
        );
        assert!(admit(&mut open, other));
    }
}
