/* A fit to keep, with defaults for a user's own data. `psdlab fit` and psdlab_model_fit() are this.
 */
#pragma once

#include "model/estimator.h"

typedef struct {
    const char *name;   /* of the data, for messages */
    const char *method; /* NULL for the default */
    const char *origin; /* where the method was named */
    GPtrArray *entries; /* Entry: the keys that the user gives */
    uint64_t seed;
    /* Is told beforehand what will be lossy or very slow. It may be NULL. */
    void (*warn)(void *context, const char *text);
    void *context;
} Request;

/* An empty array of Entry. */
GPtrArray *entries_new(void);

/* Adds "KEY=VALUE", in place of an earlier value of that key. Messages about it start with
 * `prefix` and the text. */
bool entries_add(GPtrArray *entries, const char *text, const char *prefix, GError **error);

/* The keys that make a method quick on large rows, as Entry. */
GPtrArray *default_entries(const Method *method, const Rows *rows);

/* The methods that a request can name. */
bool method_makes_models(const Method *method);

/* The tables (of Param) of all the keys that a request can give that method. */
GPtrArray *request_tables(const Method *method);

/* The method that will run, or NULL if it or a key is unknown. It needs no rows. */
const Method *request_check(const Request *request, bool has_pairs, GError **error);

/* The rows may come in any order, and some may lack a label. The model has no names yet. */
Model *request_fit(const Request *request, const Rows *rows, GError **error);
