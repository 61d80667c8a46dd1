#include "common/text.h"
#include "io/growth.h"
#include "model/learn.h"
#include "model/linear_sgd.h"

#include <math.h>
#include <string.h>

/* Each class takes a run of its own. */
enum { MOST_CLASSES = 10000 };

static bool apply_setting(LinearSettings *settings, const char *text, GError **error) {
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    double value = NAN;
    const char *key = g_strv_length(sides) == 2 && number_parse(g_strstrip(sides[1]), &value)
                          ? g_strstrip(sides[0])
                          : "";
    if (g_str_equal(key, "l2") && value >= 0)
        settings->l2 = value;
    else if (g_str_equal(key, "step") && value > 0)
        settings->step = value;
    else if (g_str_equal(key, "epochs") && value >= 1 && value <= 1e6 && value == floor(value))
        settings->epochs = (size_t)value;
    else
        return fail_input(error,
                          "--set %s: sgd takes l2=NUMBER (0 or more), step=NUMBER (above 0) and "
                          "epochs=COUNT (1 to 1000000)",
                          text);
    return true;
}

static bool read_lesson(const Lesson *lesson, LinearSettings *settings, ReadOptions *reading,
                        GError **error) {
    if (lesson->pairs || lesson->rank)
        return fail_input(
            error, "sgd fits a linear model to labels, so it takes neither --pairs nor --rank");
    if (lesson->loss && !words_include("logistic|squared", lesson->loss))
        return fail_input(error, "--loss is logistic or squared, not '%s'", lesson->loss);
    *reading = lesson->reading;
    reading->label_type = !lesson->loss                          ? LABEL_EITHER
                          : g_str_equal(lesson->loss, "squared") ? LABEL_NUMBER
                                                                 : LABEL_CLASS;
    *settings = (LinearSettings){.l2 = NAN, .step = NAN, .seed = lesson->seed};
    for (char *const *text = lesson->settings; text && *text; text++)
        if (!apply_setting(settings, *text, error))
            return false;
    return true;
}

static bool check_labels(const Dealt *dealt, const Lesson *lesson, GError **error) {
    guint classes = dealt->described->class_names->len;
    if (dealt->label_type == LABEL_NUMBER && !lesson->loss)
        dataset_note(dealt->described,
                     "the label is a number with many values, so this is least-squares regression; "
                     "for classes, give --label COL or --loss logistic");
    if (classes > MOST_CLASSES)
        return fail_input(error, "%s has %u classes, over the limit of %d", lesson->source->name,
                          classes, MOST_CLASSES);
    return check_several_classes(dealt->described, lesson, error);
}

/* The last weight of each vector becomes the intercept, and a target gets its units back. */
static void unpack_weights(Model *model, const Standardiser *data) {
    size_t dim = model->dim;
    model->intercept = g_new(double, model->rank);
    for (size_t k = 0; k < model->rank; k++) {
        const double *weights = model->factor + k * (dim + 1);
        model->intercept[k] = data->label_shift + data->label_scale * data->constant * weights[dim];
        for (size_t j = 0; j < dim; j++)
            model->factor[k * dim + j] = data->label_scale * weights[j];
    }
}

Model *learn_linear(const Lesson *lesson, GError **error) {
    LinearSettings settings;
    ReadOptions reading;
    g_auto(Dealt) dealt = {0};
    if (!read_lesson(lesson, &settings, &reading, error) ||
        !deal_source(&dealt, lesson->source, reading, lesson->seed, error) ||
        !check_labels(&dealt, lesson, error))
        return NULL;
    announce_lesson(lesson, dealt.described, dealt.rows);
    g_autoptr(Model) model = model_new(
        dealt.label_type == LABEL_CLASS ? MODEL_LOGISTIC : MODEL_SQUARED, dealt.described);
    model->rank = model->class_names->len > 2 ? model->class_names->len : 1;
    g_auto(Standardiser) data = {0};
    if (!check_model_fits(lesson->source->name, model->dim,
                          model->rank + linear_sgd_numbers(&settings, model->rank), error) ||
        !array_resize(&model->factor, model->rank, (model->dim + 1) * sizeof(double), "the model",
                      error) ||
        !standardiser_init(&data, model, &dealt, error) ||
        !linear_sgd(&data, &settings, model->factor, error))
        return NULL;
    unpack_weights(model, &data);
    model->method = g_strdup("sgd");
    model->remarks = g_strdup_printf(
        "%s loss, epochs=%zu step=%s l2=%s", model_type_name(model->type), settings.epochs,
        number_exact(settings.step).text, number_rounded(settings.l2, 3).text);
    return g_steal_pointer(&model);
}
