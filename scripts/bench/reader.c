/* Usage: reader REPEATS FILE. The result is the sum of the features' magnitudes. */
#include "data/source.h"
#include "driver.h"

typedef struct {
    DataSource *source;
    Dataset *dataset;
} Reading;

static void read_file(void *context) {
    Reading *reading = context;
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&reading->dataset, dataset_free);
    reading->dataset = data_source_read(reading->source, &(ReadOptions){0}, &error);
    if (!reading->dataset)
        g_error("%s", error->message);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    g_autoptr(GError) error = NULL;
    Reading reading = {.source = data_source_find(argv[2], ".", &error)};
    if (!reading.source)
        g_error("%s", error->message);
    time_job(read_file, &reading, argument(argv, 1), NULL, 0);
    const Dataset *set = reading.dataset;
    double sum = set->features ? cblas_dasum((int)(set->rows * set->dim), set->features, 1)
                               : cblas_dasum((int)set->row_starts[set->rows], set->entries, 1);
    write_result(&sum, 1);
    return 0;
}
