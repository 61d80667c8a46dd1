#include "data/decimal.h"
#include "model/model_file.h"

/* C's escapes keep any text on one line. Letters beyond ASCII stay readable. */
static void write_text(FILE *file, const char *key, const char *text) {
    char beyond_ascii[129] = "";
    for (int i = 0; i < 128; i++)
        beyond_ascii[i] = (char)(128 + i);
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_autofree char *escaped = g_strescape(valid, beyond_ascii);
    fprintf(file, text ? "%s \"%s\"\n" : "%s%s\n", key, escaped);
}

static void write_number(FILE *file, const char *before, double value) {
    char text[DECIMAL_BYTES];
    fputs_unlocked(before, file);
    fwrite_unlocked(text, 1, (size_t)(decimal_print(text, value) - text), file);
}

static void write_numbers(FILE *file, const double *values, size_t count, size_t step) {
    for (size_t i = 0; i < count; i++)
        write_number(file, " ", values[i * step]);
    fputc('\n', file);
}

static void write_names(FILE *file, const char *heading, const GPtrArray *names) {
    fprintf(file, "%s %u\n", heading, names->len);
    for (guint i = 0; i < names->len; i++)
        write_text(file, "name", names->pdata[i]);
}

static void write_schema(FILE *file, const Schema *schema) {
    fprintf(file, "columns %zu\n", schema->width);
    if (!schema->width)
        fprintf(file, "first_index %u\n", schema->index_base);
    for (size_t j = 0; j < schema->width; j++) {
        const Column *column = &schema->columns[j];
        write_text(file, column_role_name(column->role), column->name);
        if (column->role == COLUMN_CATEGORY)
            write_names(file, "values", column->categories);
    }
}

void model_write(const Model *model, FILE *file) {
    fprintf(file, MODEL_MAGIC " %d\ntype %s\n", MODEL_FORMAT, model_type_name(model->type));
    write_text(file, "method", model->method);
    write_text(file, "remarks", model->remarks);
    write_schema(file, &model->schema);
    write_names(file, "classes", model->class_names);
    fprintf(file, "rank %zu\nfactor %s\nfeatures %zu\n", model->rank,
            model->factor ? "given" : "identity", model->dim);
    for (size_t j = 0; j < model->dim; j++) {
        write_number(file, "", model->fill[j]);
        write_number(file, " ", model->shift[j]);
        write_number(file, " ", model->scale[j]);
        write_numbers(file, model->factor ? model->factor + j : NULL,
                      model->factor ? model->rank : 0, model->dim);
    }
    fputs("intercept", file);
    write_numbers(file, model->intercept, model->rank, 1);
    fprintf(file, "neighbours %zu\n", model->neighbour_count);
    for (size_t i = 0; i < model->neighbour_count; i++) {
        fprintf(file, "%u", model->neighbour_classes[i] + 1);
        write_numbers(file, model->neighbours + i * model->rank, model->rank, 1);
    }
    fprintf(file, "voters %zu\nend\n", model->voters);
}
