//! The public copy of a sealed final, as a download.

use std::path::PathBuf;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use tokio::io::AsyncReadExt;

use super::reply::HttpError;
use super::{Web, blocking};
use crate::contest::event;
use crate::contest::live::{Hub, layout};
use crate::support::files;
use crate::support::text::IoContext;

const CHUNK: usize = 64 << 10;

pub(super) async fn download(State(web): State<Arc<Web>>) -> Response {
    send(&web)
        .await
        .unwrap_or_else(|error| error.answer(&web, "/final/public.zip"))
}

async fn send(web: &Arc<Web>) -> Result<Response, HttpError> {
    let turn = web.archive_maker.acquire().await;
    let hub = Arc::clone(&web.hub);
    let path = blocking(move || archive(&hub)).await?;
    let file = tokio::fs::File::open(&path)
        .await
        .cannot(|| format!("read {}", path.display()))?;
    drop(turn);

    let length = file
        .metadata()
        .await
        .cannot(|| format!("read {}", path.display()))?
        .len()
        .to_string();
    let chunks = stream::try_unfold(file, |mut file| async move {
        let mut chunk = Vec::with_capacity(CHUNK);
        let read = file.read_buf(&mut chunk).await?;
        if read == 0 {
            return Ok(None);
        }
        std::io::Result::Ok(Some((Bytes::from(chunk), file)))
    });
    let headers = [
        ("content-type", "application/zip"),
        ("content-length", length.as_str()),
    ];
    Ok((headers, Body::from_stream(chunks)).into_response())
}

/// The zip of the final under its present seal, which is made when it is first asked for.
fn archive(hub: &Hub) -> Result<PathBuf, HttpError> {
    let event = hub
        .state()
        .final_event
        .clone()
        .filter(|event| event.is_sealed)
        .ok_or_else(HttpError::missing)?;
    let folder = layout::archives_folder(&hub.dir);
    let path = folder.join(format!("{}.zip", event.seal.as_deref().unwrap_or_default()));
    if !path.exists() {
        for earlier in files::inside(&folder) {
            let _ = crate::sandbox::remove(&earlier);
        }
        event::write_public_copy(&event.folder(&hub.dir), &path)?;
    }
    Ok(path)
}
