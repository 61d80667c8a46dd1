-- Format 1 of the results database. docs/database.md describes it for users.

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
    colour    TEXT NOT NULL, -- the algorithm's, as #rrggbb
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

CREATE VIEW listed_runs AS
SELECT * FROM runs WHERE part_of IS NULL AND NOT deleted;

CREATE VIEW latest_runs AS
SELECT * FROM listed_runs AS runs
WHERE id = (SELECT max(id) FROM listed_runs AS r WHERE r.experiment = runs.experiment);

-- CROSS JOIN fixes the order of the loops, and with it the order of every sum.
CREATE VIEW latest_trials AS
SELECT trial, experiment, cell, dataset, method, params, repeat, status, message
FROM latest_runs
CROSS JOIN cells ON cells.plan = latest_runs.plan
CROSS JOIN slots ON slots.cell = cells.id
CROSS JOIN trials ON trials.id = slots.trial;

-- Every trial that the latest runs ask for, ended or not.
CREATE VIEW planned AS
SELECT trial, experiment, cell, dataset, method, params, repeat,
       ifnull(status, 'pending') AS status, message
FROM latest_runs
CROSS JOIN cells ON cells.plan = latest_runs.plan
CROSS JOIN slots ON slots.cell = cells.id
LEFT JOIN trials ON trials.id = slots.trial;

CREATE VIEW results AS
SELECT trial, experiment, dataset, method, params, repeat, status, metric, value
FROM latest_trials CROSS JOIN measurements USING (trial);

CREATE VIEW curves AS
SELECT trial, experiment, dataset, method, params, repeat, step, seconds, metric, value
FROM latest_trials CROSS JOIN curve_points USING (trial);

-- The one-pass variance cancels when the spread is small, and then a second pass is made. A failed
-- trial has rows for its kind's main metrics only, so `failed` is counted among the trials. The +
-- keeps SQLite from looking up every failure for each cell.
CREATE VIEW cell_summary AS
WITH spoilt AS (SELECT id FROM trials WHERE status <> 'ok')
SELECT experiment, cell, metric, n,
       iif(cell IN (SELECT cell FROM slots WHERE trial IN spoilt),
           (SELECT count(*) FROM slots WHERE slots.cell = spreads.cell AND +trial IN spoilt),
           0) AS failed,
       mean, sd,
       mean - quantile * sd / sqrt(n) AS ci_low, mean + quantile * sd / sqrt(n) AS ci_high
FROM (
    SELECT experiment, cell, metric, n, mean,
           CASE WHEN n < 2 THEN NULL
                WHEN is_constant THEN 0.0
                WHEN mean_square > 1.001 * mean * mean
                THEN sqrt((mean_square - mean * mean) * n / (n - 1))
                ELSE (SELECT sqrt(sum((value - mean) * (value - mean)) / (n - 1))
                      FROM slots CROSS JOIN measurements AS m USING (trial)
                      WHERE slots.cell = means.cell AND m.metric = means.metric) END AS sd
    FROM (
        SELECT experiment, cell, metric, count(value) AS n,
               min(value) = max(value) AS is_constant, avg(value * value) AS mean_square,
               iif(min(value) = max(value), min(value), avg(value)) AS mean
        FROM latest_runs
        CROSS JOIN cells ON cells.plan = latest_runs.plan
        CROSS JOIN slots ON slots.cell = cells.id
        CROSS JOIN measurements USING (trial)
        GROUP BY experiment, cell, metric
    ) AS means
) AS spreads
LEFT JOIN student_t ON freedom = min(n - 1, 1000);

CREATE VIEW summary AS
SELECT experiment, dataset, method, params, metric, n, failed, mean, sd, ci_low, ci_high
FROM cell_summary CROSS JOIN cells ON cells.id = cell;

-- A claim has no verdict until its run ends.
CREATE VIEW claims AS
SELECT experiment, name || ifnull(' on ' || stand_in, '') AS claim,
       ifnull(verdict, 'not run') AS verdict, estimate, ci_low, ci_high
FROM latest_runs
CROSS JOIN section_keys AS k ON k.run = latest_runs.id AND type = 'claim' AND key = 'text'
LEFT JOIN verdicts ON verdicts.run = k.run AND verdicts.claim = name;
