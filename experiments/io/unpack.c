/* libarchive unpacks zip, bzip2, xz, zstd and compress. Plain and gzip'd files go through zlib,
 * since libarchive does not check gzip's checksum, and would read a damaged file without a word. */
#include "io/unpack.h"

#include "common/text.h"
#include "io/field.h"
#include "io/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 15, HEAD_BYTES = 1 << 20 };

#define DAMAGED "the compressed data is truncated, damaged or encrypted"

struct Unpacker {
    char *path;
    guint member;            /* counted from 0 */
    struct archive *archive; /* or else: */
    gzFile gzip;
    bool is_compressed;
    guint64 file_bytes, position;
    const char *problem; /* at that position */
    GByteArray *head;    /* the first bytes, which each format looks at in turn */
};

/* A copy is opened anew, so that forked readers do not share a position. */
static char *path_to_open(DataFile file) {
    return file.copy ? g_strdup_printf("/proc/self/fd/%d", fileno(file.copy)) : g_strdup(file.path);
}

static struct archive *open_archive(const char *path) {
    struct archive *archive = archive_read_new();
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_compress(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_empty(archive);
    archive_read_support_format_raw(archive);
    if (archive_read_open_filename(archive, path, BLOCK_BYTES) == ARCHIVE_OK)
        return archive;
    archive_read_free(archive);
    return NULL;
}

/* The name of the next file, past folders and the hidden files that macOS adds; or NULL. */
static const char *next_member(struct archive *archive) {
    struct archive_entry *entry = NULL;
    for (int status; (status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
                     status == ARCHIVE_WARN;) {
        const char *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";
        if (archive_entry_filetype(entry) == AE_IFREG && *name != '.' && !strstr(name, "/."))
            return name;
    }
    return NULL;
}

static bool is_zip(struct archive *archive) {
    return archive_format(archive) == ARCHIVE_FORMAT_ZIP;
}

GPtrArray *archive_members(DataFile file) {
    g_autofree char *path = path_to_open(file);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    struct archive *archive = open_archive(path);
    for (const char *name; archive && (name = next_member(archive)) && is_zip(archive);)
        g_ptr_array_add(names, g_utf8_make_valid(name, -1));
    archive_read_free(archive);
    return names;
}

static bool choose_member(Unpacker *unpacker, DataFile file, GError **error) {
    g_autoptr(GPtrArray) names = archive_members(file);
    for (guint i = 0; file.member && i < names->len; i++) {
        const char *name = names->pdata[i], *dot = strrchr(name, '.');
        g_autofree char *stem = g_strndup(name, dot ? (size_t)(dot - name) : 0);
        unpacker->member = i;
        if (g_str_equal(name, file.member) || g_str_equal(stem, file.member))
            return true;
    }
    if (names_include(names, "[Content_Types].xml") || names_include(names, "content.xml"))
        return fail_input(error, "%s: this is a workbook; save it as CSV", data_file_name(file));
    if (file.member && !names->len)
        return fail_input(error, "%s: --member is for zip archives", data_file_name(file));
    if (file.member)
        return refuse_name(data_file_name(file), "member", file.member, names, error);
    return names->len <= 1 ||
           fail_input(error,
                      "%s: the archive has %u files, such as '%s' and '%s'; choose with --member "
                      "DATA, or --member DATA,LABELS",
                      data_file_name(file), names->len, excerpt(names->pdata[0]).text,
                      excerpt(names->pdata[1]).text);
}

static void restart(Unpacker *unpacker) {
    unpacker->position = 0;
    unpacker->problem = NULL;
    if (unpacker->gzip) {
        gzrewind(unpacker->gzip);
        return;
    }
    archive_read_free(unpacker->archive);
    unpacker->archive = open_archive(unpacker->path);
    for (guint i = 0; i <= unpacker->member; i++)
        if (!unpacker->archive || !next_member(unpacker->archive))
            unpacker->problem = DAMAGED;
}

Unpacker *unpacker_open(DataFile file, GError **error) {
    g_autoptr(Unpacker) unpacker = g_new0(Unpacker, 1);
    unpacker->path = path_to_open(file);
    unpacker->head = g_byte_array_new();
    struct stat status;
    if (stat(unpacker->path, &status) || !(unpacker->gzip = gzopen(unpacker->path, "rbe"))) {
        fail_input(error, "%s: %s", data_file_name(file), g_strerror(errno));
        return NULL;
    }
    unpacker->file_bytes = (guint64)status.st_size;
    gzbuffer(unpacker->gzip, BLOCK_BYTES);
    struct archive *archive = open_archive(unpacker->path);
    if (archive)
        next_member(archive);
    bool is_archive = !archive || is_zip(archive) || archive_filter_count(archive) > 1;
    archive_read_free(archive);
    unpacker->is_compressed = is_archive || !gzdirect(unpacker->gzip);
    if ((is_archive || file.member) && !choose_member(unpacker, file, error))
        return NULL;
    if (is_archive) {
        g_clear_pointer(&unpacker->gzip, gzclose);
        restart(unpacker);
    }
    return g_steal_pointer(&unpacker);
}

void unpacker_free(Unpacker *unpacker) {
    gzclose(unpacker->gzip);
    archive_read_free(unpacker->archive);
    g_byte_array_unref(unpacker->head);
    g_free(unpacker->path);
    g_free(unpacker);
}

static gssize read_gzip(Unpacker *unpacker, void *bytes, unsigned size) {
    int count = gzread(unpacker->gzip, bytes, size), status = Z_OK;
    if (!count) {
        /* zlib misses a truncation that comes just as a block fills, until it is asked again. */
        gzclearerr(unpacker->gzip);
        count = gzread(unpacker->gzip, bytes, size);
    }
    gzerror(unpacker->gzip, &status);
    if (count <= 0 && status != Z_OK)
        unpacker->problem = status == Z_ERRNO       ? g_strerror(errno)
                            : status == Z_BUF_ERROR ? "the gzip data is truncated"
                                                    : "the gzip data is damaged";
    return count;
}

/* The ratio so far shows early when a file will end far past the limit. */
static bool unpacks_too_far(const Unpacker *unpacker) {
    if (!unpacker->is_compressed || unpacker->position < 2 * MAX_LINE_BYTES)
        return false;
    double used = unpacker->gzip ? (double)gzoffset(unpacker->gzip)
                                 : (double)archive_filter_bytes(unpacker->archive, -1);
    return (double)unpacker->position >
           MIN(2 * used / (double)unpacker->file_bytes, 1) * (double)MAX_STREAM_BYTES;
}

/* Returns 0 at the end, and at a fault. */
static size_t read_on(Unpacker *unpacker, void *bytes, size_t size) {
    if (unpacks_too_far(unpacker))
        unpacker->problem = TOO_LARGE_UNPACKED;
    if (unpacker->problem)
        return 0;
    gssize count = unpacker->gzip ? read_gzip(unpacker, bytes, (unsigned)MIN(size, HEAD_BYTES))
                                  : archive_read_data(unpacker->archive, bytes, size);
    if (count < 0 && !unpacker->problem)
        unpacker->problem = DAMAGED;
    if (count <= 0)
        return 0;
    if (unpacker->position == unpacker->head->len && unpacker->position < HEAD_BYTES)
        g_byte_array_append(unpacker->head, bytes, (guint)MIN(count, HEAD_BYTES));
    unpacker->position += (size_t)count;
    return (size_t)count;
}

static bool move_to(Unpacker *unpacker, guint64 offset) {
    if (!unpacker->is_compressed && offset != unpacker->position &&
        gzseek(unpacker->gzip, (z_off_t)offset, SEEK_SET) >= 0)
        unpacker->position = offset;
    if (offset < unpacker->position)
        restart(unpacker);
    for (char passed[BLOCK_BYTES]; unpacker->position < offset;)
        if (!read_on(unpacker, passed, MIN(sizeof passed, offset - unpacker->position)))
            return false;
    return true;
}

size_t unpacker_read(Unpacker *unpacker, guint64 offset, void *bytes, size_t size,
                     const char **problem) {
    size_t count = offset < unpacker->head->len ? MIN(size, unpacker->head->len - offset) : 0;
    if (count)
        memcpy(bytes, unpacker->head->data + offset, count);
    for (size_t more = 1; more && count < size && move_to(unpacker, offset + count); count += more)
        more = read_on(unpacker, (char *)bytes + count, size - count);
    *problem = count < size ? unpacker->problem : NULL;
    return count;
}

guint64 unpacker_file_bytes(const Unpacker *unpacker, bool *is_compressed) {
    *is_compressed = unpacker->is_compressed;
    return unpacker->file_bytes;
}
