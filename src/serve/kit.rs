//! What an entrant downloads: the contest's terms without its secrets, and the starters in its languages.

use std::fs;
use std::io::{Cursor, Write};

use clap::ValueEnum;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::hub::Hub;
use crate::assets;
use crate::text::{Error, IoContext, Result};
use crate::workshop::Starter;

const README: &str =
    "Copy a folder of starters/, and change it. With scriptbot installed, try it under the contest's terms:

  scriptbot bot check mybot --contest contest.toml
  scriptbot match mybot builtin:warrior --contest contest.toml

Without it, upload the bot: the contest checks it, and plays practice matches.
";

pub(super) fn zip(hub: &Hub) -> Result<Vec<u8>> {
    let (contest, arena) = (&hub.options.contest, &hub.arena);
    let running = &contest.running;
    let mut files = vec![("README.txt".to_owned(), README.as_bytes().to_vec())];
    let maps: Vec<String> = arena.maps.iter().map(|map| format!("maps/{}.map", map.name())).collect();
    files.extend(
        maps.iter().zip(&arena.maps).map(|(file, map)| (file.clone(), (map.rows().join("\n") + "\n").into_bytes())),
    );
    let mut rules = contest.rules.clone().unwrap_or("classic".to_owned());
    if !assets::names(&assets::RULES).contains(&rules.as_str()) {
        let folder = tempfile::tempdir().cannot(|| "make the kit")?;
        rules = format!("rules/{}", arena.rules.name());
        for file in arena.rules.export(folder.path())? {
            files.push((format!("{rules}/{file}"), fs::read(folder.path().join(file)).cannot(|| "make the kit")?));
        }
    }
    let mut terms = toml::Table::new();
    let mut set = |key: &str, value: toml::Value| terms.insert(key.to_owned(), value);
    set("title", hub.title().into());
    set("rules", rules.into());
    (!maps.is_empty()).then(|| set("maps", maps.into()));
    (contest.generate > 0).then(|| set("generate", contest.generate.into()));
    contest.seats.map(|seats| set("seats", (seats as u32).into()));
    set("rounds", arena.rounds.into());
    set("time_limit", format!("{}ms", running.limits.time.as_millis()).into());
    set("memory", format!("{}M", running.limits.memory >> 20).into());
    running.cold.then(|| set("cold", true.into()));
    files.push(("contest.toml".to_owned(), terms.to_string().into_bytes()));
    for starter in Starter::value_variants().iter().filter(|starter| running.languages.allows(starter.language)) {
        let source = starter.language.starter.as_ref().and_then(|path| assets::BOTS.get_file(path));
        files
            .extend(source.map(|source| (format!("starters/{}", source.path().display()), source.contents().to_vec())));
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let failed = |error: zip::result::ZipError| Error::host(format!("cannot make the kit: {error}"));
    for (name, bytes) in files {
        archive.start_file(format!("kit/{name}"), SimpleFileOptions::default()).map_err(failed)?;
        archive.write_all(&bytes).cannot(|| "make the kit")?;
    }
    Ok(archive.finish().map_err(failed)?.into_inner())
}
