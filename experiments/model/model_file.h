/* A model as plain text; docs/models.md describes the format. */
#pragma once

#include "model/model.h"

#include <stdio.h>

#define MODEL_MAGIC "psdlab model"
enum { MODEL_FORMAT = 2 };

void model_write(const Model *model, FILE *file);

/* The file may be gzip'd, or "-". */
Model *model_read(const char *path, GError **error);
