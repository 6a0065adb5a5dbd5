/* The tables of a profile. A processed one writes them as parallel arrays, and a raw one as rows
 * with a schema. Either way they wait as packed columns, since what explains them may come last. */
#pragma once

#include "base/decimal.h"
#include "formats/common/json/reader.h"
#include "formats/common/spool.h"

/* The columns that are read, of whichever table. */
enum field {
    FIELD_ADDRESS,
    FIELD_CATEGORY,
    FIELD_COLUMN,
    FIELD_COLUMN_NUMBER,
    FIELD_CPU_DELTA,
    FIELD_FILE_NAME,
    FIELD_FRAME,
    FIELD_FUNC,
    FIELD_INLINE_DEPTH,
    FIELD_LIB,
    FIELD_LINE,
    FIELD_LINE_NUMBER,
    FIELD_LOCATION,
    FIELD_MEMORY_ADDRESS,
    FIELD_NAME,
    FIELD_PREFIX,
    FIELD_PREFIX_OFFSET,
    FIELD_RESOURCE,
    FIELD_SOURCE,
    FIELD_SOURCE_NAME,
    FIELD_STACK,
    FIELD_TIME,
    FIELD_TIME_DELTAS,
    FIELD_WEIGHT,
    FIELD_COUNT,
};

extern const char *const field_names[FIELD_COUNT];

enum cell_kind { CELL_NULL, CELL_OTHER, CELL_NUMBER };

/* Times are in milliseconds, so this many places are nanoseconds. */
enum { CELL_MAX_PLACES = 6 };

struct cell {
    enum cell_kind kind; /* a number too large for 64 bits is CELL_OTHER */
    struct decimal number;
};

struct column {
    enum field field;
    unsigned places; /* the most that a cell has */
    struct spool cells;
};

enum weight_type { WEIGHT_SAMPLES, WEIGHT_MILLISECONDS, WEIGHT_BYTES };

/* A zeroed table is empty. */
struct table {
    VECTOR(struct column) columns;
    enum weight_type weight_type;
};

/* Takes any value. */
struct cell cell_read(struct json_reader *json);
/* The number times 10^places, rounded. False if it is none, or too large. */
bool cell_scale(struct cell cell, unsigned places, int64_t *value);

/* Takes a table of either form, or null, in place of what `table` held. */
void table_read(struct table *table, struct json_reader *json);
void table_append(struct table *table, enum field field, struct cell cell);
/* NULL if it is absent or empty. */
struct column *table_column(const struct table *table, enum field field);
size_t table_rows(const struct table *table, enum field field);
/* False, with an error, if a column's temporary file failed. */
bool table_check(const struct table *table, struct error *error);
void table_release(struct table *table);

/* A column is taken once, in order. One that is NULL gives null cells. */
struct cell column_take(struct column *column);

#define INDEX_NONE INT64_C(-1)
#define INDEX_BAD INT64_MAX

/* INDEX_NONE for null, and INDEX_BAD for all but a whole number from -1 up. */
int64_t cell_index(struct cell cell);

typedef VECTOR(int64_t) index_vector;
/* Takes a whole column, by cell_index. */
index_vector table_take_indexes(const struct table *table, enum field field);

static inline int64_t index_at(const index_vector *indexes, size_t row) {
    return row < indexes->count ? indexes->items[row] : INDEX_NONE;
}

/* False, with an error, unless `index`, from `row` of the column `from`, is below `count`. */
bool index_check(int64_t index, size_t count, const char *from, size_t row, struct error *error);
