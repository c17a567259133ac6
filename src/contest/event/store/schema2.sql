-- A judge's rulings, each as JSON. One that no longer holds is followed by another that lifts it.
CREATE TABLE rulings (number INTEGER PRIMARY KEY, ruling TEXT NOT NULL);
CREATE TRIGGER rulings_stay BEFORE DELETE ON rulings BEGIN SELECT RAISE(ABORT, 'rulings are only added to'); END;
CREATE TRIGGER rulings_stand BEFORE UPDATE ON rulings BEGIN SELECT RAISE(ABORT, 'rulings are only added to'); END;
-- JSON: for each seat, its CPU time and its faults by kind, or null for a built-in bot. It is NULL itself in a match from
-- before this column, until that is read from the replay.
ALTER TABLE matches ADD COLUMN usage TEXT;
