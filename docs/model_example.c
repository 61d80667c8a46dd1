/* Learns a metric from labelled rows, saves it, loads it again, and predicts.
 *   cc model_example.c $(pkg-config --cflags --libs psdlab) */
#include <psdlab.h>
#include <stdio.h>

int main(void) {
    /* Each row is a length in metres and a weight in grams. */
    const double rows[] = {0.20, 210, 0.22, 190, 0.21, 230, 0.40, 200, 0.43, 225, 0.41, 195};
    const uint32_t classes[] = {0, 0, 0, 1, 1, 1};
    const char *names[] = {"perch", "eel"}, *settings[] = {"rank=1", NULL};
    psdlab_data training = {.rows = {.count = 6, .dim = 2, .values = rows},
                            .classes = classes,
                            .class_count = 2,
                            .class_names = names};
    psdlab_options options = psdlab_options_defaults();
    options.settings = settings;

    const double fish[] = {0.39, 211};
    psdlab_data unknown = {.rows = {.count = 1, .dim = 2, .values = fish}};
    psdlab_model *fitted = NULL, *loaded = NULL;
    double predicted = 0;
    int failed = psdlab_model_fit(&training, &options, &fitted) ||
                 psdlab_model_save(fitted, "fish.model") ||
                 psdlab_model_load("fish.model", &loaded) ||
                 psdlab_model_predict(loaded, &unknown, &predicted);
    puts(failed ? psdlab_last_error() : psdlab_model_describe(loaded).class_names[(int)predicted]);
    psdlab_model_free(fitted);
    psdlab_model_free(loaded);
    return failed;
}
