//! The ladder's ratings over time, as a chart.

use axum::body::Bytes;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

use super::reply::{self, HTML, HttpError, Outgoing, render};
use super::request::RequestContext;
use super::{Web, pages};
use crate::contest::event::report::BotStanding;
use crate::contest::live::Hub;
use crate::support::text::Result;

/// The bots that are drawn, beside one that is asked for.
const LEADERS: usize = 8;

#[derive(Serialize)]
struct RatingLine<'a> {
    name: &'a str,
    rating: i32,
    /// For an SVG `polyline`, in percent of the chart.
    points: String,
}

pub(super) fn page(
    web: &Web,
    request: &RequestContext,
) -> std::result::Result<Outgoing, HttpError> {
    let hub = &*web.hub;
    let ladder = &hub.state().ladder;
    let Some(board) = hub
        .board(ladder)?
        .filter(|board| board.standings.report.matches > 0)
    else {
        return pages::nothing_yet(hub, ladder);
    };
    let standings = &board.standings.report.standings;
    let asked = standings
        .iter()
        .find(|standing| standing.name == request.field("bot"))
        .map_or("", |it| &it.name);
    let key = format!("history {asked} {:?}", reply::banner(hub, ladder)?);
    Ok(Outgoing::public(
        HTML,
        Bytes::from_owner(
            board
                .page(&key, || Some(chart(hub, standings, asked)))?
                .unwrap_or_default(),
        ),
    ))
}

/// Moments stand at even distances, so that a quiet night takes no room.
fn chart(hub: &Hub, standings: &[BotStanding], asked: &str) -> Result<String> {
    let history = hub.ledger().history()?;
    let drawn = || {
        standings
            .iter()
            .enumerate()
            .filter(|(nth, it)| *nth < LEADERS || it.name == asked)
            .map(|(_, it)| it)
    };
    let ratings = || {
        drawn().flat_map(|bot| {
            history
                .iter()
                .filter_map(|(_, ratings)| ratings.get(&bot.name).copied())
        })
    };
    let (least, most) = (
        ratings().min().unwrap_or(1500),
        ratings().max().unwrap_or(1500),
    );
    let step = [25, 50, 100, 200, 500]
        .into_iter()
        .find(|step| most - least <= 5 * step)
        .unwrap_or(1000);
    let (low, high) = (
        (least - 1).div_euclid(step) * step,
        (most.div_euclid(step) + 1) * step,
    );
    let height = |rating: i32| 100.0 * f64::from(high - rating) / f64::from(high - low);
    let line = |bot: &BotStanding| {
        let known = history
            .iter()
            .enumerate()
            .filter_map(|(nth, (_, ratings))| Some((nth, *ratings.get(&bot.name)?)));
        let ends = known.flat_map(|(nth, rating)| [(nth, rating), (nth + 1, rating)]);
        ends.map(|(nth, rating)| {
            format!(
                "{:.2},{:.2} ",
                100.0 * nth as f64 / history.len() as f64,
                height(rating)
            )
        })
        .collect()
    };
    let lines: Vec<_> = drawn()
        .map(|bot| RatingLine {
            name: &bot.name,
            rating: bot.rating.round() as i32,
            points: line(bot),
        })
        .collect();
    let ticks: Vec<_> = (low..=high)
        .step_by(step as usize)
        .map(|rating| (rating, height(rating)))
        .collect();
    let times: Vec<i64> = [history.first(), history.last()]
        .into_iter()
        .flatten()
        .map(|moment| moment.0)
        .collect();
    let names: Vec<&str> = standings
        .iter()
        .map(|standing| standing.name.as_str())
        .collect();
    render(
        hub,
        "history.html",
        context! { asked, times, names => Serde(names), lines => Serde(lines), ticks => Serde(ticks) },
    )
}
