/* The folder that holds one database's index.html, figures/ and tables/. A hidden list in it names
 * that database, and gives the experiment and digest of each file that psdlab wrote. Files are
 * named by their paths from the folder. */
#pragma once

#include "store/database.h"

typedef struct Outputs Outputs;

/* Refuses a folder that belongs to another database in it. */
bool outputs_check_owner(const char *folder, const char *database_path, GError **error);

/* Makes the folder, and waits until no other process is writing there. If `folder` is NULL, it is
 * the database's own, or DATABASE-report if another database has that one. */
Outputs *outputs_open(Database *database, const char *folder, GError **error);
void outputs_close(Outputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outputs, outputs_close)

const char *outputs_folder(const Outputs *outputs);
char *outputs_path(const Outputs *outputs, const char *name);

/* Whether the folder had a report when it was opened. */
bool outputs_had_page(const Outputs *outputs);

/* Comes before a file is written. It refuses a file that psdlab did not write, and removes the
 * page, which would no longer agree with its files. */
bool outputs_prepare(Outputs *outputs, const char *name, GError **error);

/* Both note that the file is up to date. The first is for a file that was just written.
 * `experiment` is NULL for a file that belongs to the page as a whole. */
void outputs_add(Outputs *outputs, const char *name, const char *experiment);
void outputs_keep(Outputs *outputs, const char *name, const char *experiment);

/* Writes the list. */
bool outputs_save(Outputs *outputs, GError **error);

/* Deletes the files that were neither added nor kept, except those of the database's experiments
 * that are not among `experiments`. Then writes the list. */
bool outputs_prune(Outputs *outputs, const GPtrArray *experiments, GError **error);

/* Fails if `path` is the database, or a data file or script that one of its runs has read. */
bool output_spares_inputs(Database *database, const char *path, GError **error);
