//! What an entrant downloads: the contest's terms without its secrets, and the starters in its languages.

use std::fs;
use std::io::{Cursor, Write};

use clap::ValueEnum;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::contest::terms::Terms;
use crate::engine::ruleset::Ruleset;
use crate::lab::Starter;
use crate::support::assets;
use crate::support::text::{Error, IoContext, Result};

const README: &str =
    "Copy a folder of starters/, and change it. With scriptbot installed, try it under the contest's terms:

  scriptbot bot check mybot --contest contest.toml
  scriptbot match mybot builtin:warrior --contest contest.toml

Without it, upload the bot: the contest checks it, and plays practice matches.
";

pub(super) fn zip(terms: &Terms) -> Result<Vec<u8>> {
    let mut files = vec![("README.txt".to_owned(), README.as_bytes().to_vec())];
    let mut maps = Vec::new();
    for map in &terms.maps {
        let file = format!("maps/{}.map", map.name);
        files.push((file.clone(), (map.rows.join("\n") + "\n").into_bytes()));
        maps.push(file);
    }
    let ruleset = &terms.rules.ruleset;
    let mut rules = ruleset.name().to_owned();
    let is_shipped = |shipped: &Ruleset| {
        shipped.name() == ruleset.name() && shipped.fingerprint() == ruleset.fingerprint()
    };
    if !Ruleset::shipped().iter().any(is_shipped) {
        let folder = tempfile::tempdir().cannot(|| "make the kit")?;
        rules = format!("rules/{}", ruleset.name());
        for file in ruleset.export(folder.path())? {
            files.push((
                format!("{rules}/{file}"),
                fs::read(folder.path().join(file)).cannot(|| "make the kit")?,
            ));
        }
    }
    files.push((
        "contest.toml".to_owned(),
        contest_file(terms, rules, maps).into_bytes(),
    ));
    for starter in Starter::value_variants()
        .iter()
        .filter(|starter| terms.languages.allows(starter.language))
    {
        if let Some(source) = starter
            .language
            .starter
            .as_ref()
            .and_then(|path| assets::BOTS.get_file(path))
        {
            files.push((
                format!("starters/{}", source.path().display()),
                source.contents().to_vec(),
            ));
        }
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let failed =
        |error: zip::result::ZipError| Error::host(format!("cannot make the kit: {error}"));
    for (name, bytes) in files {
        archive
            .start_file(format!("kit/{name}"), SimpleFileOptions::default())
            .map_err(failed)?;
        archive.write_all(&bytes).cannot(|| "make the kit")?;
    }
    Ok(archive.finish().map_err(failed)?.into_inner())
}

/// The terms that an author needs, with the kit's own `rules` and `maps`.
fn contest_file(terms: &Terms, rules: String, maps: Vec<String>) -> String {
    let mut table = toml::Table::new();
    let mut set = |key: &str, value: toml::Value| table.insert(key.to_owned(), value);
    set("title", terms.contest_title().into());
    set("rules", rules.into());
    if !maps.is_empty() {
        set("maps", maps.into());
    }
    if terms.generate > 0 {
        set("generate", terms.generate.into());
    }
    if let Some(seats) = terms.seats {
        set("seats", (seats as u32).into());
    }
    set("rounds", terms.rounds().into());
    set(
        "time_limit",
        format!("{}ms", terms.limits.time.as_millis()).into(),
    );
    set("memory", format!("{}M", terms.limits.memory >> 20).into());
    if terms.cold {
        set("cold", true.into());
    }
    table.to_string()
}
