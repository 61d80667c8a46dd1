/* A method in any language: the task goes into a folder as CSV and JSON, a command runs, and its
 * answer is read back. docs/outside-methods.md has the protocol. */
#include "outside/outside.h"
#include "base/text.h"
#include "common/scratch.h"
#include "outside/script_run.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const Param params[] = {
    {"command", PARAM_TEXT, NULL,
     .help = "runs in the config's folder, with a job's folder as its last argument"},
    {"depends", PARAM_TEXT, NULL,
     .help = "files whose editing reruns it, besides those that it is seen to use"},
    {"time_limit", PARAM_REAL, NULL,
     .help = "seconds for a trial; by default the experiment's, or an hour", .min = 1e-3,
     .max = 1e9, .cosmetic = true},
    {0},
};

/* Entry (i, j) is at[i · row_step + j · column_step]. */
typedef struct {
    const double *at;
    size_t rows, columns, row_step, column_step;
} Grid;

static Grid rows_of(const double *at, size_t rows, size_t columns) {
    return (Grid){at, rows, columns, columns, 1};
}

static bool write_grid(const char *job, const char *name, Grid grid, GError **error) {
    if (!grid.at)
        return true;
    g_autofree char *path = g_build_filename(job, name, NULL);
    FILE *file = fopen(path, "w");
    for (size_t i = 0; file && i < grid.rows; i++)
        for (size_t j = 0; j < grid.columns; j++) {
            fputs(number_rounded(grid.at[i * grid.row_step + j * grid.column_step], 17).text, file);
            fputc(j + 1 < grid.columns ? ',' : '\n', file);
        }
    bool written = file && !ferror(file);
    return ((file && fclose(file) == 0) && written) ||
           fail_work(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool write_description(const char *job, const Task *task, size_t rank, GError **error) {
    psdlab_random random = task->random;
    g_autoptr(GString) json = g_string_new(NULL);
    g_string_printf(json, "{\"dim\":%zu,\"rank\":%zu,\"seed\":%u,\"params\":{",
                    task->observations.dim, rank, psdlab_random_below(&random, INT32_MAX));
    for (size_t i = 0; i < task->settings->count; i++) {
        const Value *value = task->settings->values[i];
        if (value->param->type != PARAM_ANY)
            continue;
        g_string_append_printf(json, "%s\"%s\":", g_str_has_suffix(json->str, "{") ? "" : ",",
                               value->param->name);
        value_append_json(json, value);
    }
    g_string_append(json, "}}\n");
    g_autofree char *path = g_build_filename(job, "task.json", NULL);
    return g_file_set_contents_full(path, json->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static size_t train_rows(const psdlab_observations *data) {
    return data->form == PSDLAB_VECTORS ? data->count : data->point_count;
}

static bool write_task(const char *job, const Task *task, const Solution *start, GError **error) {
    const psdlab_observations *data = &task->observations;
    size_t rows = train_rows(data), dim = data->dim;
    g_autofree double *labels = data->form == PSDLAB_POINT_PAIRS ? g_new(double, rows) : NULL;
    for (size_t i = 0; labels && i < rows; i++)
        labels[i] = task->rows->classes[i];
    g_autofree double *pairs =
        data->form == PSDLAB_VECTORS ? NULL : g_new(double, 4 * data->count + 1);
    for (size_t p = 0; pairs && p < data->count; p++)
        memcpy(pairs + 4 * p,
               (double[]){data->pairs[p].first, data->pairs[p].second, data->targets[p],
                          data->relations[p]},
               4 * sizeof(double));
    return write_description(job, task, start->rank, error) &&
           write_grid(job, "train.csv", rows_of(data->inputs, rows, dim), error) &&
           write_grid(job, "labels.csv", rows_of(pairs ? labels : data->targets, rows, 1), error) &&
           (!labels ||
            write_grid(job, "test.csv", rows_of(task->queries->values, task->queries->count, dim),
                       error)) &&
           write_grid(job, "pairs.csv", rows_of(pairs, data->count, 4), error) &&
           write_grid(job, "kernel.csv", rows_of(task->kernel, dim, dim), error) &&
           write_grid(job, "start.csv", (Grid){start->factor, dim, start->rank, 1, dim}, error);
}

/* Returns how many numbers the line has; those that fit go into the grid's row. */
static bool read_row(size_t *count, Grid grid, size_t row, char *line, GError **error) {
    for (char *rest = NULL, *word = strtok_r(line, ", \t\r\n", &rest); word;
         word = strtok_r(NULL, ", \t\r\n", &rest)) {
        double number = NAN;
        if (!number_parse(word, &number)) {
            g_autofree char *shown = g_utf8_make_valid(word, (gssize)MIN(strlen(word), 40));
            return fail_work(error, "'%s' is not a finite number", shown);
        }
        if (row < grid.rows && *count < grid.columns)
            ((double *)grid.at)[row * grid.row_step + *count * grid.column_step] = number;
        ++*count;
    }
    return true;
}

/* The file may have fewer columns than the grid, which are then 0. */
static bool read_grid(FILE *file, const char *name, Grid grid, GError **error) {
    for (size_t i = 0; i < grid.rows * grid.columns; i++)
        ((double *)grid.at)[i] = 0;
    g_autofree char *line = NULL;
    size_t room = 0, rows = 0, width = 0;
    for (size_t number = 1; getline(&line, &room, file) >= 0; number++) {
        size_t count = 0;
        if (!read_row(&count, grid, rows, line, error)) {
            g_prefix_error(error, "%s:%zu: ", name, number);
            return false;
        }
        if (count && rows++ == 0)
            width = count;
        if (count && count != width)
            return fail_work(error, "%s:%zu: %zu numbers, after rows of %zu", name, number, count,
                             width);
    }
    return (rows == grid.rows && width <= grid.columns) ||
           fail_work(error, "%s has %zu rows of %zu numbers; expected %zu rows of at most %zu",
                     name, rows, width, grid.rows, grid.columns);
}

/* Sets `found` if the file is there. */
static bool read_answer(bool *found, const char *job, const char *name, Grid grid, GError **error) {
    g_autofree char *path = g_build_filename(job, name, NULL);
    FILE *file = fopen(path, "r");
    *found = file != NULL;
    bool ok = !file || read_grid(file, name, grid, error);
    if (file)
        fclose(file);
    return ok;
}

static bool read_answers(const char *job, const Task *task, Solution *answer, GError **error) {
    const psdlab_observations *data = &task->observations;
    Grid as_factor = {answer->factor, data->dim, answer->rank, 1, data->dim};
    bool found = false;
    if (!read_answer(&found, job, "seconds.txt", rows_of(&answer->seconds, 1, 1), error) ||
        !read_answer(&found, job, "factor.csv", as_factor, error))
        return false;
    if (answer->seconds < 0)
        return fail_work(error, "seconds.txt: %s is negative", number_exact(answer->seconds).text);
    if (!found && data->form == PSDLAB_INDEX_PAIRS &&
        !read_answer(&found, job, "embedding.csv", as_factor, error))
        return false;
    if (!found && data->form == PSDLAB_POINT_PAIRS) {
        size_t rows = data->point_count + task->queries->count;
        answer->embedding = g_new(double, rows * answer->rank);
        if (!read_answer(&found, job, "embedding.csv",
                         rows_of(answer->embedding, rows, answer->rank), error))
            return false;
    }
    return found || fail_work(error, "it wrote no factor.csv%s",
                              data->form == PSDLAB_VECTORS ? "" : " or embedding.csv");
}

static bool fit(const Task *task, Solution *answer, GError **error) {
    g_autofree char *job = scratch_make(error);
    if (!job)
        return false;
    bool ok = write_task(job, task, answer, error) &&
              script_run(task->context, job, &answer->seconds, error);
    g_autoptr(GError) cause = NULL;
    if (ok && !read_answers(job, task, answer, &cause)) {
        g_autofree char *last_words = scratch_last_words(job);
        ok = fail_work(error, "bad output: %s%s", cause->message, last_words);
    }
    scratch_remove(job);
    return ok;
}

const Method outside_method = {
    .name = "outside",
    .summary = "your own, in any language: any [method NAME] with a command",
    .kinds = "regression|metric|kernel",
    .tables = {params},
    .input = INPUT_ALL,
    .fit = fit,
};
