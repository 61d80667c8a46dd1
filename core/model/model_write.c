#include "base/atomic_file.h"
#include "model/model_file.h"
#include "text/print_rows.h"

/* C's escapes keep any text on one line. Letters beyond ASCII stay readable. */
static void write_text(FILE *file, const char *key, const char *text) {
    char beyond_ascii[129] = "";
    for (int i = 0; i < 128; i++)
        beyond_ascii[i] = (char)(128 + i);
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_autofree char *escaped = g_strescape(valid, beyond_ascii);
    fprintf(file, text ? "%s \"%s\"\n" : "%s%s\n", key, escaped);
}

/* Ends a line of numbers, in place of the last space. */
static void end_line(GString *text) {
    text->str[text->len - 1] = '\n';
}

static void append_feature(const void *context, size_t j, GString *text) {
    const Model *model = context;
    const Scaler *scaler = &model->scaler;
    if (scaler->dim)
        append_numbers(text, (double[]){scaler->fill[j], scaler->shift[j], scaler->scale[j]}, 3, 1,
                       ' ');
    else
        g_string_append(text, "0 0 1 ");
    if (model->factor)
        append_numbers(text, model->factor + j, model->rank, model_width(model), ' ');
    end_line(text);
}

static void append_limits(const void *context, size_t j, GString *text) {
    const Limits *limits = context;
    append_numbers(text, (double[]){limits->low[j], limits->high[j]}, 2, 1, ' ');
    end_line(text);
}

/* NULL stands for zeros. */
static void write_numbers(FILE *file, const char *key, const double *values, size_t count) {
    g_autoptr(GString) text = g_string_append_c(g_string_new(key), ' ');
    append_numbers(text, values ?: &(double){0}, count, values != NULL, ' ');
    end_line(text);
    fputs(text->str, file);
}

static void write_limits(FILE *file, const Model *model) {
    const Limits *limits = &model->scaler.limits;
    fprintf(file, "limits %s\n", !limits->low ? "none" : limits->drops ? "drop" : "clip");
    if (limits->low)
        print_rows(file, model_width(model), 2, append_limits, limits);
}

static void write_vote(FILE *file, const Model *model) {
    psdlab_held_out held = model->held_out;
    write_numbers(file, "weights", (double[]){model->weights.bandwidth, model->weights.ridge}, 2);
    write_numbers(file, "calibration",
                  (double[]){model->calibration.power, model->calibration.floor}, 2);
    write_numbers(file, "held_out",
                  (double[]){(double)held.rows, held.loss, held.constant_loss, held.beats_constant,
                             held.euclidean_loss, (double)held.euclidean_rows},
                  6);
}

static void append_neighbour(const void *context, size_t i, GString *text) {
    const Model *model = context;
    append_numbers(text, &(double){model->neighbour_classes[i] + 1}, 1, 1, ' ');
    if (model->neighbour_rows)
        append_numbers(text, &(double){model->neighbour_rows[i] + 1.0}, 1, 1, ' ');
    append_numbers(text, model->neighbours + i * model->rank, model->rank, 1, ' ');
    end_line(text);
}

static void write_names(FILE *file, const char *heading, const GPtrArray *names) {
    fprintf(file, "%s %u\n", heading, names->len);
    for (guint i = 0; i < names->len; i++)
        write_text(file, "name", names->pdata[i]);
}

static void write_schema(FILE *file, const Schema *schema, int format) {
    if (format > 1) {
        write_text(file, "missing", schema->missing);
        write_text(file, "decimal", schema->decimal);
        write_text(file, "spellings", schema->spellings);
    }
    fprintf(file, "columns %zu\n", schema->width);
    if (!schema->width)
        fprintf(file, "first_index %u\n", schema->index_base);
    if (!schema->width && format > 1)
        fprintf(file, "serial %d\n", schema->has_serial);
    for (size_t j = 0; j < schema->width; j++) {
        const Column *column = &schema->columns[j];
        write_text(file, column_role_name(column->role), column->name);
        if (column->role == COLUMN_CATEGORY)
            write_names(file, "values", column->categories);
    }
}

void model_write(const Model *model, FILE *file) {
    /* A model that was read from format 1 keeps that format's meaning. */
    int format = model->schema.fills_indicators ? 1 : MODEL_FORMAT;
    fprintf(file, MODEL_MAGIC " %d\ntype %s\n", format, model_type_name(model->type));
    write_text(file, "method", model->method);
    write_text(file, "remarks", model->remarks);
    write_schema(file, &model->schema, format);
    write_names(file, "classes", model->class_names);
    fprintf(file, "rank %zu\nfactor %s%s\nfeatures %zu\n", model->rank,
            model->is_hashed ? "hashed " : "", model->factor ? "given" : "identity", model->dim);
    print_rows(file, model_width(model), 3 + (model->factor ? model->rank : 0), append_feature,
               model);
    write_numbers(file, "intercept", model->intercept, model->rank);
    if (format > 1)
        write_limits(file, model);
    fprintf(file, "neighbours %zu\n", model->neighbour_count);
    print_rows(file, model->neighbour_count, 1 + model->rank, append_neighbour, model);
    fprintf(file, "voters %zu\n", model->voters);
    if (format > 1)
        write_vote(file, model);
    fputs("end\n", file);
}

static void write_content(const void *model, FILE *file) {
    model_write(model, file);
}

bool model_check_path(const char *path, GError **error) {
    return output_check(path, error) &&
           output_check_kind(path, MODEL_MAGIC " \\d+\\s", "a psdlab model", error);
}

bool model_save(const Model *model, const char *path, GError **error) {
    return model_check_path(path, error) && output_write(path, write_content, model, error);
}
