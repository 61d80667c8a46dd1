-- The views. A migration makes them anew, and focus.c makes temporary copies of them.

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

-- A row of section_keys has a filter "KEY=VALUE, ..." as its name, the metric as its key, and "VALUE"
-- or "VALUE ERROR-BAR". These are the conditions of each filter.
CREATE VIEW published_conditions AS
SELECT k.rowid AS id, plan, substr(c.value, 1, instr(c.value, '=') - 1) AS key,
       substr(c.value, instr(c.value, '=') + 1) AS wanted
FROM latest_runs CROSS JOIN section_keys AS k ON run = latest_runs.id AND k.type = 'published'
CROSS JOIN json_each('[' || replace(json_quote(name), ', ', '","') || ']') AS c;

-- Each published value with each setting that it is for, or with NULL; a stand-in has none.
-- Conditions on one key are alternatives, and a setting that lacks the key meets them.
CREATE VIEW published_values AS
WITH conditions AS MATERIALIZED (
    SELECT * FROM published_conditions
), candidates AS MATERIALIZED (
    SELECT cells.id AS cell, plan, used.key,
           CAST(CASE used.key WHEN 'dataset' THEN dataset WHEN 'method' THEN method
                WHEN 'algorithm' THEN algorithm
                ELSE trim(ifnull(params -> path, settings -> path), '"') END AS TEXT) AS actual
    FROM (SELECT DISTINCT plan, key, '$."' || key || '"' AS path FROM conditions) AS used
    CROSS JOIN cells USING (plan) WHERE params ->> 'stands_in_for' IS NULL
), needs AS MATERIALIZED (
    SELECT id, count(DISTINCT key) AS keys FROM conditions GROUP BY id
), matches AS (
    SELECT cell, id FROM needs CROSS JOIN conditions USING (id) CROSS JOIN candidates USING (plan, key)
    WHERE actual = wanted OR actual IS NULL GROUP BY cell, id HAVING count(DISTINCT key) = keys
)
SELECT experiment, cell, k.key AS metric, CAST(k.value AS REAL) AS published,
       iif(instr(k.value, ' '), CAST(substr(k.value, instr(k.value, ' ')) AS REAL), NULL)
           AS error_bar,
       k.rowid AS position
FROM latest_runs CROSS JOIN section_keys AS k ON k.run = latest_runs.id AND k.type = 'published'
LEFT JOIN matches ON matches.id = k.rowid;

-- A value without a setting is described by its own conditions. The mean of the trials that ended
-- well would flatter a setting where others did not, so it has none here.
CREATE VIEW agreement AS
WITH named AS MATERIALIZED (
    SELECT id AS position, max(wanted) FILTER (WHERE key = 'dataset') AS dataset,
           max(wanted) FILTER (WHERE key = 'method') AS method,
           json_group_object(key, json(iif(json_valid(wanted), wanted, json_quote(wanted))))
               FILTER (WHERE key NOT IN ('dataset', 'method', '')) AS params
    FROM published_conditions GROUP BY id
)
SELECT experiment, ifnull(cells.dataset, named.dataset) AS dataset,
       ifnull(cells.method, named.method) AS method, ifnull(cells.params, named.params) AS params,
       metric, published, iif(failed, NULL, mean) AS ours, iif(failed, NULL, ci_low) AS ci_low,
       iif(failed, NULL, ci_high) AS ci_high, ifnull(failed, 0) AS failed
FROM published_values LEFT JOIN cell_summary USING (experiment, cell, metric)
LEFT JOIN cells ON cells.id = cell LEFT JOIN named USING (position)
ORDER BY position, cell;

CREATE VIEW all_results AS
SELECT runs.id AS run, tag, trial, experiment, dataset, method, params, repeat, status, metric, value
FROM listed_runs AS runs LEFT JOIN tags ON tags.run = runs.id
CROSS JOIN cells ON cells.plan = runs.plan
CROSS JOIN slots ON slots.cell = cells.id
CROSS JOIN trials ON trials.id = slots.trial
CROSS JOIN measurements USING (trial);
