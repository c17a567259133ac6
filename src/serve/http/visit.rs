//! One request: what it asks for, and who asks.

use std::collections::HashMap;
use std::time::Duration;

use axum::extract::{Form, FromRequest, Query, RawPathParams, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode};
use sha2::{Digest, Sha256};

use super::Web;
use super::reply::HttpError;
use crate::serve::hub::Hub;
use crate::serve::ledger::Participant;

/// For a form to arrive.
const LONGEST_FORM: Duration = Duration::from_secs(15);

pub(super) struct Visit {
    pub(super) path: String,
    headers: HeaderMap,
    parts: HashMap<String, String>,
    /// From the form of a POST, or else from the query.
    fields: HashMap<String, String>,
}

impl Visit {
    pub(super) async fn read(web: &Web, parts: &RawPathParams, request: Request) -> Result<Visit, HttpError> {
        let (head, body) = request.into_parts();
        let mut visit = Visit::of_head(&web.hub, &head)?;
        visit.parts = parts.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        if head.method == Method::POST {
            let form =
                tokio::time::timeout(LONGEST_FORM, Form::from_request(Request::from_parts(head, body), &())).await;
            let form =
                form.map_err(|_| HttpError::new(StatusCode::REQUEST_TIMEOUT, "The form took too long to arrive."))?;
            visit.fields = form.map_err(|refused| HttpError::new(refused.status(), refused.body_text()))?.0;
        }
        Ok(visit)
    }

    pub(super) fn of_head(hub: &Hub, head: &Parts) -> Result<Visit, HttpError> {
        let fields = Query::try_from_uri(&head.uri).map_err(|refused| HttpError::bad(refused.body_text()))?.0;
        let visit =
            Visit { path: head.uri.path().to_owned(), headers: head.headers.clone(), parts: HashMap::new(), fields };
        if head.method == Method::POST && visit.is_from_another_site(hub) {
            return Err(HttpError::new(StatusCode::FORBIDDEN, "This was sent from another site, so nothing was done."));
        }
        Ok(visit)
    }

    /// A browser says where a request comes from, in one header or the other. A script says neither.
    fn is_from_another_site(&self, hub: &Hub) -> bool {
        let is_ours =
            |origin: &str| origin == hub.url.origin || origin.split_once("://").map(|it| it.1) == self.header("host");
        match self.header("sec-fetch-site") {
            Some(site) => !matches!(site, "same-origin" | "none"),
            None => self.header("origin").is_some_and(|origin| !is_ours(origin)),
        }
    }

    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }

    /// A `{part}` of the route.
    pub(super) fn part(&self, name: &str) -> Option<&str> {
        self.parts.get(name).map(String::as_str)
    }

    /// Empty if it is not given.
    pub(super) fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", |value| value.trim())
    }

    pub(super) fn number(&self, name: &str) -> Result<u32, HttpError> {
        self.field(name).parse().map_err(|_| HttpError::bad(format!("`{name}` must be a whole number.")))
    }

    pub(super) fn cookie(&self, hub: &Hub) -> Option<&str> {
        let name = cookie_name(hub);
        let pairs =
            self.headers.get_all("cookie").into_iter().flat_map(|it| it.to_str().unwrap_or_default().split(';'));
        pairs.filter_map(|pair| pair.trim().split_once('=')).find(|pair| pair.0 == name).map(|pair| pair.1)
    }

    /// Whoever has signed in, by a token or a cookie.
    pub(super) fn member(&self, hub: &Hub) -> Result<Option<Participant>, HttpError> {
        let token = self.header("authorization").and_then(|it| it.split_once(' '));
        Ok(match (token.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")), self.cookie(hub)) {
            (Some((_, token)), _) => hub.ledger().holder_of_token(token.trim())?,
            (None, Some(cookie)) => hub.ledger().holder_of_cookie(cookie)?,
            (None, None) => None,
        })
    }

    pub(super) fn signed_in(&self, hub: &Hub) -> Result<Participant, HttpError> {
        let help = "This needs a valid token. Open the link that the organiser sent you, or ask for a new one.";
        self.member(hub)?.ok_or_else(|| HttpError::new(StatusCode::UNAUTHORIZED, help))
    }

    pub(super) fn entrant(&self, hub: &Hub) -> Result<Participant, HttpError> {
        let refusal =
            || HttpError::new(StatusCode::FORBIDDEN, "The organiser has no bot. Invite yourself to have one.");
        Some(self.signed_in(hub)?).filter(|member| !member.is_organiser()).ok_or_else(refusal)
    }

    pub(super) fn organiser(&self, hub: &Hub) -> Result<Participant, HttpError> {
        let refusal = || HttpError::new(StatusCode::FORBIDDEN, "This is for the organiser alone.");
        Some(self.signed_in(hub)?).filter(Participant::is_organiser).ok_or_else(refusal)
    }

    /// The entrant whose things are asked for: the visitor, or for the organiser the one in the field `entrant`.
    pub(super) fn owner(&self, hub: &Hub) -> Result<Participant, HttpError> {
        let member = self.signed_in(hub)?;
        if self.field("entrant").is_empty() || self.number("entrant")? == member.id {
            return self.entrant(hub);
        }
        self.organiser(hub)?;
        hub.ledger().entrant(self.number("entrant")?)?.ok_or_else(HttpError::missing)
    }
}

/// Browsers send a cookie to every port of its host, so each contest has a name of its own for it.
pub(super) fn cookie_name(hub: &Hub) -> String {
    format!("scriptbot-{:.8}", hex::encode(Sha256::digest(hub.url.to_string())))
}
