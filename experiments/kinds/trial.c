#include "kinds/trial.h"

#include "base/memory.h"

psdlab_random trial_stream(const Trial *trial, const char *purpose, size_t index) {
    return estimator_stream(&(Estimator){.seed = trial->seed, .repeat = trial->repeat}, purpose,
                            index);
}

Cache *trial_cache(void) {
    static Cache *cache;
    return cache ?: (cache = cache_new());
}

char *trial_data_key(const Trial *trial, bool is_for_all_repeats) {
    g_autofree char *source = g_strdup_printf(
        "%s%zu %p %" G_GUINT64_FORMAT, is_for_all_repeats ? CACHE_LASTING : "",
        is_for_all_repeats ? 0 : trial->repeat, (const void *)trial->dataset, trial->seed);
    return settings_append(source, trial->problem, trial->dataset ? "pairs|rank" : "pairs");
}

size_t synthetic_rank(const Trial *trial) {
    return settings_size_or(trial->problem, "rank",
                            MAX(1, settings_size(trial->problem, "dim") / 2));
}

/* A method that chooses its rank is not told the true one, and a kernel's rank is another matter.
 */
static size_t usual_rank(const Trial *trial, const Learner *learner) {
    if (trial->dataset)
        return settings_size_or(trial->problem, "rank", 0);
    return trial->method->rank == RANK_CHOSEN || learner == &kernel_learner ? 0
                                                                            : synthetic_rank(trial);
}

Estimator trial_estimator(const Trial *trial, const Learner *learner) {
    return (Estimator){.learner = learner_for(learner, trial->method),
                       .method = trial->method,
                       .settings = trial->settings,
                       .problem = trial->problem,
                       .scaling = trial->dataset ? settings_text(trial->problem, "scale") : NULL,
                       .usual_rank = usual_rank(trial, learner),
                       .seed = trial->seed,
                       .repeat = trial->repeat,
                       .name = settings_text(trial->problem, "source"),
                       .origin = trial->origin,
                       .cache = trial_cache(),
                       .context = trial->script};
}

static double largest_need = 1;

size_t trials_that_fit(void) {
    return (size_t)fmax(1, memory_installed() / largest_need);
}

bool check_memory(const Trial *trial, double numbers, GError **error) {
    double needed = numbers * sizeof(double);
    largest_need = fmax(largest_need, needed);
    return memory_check(needed, trial->origin, "a trial", error);
}
