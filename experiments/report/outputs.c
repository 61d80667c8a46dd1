#include "report/outputs.h"

#include "common/output_file.h"

bool output_spares_inputs(Database *database, const char *path, GError **error) {
    static const char sql[] = "SELECT DISTINCT value FROM section_keys WHERE type = 'input'";
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    bool ok = output_spares(path, database_path(database), error);
    for (sqlite3_stmt *row = database_query(database, sql, ""); database_next(database, row);)
        ok = ok && output_spares(path, column_text(row, 0), error);
    return ok;
}
