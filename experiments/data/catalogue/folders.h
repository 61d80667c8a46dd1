/* Where the shipped configs and the large data sets are. */
#pragma once

#include "base/error.h"

/* The configs/ or share/psdlab/configs/ in the nearest folder above the running program. */
char *configs_folder(GError **error);

/* The user's own folder, which `psdlab data` fills. */
char *cache_folder(void);

/* The folders in PSDLAB_DATA, then the cache folder. */
GStrv data_folders(void);
