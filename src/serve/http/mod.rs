//! The routes. Every address on a page is relative, so the contest can be served under any prefix.

mod connections;
mod entrant;
mod history;
mod matches;
mod organiser;
mod pages;
mod reply;
mod sign_in;
mod upload;
mod visit;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, RawPathParams, Request, State};
use axum::routing::{MethodFilter, MethodRouter, on, post};
use tokio::sync::Semaphore;

pub(super) use self::connections::listen;
use self::reply::{HttpError, Outgoing};
use self::visit::Visit;
use super::hub::Hub;
use super::kit;
use crate::text::Result;

/// The bytes of a form, which is enough for the names of a thousand entrants.
const LARGEST_FORM: usize = 256 << 10;

/// What the routes share.
pub(super) struct Web {
    hub: Arc<Hub>,
    kit: Bytes,
    /// The organiser's page, as HTML.
    task: String,
    /// Is held while a replay is read, so that spectators take at most one core.
    replay_reader: Semaphore,
}

type Work = fn(&Web, &Visit) -> std::result::Result<Outgoing, HttpError>;

pub(super) fn routes(hub: &Arc<Hub>) -> Result<Router> {
    let web = Web {
        hub: hub.clone(),
        kit: kit::zip(hub)?.into(),
        task: pages::own_page(hub)?,
        replay_reader: Semaphore::new(1),
    };
    upload::remove_unfinished(hub);
    let (get, change) = (|work| route(MethodFilter::GET, work), |work| route(MethodFilter::POST, work));
    let mut routes = Router::new()
        .route("/", get(pages::home))
        .route("/task.html", get(pages::task))
        .route("/kit.zip", get(pages::kit))
        .route("/history.html", get(history::page))
        .route("/api/standings", get(pages::standings))
        .route("/login", get(sign_in::page).merge(change(sign_in::sign_in)))
        .route("/logout", change(sign_in::sign_out))
        .route("/api/submissions", get(entrant::submissions).merge(post(upload::receive)))
        .route("/me.html", get(entrant::page))
        .route("/source", get(entrant::source))
        .route("/play", change(entrant::go_back))
        .route("/practise", change(entrant::practise))
        .route("/organiser.html", get(organiser::page).merge(change(organiser::act)));
    for area in ["", "/final", "/practice"] {
        routes = routes
            .route(&format!("{area}/{{file}}"), get(pages::file))
            .route(&format!("{area}/viewer/{{file}}"), get(matches::module))
            .route(&format!("{area}/matches/{{shelf}}/{{file}}"), get(matches::file));
    }
    let missing = |State(web): State<Arc<Web>>, uri: axum::http::Uri| async move {
        HttpError::missing().answer(&web, uri.path())
    };
    Ok(routes.fallback(missing).layer(DefaultBodyLimit::max(LARGEST_FORM)).with_state(Arc::new(web)))
}

/// A route whose `work` may wait for the disk, and so has a thread of its own.
fn route(method: MethodFilter, work: Work) -> MethodRouter<Arc<Web>> {
    on(method, move |State(web): State<Arc<Web>>, parts: RawPathParams, request: Request| async move {
        let path = request.uri().path().to_owned();
        let answered = async {
            let visit = Visit::read(&web, &parts, request).await?;
            let reads_replay = visit.part("shelf").is_some();
            let _turn = if reads_replay { web.replay_reader.acquire().await.ok() } else { None };
            let web = web.clone();
            blocking(move || work(&web, &visit).map(|outgoing| outgoing.answer(&visit))).await
        };
        answered.await.unwrap_or_else(|error| error.answer(&web, &path))
    })
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> std::result::Result<T, HttpError> + Send + 'static,
) -> std::result::Result<T, HttpError> {
    tokio::task::spawn_blocking(work).await.map_err(|error| crate::text::Error::host(error.to_string()))?
}
