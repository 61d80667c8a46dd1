/* A checked config, as the trials that it asks for. */
#pragma once

#include "common/ini_file.h"
#include "data/source.h"
#include "kinds/kind.h"
#include "outside/script.h"

/* One point of the sweeps over [data], [constraints] and [score]. */
typedef struct {
    char *dataset_name;
    const Settings *settings;
    const DataSource *source; /* NULL for synthetic data */
    size_t repeats;
    const Dataset *dataset; /* once plan_load() has read it */
} Problem;

/* One point of a method's sweep. */
typedef struct {
    const char *name, *origin;
    const Method *method;
    const Settings *settings;
    const Script *script; /* of an outside method; else NULL */
} Variant;

typedef struct {
    char text[24];
} Digest;

typedef struct {
    const Problem *problem;
    const Variant *variant;
    Digest digest; /* of all that its trials depend on but the repeat */
} Cell;

/* A checked key of a section that the report draws on. */
typedef struct {
    const char *type, *name, *key, *value;
} SectionKey;

typedef struct {
    IniFile *file;
    char **overrides;
    char *name;
    const Kind *kind;
    uint64_t seed;
    size_t repeats, repeat_budget;       /* the second is never below the first */
    double time_limit;                   /* infinite if there is none */
    GArray *problems, *variants, *cells; /* every problem with every variant */
    GArray *section_keys;
    bool is_loaded;   /* by plan_load() */
    GPtrArray *notes; /* char *: sets that are skipped, keys without effect */

    GPtrArray *sweeps; /* these own the settings */
    GPtrArray *scripts;
    GHashTable *sources;  /* by the config's text for them */
    GHashTable *digests;  /* borrowed while the plan is made, or NULL */
    GStringChunk *chunks; /* these own other text */
} Plan;

/* Takes over `file`, which has the overrides in it already. Data files are hashed, not parsed. */
Plan *plan_new(IniFile *file, char *const *overrides, GError **error);
/* The same, where `digests` has, by name, what some absent sets' digests were. Those sets get their
 * cells, whose trials can be looked up and not run. */
Plan *plan_with_digests(IniFile *file, char *const *overrides, GHashTable *digests, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

static inline bool problem_is_absent(const Problem *problem) {
    return problem->source && problem->source->missing;
}

static inline const Cell *plan_cell(const Plan *plan, size_t index) {
    return &g_array_index(plan->cells, Cell, index);
}

void plan_keep_key(Plan *plan, const char *type, const char *name, const char *key,
                   const char *value);
/* Its value, or NULL. */
const char *plan_find_key(const Plan *plan, const char *type, const char *name, const char *key);

/* Whether it comes from --set. It may be NULL. */
bool value_is_overridden(const Value *value);

/* A path in the config starts from its folder, and one in --set from the working folder. */
char *plan_folder_of(const Plan *plan, const Value *value);

/* In seconds, for one of the cell's trials. */
double plan_time_limit(const Plan *plan, const Cell *cell);

size_t plan_trial_count(const Plan *plan);
Trial plan_trial(const Plan *plan, const Cell *cell, size_t repeat);
