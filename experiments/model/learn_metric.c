#include "data/formats/pairs.h"
#include "model/fit_metric.h"
#include "model/learn.h"

static bool read_pairs(PairList *list, const Lesson *lesson, Dataset *dataset, GError **error) {
    g_autoptr(DataSource) source = data_source_of_file(lesson->pairs, error);
    return source &&
           pairs_read(list, data_source_file(source, 0), lesson->reading.encoding, dataset, error);
}

static bool fit_on_pairs(LearnedMetric *metric, const Dataset *dataset, MetricRequest request,
                         const PairList *list, GError **error) {
    request.pairs = &g_array_index(list->pairs, psdlab_pair, 0);
    request.relations = &g_array_index(list->relations, int8_t, 0);
    request.pair_count = list->pairs->len;
    /* The labels, which some rows may lack, serve only to predict. */
    Dataset unlabelled = *dataset;
    unlabelled.classes = NULL;
    return fit_metric(metric, &unlabelled, &request, error);
}

Model *learn_metric(const Lesson *lesson, GError **error) {
    if (lesson->loss) {
        fail_input(error, "--loss goes with --method sgd");
        return NULL;
    }
    ReadOptions reading = lesson->reading;
    reading.label_optional = reading.keep_unlabelled = lesson->pairs != NULL;
    g_autoptr(Dataset) dataset = data_source_read(lesson->source, &reading, error);
    g_auto(PairList) pairs = {0};
    if (!dataset || !(lesson->pairs ? read_pairs(&pairs, lesson, dataset, error)
                                    : check_several_classes(dataset, lesson, error)))
        return NULL;
    announce_lesson(lesson, dataset, dataset->rows);
    MetricRequest request = {.name = lesson->source->name,
                             .method = lesson->method,
                             .rank = lesson->rank,
                             .seed = lesson->seed,
                             .settings = lesson->settings};
    g_auto(LearnedMetric) metric = {0};
    if (!(lesson->pairs ? fit_on_pairs(&metric, dataset, request, &pairs, error)
                        : fit_metric(&metric, dataset, &request, error)))
        return NULL;
    g_autoptr(Model) model = model_new(MODEL_METRIC, dataset);
    model->method = g_steal_pointer(&metric.method);
    model->remarks = g_steal_pointer(&metric.remarks);
    model->rank = metric.rank;
    model->fill = g_steal_pointer(&metric.fill);
    model->shift = g_steal_pointer(&metric.shift);
    model->scale = g_steal_pointer(&metric.scale);
    model->factor = g_steal_pointer(&metric.factor);
    model->intercept = g_new0(double, model->rank);
    return model_set_neighbours(model, dataset, lesson->seed, error) ? g_steal_pointer(&model)
                                                                     : NULL;
}
