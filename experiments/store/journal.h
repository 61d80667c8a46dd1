/* How a database keeps its commits safe. A write-ahead log is fast and lets readers and the writer
 * pass each other, but it needs memory that all of them share, and so a local disk. Elsewhere
 * SQLite's rollback journal is used, which needs only locks. */
#pragma once

#include "common/error.h"

#include <sqlite3.h>

/* Of an absolute path. The file need not exist. */
bool journal_can_use_wal(const char *path);

/* Before opening: makes a file of this application readable after a killed run, or after a move
 * from a local disk. If that cannot be done, reading it will say why. */
void journal_recover(const char *path, int application_id);

/* Returns SQLite's code. */
int journal_enter_wal(sqlite3 *handle);
void journal_leave_wal(sqlite3 *handle);

/* Makes the connection wait for others' locks for a minute, or for an hour if any reader can hold
 * it up. A signal ends the wait. */
void journal_wait_for_locks(sqlite3 *handle, bool waits_for_readers);
