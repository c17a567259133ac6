-- In a live contest, the id of the entrant or house bot. It stays the same when the name changes.
ALTER TABLE bots ADD COLUMN entrant INTEGER;
-- Whether its author could have known the schedule's seeds. Each match of such a version draws a seed of its own.
ALTER TABLE versions ADD COLUMN is_late INTEGER NOT NULL DEFAULT 0;
-- The seed that the match is played on, if that is not the schedule's `seed`.
ALTER TABLE matches ADD COLUMN drawn_seed INTEGER;
