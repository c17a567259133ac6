-- A house bot is a member too, so that it has an id and a name that no entrant can take. It has no token.
ALTER TABLE members ADD COLUMN is_house INTEGER NOT NULL DEFAULT 0;
-- Somebody who is on the roster and was never invited has no token either.
ALTER TABLE members ADD COLUMN is_revoked INTEGER NOT NULL DEFAULT 0;
UPDATE members SET is_revoked = token IS NULL;
-- Why they were removed.
ALTER TABLE members ADD COLUMN removal TEXT;
-- These three are JSON: the ruling that keeps them out, their own deadline, and their lines of the roster.
ALTER TABLE members ADD COLUMN disqualification TEXT NOT NULL DEFAULT 'null';
ALTER TABLE members ADD COLUMN extension TEXT NOT NULL DEFAULT 'null';
ALTER TABLE members ADD COLUMN roster TEXT NOT NULL DEFAULT '[]';

CREATE TABLE former_names (name TEXT NOT NULL, member INTEGER NOT NULL REFERENCES members);

-- It rises when a version is uploaded or chosen. Of an entrant's good versions, the one with the highest plays.
ALTER TABLE uploads ADD COLUMN preference INTEGER NOT NULL DEFAULT 0;
UPDATE uploads SET preference = 2 * version;
UPDATE uploads
SET preference = 1 + 2 * (SELECT max(version) FROM uploads AS own WHERE own.member = uploads.member AND own.is_good NOT NULL)
WHERE version = (SELECT playing FROM members WHERE id = member);
-- Whether it was checked under other terms, or on a machine that lacked its language.
ALTER TABLE uploads ADD COLUMN is_stale INTEGER NOT NULL DEFAULT 0;
-- The mean time of a call in its smoke match, in microseconds.
ALTER TABLE uploads ADD COLUMN pace_us INTEGER NOT NULL DEFAULT 0;

-- The name that the replay gives the entrant's own bot.
ALTER TABLE practice ADD COLUMN own_name TEXT;
UPDATE practice SET own_name = (SELECT name FROM members WHERE id = member);
CREATE INDEX practice_by_member ON practice (member);
CREATE INDEX practice_to_play ON practice (id) WHERE result IS NULL;

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    -- `ladder` or `final`, and its number among those.
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,
    is_superseded INTEGER NOT NULL DEFAULT 0,
    -- Whether its folder has been moved to `past`.
    is_moved INTEGER NOT NULL DEFAULT 0,
    -- The last seal that a final was given, and whether no ruling has come since.
    seal TEXT,
    is_sealed INTEGER NOT NULL DEFAULT 0
);

-- Who was in the contest when a final began, in the order of entry. The version is NULL if none played, or for a house bot.
CREATE TABLE lineups (
    event INTEGER NOT NULL REFERENCES events,
    member INTEGER NOT NULL REFERENCES members,
    name TEXT NOT NULL,
    version INTEGER
);

-- Each event's rulings, as JSON. Its own database gets a copy.
CREATE TABLE rulings (
    id INTEGER PRIMARY KEY,
    event INTEGER NOT NULL REFERENCES events,
    member INTEGER REFERENCES members,
    ruling TEXT NOT NULL
);

-- A line for each change.
CREATE TABLE log (
    number INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    who TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- The member that it is about, if any.
    member INTEGER REFERENCES members,
    text TEXT NOT NULL,
    why TEXT,
    is_public INTEGER NOT NULL
);
CREATE INDEX log_by_member ON log (member, kind, time);
CREATE INDEX public_log ON log (number) WHERE is_public;
CREATE TRIGGER log_stays BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'the log is only added to'); END;
CREATE TRIGGER log_stands BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'the log is only added to'); END;
