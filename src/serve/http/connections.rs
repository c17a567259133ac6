//! Taking connections, within limits on their number and their time.

use std::collections::HashMap;
use std::net::{IpAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderValue, Request, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use hyper::body::Incoming;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::upload::LONGEST_UPLOAD;
use crate::pool::lock;
use crate::serve::hub::Hub;
use crate::text::{IoContext, Result};

const MOST_CONNECTIONS: usize = 2000;
/// From one address, unless that is this machine's, where a proxy would be.
const MOST_FROM_ONE: usize = 200;
/// For the head of a request to arrive, on a new connection or an idle one.
const LONGEST_HEAD: Duration = Duration::from_secs(15);
/// After this a connection takes no new request.
const LIFETIME: Duration = Duration::from_secs(120);
const BUSY: &str =
    "HTTP/1.1 503 Service Unavailable\r\nretry-after: 15\r\nconnection: close\r\n\r\nToo many connections.\n";

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; \
                      img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
/// Each answer has these, unless its route has set them.
const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Returns when the server is told to stop.
pub(in crate::serve) fn listen(listener: TcpListener, routes: Router, hub: &Hub) -> Result<()> {
    let starting = || "start the server";
    let runtime = tokio::runtime::Builder::new_current_thread().max_blocking_threads(16).enable_all().build();
    runtime.cannot(starting)?.block_on(async {
        listener.set_nonblocking(true).cannot(starting)?;
        let listener = tokio::net::TcpListener::from_std(listener).cannot(starting)?;
        let open = Arc::new(Mutex::new(HashMap::<IpAddr, usize>::new()));
        let prefix: Arc<str> = hub.url.prefix.as_str().into();
        while !hub.stop.is_cancelled() {
            let (mut stream, peer) = match timeout(Duration::from_millis(100), listener.accept()).await {
                Ok(Ok((stream, peer))) => (stream, peer.ip()),
                Ok(Err(_)) => {
                    sleep(Duration::from_millis(100)).await;
                    continue;
                }
                Err(_) => continue,
            };
            let (open, routes, prefix) = (open.clone(), routes.clone(), prefix.clone());
            tokio::spawn(async move {
                if !admit(&mut lock(&open), peer) {
                    let _ = timeout(Duration::from_secs(1), stream.write_all(BUSY.as_bytes())).await;
                    return;
                }
                serve(stream, routes, &prefix).await;
                let mut open = lock(&open);
                open.entry(peer).and_modify(|connections| *connections -= 1);
                open.retain(|_, connections| *connections > 0);
            });
        }
        Ok(())
    })
}

fn admit(open: &mut HashMap<IpAddr, usize>, peer: IpAddr) -> bool {
    let has_room = open.values().sum::<usize>() < MOST_CONNECTIONS
        && (peer.to_canonical().is_loopback() || open.get(&peer).is_none_or(|&own| own < MOST_FROM_ONE));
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
    builder.timer(TokioTimer::new()).header_read_timeout(LONGEST_HEAD).max_buf_size(32 << 10);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service));
    if timeout(LIFETIME, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LONGEST_UPLOAD, connection).await;
    }
}

/// A proxy may pass the prefix on, or take it off.
async fn answer(
    routes: &TowerToHyperService<Router>,
    prefix: &str,
    mut request: Request<Incoming>,
) -> std::result::Result<Response, std::convert::Infallible> {
    let address = request.uri().path_and_query().map_or("/", |it| it.as_str());
    let mut response =
        match address.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with('/')).map(str::parse) {
            Some(Err(_)) => Redirect::permanent(&format!("{prefix}/")).into_response(),
            rest => {
                rest.into_iter().flatten().for_each(|rest| *request.uri_mut() = rest);
                routes.call(request).await?
            }
        };
    if response.status() == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert("www-authenticate", HeaderValue::from_static("Bearer"));
    }
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    Ok(response)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_take_all_the_connections() {
        let (mut open, [one, other]) = (HashMap::new(), [1, 2].map(|last| IpAddr::from([192, 0, 2, last])));
        assert_eq!((0..500).filter(|_| admit(&mut open, one)).count(), MOST_FROM_ONE);
        assert!(admit(&mut open, other));
    }
}
