//! The routes. Every address on a page is relative, so the contest can be served under any prefix.

mod archive;
mod body;
mod connections;
mod entrant;
mod history;
mod matches;
mod organiser;
mod pages;
mod reply;
mod request;
mod sign_in;
mod upload;

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{DefaultBodyLimit, RawPathParams, Request, State};
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::from_fn_with_state;
use axum::routing::{MethodFilter, MethodRouter, on, post};
use tokio::sync::Semaphore;
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::timeout::{RequestBodyDeadlineLayer, RequestBodyTimeoutLayer};

pub(super) use self::connections::listen;
use self::reply::{HttpError, Outgoing};
use self::request::RequestContext;
use super::PublicUrl;
use crate::contest::live::Hub;

/// The bytes of a form, which is enough for the names of a thousand entrants.
const LARGEST_FORM: usize = 256 << 10;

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

/// What the routes share.
pub(super) struct Web {
    hub: Arc<Hub>,
    url: PublicUrl,
    task: pages::TaskCache,
    /// The ids of the entrants from whom an upload is arriving.
    uploading: Mutex<Vec<u32>>,
    /// Is held while a replay is read, so that spectators take at most one core.
    replay_reader: Semaphore,
    /// Is held while the final's public copy is made.
    archive_maker: Semaphore,
}

type Handler = fn(&Web, &RequestContext) -> Result<Outgoing, HttpError>;

pub(super) fn routes(hub: &Arc<Hub>, url: PublicUrl) -> Router {
    let web = Arc::new(Web {
        hub: Arc::clone(hub),
        url,
        task: pages::TaskCache::default(),
        uploading: Mutex::default(),
        replay_reader: Semaphore::new(1),
        archive_maker: Semaphore::new(1),
    });
    let mut routes = Router::new()
        .route("/", get(pages::home))
        .route("/task.html", get(pages::task))
        .route("/kit.zip", get(pages::kit))
        .route("/final/public.zip", axum::routing::get(archive::download))
        .route("/history.html", get(history::page))
        .route("/api/standings", get(pages::standings))
        .route("/login", get(sign_in::page).merge(form(sign_in::sign_in)))
        .route("/logout", form(sign_in::sign_out))
        .route(
            "/api/submissions",
            get(entrant::submissions).merge(post(upload::receive)),
        )
        .route("/me.html", get(entrant::page))
        .route("/source", get(entrant::source))
        .route("/play", form(entrant::go_back))
        .route("/practise", form(entrant::practise))
        .route(
            "/organiser.html",
            get(organiser::page).merge(form(organiser::act)),
        );
    for area in ["", "/final", "/past/{event}", "/practice"] {
        routes = routes
            .route(&format!("{area}/{{file}}"), get(pages::file))
            .route(&format!("{area}/viewer/{{file}}"), get(matches::module))
            .route(
                &format!("{area}/matches/{{shelf}}/{{file}}"),
                get(matches::file),
            );
    }
    let missing = |State(web): State<Arc<Web>>, uri: axum::http::Uri| async move {
        HttpError::missing().answer(&web, uri.path())
    };
    routes = routes
        .fallback(missing)
        .layer(DefaultBodyLimit::max(LARGEST_FORM))
        .layer(from_fn_with_state(Arc::clone(&web), body::read_the_rest))
        .layer(RequestBodyTimeoutLayer::new(body::LONGEST_PAUSE))
        .layer(RequestBodyDeadlineLayer::new(body::LONGEST_BODY));
    for (name, value) in HEADERS {
        let header = SetResponseHeaderLayer::if_not_present(
            HeaderName::from_static(name),
            HeaderValue::from_static(value),
        );
        routes = routes.layer(header);
    }
    routes.with_state(web)
}

fn get(handler: Handler) -> MethodRouter<Arc<Web>> {
    route(MethodFilter::GET, handler)
}

fn form(handler: Handler) -> MethodRouter<Arc<Web>> {
    route(MethodFilter::POST, handler)
}

/// A route whose `handler` may wait for the disk, and so has a thread of its own.
fn route(method: MethodFilter, handler: Handler) -> MethodRouter<Arc<Web>> {
    on(
        method,
        move |State(web): State<Arc<Web>>, parts: RawPathParams, request: Request| async move {
            let path = request.uri().path().to_owned();
            let answered = async {
                let request = RequestContext::read(&web, &parts, request).await?;
                let reads_replay = request.part("shelf").is_some();
                let _turn = if reads_replay {
                    web.replay_reader.acquire().await.ok()
                } else {
                    None
                };
                let web = Arc::clone(&web);
                blocking(move || handler(&web, &request).map(|outgoing| outgoing.answer(&request)))
                    .await
            };
            answered
                .await
                .unwrap_or_else(|error| error.answer(&web, &path))
        },
    )
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, HttpError> + Send + 'static,
) -> Result<T, HttpError> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| crate::support::text::Error::host(error.to_string()))?
}
