//! Receiving a bot. An upload is acknowledged only when it is on the disk.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use futures_util::StreamExt;
use tempfile::NamedTempFile;
use tokio::time::{Instant, timeout_at};

use super::reply::{HttpError, JSON, Outgoing};
use super::visit::Visit;
use super::{Web, blocking, entrant};
use crate::pool::lock;
use crate::serve::hub::Hub;
use crate::serve::ledger::{Participant, Upload, now};
use crate::text::{IoContext, count, steers};

pub(super) const LONGEST_UPLOAD: Duration = Duration::from_secs(300);
/// The longest silence within an upload.
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const LONGEST_FILE_NAME: usize = 200;

/// Marks an entrant as uploading, until it is dropped.
struct UploadSlot(Arc<Hub>, u32);

impl Drop for UploadSlot {
    fn drop(&mut self) {
        lock(&self.0.uploading).remove(&self.1);
    }
}

pub(super) async fn receive(State(web): State<Arc<Web>>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let received = async {
        let (hub, visit) = (web.hub.clone(), Visit::of_head(&web.hub, &head)?);
        let (entrant, visit) = blocking(move || Ok((visit.entrant(&hub)?, visit))).await?;
        store(&web.hub, entrant, &visit, body).await
    };
    received.await.map_or_else(|error| error.answer(&web, head.uri.path()), Outgoing::response)
}

async fn store(hub: &Arc<Hub>, entrant: Participant, visit: &Visit, body: Body) -> Result<Outgoing, HttpError> {
    let limit = hub.options.contest.live.upload_size;
    let too_large = || {
        let message = format!("An upload is at most {} KiB. Leave out what the bot does not need.", limit >> 10);
        HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    let announced = visit.header("content-length").and_then(|it| it.parse::<u64>().ok()).unwrap_or(0);
    if announced > limit && visit.header("expect").is_some() {
        return Err(too_large());
    }
    let slot = lock(&hub.uploading).insert(entrant.id).then(|| UploadSlot(hub.clone(), entrant.id));
    let busy =
        || HttpError::new(StatusCode::TOO_MANY_REQUESTS, "Another upload of yours is still arriving. Wait for it.");
    let slot = slot.ok_or_else(busy)?;
    let (own, id, file) = (hub.clone(), entrant.id, visit.field("file").to_owned());
    let mut draft = blocking(move || begin(&own, id, &file)).await;
    // What is refused is still read, within reason, since a sender that is cut off does not hear why.
    let (mut chunks, mut bytes, end) = (body.into_data_stream(), 0, Instant::now() + LONGEST_UPLOAD);
    let slow =
        |_| HttpError::new(StatusCode::REQUEST_TIMEOUT, "The upload was too slow, and nothing was kept. Try again.");
    while let Some(chunk) = timeout_at(end.min(Instant::now() + LONGEST_PAUSE), chunks.next()).await.map_err(slow)? {
        let chunk = chunk.map_err(|_| HttpError::bad("The upload was cut short, and nothing was kept."))?;
        bytes += chunk.len() as u64;
        draft = match draft {
            _ if bytes > 2 * limit + (64 << 20) => return Err(too_large()),
            Ok(_) if bytes > limit => Err(too_large()),
            Ok(mut draft) => {
                blocking(move || Ok(draft.write_all(&chunk).map(|()| draft).cannot(|| "store an upload")?)).await
            }
            refused => refused,
        };
    }
    let (draft, file) = (draft?, visit.field("file").to_owned());
    blocking(move || {
        let upload =
            keep(&slot.0, Upload { member: entrant.id, version: 0, file, time: now(), bytes, is_good: None }, draft)?;
        let described = entrant::describe(&slot.0, &entrant, &upload)?;
        Ok(Outgoing::private(JSON, described.to_string()).status(StatusCode::ACCEPTED))
    })
    .await
}

fn drafts(hub: &Hub) -> PathBuf {
    hub.options.dir.join("uploads/arriving")
}

/// Removes what a server that was killed had half received.
pub(super) fn remove_unfinished(hub: &Hub) {
    let _ = fs::remove_dir_all(drafts(hub));
}

pub(super) fn expect_open(hub: &Hub) -> Result<(), HttpError> {
    if hub.is_closed() { Err(HttpError::new(StatusCode::FORBIDDEN, "The contest is closed.")) } else { Ok(()) }
}

/// An error if `limit` of `times` are within the last hour.
pub(super) fn expect_quota(times: impl Iterator<Item = i64>, limit: u32, what: &str) -> Result<(), HttpError> {
    let recent: Vec<i64> = times.filter(|time| now() - time < 3600).collect();
    if recent.len() < limit as usize {
        return Ok(());
    }
    let wait = recent
        .first()
        .map_or(String::new(), |oldest| format!(" Try again in {}.", count((oldest + 3659 - now()) / 60, "minute")));
    Err(HttpError::new(StatusCode::TOO_MANY_REQUESTS, format!("The limit is {} an hour.{wait}", count(limit, what))))
}

fn begin(hub: &Hub, entrant: u32, file: &str) -> Result<NamedTempFile, HttpError> {
    expect_open(hub)?;
    let is_odd = |c: char| steers(c) || "/\\".contains(c);
    if file.is_empty() || file.len() > LONGEST_FILE_NAME || file.starts_with('.') || file.contains(is_odd) {
        return Err(HttpError::bad("Name the file without its folder, as in ?file=bot.py or ?file=bot.zip."));
    }
    let earlier = hub.ledger().uploads_of(entrant)?;
    expect_quota(earlier.iter().map(|upload| upload.time), hub.options.contest.live.uploads_an_hour, "upload")?;
    Ok(fs::create_dir_all(drafts(hub))
        .and_then(|()| NamedTempFile::new_in(drafts(hub)))
        .cannot(|| "store an upload")?)
}

/// Makes `draft` the entrant's next version.
fn keep(hub: &Hub, mut upload: Upload, draft: NamedTempFile) -> Result<Upload, HttpError> {
    let (earlier, disk) = (hub.ledger().uploads_of(upload.member)?, hub.options.contest.live.entrant_disk);
    if upload.bytes == 0 {
        return Err(HttpError::bad(
            "The upload is empty. Send the file as the body, as `curl --data-binary @bot.py` does.",
        ));
    } else if upload.bytes + earlier.iter().map(|earlier| earlier.bytes).sum::<u64>() > disk {
        let message =
            format!("Your versions would take more than your {} MiB of disk. Ask the organiser for more.", disk >> 20);
        return Err(HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    upload.version = earlier.len() as u32 + 1;
    let path = hub.upload_path(&upload);
    let folders = || path.ancestors().skip(1).take(4).filter(|folder| !folder.as_os_str().is_empty());
    // An upload that was never acknowledged may have had this number.
    let _ = fs::remove_dir_all(path.with_file_name(""));
    let stored = fs::create_dir_all(path.with_file_name("")).and_then(|()| draft.persist(&path)?.sync_all());
    stored
        .and_then(|()| folders().try_for_each(|folder| File::open(folder)?.sync_all()))
        .cannot(|| "store an upload")?;
    let ledger = hub.ledger();
    expect_open(hub)?;
    ledger.add_upload(&upload)?;
    hub.wishes.raise();
    Ok(upload)
}
