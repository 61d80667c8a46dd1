#include "fit/apply.h"

#include "base/text.h"
#include "common/csv_write.h"
#include "data/stream.h"
#include "fit/test_scores.h"
#include "model/predict.h"
#include "text/print_rows.h"

#include <errno.h>

typedef struct {
    const Model *model;
    Printout printout;
    FILE *out;
    GString *text;               /* that is yet to be written */
    const uint32_t *known_class; /* for each of the chunk's */
    TestScores *scores;
    size_t dropped; /* values beyond the limits of a model that takes them for missing */
} Output;

/* z for `count` rows from row `first` of a chunk. */
typedef struct {
    const Dataset *rows;
    size_t first, count, rank;
    const double *z;
} Embedded;

/* A class keeps its spelling, as -ve does, unless a spreadsheet could run it as a formula. */
static void append_class(GString *text, const char *name) {
    bool may_run = strpbrk(name, "(|!") || (name[strspn(name, " \t\r\n")] == '=' && name[1]);
    (may_run ? csv_append_text : csv_append_field)(text, name);
}

static bool check_written(bool written, GError **error) {
    return written || fail_work(error, "cannot write the output: %s", g_strerror(errno));
}

static bool flush(Output *output, GError **error) {
    bool written =
        fwrite(output->text->str, 1, output->text->len, output->out) == output->text->len;
    g_string_truncate(output->text, 0);
    return check_written(written, error);
}

static void append_embedded(const void *context, size_t i, GString *text) {
    const Embedded *embedded = context;
    const Dataset *rows = embedded->rows;
    size_t row = embedded->first + i;
    append_numbers(text, embedded->z + i * embedded->rank, embedded->rank, 1, ',');
    if (!rows->classes && !rows->targets)
        g_string_truncate(text, text->len - 1);
    else if (rows->classes && rows->classes[row] != NO_CLASS)
        append_class(text, rows->class_names->pdata[rows->classes[row]]);
    else if (rows->targets && !isnan(rows->targets[row]))
        g_string_append(text, number_exact(rows->targets[row]).text);
    g_string_append_c(text, '\n');
}

static bool write_embedded(Output *output, Embedded batch, GError **error) {
    return check_written(print_rows(output->out, batch.count, batch.rank, append_embedded, &batch),
                         error);
}

static void score_class(Output *output, Embedded batch, size_t i, uint32_t predicted) {
    const uint32_t *classes = batch.rows->classes;
    if (classes && classes[batch.first + i] != NO_CLASS)
        test_scores_add_class(output->scores, output->known_class[classes[batch.first + i]],
                              predicted);
}

static bool write_classes(Output *output, Embedded batch, GError **error) {
    g_autofree uint32_t *predicted = g_new(uint32_t, batch.count);
    if (!model_classify(output->model, batch.z, batch.count, predicted, error))
        return false;
    for (size_t i = 0; i < batch.count; i++) {
        append_class(output->text, output->model->class_names->pdata[predicted[i]]);
        g_string_append_c(output->text, '\n');
        score_class(output, batch, i, predicted[i]);
    }
    return true;
}

static bool write_targets(Output *output, Embedded batch, GError **error G_GNUC_UNUSED) {
    const double *targets = batch.rows->targets;
    for (size_t i = 0; i < batch.count; i++) {
        append_numbers(output->text, batch.z + i, 1, 1, '\n');
        if (targets && !isnan(targets[batch.first + i]))
            test_scores_add_target(output->scores, targets[batch.first + i], batch.z[i]);
    }
    return true;
}

static void end_line(GString *text) {
    text->str[text->len - 1] = '\n';
}

static bool write_probabilities(Output *output, Embedded batch, GError **error) {
    size_t classes = output->model->class_count;
    g_autofree double *all = g_new(double, batch.count *classes);
    if (!model_probabilities(output->model, batch.z, batch.count, all, error))
        return false;
    for (size_t i = 0; i < batch.count; i++) {
        append_numbers(output->text, all + i * classes, classes, 1, ',');
        end_line(output->text);
    }
    return true;
}

static bool write_neighbours(Output *output, Embedded batch, GError **error) {
    const Model *model = output->model;
    size_t k = output->printout.neighbours;
    g_autofree psdlab_neighbour *nearest = g_new(psdlab_neighbour, batch.count * k);
    if (!model_nearest(model, batch.z, batch.count, k, nearest, error))
        return false;
    for (size_t at = 0; at < batch.count * k; at++) {
        uint32_t index = nearest[at].index;
        g_string_append_printf(output->text, "%zu,", (size_t)model->neighbour_rows[index] + 1);
        append_class(output->text, model->class_names->pdata[model->neighbour_classes[index]]);
        append_numbers(g_string_append_c(output->text, ','), &(double){sqrt(nearest[at].distance)},
                       1, 1, (at + 1) % k ? ',' : '\n');
    }
    return true;
}

static void append_header(const Output *output, const char *label) {
    const Model *model = output->model;
    GString *text = output->text;
    Printout printout = output->printout;
    for (size_t k = 1; printout.what == PRINT_EMBEDDING && k <= model->rank; k++)
        g_string_append_printf(text, "z%zu,", k);
    if (printout.what == PRINT_EMBEDDING && label) {
        csv_append_text(text, label);
        g_string_append_c(text, ',');
    }
    for (size_t c = 0; printout.what == PRINT_PROBABILITIES && c < model->class_count; c++) {
        append_class(text, model->class_names->pdata[c]);
        g_string_append_c(text, ',');
    }
    for (size_t k = 1; printout.what == PRINT_NEIGHBOURS && k <= printout.neighbours; k++)
        g_string_append_printf(text, "row%zu,class%zu,distance%zu,", k, k, k);
    if (text->len)
        end_line(text);
}

static void count_dropped(Output *output, const Rows *rows) {
    const Limits *limits = &output->model->scaler.limits;
    for (size_t i = 0; limits->low && i < rows->count; i++) {
        RowView row = row_at(rows, i);
        for (size_t at = 0; at < row.count; at++)
            output->dropped +=
                !isnan(row.values[at]) &&
                isnan(limited(limits, row.columns ? row.columns[at] : at, row.values[at]));
    }
}

/* Wide results are made for a part of a chunk at a time. */
static bool write_chunk(Output *output, const Dataset *chunk, GError **error) {
    enum { MOST_VALUES = 1 << 20 };
    const Model *model = output->model;
    bool (*const writers[])(Output *, Embedded, GError **) = {
        write_embedded, model->class_count ? write_classes : write_targets, write_probabilities,
        write_neighbours};
    size_t width = output->printout.what == PRINT_PROBABILITIES ? model->class_count
                                                                : output->printout.neighbours;
    size_t size = MIN(MOST_VALUES / (model->rank + width + 1) + 1, chunk->rows);
    g_autofree double *z = g_new(double, size * model->rank);
    for (size_t first = 0; first < chunk->rows; first += size) {
        Rows rows = rows_slice(dataset_rows(chunk), first, MIN(size, chunk->rows - first));
        count_dropped(output, &rows);
        if (!model_transform(model, &rows, z, error) || !flush(output, error) ||
            !writers[output->printout.what](
                output, (Embedded){chunk, first, rows.count, model->rank, z}, error) ||
            !flush(output, error))
            return false;
    }
    return true;
}

static bool can_print(const Model *model, Printout printout, GError **error) {
    return printout.what == PRINT_PREDICTIONS     ? model_can_predict(model, error)
           : printout.what == PRINT_PROBABILITIES ? model_has_probabilities(model, error)
           : printout.what == PRINT_NEIGHBOURS
               ? model_has_neighbours(model, printout.neighbours, error)
               : true;
}

bool apply_model(Model *model, const DataSource *source, ReadOptions options, Printout printout,
                 FILE *out, GError **error) {
    options.known = &model->schema;
    options.classes = model->class_names;
    options.label_type = model->type == MODEL_SQUARED ? LABEL_NUMBER : LABEL_CLASS;
    g_autoptr(DataStream) stream =
        can_print(model, printout, error) ? data_stream_open(source, &options, error) : NULL;
    if (!stream)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(TestScores) scores = test_scores_new(model);
    Output output = {model, printout, out, text, .scores = &scores};
    append_header(&output, data_stream_label_name(stream));
    for (const Dataset *chunk = NULL;;) {
        if (!data_stream_next(stream, &chunk, error))
            return false;
        if (!chunk)
            break;
        output.known_class = data_stream_known_classes(stream);
        if (!write_chunk(&output, chunk, error))
            return false;
    }
    fflush(out);
    dataset_print_notes(data_stream_summary(stream));
    if (output.dropped)
        fprintf(stderr, "values far beyond those of the training rows count as missing: %zu\n",
                output.dropped);
    test_scores_print(&scores);
    return true;
}
