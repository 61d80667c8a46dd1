#include "data/options.h"

#include "base/text.h"

#define KEY(name) #name, offsetof(ReadOptions, name)

const ReadKey read_keys[] = {{KEY(label), NULL},
                             {KEY(group), NULL},
                             {KEY(ignore), NULL},
                             {KEY(include), NULL},
                             {KEY(numeric), NULL},
                             {KEY(categorical), NULL},
                             {KEY(missing), NULL},
                             {KEY(spellings), "auto|exact|join"},
                             {KEY(separator), "comma|semicolon|tab|bar|space"},
                             {KEY(decimal), "point|comma"},
                             {KEY(skip), NULL},
                             {KEY(encoding), NULL},
                             {KEY(member), NULL},
                             {KEY(labels_header), "auto|yes|no"},
                             {0}};

bool read_options_check(const ReadOptions *options, GError **error) {
    for (const ReadKey *key = read_keys; key->name; key++) {
        const char *text = READ_OPTION(options, key);
        if (!text || !key->words || words_include(key->words, text))
            continue;
        g_autofree char *option = g_strdelimit(g_strdup(key->name), "_", '-');
        return fail_input(error, "--%s takes %s, not '%s'", option, key->words, text);
    }
    return true;
}

bool header_choice(const char *text, HeaderChoice *choice, GError **error) {
    guint64 line = 0;
    if (text && !words_include("auto|yes|no", text) &&
        !g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &line, NULL))
        return fail_input(error, "--header is auto, yes, no or a line's number, not '%s'", text);
    *choice = !g_strcmp0(text, "yes") ? HEADER_YES : !g_strcmp0(text, "no") ? HEADER_NO : (int)line;
    return true;
}
