/* What an estimator learns: z = Gᵀ((x − shift) · scale) + intercept, and how z gives a prediction.
 */
#pragma once

#include "model/vote.h"
#include "preprocess/scaler.h"
#include "preprocess/schema.h"

typedef enum {
    MODEL_METRIC,    /* the vote of z's nearest neighbours */
    MODEL_LOGISTIC,  /* the class of the largest z; with two classes, the second if z > 0 */
    MODEL_SQUARED,   /* z itself */
    MODEL_QUADRATIC, /* ‖z‖² */
    MODEL_KERNEL     /* none: the factor has a row for each training point, which is its z */
} ModelType;

/* A class's probability is in proportion to (its share of the votes + floor)^power. */
typedef struct {
    double power, floor; /* the power is 0 if there is no calibration */
} Calibration;

enum { MOST_VOTERS = 1000 };

typedef struct psdlab_model {
    ModelType type;
    char *method, *remarks;
    Schema schema;
    GPtrArray *class_names; /* char * */

    size_t dim, rank, class_count;
    bool is_hashed;    /* x is first hashed, so that the scaler and G have fewer features */
    Scaler scaler;     /* all zeros if x is taken as it is */
    double *factor;    /* `rank` vectors; NULL for the identity */
    double *intercept; /* NULL for 0 */

    size_t neighbour_count;
    double
        *neighbours; /* z of each labelled training row, and then of the queries if it has them */
    uint32_t *neighbour_classes;
    uint32_t *neighbour_rows; /* their numbers in the training data; NULL in format 1 */
    bool has_queries;         /* from a method that gave an embedding, and no G */

    size_t voters;
    VoteWeights weights; /* 0 for the plain majority */
    Voters *ballots;     /* the neighbours, ready for the weighted vote */
    Calibration calibration;
    psdlab_held_out held_out;
} Model;

Model *model_new(ModelType type, size_t dim);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* Takes over the schema, and shares the names. */
void model_set_names(Model *model, Schema *schema, GPtrArray *class_names);

/* Adds to the remarks, unless it is empty. */
void model_remark(Model *model, const char *remark);

const char *model_type_name(ModelType type);

/* How many features the scaler and G have. */
size_t model_width(const Model *model);

/* The matrix of the rows as G sees them, or NULL. */
Rows *model_inputs(const Model *model, const Rows *rows, GError **error);

/* Writes z for each row. Wide sparse rows cost O(their entries · rank). */
bool model_transform(const Model *model, const Rows *rows, double *z, GError **error);
