#include "data/catalogue/download.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CONNECT_SECONDS "10"
#define STALL_SECONDS "30"
/* curl ends its messages with this if it never got as far as sending a request. */
#define NOTHING_SENT "sent 0"

struct Downloader {
    GHashTable *unreachable; /* the cause, by server */
    GHashTable *files;       /* GBytes, by address */
};

typedef struct {
    GPid pid;
    int output, messages;
} Curl;

bool download_forbidden(void) {
    const char *setting = g_getenv("PSDLAB_OFFLINE");
    return setting && *setting && !g_str_equal(setting, "0");
}

/* GSubprocess would start a thread, which the workers that a run forks later would lack. */
static bool curl_start(Curl *curl, const char **options, char **urls, size_t count,
                       GError **error) {
    if (download_forbidden())
        return fail_work(error, "PSDLAB_OFFLINE forbids the network");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "curl", "--disable", "--no-progress-meter", "--globoff", NULL);
    g_strv_builder_addv(builder, options);
    for (size_t i = 0; i < count; i++)
        g_strv_builder_add_many(builder, "--url", urls[i], NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GError) cause = NULL;
    return g_spawn_async_with_pipes(NULL, words, NULL,
                                    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                    &curl->pid, NULL, &curl->output, &curl->messages, &cause) ||
           fail_work(error, "downloading needs the curl program: %s", cause->message);
}

/* Reads to the end, or until there are more than `most_bytes`. */
static GString *read_all(int descriptor, size_t most_bytes) {
    GString *bytes = g_string_new(NULL);
    char block[1 << 16];
    for (ssize_t size; bytes->len <= most_bytes &&
                       (size = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0;)
        g_string_append_len(bytes, block, size);
    return bytes;
}

/* Waits for curl to end. Returns its messages if it failed, and otherwise NULL. */
static char *curl_finish(const Curl *curl) {
    g_autoptr(GString) messages = read_all(curl->messages, G_MAXUINT16);
    close(curl->messages);
    close(curl->output);
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(curl->pid, &status, 0));
    return status ? g_utf8_make_valid(messages->str, -1) : NULL;
}

/* "curl: (7) Failed to connect\n..." gives "Failed to connect". */
static char *first_cause(const char *messages) {
    g_autoptr(GRegex) pattern = g_regex_new("^curl: (?:\\(\\d+\\) )?(.+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, messages ? messages : "", 0, &match)
               ? g_match_info_fetch(match, 1)
               : g_strdup("curl ended without an answer");
}

bool download_probe(const GPtrArray *urls, int seconds, GError **error) {
    /* A proxy's own answer to CONNECT does not show that the server can be reached. */
    const char *options[] = {"--head",      "--suppress-connect-headers",
                             "--parallel",  "--parallel-immediate",
                             "--no-buffer", "--dump-header",
                             "-",           NULL};
    Curl curl;
    if (!curl_start(&curl, options, (char **)urls->pdata, urls->len, error))
        return false;
    /* The clock is ours, because curl's cannot always interrupt the look-up of a name. */
    struct pollfd output = {.fd = curl.output, .events = POLLIN};
    bool silent = TEMP_FAILURE_RETRY(poll(&output, 1, seconds * 1000)) <= 0;
    kill(curl.pid, SIGKILL);
    g_autofree char *messages = curl_finish(&curl), *cause = first_cause(messages);
    if (silent)
        return fail_work(error, "no server answered within %d seconds", seconds);
    return (output.revents & POLLIN) || fail_work(error, "no server can be reached (%s)", cause);
}

Downloader *downloader_new(void) {
    Downloader *downloader = g_new0(Downloader, 1);
    downloader->unreachable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    downloader->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return downloader;
}

void downloader_free(Downloader *downloader) {
    g_hash_table_unref(downloader->unreachable);
    g_hash_table_unref(downloader->files);
    g_free(downloader);
}

/* The address up to its path. */
static char *server_of(const char *url) {
    const char *scheme_end = strstr(url, "://");
    return g_strndup(url, (size_t)(strchrnul(scheme_end ? scheme_end + 3 : url, '/') - url));
}

static GBytes *transfer(Downloader *downloader, const char *url, size_t most_bytes,
                        GError **error) {
    const char *options[] = {"--fail",
                             "--location",
                             "--connect-timeout",
                             CONNECT_SECONDS,
                             "--speed-time",
                             STALL_SECONDS,
                             "--speed-limit",
                             "1",
                             "--write-out",
                             "%{stderr}sent %{size_request}",
                             NULL};
    Curl curl;
    if (!curl_start(&curl, options, (char **)&url, 1, error))
        return NULL;
    g_autoptr(GBytes) file = g_string_free_to_bytes(read_all(curl.output, most_bytes));
    bool too_long = g_bytes_get_size(file) > most_bytes;
    if (too_long)
        kill(curl.pid, SIGKILL);
    g_autofree char *messages = curl_finish(&curl);
    if (!too_long && !messages)
        return g_steal_pointer(&file);
    g_autofree char *cause =
        too_long ? g_strdup("the answer is far too long for this set") : first_cause(messages);
    if (!too_long && g_str_has_suffix(messages, NOTHING_SENT))
        g_hash_table_insert(downloader->unreachable, server_of(url), g_strdup(cause));
    fail_work(error, "%s: %s", url, cause);
    return NULL;
}

GBytes *download(Downloader *downloader, const char *url, size_t most_bytes, GError **error) {
    GBytes *kept = g_hash_table_lookup(downloader->files, url);
    if (kept)
        return g_bytes_ref(kept);
    g_autofree char *server = server_of(url);
    const char *known = g_hash_table_lookup(downloader->unreachable, server);
    if (known) {
        fail_work(error, "%s: %s", url, known);
        return NULL;
    }
    GBytes *file = transfer(downloader, url, most_bytes, error);
    if (!file)
        return NULL;
    g_hash_table_insert(downloader->files, g_strdup(url), g_bytes_ref(file));
    return file;
}
