#include "model/learn.h"

#include "common/memory.h"
#include "io/field.h"

bool check_several_classes(const Dataset *described, const Lesson *lesson, GError **error) {
    size_t label = schema_label(&described->schema);
    if (described->class_names->len != 1)
        return true;
    ColumnTitle title = column_title(&described->schema, label);
    return fail_input(
        error,
        "%s has one class only: %s is '%s' in every row; choose another with --label or --labels",
        lesson->source->name,
        label == NO_COLUMN || described->labels_apart ? "the label" : title.text,
        excerpt(described->class_names->pdata[0]).text);
}

void announce_lesson(const Lesson *lesson, const Dataset *described, size_t rows) {
    const Schema *schema = &described->schema;
    size_t label = schema_label(schema), dim = schema_features(schema);
    dataset_print_notes(described);
    if (lesson->source->paths->len > 1)
        fprintf(stderr, "%s includes its test part; %s-train does not\n", lesson->source->name,
                lesson->source->name);
    fprintf(stderr, "learning from %zu rows of %zu feature%s", rows, dim, dim > 1 ? "s" : "");
    if (described->class_names->len)
        fprintf(stderr, " in %u class%s", described->class_names->len,
                described->class_names->len > 1 ? "es" : "");
    if (label != NO_COLUMN && !described->labels_apart)
        fprintf(stderr, "; the label is %s", column_title(schema, label).text);
    fputc('\n', stderr);
}

bool check_model_fits(const char *name, size_t dim, size_t numbers, GError **error) {
    numbers += 3; /* fill, shift and scale */
    g_autofree char *work = g_strdup_printf("a model of %zu features", dim);
    return memory_check((double)dim * (double)numbers * sizeof(double), name, work, error);
}
