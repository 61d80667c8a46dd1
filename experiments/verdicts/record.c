#include "verdicts/record.h"

#include "common/csv_write.h"
#include "common/files.h"
#include "common/output_file.h"
#include "common/text.h"
#include "verdicts/table.h"

#include <csv.h>
#include <math.h>

#define HEADER                                                                                     \
    "experiment,claim,verdict,estimate,ci_low,ci_high,repeats,wanted,about,other_verdict,paper,"   \
    "text,why\n"

static void append_row(GString *csv, const Judgement *j) {
    const char *names[] = {j->experiment, j->claim, verdict_name(j->found.verdict)};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        csv_append_text(csv, names[i]);
        g_string_append_c(csv, ',');
    }
    const double numbers[] = {j->found.estimate, j->found.ci_low, j->found.ci_high};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        g_string_append_printf(csv, "%s,",
                               isnan(numbers[i]) ? "" : number_rounded(numbers[i], 3).text);
    g_string_append_printf(csv, "%zu", j->repeats);
    const char *words[] = {j->wanted,
                           j->is_timed ? "this machine" : j->scope,
                           j->other_scope ? verdict_name(j->other.verdict) : NULL,
                           j->paper,
                           j->text,
                           j->lack ? j->lack : judgement_why_not(j)};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        csv_append_text(g_string_append_c(csv, ','), words[i] ? words[i] : "");
    g_string_append_c(csv, '\n');
}

static void write_text(const void *text, FILE *file) {
    fputs(text, file);
}

bool record_write(const GPtrArray *judgements, const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (!folder_make(folder, error) || !output_check(path, error) ||
        !output_check_kind(path, HEADER, "a record of verdicts", error))
        return false;
    g_autoptr(GString) csv = g_string_new(HEADER);
    for (guint i = 0; i < judgements->len; i++)
        if (!((Judgement *)judgements->pdata[i])->stand_in)
            append_row(csv, judgements->pdata[i]);
    return output_write(path, write_text, csv->str, error);
}

typedef struct {
    GPtrArray *fields;    /* of the row so far */
    GHashTable *verdicts; /* by "EXPERIMENT, CLAIM" */
} Parse;

static void on_field(void *text, size_t length, void *parse) {
    g_ptr_array_add(((Parse *)parse)->fields, g_strndup(length ? text : "", length));
}

static void on_row(G_GNUC_UNUSED int end, void *context) {
    Parse *parse = context;
    char **field = (char **)parse->fields->pdata;
    if (parse->fields->len > 2)
        g_hash_table_insert(parse->verdicts, g_strjoin(", ", field[0], field[1], NULL),
                            g_strdup(field[2]));
    g_ptr_array_set_size(parse->fields, 0);
}

static GHashTable *read_verdicts(const char *path, GError **error) {
    g_autofree char *text = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func(g_free);
    Parse parse = {fields, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_parse(&parser, text, length, on_field, on_row, &parse);
    csv_fini(&parser, on_field, on_row, &parse);
    csv_free(&parser);
    return parse.verdicts;
}

bool record_compare(const GPtrArray *judgements, const char *path, FILE *stream, GError **error) {
    g_autoptr(GHashTable) recorded = read_verdicts(path, error);
    if (!recorded)
        return false;
    g_autoptr(GString) lines = g_string_new(NULL);
    guint compared = 0, different = 0, without_data = 0;
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *j = judgements->pdata[i];
        g_autofree char *name = g_strjoin(", ", j->experiment, j->claim, NULL);
        const char *before = j->stand_in ? NULL : g_hash_table_lookup(recorded, name);
        compared += before != NULL;
        if (!before || g_str_equal(before, verdict_name(j->found.verdict)))
            continue;
        different++;
        without_data += j->lacks_data;
        if (!j->lacks_data)
            g_string_append_printf(lines, "  %s: %s here%s, and %s in the record\n", name,
                                   verdict_name(j->found.verdict),
                                   j->is_timed ? " on this machine" : "", before);
    }
    if (without_data)
        g_string_append_printf(lines,
                               "  %u not run here, for want of sets that `psdlab data` fetches\n",
                               without_data);
    if (different)
        fprintf(stream, "\n%u of these %u verdicts differ from the recorded full run:\n%s",
                different, compared, lines->str);
    else if (compared)
        fprintf(stream, "\nAll %u verdicts are those of the recorded full run.\n", compared);
    return true;
}
