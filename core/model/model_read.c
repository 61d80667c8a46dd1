/* Each line has its place, and each count its limit. Nothing is reserved that the file is too short
 * to fill. */
#include "base/growth.h"
#include "base/limits.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "model/line_reader.h"
#include "model/model_file.h"
#include "model/predict.h"
#include "text/decimal_padded.h"
#include "text/field.h"

#include <string.h>

static char *next_line(LineReader *lines) {
    char *line = line_reader_next(lines);
    if (!line)
        cursor_refuse(&lines->at, "the model file is truncated");
    return line;
}

/* What follows `key` and a space, or NULL. */
static char *after(char *line, const char *key) {
    size_t length = strlen(key);
    return !strncmp(line, key, length) && (!line[length] || line[length] == ' ')
               ? line + length + (line[length] == ' ')
               : NULL;
}

static char *read_value(LineReader *lines, const char *key) {
    char *line = next_line(lines), *value = line ? after(line, key) : NULL;
    if (line && !value)
        cursor_refuse(&lines->at, "expected '%s', not '%s'", key, excerpt(line).text);
    return value;
}

static bool read_count(LineReader *lines, const char *key, size_t least, size_t most,
                       size_t *count) {
    const char *text = read_value(lines, key);
    guint64 number = 0;
    if (!text || !g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        return text && cursor_refuse(&lines->at, "'%s' must be between %zu and %zu here, not '%s'",
                                     key, least, most, excerpt(text).text);
    *count = number;
    return true;
}

/* Every item takes two bytes or more. */
static bool check_room(LineReader *lines, size_t count, size_t items_each) {
    return 2 * (double)count * (double)items_each <= lines->most_bytes ||
           cursor_refuse(&lines->at,
                         "the model file is truncated or damaged: it is too short for this count");
}

static bool reserve(LineReader *lines, void *address, size_t count, size_t item_size) {
    return array_resize(address, count, item_size, lines->at.name, &lines->at.fault);
}

static bool parse_text(LineReader *lines, char *quoted, char **text) {
    char *c = quoted + (*quoted == '"');
    while (*c && *c != '"')
        c += *c == '\\' && c[1] ? 2 : 1;
    if (*quoted != '"' || !*c || c[1])
        return cursor_refuse(&lines->at, "expected text in double quotes, not '%s'",
                             excerpt(quoted).text);
    *c = '\0';
    *text = g_strcompress(quoted + 1);
    return g_utf8_validate(*text, -1, NULL) || cursor_refuse(&lines->at, "the text is not UTF-8");
}

static bool read_text(LineReader *lines, const char *key, char **text) {
    char *quoted = read_value(lines, key);
    return quoted && parse_text(lines, quoted, text);
}

static bool read_names(LineReader *lines, const char *heading, size_t least, size_t most,
                       GPtrArray *names) {
    size_t count = 0;
    bool valid = read_count(lines, heading, least, most, &count);
    while (valid && count--) {
        g_ptr_array_add(names, NULL);
        valid = read_text(lines, "name", (char **)&names->pdata[names->len - 1]);
    }
    return valid;
}

static bool parse_numbers(Cursor *at, const char *text, double *values, size_t count) {
    for (size_t i = 0; text && i < count; i++) {
        char mark = '\0';
        const char *end = decimal_scan_padded(text, &values[i], &mark);
        if (!end || mark == ',' || *end != (i + 1 < count ? ' ' : '\0'))
            return cursor_refuse(at, "expected %zu finite numbers; number %zu is '%s'", count,
                                 i + 1, excerpt(text).text);
        text = end + 1;
    }
    return text != NULL;
}

/* Puts the numbers of one row in the model, or refuses them. Several threads call it at once. */
typedef bool StoreRow(Cursor *at, Model *model, size_t row, const double *numbers);

typedef struct {
    LineReader *lines;
    Model *model;
    StoreRow *store;
    size_t width;
    RowRanges ranges;
    GError *fault;
} Reading;

typedef struct {
    Cursor at;
    RowRange range;
    GString *text; /* its lines, each with a NUL, and then padding */
    double *numbers;
} Piece;

static bool take_lines(void *context, void *pointer) {
    static const char padding[PADDING_BYTES];
    Reading *reading = context;
    Piece *piece = pointer;
    if (reading->lines->at.fault || !row_ranges_next(&reading->ranges, &piece->range))
        return false;
    piece->at = reading->lines->at;
    piece->text = piece->text ? g_string_truncate(piece->text, 0) : g_string_new(NULL);
    for (size_t row = piece->range.first; row < piece->range.end; row++) {
        const char *line = next_line(reading->lines);
        if (line)
            g_string_append_len(piece->text, line, (gssize)strlen(line) + 1);
        else
            piece->range.end = row;
    }
    g_string_append_len(piece->text, padding, sizeof padding);
    return true;
}

static void store_rows(void *context, void *pointer) {
    const Reading *reading = context;
    Piece *piece = pointer;
    Cursor *at = &piece->at;
    const char *line = piece->text->str;
    bool valid = piece->numbers || ALLOCATE(piece->numbers, reading->width, &at->fault);
    for (size_t row = piece->range.first; valid && row < piece->range.end; row++) {
        at->line++;
        valid = parse_numbers(at, line, piece->numbers, reading->width) &&
                reading->store(at, reading->model, row, piece->numbers);
        line += strlen(line) + 1;
    }
}

static bool check_piece(void *context, void *piece) {
    return !(((Reading *)context)->fault = g_steal_pointer(&((Piece *)piece)->at.fault));
}

static void clear_piece(void *pointer) {
    Piece *piece = pointer;
    if (piece->text)
        g_string_free(piece->text, true);
    g_clear_error(&piece->at.fault);
    g_free(piece->numbers);
}

static bool read_rows(LineReader *lines, Model *model, size_t rows, size_t width, StoreRow *store) {
    static const Pipeline pipeline = {sizeof(Piece), take_lines, store_rows, check_piece,
                                      clear_piece};
    Reading reading = {lines, model, store, width, row_ranges(rows, width), NULL};
    if (!pipeline_run(&pipeline, &reading, reading.ranges.count)) {
        g_clear_error(&lines->at.fault); /* which is of a later line */
        lines->at.fault = reading.fault;
    }
    return !lines->at.fault;
}

static bool read_heading(LineReader *lines, Model *model, guint64 *format) {
    char *line = line_reader_next(lines), *version = line ? after(line, MODEL_MAGIC) : NULL;
    if (!version || !g_ascii_string_to_unsigned(version, 10, 1, G_MAXUINT64, format, NULL)) {
        g_clear_error(&lines->at.fault);
        return cursor_refuse(&lines->at, "this is not a model file, such as `psdlab fit` writes");
    }
    if (*format > MODEL_FORMAT)
        return cursor_refuse(
            &lines->at, "the model has format %s, and this psdlab reads up to %d; use a newer one",
            excerpt(version).text, MODEL_FORMAT);
    const char *type = read_value(lines, "type");
    if (!type)
        return false;
    for (model->type = MODEL_METRIC; !g_str_equal(type, model_type_name(model->type));
         model->type++)
        if (model->type == MODEL_SQUARED)
            return cursor_refuse(&lines->at, "'%s' is no type of model", excerpt(type).text);
    return read_text(lines, "method", &model->method) &&
           read_text(lines, "remarks", &model->remarks);
}

static bool read_column(LineReader *lines, Schema *schema, size_t index) {
    Column *column = &schema->columns[index];
    char *line = next_line(lines), *name = NULL;
    if (!line)
        return false;
    ColumnRole role = COLUMN_NUMBER;
    for (; !(name = after(line, column_role_name(role))); role++)
        if (role == COLUMN_LEFT_OUT)
            return cursor_refuse(&lines->at, "expected a column's role, not '%s'",
                                 excerpt(line).text);
    if (role == COLUMN_LABEL && schema_label(schema) != NO_COLUMN)
        return cursor_refuse(&lines->at, "a second label");
    column->role = role;
    if (*name && !parse_text(lines, name, &column->name))
        return false;
    if (!column->name != !schema->columns[0].name)
        return cursor_refuse(&lines->at, "either all columns have names or none has");
    if (role != COLUMN_CATEGORY)
        return true;
    column->categories = g_ptr_array_new_with_free_func(g_free);
    return read_names(lines, "values", 1, MAX_CATEGORIES, column->categories);
}

static bool read_option(LineReader *lines, const char *key, const char *words, char **text) {
    char *quoted = read_value(lines, key);
    if (!quoted || !*quoted)
        return quoted;
    return parse_text(lines, quoted, text) &&
           (!words || words_include(words, *text) ||
            cursor_refuse(&lines->at, "'%s' takes %s", key, words));
}

/* Format 1 has no options, and joined all spellings that are alike. */
static bool read_options(LineReader *lines, Schema *schema, guint64 format) {
    if ((schema->fills_indicators = format == 1)) {
        schema->spellings = g_strdup("join");
        return true;
    }
    return read_option(lines, "missing", NULL, &schema->missing) &&
           read_option(lines, "decimal", "point|comma", &schema->decimal) &&
           read_option(lines, "spellings", "auto|exact|join", &schema->spellings);
}

static bool read_schema(LineReader *lines, Schema *schema, guint64 format) {
    size_t width = 0, base = 0, serial = 0;
    if (!read_options(lines, schema, format) ||
        !read_count(lines, "columns", 0, MAX_COLUMNS + 1, &width) || !check_room(lines, width, 1) ||
        (!width && !read_count(lines, "first_index", 0, 1, &base)) ||
        (!width && format > 1 && !read_count(lines, "serial", 0, base, &serial)))
        return false;
    schema_init(schema, width);
    schema->index_base = (unsigned)base;
    schema->has_serial = serial;
    for (size_t j = 0; j < width; j++)
        if (!read_column(lines, schema, j))
            return false;
    return true;
}

static bool read_shape(LineReader *lines, Model *model, bool *is_identity) {
    bool is_logistic = model->type == MODEL_LOGISTIC;
    if (!read_names(lines, "classes", is_logistic ? 2 : 0,
                    model->type == MODEL_SQUARED ? 0 : G_MAXINT32, model->class_names))
        return false;
    size_t classes = model->class_count = model->class_names->len,
           margins = is_logistic && classes > 2 ? classes : 1;
    if (!read_count(lines, "rank", margins,
                    model->type == MODEL_METRIC ? MAX_SPARSE_INDEX + 1 : margins, &model->rank))
        return false;
    const char *factor = read_value(lines, "factor");
    model->is_hashed = factor && g_str_has_prefix(factor, "hashed ");
    factor = model->is_hashed ? factor + strlen("hashed ") : factor;
    if (!factor || !words_include("given|identity", factor))
        return factor && cursor_refuse(&lines->at, "the factor is either 'given' or 'identity'");
    *is_identity = g_str_equal(factor, "identity");
    size_t known = schema_features(&model->schema);
    if (!read_count(lines, "features", MAX(known, 1),
                    model->schema.width ? known : MAX_SPARSE_INDEX + 1, &model->dim))
        return false;
    model->schema.indices = model->schema.width ? 0 : model->dim;
    return !*is_identity || model->rank == model_width(model) ||
           cursor_refuse(&lines->at, "the identity has as many features as its rank");
}

static bool store_feature(Cursor *at G_GNUC_UNUSED, Model *model, size_t j, const double *numbers) {
    model->scaler.fill[j] = numbers[0];
    model->scaler.shift[j] = numbers[1];
    model->scaler.scale[j] = numbers[2];
    for (size_t k = 0; model->factor && k < model->rank; k++)
        model->factor[k * model_width(model) + j] = numbers[3 + k];
    return true;
}

static bool read_features(LineReader *lines, Model *model, bool is_identity) {
    size_t dim = model_width(model), weights = is_identity ? 0 : model->rank;
    return check_room(lines, dim, 3 + weights) &&
           scaler_init(&model->scaler, dim, &lines->at.fault) &&
           reserve(lines, &model->intercept, model->rank, sizeof(double)) &&
           (!weights || reserve(lines, &model->factor, dim, weights * sizeof(double))) &&
           read_rows(lines, model, dim, 3 + weights, store_feature) &&
           parse_numbers(&lines->at, read_value(lines, "intercept"), model->intercept, model->rank);
}

static bool store_limits(Cursor *at, Model *model, size_t j, const double *numbers) {
    model->scaler.limits.low[j] = numbers[0];
    model->scaler.limits.high[j] = numbers[1];
    return numbers[0] <= numbers[1] || cursor_refuse(at, "the lower limit is above the upper one");
}

static bool read_limits(LineReader *lines, Model *model) {
    const char *word = read_value(lines, "limits");
    if (!word || !words_include("none|clip|drop", word))
        return word && cursor_refuse(&lines->at, "the limits are 'none', 'clip' or 'drop'");
    model->scaler.limits.drops = g_str_equal(word, "drop");
    return g_str_equal(word, "none") ||
           (limits_init(&model->scaler.limits, model_width(model), &lines->at.fault) &&
            read_rows(lines, model, model_width(model), 2, store_limits));
}

static bool store_neighbour(Cursor *at, Model *model, size_t i, const double *numbers) {
    double class = numbers[0];
    if (class != floor(class) || class < 1 || class > model->class_names->len)
        return cursor_refuse(at, "a neighbour's class must be between 1 and %u",
                             model->class_names->len);
    model->neighbour_classes[i] = (uint32_t) class - 1;
    if (model->neighbour_rows) {
        double row = *++numbers;
        if (row != floor(row) || row < 1 || row > G_MAXUINT32)
            return cursor_refuse(at, "a neighbour's row must be a whole number from 1");
        model->neighbour_rows[i] = (uint32_t)row - 1;
    }
    memcpy(model->neighbours + i * model->rank, numbers + 1, model->rank * sizeof *numbers);
    return true;
}

static bool read_neighbours(LineReader *lines, Model *model, bool has_rows) {
    size_t count = 0, rank = model->rank;
    if (!read_count(lines, "neighbours", 0, model->type == MODEL_METRIC ? G_MAXINT32 : 0, &count) ||
        !check_room(lines, count, 1 + rank) ||
        !reserve(lines, &model->neighbours, count, rank * sizeof(double)) ||
        !reserve(lines, &model->neighbour_classes, count, sizeof(uint32_t)) ||
        (has_rows && !reserve(lines, &model->neighbour_rows, count, sizeof(uint32_t))) ||
        !read_rows(lines, model, count, 1 + has_rows + rank, store_neighbour))
        return false;
    model->neighbour_count = count;
    return read_count(lines, "voters", count > 0, MIN(count, MOST_VOTERS), &model->voters);
}

static bool read_amounts(LineReader *lines, const char *key, double *values, size_t count,
                         double most) {
    if (!parse_numbers(&lines->at, read_value(lines, key), values, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (values[i] < 0 || values[i] > most)
            return cursor_refuse(&lines->at, "'%s' takes numbers from 0 to %g here", key, most);
    return true;
}

static bool read_vote(LineReader *lines, Model *model) {
    double weights[2] = {0}, calibration[2] = {0}, held[6] = {0};
    if (!read_amounts(lines, "weights", weights, 2, 1000) ||
        !read_amounts(lines, "calibration", calibration, 2,
                      weights[0] > 0 || model->type == MODEL_LOGISTIC ? 10 : 0) ||
        !read_amounts(lines, "held_out", held, 6, DBL_MAX))
        return false;
    model->weights = (VoteWeights){weights[0], weights[1]};
    model->calibration = (Calibration){calibration[0], calibration[1]};
    model->held_out = (psdlab_held_out){
        (size_t)fmin(held[0], G_MAXUINT32), held[1], held[2], held[3] > 0, held[4],
        (size_t)fmin(held[5], G_MAXUINT32)};
    return model_prepare_vote(model, &lines->at.fault);
}

static void read_end(LineReader *lines) {
    for (const char *rest = read_value(lines, "end"); rest; rest = line_reader_next(lines))
        if (*rest)
            cursor_refuse(&lines->at, "text follows the model's end");
}

Model *model_read(const char *path, GError **error) {
    g_auto(LineReader) reader = {0};
    LineReader *lines = &reader;
    if (!line_reader_open(lines, path, error))
        return NULL;
    g_autoptr(Model) model = model_new(MODEL_METRIC, 0);
    g_clear_pointer(&model->remarks, g_free);
    bool is_identity = false;
    guint64 format = 0;
    if (read_heading(lines, model, &format) && read_schema(lines, &model->schema, format) &&
        read_shape(lines, model, &is_identity) && read_features(lines, model, is_identity) &&
        (format == 1 || read_limits(lines, model)) && read_neighbours(lines, model, format > 1) &&
        (format == 1 || read_vote(lines, model)))
        read_end(lines);
    if (format == 1 && model->type == MODEL_LOGISTIC)
        model->calibration.power = 1;
    if (!lines->at.fault)
        return g_steal_pointer(&model);
    g_propagate_error(error, g_steal_pointer(&lines->at.fault));
    return NULL;
}
