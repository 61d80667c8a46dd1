/* A model's names and categories, which tell a header from data even in a file of one row. */
#pragma once

#include "data/records.h"
#include "data/schema.h"

typedef struct Landmarks Landmarks;

Landmarks *landmarks_new(const Schema *known);
void landmarks_free(Landmarks *landmarks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Landmarks, landmarks_free)

bool landmarks_show_header(const Landmarks *landmarks, const Record *record);
bool landmarks_show_data(const Landmarks *landmarks, const Record *record);
