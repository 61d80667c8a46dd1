#include "verdicts/agreement.h"

#include "base/text.h"

static void describe_metric(GString *text, sqlite3_stmt *row) {
    int compared = sqlite3_column_int(row, 2), spoilt = sqlite3_column_int(row, 6);
    int missing = sqlite3_column_int(row, 7) - compared - spoilt;
    g_string_append_printf(text, "%sOf %d published values of %s", text->len ? " " : "",
                           sqlite3_column_int(row, 7), column_text(row, 1));
    if (missing)
        g_string_append_printf(text, ", we have no result for %d", missing);
    if (spoilt)
        g_string_append_printf(text, ", trials diverged or failed for %d", spoilt);
    if (compared && (missing || spoilt))
        g_string_append_printf(text, ". Of the other %d", compared);
    if (compared)
        g_string_append_printf(
            text,
            ", ours are within 25%% of %d, and our 95%% intervals hold %d; the mean gap is %s",
            sqlite3_column_int(row, 4), sqlite3_column_int(row, 5),
            number_rounded(column_number(row, 3), 2).text);
    g_string_append_c(text, '.');
}

GHashTable *agreement_sentences(Database *database) {
    static const char sql[] = "SELECT experiment, metric, count(ours), avg(abs(ours - published)),"
                              " total(abs(ours - published) <= 0.25 * abs(published)),"
                              " total(published BETWEEN ci_low AND ci_high), total(failed > 0),"
                              " count(*) FROM agreement GROUP BY experiment, metric";
    GHashTable *sentences = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!database_integer(database, "SELECT 1 FROM section_keys WHERE type = 'published' LIMIT 1",
                          ""))
        return sentences;
    for (sqlite3_stmt *row = database_query(database, sql, ""); database_next(database, row);) {
        GString *text = g_string_new(g_hash_table_lookup(sentences, column_text(row, 0)));
        describe_metric(text, row);
        g_hash_table_insert(sentences, g_strdup(column_text(row, 0)), g_string_free(text, false));
    }
    return sentences;
}
