/* A caller's columns of numbers and text, as a matrix of features. */
#pragma once

#include "preprocess/rows.h"
#include "preprocess/schema.h"

/* Describes the data's columns, with its label as a last one. Sparse rows have no columns. */
bool schema_of_data(Schema *schema, const psdlab_data *data, GError **error);

/* The table's features under the schema, for g_free(), or NULL. */
double *encode_table(const Schema *schema, const psdlab_data *data, GError **error);
