#include "store/run_keys.h"

char *experiment_key(Database *database, const char *experiment, const char *key) {
    return database_text(database,
                         "SELECT value FROM latest_runs JOIN section_keys ON run = id"
                         " WHERE experiment = ? AND type = 'experiment' AND key = ?",
                         "ss", experiment, key);
}
