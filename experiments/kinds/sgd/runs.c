#include "kinds/sgd/runs.h"

#include "base/clock.h"

#include <math.h>

enum {
    CHUNK = 1 << 14,   /* steps drawn at a time */
    MOST_MODELS = 320, /* scored in one pass over the rows */
    MOST_MODEL_NUMBERS = 1 << 20,
};

/* One repeat's draws for the chunk at hand. */
typedef struct {
    psdlab_random random;
    union {
        uint32_t picks[CHUNK];
        double noise[CHUNK];
    };
} Stream;

typedef struct {
    const SgdProblem *problem;
    psdlab_sgd *sgd;
    GHashTable *streams; /* by repeat */
    size_t *places;      /* of each run among those that `sgd` steps */
    const uint32_t **picks;
    const double **noise;
    double *models; /* results that wait to be scored */
    size_t waiting, capacity;
    double *next_excess;
} Group;

void sgd_curves_clear(SgdCurves *curves) {
    g_free(curves->excess);
    g_free(curves->seconds);
}

static void group_clear(Group *group) {
    psdlab_sgd_free(group->sgd);
    g_hash_table_unref(group->streams);
    g_free(group->places);
    g_free(group->picks);
    g_free(group->noise);
    g_free(group->models);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Group, group_clear)

static bool is_averaged(const SgdRun *run) {
    return run->setting.average != PSDLAB_AVERAGE_NONE;
}

/* A run without an average needs no steps of its own if an averaged one has the same iterates. */
static guint stepper_of(const GArray *runs, guint index) {
    const SgdRun *run = &g_array_index(runs, SgdRun, index);
    if (is_averaged(run))
        return index;
    psdlab_schedule own = run->setting.schedule;
    for (guint k = 0; k < runs->len; k++) {
        const SgdRun *other = &g_array_index(runs, SgdRun, k);
        psdlab_schedule its = other->setting.schedule;
        if (its.c == own.c && its.alpha == own.alpha && its.delay == own.delay &&
            is_averaged(other) && other->setting.radius == run->setting.radius &&
            other->trial->repeat == run->trial->repeat)
            return k;
    }
    return index;
}

static Stream *stream_of(const Group *group, const Trial *trial) {
    void *repeat = GSIZE_TO_POINTER(trial->repeat);
    Stream *stream = g_hash_table_lookup(group->streams, repeat);
    if (!stream) {
        stream = g_new(Stream, 1);
        stream->random = trial_stream(trial, "samples", 0);
        g_hash_table_insert(group->streams, repeat, stream);
    }
    return stream;
}

static bool start_group(Group *group, const GArray *runs, size_t horizon, GError **error) {
    const SgdProblem *problem = group->problem;
    g_autofree psdlab_sgd_setting *settings = g_new(psdlab_sgd_setting, runs->len);
    g_autofree guint *steppers = g_new(guint, runs->len);
    size_t count = 0;
    for (guint k = 0; k < runs->len; k++) {
        const SgdRun *run = &g_array_index(runs, SgdRun, k);
        steppers[k] = stepper_of(runs, k);
        if (steppers[k] != k)
            continue;
        const Stream *stream = stream_of(group, run->trial);
        group->picks[count] = stream->picks;
        group->noise[count] = stream->noise;
        settings[count] = run->setting;
        group->places[k] = count++;
    }
    for (guint k = 0; k < runs->len; k++)
        group->places[k] = group->places[steppers[k]];
    psdlab_sgd_problem task = {
        problem->loss, problem->samples.dim, problem->samples.row_starts != NULL,
        problem->loss.type == PSDLAB_POWER ? &problem->start : NULL, horizon};
    return library_ok(psdlab_sgd_new(&task, settings, count, &group->sgd), error);
}

static void draw(Stream *stream, const SgdProblem *problem, size_t steps) {
    if (problem->loss.type != PSDLAB_POWER) {
        for (size_t i = 0; i < steps; i++)
            stream->picks[i] =
                psdlab_random_below(&stream->random, (uint32_t)problem->samples.count);
        return;
    }
    psdlab_random_gaussians(&stream->random, steps, stream->noise);
    for (size_t i = 0; i < steps; i++)
        stream->noise[i] *= problem->noise;
}

static bool advance(const Group *group, size_t steps, GError **error) {
    const SgdProblem *problem = group->problem;
    for (size_t done = 0; done < steps; done += CHUNK) {
        size_t chunk = MIN(CHUNK, steps - done);
        GHashTableIter streams;
        g_hash_table_iter_init(&streams, group->streams);
        for (void *stream; g_hash_table_iter_next(&streams, NULL, &stream);)
            draw(stream, problem, chunk);
        if (!library_ok(problem->loss.type == PSDLAB_POWER
                            ? psdlab_sgd_feed_noise(group->sgd, group->noise, chunk)
                            : psdlab_sgd_feed(group->sgd, &problem->samples, group->picks, chunk),
                        error))
            return false;
    }
    return true;
}

static bool score_waiting(Group *group, GError **error) {
    const SgdProblem *problem = group->problem;
    if (group->waiting &&
        !library_ok(psdlab_excess_risk(&problem->loss, &problem->samples, problem->optimum,
                                       group->models, group->waiting, group->next_excess),
                    error))
        return false;
    group->next_excess += group->waiting;
    group->waiting = 0;
    return true;
}

bool run_sgd(SgdCurves *curves, const SgdProblem *problem, const GArray *runs,
             const GArray *checkpoints, GError **error) {
    const size_t *steps = &g_array_index(checkpoints, size_t, 0);
    size_t dim = problem->samples.dim, capacity = CLAMP(MOST_MODEL_NUMBERS / dim, 1, MOST_MODELS);
    *curves = (SgdCurves){g_new(double, (size_t)runs->len * checkpoints->len),
                          g_new(double, checkpoints->len)};
    g_auto(Group) group = {.problem = problem,
                           .streams = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           .places = g_new0(size_t, runs->len),
                           .picks = g_new(const uint32_t *, runs->len),
                           .noise = g_new(const double *, runs->len),
                           .models = g_new(double, capacity *dim),
                           .capacity = capacity,
                           .next_excess = curves->excess};
    if (!start_group(&group, runs, steps[checkpoints->len - 1], error))
        return false;
    double seconds = 0;
    for (guint c = 0; c < checkpoints->len; c++) {
        double started = processor_seconds();
        if (!advance(&group, steps[c] - (c ? steps[c - 1] : 0), error))
            return false;
        seconds += processor_seconds() - started;
        curves->seconds[c] = seconds / runs->len;
        for (guint k = 0; k < runs->len; k++) {
            double *model = group.models + group.waiting * dim;
            if (is_averaged(&g_array_index(runs, SgdRun, k)))
                psdlab_sgd_result(group.sgd, group.places[k], model);
            else
                psdlab_sgd_iterate(group.sgd, group.places[k], model);
            if (++group.waiting == group.capacity && !score_waiting(&group, error))
                return false;
        }
    }
    return score_waiting(&group, error);
}
