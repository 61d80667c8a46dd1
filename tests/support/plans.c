#include "support/plans.h"

Plan *plan_of(const char *sections, GError **error) {
    g_autofree char *text =
        g_strconcat("[experiment]\nname = e\nkind = regression\nrepeats = 2\n", sections, NULL);
    IniFile *file = ini_file_parse("c.ini", text, error);
    return file ? plan_new(file, (char *[]){NULL}, error) : NULL;
}
