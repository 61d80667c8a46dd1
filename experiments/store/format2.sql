-- The tables that format 2 adds to those of schema.sql.

-- The main metric on each part of the data that a trial held out.
CREATE TABLE fold_scores (
    trial      TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
    metric     TEXT NOT NULL,
    fold       INTEGER NOT NULL, -- from 1
    value      REAL NOT NULL,
    test_rows  INTEGER NOT NULL,
    train_rows INTEGER NOT NULL,
    PRIMARY KEY (trial, metric, fold)
) STRICT, WITHOUT ROWID;

-- The name that `run --tag` gave. The runs of one command share it.
CREATE TABLE tags (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    tag TEXT NOT NULL
) STRICT;
