/* The estimator: fit a model to rows, apply it, save it and load it. Preprocessing and tuning are
 * part of the fit, and the model files are those of the psdlab program.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_MODEL_H
#define PSDLAB_MODEL_H

#include "psd.h"

PSDLAB_BEGIN_DECLS

/** The class of a row that has no label. */
#define PSDLAB_NO_CLASS UINT32_MAX

/** One column of a table. It holds numbers, or else text. */
typedef struct {
    const char *name;      /**< In UTF-8. Either all columns have names, or none has. */
    const double *numbers; /**< NULL for text. NaN is a missing value. */
    ptrdiff_t step;        /**< Row i has numbers[i * step]. */
    const int32_t *codes;  /**< For each row, its place in `values`; negative if it is missing. */
    const char *const *values; /**< The different texts, in UTF-8. */
    size_t value_count;
    bool is_categorical; /**< Its texts are categories, even if they look like measurements. */
} psdlab_column;

/** A view of the caller's rows and labels. Fields that do not apply are 0 or NULL. */
typedef struct {
    /** Dense or sparse rows, whose `labels` are the targets of a linear regression. NaN is a
     * missing value, and the columns of a sparse row must rise. */
    psdlab_samples rows;
    /** `rows.dim` columns, in place of `rows.values`. Text gives a 0/1 feature for each value. */
    const psdlab_column *columns;

    const uint32_t *classes;        /**< For each row, a number below `class_count`. */
    size_t class_count;             /**< How many classes there are. */
    const char *const *class_names; /**< In UTF-8. By default they are "0", "1" and so on. */
    const char *label_name;         /**< Of the label's column in files; "label" by default. */

    /** For each row, a number below `rows.count`, such as that of its patient. Validation and
     * tuning never part the rows of one group. */
    const uint32_t *groups;

    /** Pairs of rows to learn a metric from. Any classes then serve only to predict. */
    const psdlab_pair *pairs;
    const int8_t *relations; /**< PSDLAB_AT_MOST for a similar pair, or else PSDLAB_AT_LEAST. */
    size_t pair_count;

    /** Is told of texts that a model does not know, which count as missing. It may be NULL. */
    void (*warn)(void *context, const char *text);
    void *context; /**< Is passed to `warn`. */
} psdlab_data;

/** How to fit. */
typedef struct {
    /** A name from psdlab_method_name(). NULL means "auto". */
    const char *method;
    /** Texts such as "rank=2", and then NULL; psdlab_method_key() has the keys. A list of values
     * with "tune=KEY" chooses among them by cross-validation. It may be NULL. */
    const char *const *settings;
    uint64_t seed; /**< The same data, options and seed give the same model. */
    /** Is told beforehand what will be lossy or very slow. It may be NULL. */
    void (*warn)(void *context, const char *text);
    void *context; /**< Is passed to `warn`. */
} psdlab_options;

/** @return The options that `psdlab fit` has by default. */
psdlab_options psdlab_options_defaults(void);

/**
 * Lists the methods that can fit a model. "sgd" fits a linear model, and the others a metric.
 *
 * @param index From 0.
 * @return The method's name, or NULL past the last.
 */
const char *psdlab_method_name(size_t index);

/**
 * Lists a method's keys.
 *
 * @param method Its name.
 * @param index From 0.
 * @param help Gets a line on what the key means, unless it is NULL.
 * @return The key, or NULL past the last or if there is no such method.
 */
const char *psdlab_method_key(const char *method, size_t index, const char **help);

/** A fitted model. Threads may apply one at the same time. */
typedef struct psdlab_model psdlab_model;

/**
 * Learns a model. The rows need no scaling, and may come in any order.
 *
 * @param data The rows, with classes, targets or pairs if the method needs them.
 * @param options How to fit; NULL for the defaults.
 * @param model Gets the model, for psdlab_model_free(), or NULL after a failure.
 * @return PSDLAB_INVALID for bad data or settings, and PSDLAB_FAILED if the method diverged.
 */
psdlab_status psdlab_model_fit(const psdlab_data *data, const psdlab_options *options,
                               psdlab_model **model);

/** @param model The model to free. It may be NULL. */
void psdlab_model_free(psdlab_model *model);

/** How a model did on rows that it had not learnt from. A loss is the share of mistakes, or else
 * the mean squared error. */
typedef struct {
    size_t rows;           /**< How many were held out; 0 if none was. */
    double loss;           /**< The model's. */
    double constant_loss;  /**< That of the commonest class, or of the mean target. */
    bool beats_constant;   /**< Whether its loss or its votes clearly beat that, at 5%. */
    double euclidean_loss; /**< With classes: that of neighbours under the Euclidean distance. */
    size_t euclidean_rows; /**< How many rows those were among, if not all; or else 0. */
} psdlab_held_out;

/** What a model is. The model owns the texts. */
typedef struct {
    const char *type;    /**< "metric", "logistic" or "squared". */
    const char *method;  /**< The method that learnt it. */
    const char *remarks; /**< How the fit ended, and what it chose. */
    size_t dim;          /**< How many features a row has, with one for each value of a text. */
    size_t rank;         /**< How many coordinates psdlab_model_transform() gives a row. */
    size_t column_count; /**< How many of a table's columns it uses. */
    size_t class_count;  /**< 0 if it predicts numbers, or nothing. */
    const char *const *class_names; /**< In the order of the classes' numbers. */
    psdlab_held_out held_out;
} psdlab_model_info;

/**
 * @param model The model.
 * @return Its description.
 */
psdlab_model_info psdlab_model_describe(const psdlab_model *model);

/**
 * Names the columns that a model uses.
 *
 * @param model The model.
 * @param names Gets `column_count` texts that the model owns, or NULLs if the columns had no names.
 */
void psdlab_model_column_names(const psdlab_model *model, const char **names);

/**
 * Embeds rows: Euclidean distances between the results are those of a learnt metric. For a linear
 * model the results are the margins.
 *
 * @param model The model.
 * @param data Rows of `dim` features, or a table. Its columns are found by name if it and the model
 *     have names, and else by position. An unseen text counts as missing. Labels are not read.
 * @param embedded Gets a count × rank array.
 * @return PSDLAB_INVALID if the rows do not suit the model.
 */
psdlab_status psdlab_model_transform(const psdlab_model *model, const psdlab_data *data,
                                     double *embedded);

/**
 * Predicts a label for each row.
 *
 * @param model The model.
 * @param data As for psdlab_model_transform().
 * @param predictions Gets, for each row, the number of its class or else its target.
 * @return PSDLAB_INVALID if the rows do not suit the model, or it was learnt without labels.
 */
psdlab_status psdlab_model_predict(const psdlab_model *model, const psdlab_data *data,
                                   double *predictions);

/**
 * Gives each row's probability of each class.
 *
 * @param model The model.
 * @param data As for psdlab_model_transform().
 * @param probabilities Gets a count × class_count array.
 * @return PSDLAB_INVALID if the rows do not suit the model, or it has no calibrated probabilities.
 */
psdlab_status psdlab_model_probabilities(const psdlab_model *model, const psdlab_data *data,
                                         double *probabilities);

/**
 * Finds each row's nearest labelled training rows under a metric.
 *
 * @param model The model.
 * @param data As for psdlab_model_transform().
 * @param k How many to find, up to 1,000.
 * @param rows Gets a count × k array of their numbers, from 0, with the nearest first.
 * @param distances Gets a count × k array of their distances.
 * @return PSDLAB_INVALID if the rows do not suit the model, or it has fewer than k training rows.
 */
psdlab_status psdlab_model_neighbours(const psdlab_model *model, const psdlab_data *data, size_t k,
                                      uint32_t *rows, double *distances);

/**
 * Gives the model's embedding as z = A x + b, in the features' own units. It holds for rows that
 * have no extreme value, since the model limits those first.
 *
 * @param model The model.
 * @param components Gets A, a rank × dim array.
 * @param offset Gets b, `rank` numbers.
 */
void psdlab_model_linear_map(const psdlab_model *model, double *components, double *offset);

/**
 * Writes a model file. It replaces only an empty file or a model, and only once it is whole.
 *
 * @param model The model.
 * @param path The file.
 * @return PSDLAB_INVALID if the path will not do, and PSDLAB_FAILED if writing fails.
 */
psdlab_status psdlab_model_save(const psdlab_model *model, const char *path);

/**
 * Reads a model file of any released format, which may be gzip'd.
 *
 * @param path The file.
 * @param model Gets the model, for psdlab_model_free(), or NULL after a failure.
 * @return PSDLAB_INVALID if it cannot be read or is no model; the message names the line.
 */
psdlab_status psdlab_model_load(const char *path, psdlab_model **model);

/**
 * @return How many threads this process can use, within the limits that taskset, a container or
 *     Slurm sets. It is a good argument for psdlab_set_threads().
 */
size_t psdlab_available_threads(void);

PSDLAB_END_DECLS

#endif
