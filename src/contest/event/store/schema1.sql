-- The terms, the field and whether the last run finished, each as JSON.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Ids rise in the order of entry.
CREATE TABLE bots (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    bot INTEGER NOT NULL REFERENCES bots,
    -- For a built-in bot: the version of scriptbot, and its weights.
    sha256 TEXT NOT NULL,
    -- Whether it has passed its smoke match.
    admitted INTEGER NOT NULL DEFAULT 0,
    UNIQUE (bot, sha256)
);

-- A league's schedule, by bot: a new version of a bot takes over the fixtures of the old.
CREATE TABLE plan (
    id INTEGER PRIMARY KEY,
    map INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    -- JSON lists: bot ids by seat, and seats (from 0) by turn.
    bots TEXT NOT NULL,
    turns TEXT NOT NULL
);

-- Every match that was ever asked for, by version. A row is never removed, so its number is never used again.
CREATE TABLE matches (
    number INTEGER PRIMARY KEY,
    seed INTEGER NOT NULL,
    map INTEGER NOT NULL,
    sudden_death INTEGER NOT NULL,
    versions TEXT NOT NULL,
    turns TEXT NOT NULL,
    -- The rest is NULL until the replay is in its place. `finish` and `first_faults` are JSON.
    finish TEXT,
    first_faults TEXT,
    replay_bytes INTEGER,
    second_attempt INTEGER,
    UNIQUE (seed, map, sudden_death, versions, turns)
);
