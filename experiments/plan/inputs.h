/* The files that a plan reads. */
#pragma once

#include "plan/plan.h"

/* Adds each one's absolute path to plan->section_keys, under the type "input", so that a figure or
 * a report made from the database alone can spare it. */
void add_input_keys(Plan *plan);
