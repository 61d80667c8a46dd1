/* A model as plain text; docs/models.md describes the format. */
#pragma once

#include "model/model.h"

#include <stdio.h>

#define MODEL_MAGIC "psdlab model"
enum { MODEL_FORMAT = 2 };

void model_write(const Model *model, FILE *file);

/* Refuses a path that cannot be written, or whose file is neither empty nor a model. */
bool model_check_path(const char *path, GError **error);

/* Replaces the file atomically. */
bool model_save(const Model *model, const char *path, GError **error);

/* The file may be gzip'd, or "-". */
Model *model_read(const char *path, GError **error);
