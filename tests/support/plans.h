#pragma once

#include "plan/plan.h"

/* The plan of a regression experiment "e" with two repeats, and then these sections. */
Plan *plan_of(const char *sections, GError **error);
