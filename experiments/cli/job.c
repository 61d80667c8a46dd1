#include "base/cores.h"
#include "cli/command.h"
#include "cli/show.h"
#include "cli/show_merge.h"
#include "common/files.h"
#include "run/submission.h"

static int workers = 1;

static const GOptionEntry options[] = {
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &workers, "Trials at a time (default 1)", "N"},
    {0},
};

static bool run(char **arguments, const char *path, GError **error) {
    g_autofree char *folder = folder_absolute(arguments[0]);
    g_autofree char *list = g_build_filename(folder, "trials", NULL);
    if (!g_file_test(list, G_FILE_TEST_IS_REGULAR))
        return fail_input(error, "%s is not the folder of a submission", arguments[0]);
    if (g_str_equal(arguments[1], "merge")) {
        g_autoptr(Database) database = database_open(path, DATABASE_WRITE, error);
        g_auto(Merge) merge = merge_new();
        return database && submission_merge(folder, database, &merge, error) &&
               show_merge(database, &merge, folder, cores_available(), error);
    }
    guint64 task = 0;
    if (!g_ascii_string_to_unsigned(arguments[1], 10, 1, G_MAXINT, &task, NULL) || workers < 1)
        return fail_input(error, "TASK and -j are numbers from 1");
    size_t failures = 0;
    return submission_run_task(folder, task, (size_t)workers, &failures, error) &&
           check_no_failures(failures, error);
}

const Command job_command = {
    .name = "job",
    .usage = "FOLDER TASK|merge",
    .summary = "Do one job of a submission; the scripts of `run --slurm` call this",
    .least_arguments = 2,
    .most_arguments = 2,
    .options = options,
    .takes_database = true,
    .run = run,
};
