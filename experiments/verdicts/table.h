/* Verdicts as text. */
#pragma once

#include "common/text_table.h"
#include "store/verdicts.h"

/* Claims are counted in groups: those on stand-ins, those on time, and the rest by paper. */
typedef enum { GROUP_STAND_INS, GROUP_TIMED, GROUP_COUNTED } GroupType;

/* Borrows the judgements of one group. `paper` is for GROUP_COUNTED, and NULL for claims of none.
 */
GPtrArray *claims_of_group(const GPtrArray *judgements, GroupType type, const char *paper);

/* Borrows the papers' names, in the order of their first claims. */
GPtrArray *claims_papers(const GPtrArray *judgements);

guint claims_with(const GPtrArray *judgements, Verdict verdict);

/* A line such as "12 reproduced, 1 not reproduced, 2 inconclusive, 3 not run". */
char *claims_count(const GPtrArray *judgements);

/* As in "0.31 [0.28, 0.34]"; empty if there is no estimate. */
char *reading_estimate(Reading reading);

/* As in "on new data it is inconclusive, 0.31 [0.28, 0.34]"; NULL if there is one reading only. */
char *judgement_other_reading(const Judgement *judgement);

/* A row for each. */
TextTable *claims_table(const GPtrArray *judgements);

/* As tables, and at length. */
void claims_print(const GPtrArray *judgements, FILE *stream);
void claims_explain(const GPtrArray *judgements, FILE *stream);
