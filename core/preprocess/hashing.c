#include "preprocess/hashing.h"

bool needs_hashing(const Rows *rows) {
    return rows->row_starts && rows->dim > 2 * HASHED_DIM &&
           (double)rows->stored * (double)rows->dim > 5e7;
}

size_t hashed_column(size_t column, double *sign) {
    uint64_t bits = (column + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    *sign = bits >> 63 ? -1 : 1;
    return (bits >> 32) % HASHED_DIM;
}

Rows *hashed_rows(const Rows *rows, GError **error) {
    size_t room = 0;
    for (size_t i = 0; i < rows->count; i++)
        room += MIN(row_at(rows, i).count, HASHED_DIM);
    g_autoptr(Rows) hashed = rows_view(rows, "/hashed");
    size_t *starts = rows_take(hashed, rows->count + 1, sizeof *starts, error);
    uint32_t *columns = starts ? rows_take(hashed, room, sizeof *columns, error) : NULL;
    double *values = columns ? rows_take(hashed, room, sizeof *values, error) : NULL;
    if (!values)
        return NULL;
    double sums[HASHED_DIM] = {0};
    for (size_t i = 0, to = 0; i < rows->count; i++) {
        RowView row = row_at(rows, i);
        for (size_t at = 0; at < row.count; at++) {
            double sign = 0;
            size_t column = hashed_column(row.columns ? row.columns[at] : at, &sign);
            sums[column] += sign * row.values[at];
        }
        for (uint32_t column = 0; column < HASHED_DIM; column++) {
            if (sums[column] == 0)
                continue;
            columns[to] = column;
            values[to++] = sums[column];
            sums[column] = 0;
        }
        starts[i + 1] = to;
    }
    hashed->dim = HASHED_DIM;
    hashed->stored = rows->count;
    hashed->values = values;
    hashed->row_starts = starts;
    hashed->columns = columns;
    hashed->picks = NULL;
    return g_steal_pointer(&hashed);
}
