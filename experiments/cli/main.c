#include "base/cores.h"
#include "base/text.h"
#include "cli/command.h"
#include "common/blas_threads.h"
#include "common/provenance.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#define COMMANDS(COMMAND)                                                                          \
    COMMAND(reproduce)                                                                             \
    COMMAND(run)                                                                                   \
    COMMAND(claims)                                                                                \
    COMMAND(report)                                                                                \
    COMMAND(status)                                                                                \
    COMMAND(runs)                                                                                  \
    COMMAND(diff)                                                                                  \
    COMMAND(rerun)                                                                                 \
    COMMAND(merge)                                                                                 \
    COMMAND(job)                                                                                   \
    COMMAND(compare)                                                                               \
    COMMAND(query)                                                                                 \
    COMMAND(fit)                                                                                   \
    COMMAND(transform)                                                                             \
    COMMAND(predict)                                                                               \
    COMMAND(data)                                                                                  \
    COMMAND(info)                                                                                  \
    COMMAND(list)
#define DECLARE(name) extern const Command name##_command;
#define POINT_AT(name) &name##_command,

COMMANDS(DECLARE)

static const Command *const commands[] = {COMMANDS(POINT_AT) NULL};

const char default_database[] = "results/results.db";

static void print_usage(FILE *stream) {
    fputs("Usage: psdlab COMMAND [OPTION...]\n\n", stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\npsdlab COMMAND --help describes a command; psdlab --version, this build.\n", stream);
}

static bool run_with_options(const Command *command, char **argv, GError **error) {
    g_autofree char *program = g_strconcat("psdlab ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->usage);
    g_option_context_set_summary(context, command->summary);
    g_autofree char *database_path = NULL;
    g_auto(GStrv) arguments = NULL;
    /* G_OPTION_ARG_FILENAME passes bytes through, whatever the locale. */
    const GOptionEntry shared[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &database_path,
         "The database (default results/results.db)", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments, NULL, NULL},
        {0},
    };
    g_option_context_add_main_entries(context, shared + !command->takes_database, NULL);
    if (command->options)
        g_option_context_add_main_entries(context, command->options, NULL);
    if (command->shared_options)
        g_option_context_add_main_entries(context, command->shared_options, NULL);

    g_auto(GStrv) words = g_strdupv(argv);
    for (size_t i = 0; words[i]; i++) /* GOption does not know the form -j4 */
        if (g_str_has_prefix(argv[i], "-j") && g_ascii_isdigit(argv[i][2])) {
            g_free(words[i]);
            words[i] = g_strconcat("--jobs=", argv[i] + 2, NULL);
        }
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause))
        return fail_input(error, "%s; see %s --help", cause->message, program);
    int count = arguments ? (int)g_strv_length(arguments) : 0;
    if (count < command->least_arguments ||
        (command->most_arguments >= 0 && count > command->most_arguments))
        return fail_input(error, "usage: %s [OPTION...] %s", program, command->usage);
    return command->run(arguments ? arguments : (char *[]){NULL},
                        database_path ? database_path : default_database, error);
}

static bool dispatch(char **argv, GError **error) {
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[0])) {
        print_usage(stdout);
        return true;
    }
    if (g_str_equal(argv[0], "--version")) {
        printf("psdlab %s\n%s\n%s\n", source_version(), compiler_version(), blas_version());
        return true;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *const *command = commands; *command; command++) {
        if (g_str_equal((*command)->name, argv[0]))
            return run_with_options(*command, argv, error);
        g_ptr_array_add(names, (char *)(*command)->name);
    }
    g_autofree char *suggestion = suggest_name(argv[0], names);
    return fail_input(error, "unknown command '%s'; %s", argv[0], suggestion);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return ERROR_INPUT;
    }
    /* BLAS's last bits depend on its thread count; the workers use the cores instead. */
    blas_use_one_thread();
    psdlab_set_threads(threads_available());
    signal(SIGXFSZ, SIG_IGN); /* a file past its limit is then an error like a full disk */
    g_autoptr(GError) error = NULL;
    if (dispatch(argv + 1, &error) && (fflush(stdout) != 0 || ferror(stdout)))
        fail_work(&error, "cannot write the output: %s", g_strerror(errno));
    if (!error)
        return 0;
    fflush(stdout);
    fprintf(stderr, "psdlab: %s\n", error->message);
    return error->domain == PSDLAB_ERROR ? error->code : ERROR_WORK;
}
