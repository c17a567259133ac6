//! Reading what is left of a request's body before it is answered.
//!
//! A proxy or a browser that is still sending when the connection closes reports a broken connection, and not our answer.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, BodyDataStream, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::{StreamExt, stream};
use tokio::sync::Mutex;

use super::Web;

/// How long a client may take to send a body.
pub(super) const LONGEST_BODY: Duration = Duration::from_secs(300);
/// The longest silence within a body.
pub(super) const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// So many bytes beyond twice the size of an upload are read, to be thrown away.
const TOLERANCE: u64 = 64 << 20;

/// A body that the route reads first, and then this module.
struct SharedBody {
    chunks: BodyDataStream,
    is_begun: bool,
    is_over: bool,
}

impl SharedBody {
    async fn next(&mut self) -> Option<Result<Bytes, axum::Error>> {
        if self.is_over {
            return None;
        }
        self.is_begun = true;
        let chunk = self.chunks.next().await;
        self.is_over = !matches!(chunk, Some(Ok(_)));
        chunk
    }
}

pub(super) async fn read_the_rest(
    State(web): State<Arc<Web>>,
    request: Request,
    route: Next,
) -> Response {
    if request.body().size_hint().exact() == Some(0) {
        return route.run(request).await;
    }
    let waits_to_be_asked = request.headers().contains_key("expect");
    let (head, body) = request.into_parts();
    let body = Arc::new(Mutex::new(SharedBody {
        chunks: body.into_data_stream(),
        is_begun: false,
        is_over: false,
    }));
    let lent = stream::unfold(Arc::clone(&body), |body| async move {
        let chunk = body.lock().await.next().await?;
        Some((chunk, body))
    });
    let response = route
        .run(Request::from_parts(head, Body::from_stream(lent)))
        .await;

    let mut body = body.lock().await;
    if body.is_begun || !waits_to_be_asked {
        let mut room = 2 * web.hub.state().terms.allowances.upload_size + TOLERANCE;
        while room > 0
            && let Some(Ok(chunk)) = body.next().await
        {
            room = room.saturating_sub(chunk.len() as u64);
        }
    }
    response
}
