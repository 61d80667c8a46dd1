#include "kinds/source_keys.h"

#include "base/text.h"
#include "preprocess/levels.h"

#include <string.h>

const Param source_params[] = {
    {"source", PARAM_NAME, "synthetic", .help = "catalogue names, files, or synthetic",
     .cosmetic = true},
    {"label", PARAM_TEXT, NULL,
     .help = "the label's column, by name or number; the last by default",
     .when = "source!=synthetic"},
    {"labels", PARAM_TEXT, NULL, .help = "a file with a label for each row",
     .when = "source!=synthetic", .cosmetic = true},
    {"labels_header", PARAM_WORD, NULL, .help = "whether the file of labels starts with a name",
     .words = "auto|yes|no", .when = "source!=synthetic"},
    {"group", PARAM_TEXT, NULL, .help = "the column whose rows are never split, or none",
     .when = "source!=synthetic"},
    {"ignore", PARAM_TEXT, NULL, .help = "columns to leave out", .when = "source!=synthetic"},
    {"include", PARAM_TEXT, NULL,
     .help = "columns to keep, though they look like IDs, dates or free text",
     .when = "source!=synthetic"},
    {"numeric", PARAM_TEXT, NULL, .help = "columns that hold numbers", .when = "source!=synthetic"},
    {"categorical", PARAM_TEXT, NULL, .help = "columns that hold categories",
     .when = "source!=synthetic"},
    {"missing", PARAM_TEXT, NULL, .help = "the words and numbers that mean a missing value",
     .when = "source!=synthetic"},
    {"spellings", PARAM_WORD, NULL, .help = "whether Gold and gold are one value",
     .words = "auto|exact|join", .when = "source!=synthetic"},
    {"header", PARAM_INTEGER, "auto", .help = "whether the file has a row of names, or its line",
     .min = 1, .max = 1e9, .words = "auto|yes|no", .when = "source!=synthetic"},
    {"skip", PARAM_TEXT, NULL, .help = "lines to pass over, or none", .when = "source!=synthetic"},
    {"separator", PARAM_WORD, NULL, .help = "between the file's fields",
     .words = "comma|semicolon|tab|bar|space", .when = "source!=synthetic"},
    {"decimal", PARAM_WORD, NULL, .help = "the file's decimal mark", .words = "point|comma",
     .when = "source!=synthetic"},
    {"encoding", PARAM_TEXT, NULL, .help = "the file's encoding; UTF-8 by default",
     .when = "source!=synthetic"},
    {"member", PARAM_TEXT, NULL, .help = "the data's and perhaps the labels' file in an archive",
     .when = "source!=synthetic"},
    {"most_repeats", PARAM_INTEGER, NULL, .help = "caps the experiment's repeats on this set",
     .min = 1, .max = 1e9, .cosmetic = true},
    {"stands_in_for", PARAM_TEXT, NULL, .help = "marks the set as a stand-in for the one named",
     .cosmetic = true},
    {0},
};

bool *listed_classes(const Trial *trial, const char *key, GError **error) {
    GPtrArray *names = trial->dataset->class_names;
    const Value *keep = settings_find(trial->problem, key);
    g_autofree bool *kept = g_new(bool, names->len);
    memset(kept, !keep, names->len);
    g_auto(GStrv) wanted = keep ? split_list(keep->text) : NULL;
    g_autoptr(LevelIndex) classes = keep ? level_index_new(names, NULL) : NULL;
    for (char **name = wanted; name && *name; name++) {
        uint32_t index = level_index_find(classes, *name);
        if (index == NO_CLASS) {
            refuse_name(keep->origin, "class", *name, names, error);
            return NULL;
        }
        kept[index] = true;
    }
    return g_steal_pointer(&kept);
}
