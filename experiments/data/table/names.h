/* What a column's name says of its values. A name may be NULL, and then says nothing. */
#pragma once

#include "preprocess/schema.h"

/* Compiles the pattern once, into `cache`. */
bool text_matches(GRegex **cache, const char *pattern, const char *text);

#define MATCHES(pattern, text)                                                                     \
    ({                                                                                             \
        static GRegex *regex;                                                                      \
        text_matches(&regex, pattern, text);                                                       \
    })

/* True for the index that pandas and R write before the named columns. */
bool is_unnamed_index(const Schema *schema, size_t column);

/* Such as price, age or SalePrice. */
bool name_says_quantity(const char *name);

/* Such as class, label or product_category. */
bool name_says_class(const char *name);

/* Such as id, user_id or userId. */
bool name_says_identifier(const char *name);

/* Such as patient or subject_no: something that is often measured several times. */
bool name_says_subject(const char *name);
