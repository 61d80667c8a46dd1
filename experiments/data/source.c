#include "data/source.h"

#include "base/limits.h"
#include "base/text.h"
#include "data/catalogue/catalogue.h"
#include "data/table/reader.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* Takes the name, and the path if there is one. */
static DataSource *source_new(char *name, char *path) {
    DataSource *source = g_new0(DataSource, 1);
    source->name = name;
    source->paths = g_ptr_array_new_with_free_func(g_free);
    if (path)
        g_ptr_array_add(source->paths, path);
    return source;
}

void data_source_free(DataSource *source) {
    if (!source)
        return;
    g_free(source->name);
    g_free(source->missing);
    g_free(source->digest);
    g_ptr_array_unref(source->paths);
    g_clear_pointer(&source->copy, fclose);
    data_source_free(source->labels);
    g_free(source);
}

/* Also writes the bytes to `copy`. Either that or the checksum may be NULL. */
static bool hash_stream(GChecksum *checksum, FILE *file, FILE *copy, const char *name,
                        GError **error) {
    guchar block[1 << 16];
    guint64 total = 0;
    for (size_t size; (checksum || copy) && (size = fread(block, 1, sizeof block, file));) {
        if (checksum)
            g_checksum_update(checksum, block, (gssize)size);
        if (copy && (total += size) > MAX_STREAM_BYTES)
            return fail_input(error, "%s: over the limit of %d GiB for a pipe; save it as a file",
                              name, MAX_STREAM_GIB);
        if (copy && (fwrite(block, 1, size, copy) < size || fflush(copy)))
            return fail_work(error, "%s: cannot keep a temporary copy: %s", name,
                             g_strerror(errno));
    }
    return !ferror(file) || fail_input(error, "%s: %s", name, g_strerror(errno));
}

static bool hash_file(DataSource *source, GChecksum *checksum, const char *path, GError **error) {
    bool is_stdin = !strcmp(path, "-");
    struct stat status = {0};
    if (!is_stdin && !stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        return fail_input(error, "%s: this is a %s, not a file", path,
                          S_ISDIR(status.st_mode) ? "folder" : "device");
    if ((is_stdin || S_ISFIFO(status.st_mode)) && !(source->copy = tmpfile()))
        return fail_work(error, "cannot make a temporary file: %s", g_strerror(errno));
    FILE *file = is_stdin ? stdin : fopen(path, "rbe");
    if (!file)
        return fail_input(error, "%s: %s", path, g_strerror(errno));
    bool hashed =
        hash_stream(checksum, file, source->copy, data_file_name((DataFile){.path = path}), error);
    if (!is_stdin)
        fclose(file);
    return hashed;
}

static bool take_files(DataSource *source, bool hashed, GError **error) {
    g_autoptr(GChecksum) checksum = hashed ? g_checksum_new(G_CHECKSUM_SHA256) : NULL;
    for (guint i = 0; i < source->paths->len; i++) {
        if (!hash_file(source, checksum, source->paths->pdata[i], error))
            return false;
        if (source->entry && hashed) {
            const CatalogueEntry *part = source->entry->parts->pdata[i];
            g_autofree char *shape = g_strdup_printf("%zu x %zu", part->rows, part->dim);
            g_checksum_update(checksum, (const guchar *)shape, -1);
        }
    }
    if (source->labels && !take_files(source->labels, hashed, error))
        return false;
    if (source->labels && hashed)
        g_checksum_update(checksum, (const guchar *)source->labels->digest, -1);
    source->digest = hashed ? g_strdup(g_checksum_get_string(checksum)) : NULL;
    return true;
}

static DataSource *from_catalogue(const Catalogue *catalogue, const CatalogueEntry *entry) {
    DataSource *source = source_new(g_strdup(entry->name), NULL);
    source->entry = entry;
    for (guint i = 0; i < entry->parts->len; i++) {
        char *path = catalogue_locate(catalogue, entry->parts->pdata[i]);
        if (!path) {
            g_autofree char *advice = catalogue_how_to_get(entry->parts->pdata[i]);
            source->missing =
                g_strdup_printf("data set '%s' is not installed: %s", entry->name, advice);
            g_ptr_array_set_size(source->paths, 0);
            break;
        }
        g_ptr_array_add(source->paths, path);
    }
    return source;
}

/* "survey.v2.csv.gz" gives "survey.v2". */
static char *name_of_file(const char *path) {
    g_autofree char *base = g_filename_display_basename(path);
    g_autoptr(GRegex) extensions =
        g_regex_new("(?<=.)(\\.[^.]*)?(?:\\.(?:gz|bz2|xz|zst|zip|z))?$", G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace_literal(extensions, base, -1, 0, "", 0, NULL);
}

static void refuse_unknown(const Catalogue *catalogue, const char *text, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const CatalogueEntry *entry = catalogue->entries->pdata[i];
        g_ptr_array_add(names, (gpointer)entry->name);
    }
    g_autofree char *suggestion = suggest_name(text, names);
    fail_input(error, "'%s' is neither a data set nor a file; %s", text, suggestion);
}

/* train-labels-idx1-ubyte.gz for train-images-idx3-ubyte.gz, gzip'd or not; or NULL. */
static char *sibling_labels(const char *path) {
    g_autoptr(GRegex) images =
        g_regex_new("images([-._])idx3([^/]*?)(?:\\.gz)?$", G_REGEX_RAW, 0, NULL);
    if (!g_regex_match(images, path, 0, NULL))
        return NULL;
    g_autofree char *plain = g_regex_replace(images, path, -1, 0, "labels\\1idx1\\2", 0, NULL);
    g_autofree char *packed = g_strconcat(plain, ".gz", NULL);
    if (g_file_test(plain, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&plain);
    return g_file_test(packed, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&packed) : NULL;
}

static bool add_labels(DataSource *source, const char *labels, GError **error) {
    if (source->entry)
        return !labels || fail_input(error, "the data set '%s' has its own labels", source->name);
    if (!g_strcmp0(labels, "-") && g_str_equal(source->paths->pdata[0], "-"))
        return fail_input(error, "standard input cannot give both the data and the labels");
    char *path = labels ? g_strdup(labels) : sibling_labels(source->paths->pdata[0]);
    source->labels = path ? source_new(NULL, path) : NULL;
    return true;
}

DataSource *data_source_find(const char *text, const char *folder, const char *labels, bool hashed,
                             GError **error) {
    bool is_path = strpbrk(text, "./") || g_str_equal(text, "-");
    const Catalogue *catalogue = is_path ? NULL : catalogue_get(error);
    if (!is_path && !catalogue)
        return NULL;
    const CatalogueEntry *entry = catalogue ? catalogue_find(catalogue, text) : NULL;
    g_autofree char *path =
        !folder || g_path_is_absolute(text) ? g_strdup(text) : g_build_filename(folder, text, NULL);
    g_autoptr(DataSource) source = NULL;
    if (entry)
        source = from_catalogue(catalogue, entry);
    else if (!strcmp(text, "-"))
        source = source_new(g_strdup("stdin"), g_strdup(text));
    else if (g_file_test(path, G_FILE_TEST_EXISTS))
        source = source_new(name_of_file(path), g_strdup(path));
    else if (catalogue)
        refuse_unknown(catalogue, text, error);
    else
        fail_input(error, "%s: no such file", path);
    return source && add_labels(source, labels, error) && take_files(source, hashed, error)
               ? g_steal_pointer(&source)
               : NULL;
}

DataSource *data_source_of_file(const char *path, GError **error) {
    g_autoptr(DataSource) source = source_new(name_of_file(path), g_strdup(path));
    return take_files(source, false, error) ? g_steal_pointer(&source) : NULL;
}

DataFile data_source_file(const DataSource *source, guint part) {
    return source ? (DataFile){source->paths->pdata[part], source->copy, NULL} : (DataFile){0};
}

static Dataset *read_file(const DataSource *source, guint index, const ReadOptions *options,
                          GError **error) {
    ReadOptions own = *options;
    /* A set in the catalogue has a label in every row, and is split as its publications do. */
    if (source->entry) {
        own.keep_unlabelled = false;
        own.group = own.group ?: "none";
    }
    Dataset *dataset = read_data_file(data_source_file(source, index),
                                      data_source_file(source->labels, 0), &own, error);
    /* A sparse file does not show the features after the last one that it uses. */
    if (dataset && source->entry && !dataset->schema.width) {
        const CatalogueEntry *part = source->entry->parts->pdata[index];
        dataset->dim = dataset->schema.indices = MAX(dataset->dim, part->dim);
    }
    return dataset;
}

static bool changes_reading(const ReadOptions *options) {
    for (const ReadKey *key = read_keys; key->name; key++)
        if (READ_OPTION(options, key))
            return true;
    return options->label_type != LABEL_CLASS;
}

/* The catalogue has the class 1, which a publisher may write as +1 or 1. */
static bool check_catalogued(const DataSource *source, guint index, Dataset *dataset,
                             GError **error) {
    GPtrArray *names = dataset->class_names;
    for (guint i = 0; i < names->len; i++) {
        double number = 0;
        if (!number_parse(names->pdata[i], &number))
            continue;
        g_free(names->pdata[i]);
        names->pdata[i] = g_strdup(number_exact(number).text);
    }
    return catalogue_check(source->entry->parts->pdata[index], dataset, source->paths->pdata[index],
                           error);
}

static Dataset *read_part(const DataSource *source, guint index, const ReadOptions *options,
                          GError **error) {
    if (!source->entry || options->columns_only)
        return read_file(source, index, options, error);
    g_autoptr(Dataset) dataset = read_file(source, index, &(ReadOptions){0}, error);
    if (!dataset || !check_catalogued(source, index, dataset, error))
        return NULL;
    if (!changes_reading(options))
        return g_steal_pointer(&dataset);
    /* Other options give another shape, so the check above needed a reading of its own. */
    dataset_free(g_steal_pointer(&dataset));
    return read_file(source, index, options, error);
}

Dataset *data_source_read(const DataSource *source, const ReadOptions *options, GError **error) {
    if (source->missing) {
        fail_input(error, "%s", source->missing);
        return NULL;
    }
    g_autoptr(Dataset) dataset = read_part(source, 0, options, error);
    if (dataset && source->paths->len > 1 && !options->columns_only) {
        g_autoptr(Dataset) test = read_part(source, 1, options, error);
        if (!test)
            return NULL;
        if (test->dim != dataset->dim || !test->features != !dataset->features) {
            fail_input(error, "%s: the training and the test part have different columns",
                       source->name);
            return NULL;
        }
        if (dataset->groups &&
            (!dataset->classes ||
             memcmp(dataset->groups, dataset->classes, dataset->rows * sizeof(uint32_t)) != 0)) {
            fail_input(error,
                       "%s has a training and a test part, so only its classes can be the groups",
                       source->name);
            return NULL;
        }
        dataset_append_test_part(dataset, test);
    }
    return g_steal_pointer(&dataset);
}
