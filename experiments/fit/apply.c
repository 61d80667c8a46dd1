#include "fit/apply.h"

#include "base/text.h"
#include "common/csv_write.h"
#include "data/stream.h"
#include "text/print_rows.h"

#include <errno.h>
#include <math.h>

/* Is given z for `count` rows from row `first` of a chunk. */
typedef bool (*TakeEmbedded)(void *context, const Dataset *rows, size_t first, size_t count,
                             const double *z, GError **error);

typedef struct {
    const Model *model;
    FILE *out;
    GString *text;               /* that is yet to be written */
    const uint32_t *known_class; /* for each of the chunk's */

    size_t labelled, right, unseen;
    double squared_error, mean_target, target_squares;
} Output;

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

typedef struct {
    const Dataset *rows;
    size_t first, rank;
    const double *z;
} Embedded;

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

static bool write_embedded(void *context, const Dataset *rows, size_t first, size_t count,
                           const double *z, GError **error) {
    Output *output = context;
    Embedded embedded = {rows, first, output->model->rank, z};
    return flush(output, error) &&
           check_written(print_rows(output->out, count, embedded.rank, append_embedded, &embedded),
                         error);
}

static bool write_classes(void *context, const Dataset *rows, size_t first, size_t count,
                          const double *z, GError **error) {
    Output *output = context;
    g_autofree uint32_t *predicted = g_new(uint32_t, count);
    if (!model_classify(output->model, z, count, predicted, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        append_class(output->text, output->model->class_names->pdata[predicted[i]]);
        g_string_append_c(output->text, '\n');
        if (!rows->classes || rows->classes[first + i] == NO_CLASS)
            continue;
        uint32_t truth = output->known_class[rows->classes[first + i]];
        output->labelled++;
        output->right += truth == predicted[i];
        output->unseen += truth == NO_CLASS;
    }
    return flush(output, error);
}

static bool write_targets(void *context, const Dataset *rows, size_t first, size_t count,
                          const double *z, GError **error) {
    Output *output = context;
    for (size_t i = 0; i < count; i++) {
        append_numbers(output->text, z + i, 1, 1, '\n');
        double target = rows->targets ? rows->targets[first + i] : NAN,
               deviation = target - output->mean_target;
        if (isnan(target))
            continue;
        output->mean_target += deviation / (double)++output->labelled;
        output->target_squares += deviation * (target - output->mean_target);
        output->squared_error += (z[i] - target) * (z[i] - target);
    }
    return flush(output, error);
}

static void append_header(GString *text, size_t rank, const char *label) {
    for (size_t k = 1; k <= rank; k++)
        g_string_append_printf(text, "%sz%zu", k > 1 ? "," : "", k);
    if (label)
        csv_append_text(g_string_append_c(text, ','), label);
    g_string_append_c(text, '\n');
}

static void print_score(const Output *output) {
    double rows = (double)output->labelled;
    if (output->unseen)
        fprintf(stderr, "rows of a class that the model does not have count as wrong: %zu\n",
                output->unseen);
    if (output->model->type != MODEL_SQUARED) {
        fprintf(stderr, "accuracy %.2f%% (%zu of %zu labelled rows)\n",
                100 * (double)output->right / rows, output->right, output->labelled);
        return;
    }
    fprintf(stderr, "root mean squared error %.6g", sqrt(output->squared_error / rows));
    if (output->target_squares > 0)
        fprintf(stderr, ", R^2 %.4f", 1 - output->squared_error / output->target_squares);
    fprintf(stderr, " (%zu labelled rows)\n", output->labelled);
}

/* A model of high rank embeds a part of a chunk at a time. */
static bool embed_chunk(Output *output, const Dataset *chunk, TakeEmbedded take, GError **error) {
    enum { MOST_VALUES = 1 << 20 };
    const Model *model = output->model;
    size_t batch = MIN(MOST_VALUES / model->rank + 1, chunk->rows);
    g_autofree double *z = g_new(double, batch * model->rank);
    for (size_t first = 0; first < chunk->rows; first += batch) {
        Rows rows = rows_slice(dataset_rows(chunk), first, MIN(batch, chunk->rows - first));
        if (!model_transform(model, &rows, z, error) ||
            !take(output, chunk, first, rows.count, z, error))
            return false;
    }
    return true;
}

static bool apply(Model *model, const DataSource *source, ReadOptions options, FILE *out,
                  TakeEmbedded write, GError **error) {
    options.known = &model->schema;
    options.classes = model->class_names;
    options.label_type = model->type == MODEL_SQUARED ? LABEL_NUMBER : LABEL_CLASS;
    g_autoptr(DataStream) stream = data_stream_open(source, &options, error);
    if (!stream)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    Output output = {.model = model, .out = out, .text = text};
    if (write == write_embedded)
        append_header(text, model->rank, data_stream_label_name(stream));
    for (const Dataset *chunk = NULL;;) {
        if (!data_stream_next(stream, &chunk, error))
            return false;
        if (!chunk)
            break;
        output.known_class = data_stream_known_classes(stream);
        if (!embed_chunk(&output, chunk, write, error))
            return false;
    }
    fflush(out);
    dataset_print_notes(data_stream_summary(stream));
    if (output.labelled)
        print_score(&output);
    return true;
}

bool print_embedding(Model *model, const DataSource *source, ReadOptions options, FILE *out,
                     GError **error) {
    return apply(model, source, options, out, write_embedded, error);
}

bool print_predictions(Model *model, const DataSource *source, ReadOptions options, FILE *out,
                       GError **error) {
    return model_can_predict(model, error) &&
           apply(model, source, options, out,
                 model->type == MODEL_SQUARED ? write_targets : write_classes, error);
}
