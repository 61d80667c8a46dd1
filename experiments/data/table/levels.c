#include "data/table/levels.h"

#include "base/limits.h"
#include "base/text.h"
#include "data/table/cells.h"

#include <math.h>
#include <string.h>

static GHashTable *table_by_key(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool is_declared(const Words *words) {
    return words->column != NO_COLUMN &&
           words->schema->columns[words->column].declared == DECLARED_VALUES;
}

static bool is_label(const Words *words) {
    return words->column == NO_COLUMN || words->schema->columns[words->column].role == COLUMN_LABEL;
}

/* R quotes all text, so that its bare NA is surely missing. */
static bool quotes_its_text(const Words *words) {
    for (guint i = 0; i < word_count(words); i++)
        if (!word_at(words, i)->quoted && !word_at(words, i)->is_missing)
            return false;
    return words->list && g_hash_table_size(words->by_text[true]);
}

/* NA may be North America beside EU and AS, and a label as common as the classes may be one. */
static bool check_missing_words(const Words *words, Dataset *notes, GError **error) {
    size_t values = 0, rows = 0, codes = 0, texts = 0;
    for (guint i = 0; i < word_count(words); i++) {
        const Word *word = word_at(words, i);
        values += !word->is_missing;
        rows += word->is_missing ? 0 : word->count;
        texts += word->kind == FIELD_WORD;
        codes += word->kind == FIELD_WORD && strlen(word->text) == 2 &&
                 g_ascii_isalpha(*word->text) && g_ascii_isalpha(word->text[1]);
    }
    for (guint i = 0; i < word_count(words) && !is_declared(words); i++) {
        const Word *word = word_at(words, i);
        if (word->kind != FIELD_MISSING)
            continue;
        if (notes && word->quoted)
            dataset_note(notes,
                         "%s: '%s' is in quotes, so it is a value; --missing can change that",
                         column_title(words->schema, words->column).text, word->text);
        g_autofree char *key = g_ascii_strdown(word->text, -1);
        if (word->is_missing && texts && words_include("na|n/a|null", key) &&
            ((strlen(key) == 2 && 2 * codes > values) ||
             (is_label(words) && word->count > 1 && 2 * word->count * values >= rows)) &&
            !quotes_its_text(words))
            return refuse_word(words, word, error,
                               "may mean a missing value, or be a value like the others; give "
                               "--missing %s for the first, or --missing '?' for the second",
                               word->text);
    }
    return true;
}

typedef struct Spelling {
    const Word *word;
    size_t count;
    struct Spelling *first_alike; /* which has the fields below for all of them */
    const struct Spelling *commonest;
    bool stay_apart;
} Spelling;

/* Returns how many there are, in order of appearance. */
static size_t find_spellings(const Words *words, Spelling *spellings) {
    g_autoptr(GHashTable) exact = table_by_key(), alike = table_by_key();
    size_t count = 0;
    for (guint i = 0; i < word_count(words); i++) {
        const Word *word = word_at(words, i);
        if (word->is_missing)
            continue;
        g_autofree char *text = exact_key(word->text), *key = alike_key(word->text);
        Spelling *own = g_hash_table_lookup(exact, text), *first = g_hash_table_lookup(alike, key);
        if (!own) {
            own = &spellings[count++];
            *own = (Spelling){.word = word, .first_alike = first ?: own, .commonest = own};
            g_hash_table_insert(exact, g_steal_pointer(&text), own);
            g_hash_table_insert(alike, g_steal_pointer(&key), own->first_alike);
        }
        own->count += word->count;
        if (own->count > own->first_alike->commonest->count)
            own->first_alike->commonest = own;
    }
    return count;
}

static bool is_slip(const Spelling *spelling) {
    enum { MOST_SLIPS = 3, TIMES_AS_COMMON = 20 };
    return spelling->count <= MOST_SLIPS &&
           spelling->first_alike->commonest->count >= TIMES_AS_COMMON * spelling->count;
}

bool levels_choose(const Words *words, const ReadOptions *options, GPtrArray *names, Dataset *notes,
                   GError **error) {
    if (!options->missing && !check_missing_words(words, notes, error))
        return false;
    bool joins = !g_strcmp0(options->spellings, "join");
    bool is_exact = !joins && (!g_strcmp0(options->spellings, "exact") || is_declared(words));
    g_autofree Spelling *spellings = g_new(Spelling, word_count(words) + 1);
    Spelling *end = spellings + find_spellings(words, spellings);
    for (Spelling *own = spellings; own < end; own++)
        if (own != own->first_alike->commonest && !joins && (is_exact || !is_slip(own)))
            own->first_alike->stay_apart = true;
    g_ptr_array_set_size(names, 0);
    bool noted[2] = {!notes, !notes || is_exact};
    for (const Spelling *own = spellings; own < end; own++) {
        const Spelling *usual = own->first_alike->commonest;
        bool apart = own->first_alike->stay_apart;
        if (apart || own == own->first_alike)
            g_ptr_array_add(names, g_strdup((apart ? own : usual)->word->text));
        if (own == usual || noted[apart])
            continue;
        noted[apart] = true;
        dataset_note(
            notes, "%s: '%s' (line %zu) is %s '%s', as is any such spelling; %s",
            column_title(words->schema, words->column).text, excerpt(own->word->text).text,
            own->word->line, apart ? "kept apart from" : "read as", excerpt(usual->word->text).text,
            apart ? "--spellings join makes them one" : "--spellings exact keeps them apart");
    }
    return true;
}

bool levels_resolve(LevelIndex *index, const Words *words, const ReadOptions *options,
                    GError **error) {
    bool bare_is_missing = options->missing || quotes_its_text(words);
    for (guint i = 0; i < word_count(words); i++) {
        Word *word = word_at(words, i);
        uint32_t exact = level_index_exact(index, word->text);
        /* A model's class NA is that class in any file that does not tell otherwise. */
        if (word->is_missing &&
            (exact == NO_CLASS || bare_is_missing || words_find(words, word->text, true))) {
            word->value = NAN;
            continue;
        }
        uint32_t level = exact != NO_CLASS ? exact : level_index_find(index, word->text);
        /* A file that declares both spellings means two values. */
        if (level != exact && is_declared(words) && !g_str_equal(index->spellings, "join") &&
            words_find(words, index->names->pdata[level], true))
            level = NO_CLASS;
        if (level == NO_CLASS && options->extend)
            level = level_index_add(index, word->text);
        word->value = level == NO_CLASS && word->kind == FIELD_MISSING ? NAN : (double)level;
    }
    return is_label(words) || index->names->len <= MAX_CATEGORIES ||
           fail_input(error,
                      "%s: %s has %u categories, over the limit of %d; leave it out with --ignore",
                      words->file, column_title(words->schema, words->column).text,
                      index->names->len, MAX_CATEGORIES);
}
