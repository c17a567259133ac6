-- Each value is JSON.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The organiser has id 0, and no name.
CREATE TABLE members (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- The SHA-256 of the token, or NULL when it is revoked.
    token TEXT UNIQUE,
    -- The version that plays.
    playing INTEGER
);

-- The SHA-256 of each cookie.
CREATE TABLE sessions (cookie TEXT PRIMARY KEY, member INTEGER NOT NULL REFERENCES members);

CREATE TABLE uploads (
    member INTEGER NOT NULL REFERENCES members,
    version INTEGER NOT NULL,
    file TEXT NOT NULL,
    -- In seconds from 1970.
    time INTEGER NOT NULL,
    -- What it takes on the disk, with its unpacked copy.
    bytes INTEGER NOT NULL,
    -- NULL until it is checked.
    is_good INTEGER,
    -- JSON, as from `bot check --json`.
    checkup TEXT,
    PRIMARY KEY (member, version)
);

CREATE TABLE practice (
    id INTEGER PRIMARY KEY,
    member INTEGER NOT NULL REFERENCES members,
    version INTEGER NOT NULL,
    rival TEXT NOT NULL,
    map INTEGER NOT NULL,
    time INTEGER NOT NULL,
    -- NULL until it is played.
    result TEXT
);

-- The ratings at a time, as JSON, by name.
CREATE TABLE history (time INTEGER PRIMARY KEY, ratings TEXT NOT NULL);
