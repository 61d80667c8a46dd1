-- The tables of format 1. format2.sql adds to them, and views.sql has the views.
-- docs/database.md describes the database for users.

-- A plan is what a config asks for. Runs that ask for the same trials share one.
CREATE TABLE plans (
    id     INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE
) STRICT;

-- One method at one point of the sweeps on one data set, in the config's order.
CREATE TABLE cells (
    id        INTEGER PRIMARY KEY,
    plan      INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    dataset   TEXT NOT NULL,
    method    TEXT NOT NULL, -- the name in [method NAME]
    params    TEXT NOT NULL, -- JSON: the keys that the config gives
    algorithm TEXT NOT NULL, -- the method that `use` names
    colour    TEXT NOT NULL, -- of the algorithm in format 1; no longer read
    settings  TEXT NOT NULL  -- JSON: all that its trials depend on, defaults included
) STRICT;
CREATE INDEX cells_by_plan ON cells (plan);

-- The trial that each repeat of a cell needs. It is in `trials` once it has ended.
CREATE TABLE slots (
    cell   INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE,
    repeat INTEGER NOT NULL, -- from 1
    trial  TEXT NOT NULL,
    PRIMARY KEY (cell, repeat)
) STRICT, WITHOUT ROWID;

CREATE TABLE runs (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    experiment     TEXT NOT NULL,
    kind           TEXT NOT NULL,
    plan           INTEGER NOT NULL REFERENCES plans,
    started        TEXT NOT NULL, -- UTC
    finished       TEXT,          -- NULL while running, or if interrupted
    config_path    TEXT NOT NULL,
    config_text    TEXT NOT NULL,
    overrides      TEXT NOT NULL, -- JSON array of the --set options
    source_version TEXT NOT NULL,
    compiler       TEXT NOT NULL,
    blas           TEXT NOT NULL,
    cpu            TEXT NOT NULL,
    working_folder TEXT NOT NULL DEFAULT '',
    filter         TEXT,    -- the --only option
    shard          INTEGER, -- I and N of --shard or --slurm
    shards         INTEGER,
    submission     TEXT,    -- shared by a --slurm run and its tasks
    part_of        INTEGER REFERENCES runs, -- for a merged shard: the run that stands for them all
    token          TEXT NOT NULL UNIQUE DEFAULT (hex(randomblob(12))), -- the same in every database
    deleted        INTEGER NOT NULL DEFAULT 0 -- if 1, it is kept as the provenance of some trials
) STRICT;
CREATE INDEX runs_by_experiment ON runs (experiment, part_of, id);
CREATE INDEX runs_by_whole ON runs (part_of);

-- The checked keys of a run's figures, claims and published values, in the config's order by
-- rowid; its title, under the type 'experiment'; and the paths that it read, under 'input'.
CREATE TABLE section_keys (
    run   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    type  TEXT NOT NULL,
    name  TEXT NOT NULL,
    key   TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (run, type, name, key)
) STRICT;

-- The id is a digest of the settings, the repeat, the data's content and the program's source.
CREATE TABLE trials (
    id      TEXT PRIMARY KEY,
    run     INTEGER NOT NULL REFERENCES runs, -- the run that computed it
    status  TEXT NOT NULL,                    -- ok, diverged or failed
    message TEXT NOT NULL                     -- how the solver ended, or what went wrong
) STRICT, WITHOUT ROWID;
CREATE INDEX trials_by_run ON trials (run);

-- A trial that is not ok has its kind's metrics with NULL values, so that it stays in sight.
CREATE TABLE measurements (
    trial  TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
    metric TEXT NOT NULL,
    value  REAL,
    PRIMARY KEY (trial, metric)
) STRICT, WITHOUT ROWID;

CREATE TABLE curve_points (
    trial   TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
    metric  TEXT NOT NULL,
    step    INTEGER NOT NULL,
    seconds REAL NOT NULL,
    value   REAL,
    PRIMARY KEY (trial, metric, step)
) STRICT, WITHOUT ROWID;

-- Named point sets for pictures of a solution. z is NULL in the plane.
CREATE TABLE shape_points (
    trial    TEXT NOT NULL REFERENCES trials ON DELETE CASCADE,
    shape    TEXT NOT NULL,
    position INTEGER NOT NULL,
    x        REAL NOT NULL,
    y        REAL NOT NULL,
    z        REAL,
    PRIMARY KEY (trial, shape, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE verdicts (
    run      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    claim    TEXT NOT NULL,
    stand_in TEXT, -- NULL on the paper's own data
    verdict  TEXT NOT NULL,
    estimate REAL,
    ci_low   REAL,
    ci_high  REAL,
    wanted   TEXT NOT NULL,
    detail   TEXT NOT NULL
) STRICT;
CREATE INDEX verdicts_by_run ON verdicts (run, claim);

-- The 97.5% quantile of Student's t, for 1 to 1,000 degrees of freedom.
CREATE TABLE student_t (
    freedom  INTEGER PRIMARY KEY,
    quantile REAL NOT NULL
) STRICT;
