/* The folder that holds one database's index.html, figures/ and tables/. Its marker file records
 * the owner, and the run and digest of each file that psdlab wrote. Files are named by their paths
 * from the folder. */
#pragma once

#include "store/database.h"

typedef struct Outputs Outputs;

/* Claims the database's own folder and returns it. If another database there has it, returns the
 * folder DATABASE-report instead. */
char *outputs_claim_folder(Database *database, GError **error);

/* Refuses a folder that belongs to another database in it. */
bool outputs_check_owner(const char *folder, const char *database_path, GError **error);

/* Makes the folder, and waits until no other process is writing there. */
Outputs *outputs_open(Database *database, const char *folder, GError **error);
void outputs_close(Outputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outputs, outputs_close)

char *outputs_path(const Outputs *outputs, const char *name);

/* Comes before any change to a file. It refuses the database and the inputs of its runs. If the
 * page shows the file, it removes the page, which would no longer agree with itself. */
bool outputs_prepare(Outputs *outputs, const char *name, GError **error);
bool outputs_lost_page(const Outputs *outputs);

/* Both note that the file shows the run in view of `experiment`, which is NULL for a file that
 * belongs to the page as a whole. The first is for a file that was just written. */
void outputs_add(Outputs *outputs, const char *name, const char *experiment);
void outputs_keep(Outputs *outputs, const char *name, const char *experiment);

/* Writes the marker. */
bool outputs_save(Outputs *outputs, GError **error);

/* Deletes the files of deleted runs, and those of `experiments` (NULL for all) that were neither
 * added nor kept since the folder was opened. Then writes the marker. */
bool outputs_prune(Outputs *outputs, const GPtrArray *experiments, GError **error);

/* Fails if `path` is the database, or a data file or script that one of its runs has read. */
bool output_spares_inputs(Database *database, const char *path, GError **error);
