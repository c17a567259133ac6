//! What a route answers: a page, data, or a refusal.

use axum::body::Bytes;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use minijinja::{Environment, Value, context};
use sha2::{Digest, Sha256};

use super::Web;
use super::request::RequestContext;
use crate::contest::event::EventKind;
use crate::contest::live::{EventRow, Hub, Refusal, RefusalKind};
use crate::support::text::{Error, ErrorKind, Result, count};
use crate::web::site;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const JSON: &str = "application/json";
pub(super) const SCRIPT: &str = "text/javascript; charset=utf-8";

const TEMPLATES: [(&str, &str); 6] = [
    ("message.html", include_str!("../web/message.html")),
    ("login.html", include_str!("../web/login.html")),
    ("task.html", include_str!("../web/task.html")),
    ("history.html", include_str!("../web/history.html")),
    ("me.html", include_str!("../web/me.html")),
    ("organiser.html", include_str!("../web/organiser.html")),
];

pub(super) struct Outgoing {
    status: StatusCode,
    headers: Vec<(&'static str, String)>,
    body: Bytes,
    /// Whether everybody gets the same, so that a browser may keep it.
    is_public: bool,
}

pub(super) struct HttpError {
    pub(super) status: StatusCode,
    pub(super) message: String,
    /// A failure of the machine, which only the organiser is told.
    cause: Option<Error>,
}

impl Outgoing {
    pub(super) fn private(kind: &str, body: impl Into<Bytes>) -> Outgoing {
        Outgoing {
            status: StatusCode::OK,
            headers: vec![("content-type", kind.to_owned())],
            body: body.into(),
            is_public: false,
        }
    }

    pub(super) fn public(kind: &str, body: impl Into<Bytes>) -> Outgoing {
        Outgoing {
            is_public: true,
            ..Outgoing::private(kind, body)
        }
    }

    pub(super) fn redirect(to: &str) -> Outgoing {
        Outgoing::private(HTML, "")
            .status(StatusCode::SEE_OTHER)
            .header("location", to)
    }

    pub(super) fn status(self, status: StatusCode) -> Outgoing {
        Outgoing { status, ..self }
    }

    pub(super) fn header(mut self, name: &'static str, value: impl Into<String>) -> Outgoing {
        self.headers.push((name, value.into()));
        self
    }

    pub(super) fn answer(mut self, request: &RequestContext) -> Response {
        if self.is_public {
            let tag = format!("\"{:.20}\"", hex::encode(Sha256::digest(&self.body)));
            if request
                .header("if-none-match")
                .is_some_and(|known| known.contains(&tag))
            {
                self.status = StatusCode::NOT_MODIFIED;
                self.body = Bytes::new();
            }
            self = self.header("etag", tag).header("cache-control", "no-cache");
        }
        self.response()
    }

    pub(super) fn response(mut self) -> Response {
        if self.status == StatusCode::UNAUTHORIZED {
            self = self.header("www-authenticate", "Bearer");
        }
        let mut response = (self.status, self.body).into_response();
        for (name, value) in self.headers {
            if let Ok(value) = HeaderValue::try_from(value) {
                response.headers_mut().insert(name, value);
            }
        }
        response
    }
}

impl HttpError {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> HttpError {
        HttpError {
            status,
            message: message.into(),
            cause: None,
        }
    }

    pub(super) fn bad(message: impl Into<String>) -> HttpError {
        HttpError::new(StatusCode::BAD_REQUEST, message)
    }

    pub(super) fn missing() -> HttpError {
        HttpError::new(StatusCode::NOT_FOUND, "There is nothing at this address.")
    }

    /// `error` in its own words, if it is the visitor's mistake.
    pub(super) fn told(error: Error) -> HttpError {
        if error.kind() == ErrorKind::Host {
            error.into()
        } else {
            HttpError::bad(error.plain())
        }
    }

    /// JSON for a script, and a page for a person.
    pub(super) fn answer(self, web: &Web, path: &str) -> Response {
        if let Some(cause) = &self.cause {
            web.hub.warn(&cause.plain());
        }
        let values =
            context! { heading => self.status.canonical_reason(), message => &self.message };
        let outgoing = match path.matches('/').count() {
            _ if path.starts_with("/api/") => Outgoing::private(
                JSON,
                serde_json::json!({ "error": self.message }).to_string(),
            ),
            1 => Outgoing::private(
                HTML,
                render(&web.hub, "message.html", values).unwrap_or_default(),
            ),
            _ => Outgoing::private("text/plain; charset=utf-8", self.message),
        };
        outgoing.status(self.status).response()
    }
}

impl From<Error> for HttpError {
    fn from(cause: Error) -> HttpError {
        let message = "The server could not do that, and has told the organiser. Its disk may be full. Try again later.";
        HttpError {
            cause: Some(cause),
            ..HttpError::new(StatusCode::SERVICE_UNAVAILABLE, message)
        }
    }
}

impl From<Refusal> for HttpError {
    fn from(refusal: Refusal) -> HttpError {
        let status = match refusal.kind {
            RefusalKind::Mistake => StatusCode::BAD_REQUEST,
            RefusalKind::Closed => StatusCode::FORBIDDEN,
            RefusalKind::TooOften => StatusCode::TOO_MANY_REQUESTS,
            RefusalKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            RefusalKind::TooEarly => StatusCode::CONFLICT,
            RefusalKind::Machine => return refusal.error.into(),
        };
        HttpError::new(status, refusal.error.plain())
    }
}

/// A time in seconds from 1970, as in `2027-03-01T18:00:00Z`.
pub(super) fn utc(second: i64) -> String {
    jiff::Timestamp::from_second(second).map_or(String::new(), |time| {
        time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
    })
}

/// One of the server's own pages.
pub(super) fn render(hub: &Hub, template: &str, values: Value) -> Result<String> {
    render_in(hub, &hub.state().ladder, template, values)
}

/// One of the server's own pages, at an address among those of `event`.
pub(super) fn render_in(
    hub: &Hub,
    event: &EventRow,
    template: &str,
    values: Value,
) -> Result<String> {
    let mut templates = templates(hub, event, false)?;
    for (name, text) in TEMPLATES.into_iter().filter(|(name, _)| *name == template) {
        templates
            .add_template(name, text)
            .expect("the templates are valid");
    }
    templates.add_filter("utc", utc);
    site::render(&templates, template, values)
}

/// The site's templates, as they are for the pages of `event`.
pub(super) fn templates(
    hub: &Hub,
    event: &EventRow,
    refreshes: bool,
) -> Result<Environment<'static>> {
    let root = match event.kind {
        _ if event.is_moved => "../../",
        EventKind::Final => "../",
        EventKind::Ladder => "",
    };
    let (banner, link) = banner(hub, event)?;
    let link = link.map(Vec::from);
    let has_archive = event.is_sealed && !event.is_superseded;
    site::templates(
        hub.state().terms.contest_title(),
        Some(context! { root, banner, link, refreshes, has_archive }),
    )
}

/// How things stand on the pages of `event`, and where else to look.
pub(super) fn banner(hub: &Hub, event: &EventRow) -> Result<(String, Option<[&'static str; 2]>)> {
    let state = hub.state();
    if event.is_moved {
        let seal = event
            .seal
            .as_ref()
            .map_or(String::new(), |seal| format!(" Its seal was {seal}."));
        let banner = format!(
            "This {} is superseded, and no longer counts.{seal}",
            event.kind
        );
        return Ok((banner, Some(["../../task.html#changes", "See why."])));
    }
    let board = hub.board(event)?;
    let play = match board.as_ref().map_or(0, |board| board.standings.due) {
        _ if state.is_paused => " Play is paused.".to_owned(),
        0 => String::new(),
        due => format!(" {} to play.", count(due, "match")),
    };
    if event.kind == EventKind::Final {
        let shown_seal = board
            .as_ref()
            .and_then(|board| board.standings.seal.as_ref());
        let banner = match &event.seal {
            Some(seal) if event.is_sealed && shown_seal == Some(seal) => {
                format!("This is the final result. Its seal is {seal}.")
            }
            Some(_) if !event.is_sealed => {
                format!("A ruling has changed the final, which will be sealed again.{play}")
            }
            _ => format!("The final is being played.{play}"),
        };
        return Ok((banner, Some(["../index.html", "See the ladder."])));
    }
    Ok(match &state.terms.deadline {
        _ if state.is_closed => {
            let link = state
                .final_event
                .as_ref()
                .map(|_| ["final/index.html", "See the final."]);
            ("The contest is closed.".to_owned(), link)
        }
        Some(deadline) => (format!("Open until {}.{play}", deadline.in_words()), None),
        None => (format!("The contest is open.{play}"), None),
    })
}
