/* What `fit` learns: z = Gᵀ((x − shift) · scale) + intercept, and how z gives a prediction. */
#pragma once

#include "data/dataset.h"

#include <math.h>

typedef enum {
    MODEL_METRIC,   /* the vote of z's nearest neighbours */
    MODEL_LOGISTIC, /* the class of the largest z; with two classes, the second if z > 0 */
    MODEL_SQUARED   /* z itself */
} ModelType;

typedef struct {
    ModelType type;
    char *method, *remarks;
    Schema schema;
    GPtrArray *class_names; /* char * */

    size_t dim, rank;
    double *fill, *shift, *scale; /* `dim` each; `fill` stands for a missing x */
    double *factor;               /* `rank` vectors of `dim` coordinates; NULL for the identity */
    double *intercept;            /* `rank` */

    size_t neighbour_count, voters;
    double *neighbours; /* z of each labelled training row */
    uint32_t *neighbour_classes;
} Model;

/* Takes the set's schema, and shares its class names. */
Model *model_new(ModelType type, Dataset *dataset);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

const char *model_type_name(ModelType type);

/* (x − shift) · scale for feature j. */
static inline double model_scaled(const Model *model, size_t j, double x) {
    return ((isnan(x) ? model->fill[j] : x) - model->shift[j]) * model->scale[j];
}

/* Keeps z of the set's labelled rows. */
bool model_set_neighbours(Model *model, const Dataset *dataset, uint64_t seed, GError **error);

/* Is given z for `count` rows from row `first` of a set. */
typedef bool (*TakeEmbedded)(void *context, const Dataset *rows, size_t first, size_t count,
                             const double *z, GError **error);

/* Embeds all of a set's rows, a batch at a time. Sparse rows cost O(their entries · rank). */
bool model_embed(const Model *model, const Dataset *rows, TakeEmbedded take, void *context,
                 GError **error);

/* Not for MODEL_SQUARED. */
bool model_classify(const Model *model, const double *z, size_t count, uint32_t *classes,
                    GError **error);
