#include "fit/fit_file.h"

#include "base/text.h"
#include "data/formats/pairs.h"
#include "fit/shuffled_source.h"
#include "text/field.h"

static bool check_several_classes(const Dataset *described, const FitOptions *options,
                                  GError **error) {
    size_t label = schema_label(&described->schema);
    if (described->class_names->len != 1)
        return true;
    ColumnTitle title = column_title(&described->schema, label);
    return fail_input(
        error,
        "%s has one class only: %s is '%s' in every row; choose another with --label or --labels",
        options->source->name,
        label == NO_COLUMN || described->labels_apart ? "the label" : title.text,
        excerpt(described->class_names->pdata[0]).text);
}

static void announce(const FitOptions *options, const Dataset *described, size_t rows) {
    const Schema *schema = &described->schema;
    size_t label = schema_label(schema), dim = schema_features(schema);
    dataset_print_notes(described);
    if (options->source->paths->len > 1)
        fprintf(stderr, "%s includes its test part; %s-train does not\n", options->source->name,
                options->source->name);
    fprintf(stderr, "learning from %zu rows of %zu feature%s", rows, dim, dim > 1 ? "s" : "");
    if (described->class_names->len)
        fprintf(stderr, " in %u class%s", described->class_names->len,
                described->class_names->len > 1 ? "es" : "");
    if (label != NO_COLUMN && !described->labels_apart)
        fprintf(stderr, "; the label is %s", column_title(schema, label).text);
    fputc('\n', stderr);
}

/* Words for "yes" rank above numbers, and words for "no" below them. */
static double rank_as_positive(const char *name) {
    g_autofree char *key = spelling_key(name);
    double number = 0;
    return words_include("yes|y|true|t|positive|pos|+|present", key)  ? INFINITY
           : words_include("no|n|false|f|negative|neg|-|absent", key) ? -INFINITY
           : number_parse(key, &number)                               ? number
                                                                      : 0;
}

/* A file numbers its classes as they come, but the margin's sign must not follow the rows' order.
 */
static void fix_positive_class(Model *model) {
    char **names = (char **)model->class_names->pdata;
    double first = rank_as_positive(names[0]), second = rank_as_positive(names[1]);
    if (first != second ? first > second : strcmp(names[0], names[1]) > 0) {
        g_ptr_array_add(model->class_names, g_ptr_array_steal_index(model->class_names, 0));
        model->intercept[0] = -model->intercept[0];
        for (size_t j = 0; j < model->dim; j++)
            model->factor[j] = -model->factor[j];
    }
    fprintf(stderr, "a positive margin means '%s'\n", excerpt(model->class_names->pdata[1]).text);
}

static Model *fit_rows(const FitOptions *options, Dataset *described, const Rows *rows,
                       GError **error) {
    if (!options->pairs && !check_several_classes(described, options, error))
        return NULL;
    announce(options, described, rows->count);
    Model *model = request_fit(&options->request, rows, error);
    if (!model)
        return NULL;
    model_set_names(model, &described->schema, described->class_names);
    if (model->type == MODEL_LOGISTIC && model->class_count == 2)
        fix_positive_class(model);
    return model;
}

static bool read_pairs(PairList *list, const FitOptions *options, Dataset *dataset,
                       GError **error) {
    g_autoptr(DataSource) source = data_source_of_file(options->pairs, error);
    return source &&
           pairs_read(list, data_source_file(source, 0), options->reading.encoding, dataset, error);
}

static Model *fit_in_memory(const FitOptions *options, ReadOptions reading, GError **error) {
    reading.label_optional = reading.keep_unlabelled = options->pairs != NULL;
    g_autoptr(Dataset) dataset = data_source_read(options->source, &reading, error);
    g_auto(PairList) pairs = {0};
    if (!dataset || (options->pairs && !read_pairs(&pairs, options, dataset, error)))
        return NULL;
    Rows rows = dataset_rows(dataset);
    if (options->pairs) {
        rows.pairs = &g_array_index(pairs.pairs, psdlab_pair, 0);
        rows.relations = &g_array_index(pairs.relations, int8_t, 0);
        rows.pair_count = pairs.pairs->len;
    }
    Model *model = fit_rows(options, dataset, &rows, error);
    for (size_t i = 0; model && i < model->neighbour_count; i++)
        model->neighbour_rows[i] = (uint32_t)dataset_file_row(dataset, model->neighbour_rows[i]);
    return model;
}

/* Its memory does not grow with the rows, unless they have groups, which a stream would part. */
static Model *fit_streaming(const FitOptions *options, ReadOptions reading, GError **error) {
    reading.label_type = !options->loss                          ? LABEL_EITHER
                         : g_str_equal(options->loss, "squared") ? LABEL_NUMBER
                                                                 : LABEL_CLASS;
    reading.wants_classes = reading.label_type == LABEL_CLASS;
    g_auto(ShuffledSource) shuffled = {0};
    if (!shuffle_source(&shuffled, options->source, reading, options->request.seed, error))
        return NULL;
    if (shuffled.label_type == LABEL_NUMBER && !options->loss)
        dataset_note(shuffled.described,
                     "the label is taken for a quantity, so this is least-squares regression; "
                     "for classes, give --loss logistic");
    else if (!options->loss && shuffled.described->task_is_guessed &&
             shuffled.described->class_names->len > 2)
        dataset_note(shuffled.described,
                     "the label's numbers are taken for classes, which have no order; "
                     "for regression, give --loss squared");
    if (shuffled.described->has_groups) {
        reading.label_type = shuffled.label_type;
        g_autoptr(Dataset) dataset = data_source_read(options->source, &reading, error);
        if (!dataset)
            return NULL;
        g_ptr_array_unref(dataset->notes);
        dataset->notes = g_ptr_array_ref(shuffled.described->notes);
        Rows rows = dataset_rows(dataset);
        return fit_rows(options, dataset, &rows, error);
    }
    RowStream stream = buckets_stream(shuffled.buckets, shuffled.sparse);
    Rows rows = {shuffled.rows, shuffled.described->dim, .stream = &stream,
                 .class_count = shuffled.described->class_names->len};
    return fit_rows(options, shuffled.described, &rows, error);
}

Model *fit_file(const FitOptions *options, GError **error) {
    const Method *method = request_check(&options->request, options->pairs != NULL, error);
    if (!method)
        return NULL;
    bool streams = method->input == INPUT_STREAM;
    if (options->loss && !streams)
        fail_input(error, "--loss goes with --method sgd");
    else if (options->loss && !words_include("logistic|squared", options->loss))
        fail_input(error, "--loss is logistic or squared, not '%s'", options->loss);
    else
        return (streams ? fit_streaming : fit_in_memory)(options, options->reading, error);
    return NULL;
}
