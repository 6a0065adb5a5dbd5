#include "query/time/growth.h"

#include "query/filter/label_filter.h"
#include "query/time/holders.h"

#include <assert.h>
#include <math.h>

enum { FETCH_AHEAD = 16 };

/* Running sums of one row's values y over the columns x. */
struct trend {
    double sum, weighted_sum, square_sum;
    int64_t current; /* in `column` */
    uint32_t column;
    uint32_t rank_plus_one;
};

struct fit {
    uint32_t row;
    double rise, steadiness;
};

/* Its rows are the analysis', and after them the growths' own. */
struct ranking {
    const struct timeline *timeline;
    uint32_t *first_label; /* by label set, into `label_rows` */
    id_vector label_rows;
    struct holder *holders; /* by node */
    uint32_t row_count;
    struct trend *trends; /* by row */
    int64_t *cells;       /* by row, then column; NULL where there would be more than entries */
    double last_factor;   /* what makes the last column as long as the others */
    struct growths *growths;
};

static uint32_t label_row(const struct ranking *ranking, struct span key, struct span value) {
    const struct rows *shared = &ranking->timeline->analysis->rows;
    struct rows *own = &ranking->growths->labels;
    const uint32_t row = rows_add_group(own, key, &value);
    const uint32_t known = rows_find(shared, ROW_GROUP, rows_get(own, row)->name);
    return known != INTERN_NONE ? known : rows_count(shared) + row;
}

static const struct row *row_at(const struct ranking *ranking, uint32_t row) {
    const struct rows *shared = &ranking->timeline->analysis->rows;
    return row < rows_count(shared) ? rows_get(shared, row)
                                    : rows_get(&ranking->growths->labels, row - rows_count(shared));
}

static void name_labels(struct ranking *ranking) {
    const struct profile *profile = ranking->timeline->filtered->profile;
    const uint32_t count = intern_count(&profile->label_sets);
    ranking->first_label = allocate(count + 1, sizeof *ranking->first_label);
    VECTOR_RESERVE(ranking->label_rows, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const struct label_set set = profile_labels(profile, i);
        ranking->first_label[i] = (uint32_t)ranking->label_rows.count;
        for (const struct label *label = set.items; label < set.items + set.count; label++) {
            /* A size is a measurement of the sample, not something that leaks. */
            const struct span key = profile_string(profile, label->key);
            if (label->is_number && (label->unit || span_is(key, "bytes")))
                continue;
            struct short_text storage;
            const struct span value = label_value(profile, label, &storage);
            VECTOR_PUSH(ranking->label_rows, label_row(ranking, key, value));
        }
    }
    ranking->first_label[count] = (uint32_t)ranking->label_rows.count;
}

typedef void value_visitor(struct ranking *ranking, uint32_t row, uint32_t column, int64_t value);

/* Visits the entry's value for each row that it counts towards. */
static inline void visit_entry(struct ranking *ranking, uint32_t entry, uint32_t column,
                               value_visitor *visit) {
    const struct filtered_run *filtered = ranking->timeline->filtered;
    const int64_t value = filtered_run_value(filtered, entry);
    const uint32_t set = filtered->profile->samples.labels[filtered->entries[entry].id];
    visit(ranking, ranking->holders[filtered->entries[entry].key].row, column, value);
    for (uint32_t at = ranking->first_label[set]; at < ranking->first_label[set + 1]; at++) {
        assert(at < ranking->label_rows.count);
        visit(ranking, ranking->label_rows.items[at], column, value);
    }
}

static double as_of_full_column(const struct ranking *ranking, size_t column, int64_t value) {
    return (double)value * (column + 1 == ranking->timeline->count ? ranking->last_factor : 1);
}

static void add_to_trend(struct ranking *ranking, uint32_t row, uint32_t column, int64_t value) {
    struct trend *trend = &ranking->trends[row];
    if (column != trend->column) {
        const double y = as_of_full_column(ranking, trend->column, trend->current);
        trend->sum += y;
        trend->weighted_sum += y * trend->column;
        trend->square_sum += y * y;
        trend->current = 0;
        trend->column = column;
    }
    trend->current += value;
}

static void add_to_cell(struct ranking *ranking, uint32_t row, uint32_t column, int64_t value) {
    ranking->cells[row * ranking->timeline->count + column] += value;
}

static void add_to_values(struct ranking *ranking, uint32_t row, uint32_t column, int64_t value) {
    const uint32_t rank_plus_one = ranking->trends[row].rank_plus_one;
    if (rank_plus_one)
        ranking->growths->ranked.items[rank_plus_one - 1].values[column] += value;
}

static struct fit fit_line(const struct trend *trend, uint32_t row, double columns) {
    const double x_variation = columns * (columns * columns - 1) / 12;
    const double y_variation = trend->square_sum - trend->sum * trend->sum / columns;
    const double covariation = trend->weighted_sum - trend->sum * (columns - 1) / 2;
    /* The second test tells a constant from the rounding of its sums. */
    if (columns < 2 || y_variation <= trend->square_sum * 1e-12)
        return (struct fit){.row = row};
    return (struct fit){row, covariation / x_variation * (columns - 1),
                        MIN(covariation * covariation / (x_variation * y_variation), 1)};
}

static int compare_fits(const void *left, const void *right) {
    const struct fit *a = left;
    const struct fit *b = right;
    const int order = COMPARE(b->rise * b->steadiness, a->rise * a->steadiness);
    return order ? order : COMPARE(a->row, b->row);
}

static struct fit fit_row(struct ranking *ranking, uint32_t row) {
    add_to_trend(ranking, row, NO_COLUMN, 0);
    return fit_line(&ranking->trends[row], row, (double)ranking->timeline->count);
}

static void rank_next(struct ranking *ranking, struct fit fit) {
    VECTOR_PUSH(
        ranking->growths->ranked,
        (struct growth){.row = row_at(ranking, fit.row),
                        .rise = fit.rise,
                        .steadiness = fit.steadiness,
                        .values = allocate_zeroed(ranking->timeline->count, sizeof(int64_t))});
    ranking->trends[fit.row].rank_plus_one = (uint32_t)ranking->growths->ranked.count;
}

/* The covariation with time says how much of a row's rise is by way of each callee and leaf. */
static void find_ways(const struct ranking *ranking) {
    const struct timeline *timeline = ranking->timeline;
    const struct filtered_run *filtered = timeline->filtered;
    struct intern_table ways = {0};
    VECTOR(double) rises = {0};
    const struct holder *last = NULL;
    for (uint32_t entry = 0, way = 0; entry < filtered->count; entry++) {
        const struct holder *holder = &ranking->holders[filtered->entries[entry].key];
        if (timeline->entry_columns[entry] == NO_COLUMN ||
            !ranking->trends[holder->row].rank_plus_one)
            continue;
        way = holder == last ? way : intern(&ways, holder, sizeof *holder);
        last = holder;
        while (way >= rises.count)
            VECTOR_PUSH(rises, 0);
        const uint32_t column = timeline->entry_columns[entry];
        rises.items[way] +=
            as_of_full_column(ranking, column, filtered_run_value(filtered, entry)) *
            (column - (double)(timeline->count - 1) / 2);
    }
    double *steepest = allocate_zeroed(ranking->growths->ranked.count, sizeof *steepest);
    for (uint32_t way = 0; way < rises.count; way++) {
        const struct holder *holder = intern_get(&ways, way);
        const uint32_t rank = ranking->trends[holder->row].rank_plus_one - 1;
        if (rises.items[way] <= steepest[rank])
            continue;
        steepest[rank] = rises.items[way];
        struct growth *growth = &ranking->growths->ranked.items[rank];
        growth->through = holder->through ? row_at(ranking, holder->through) : NULL;
        growth->leaf = holder->through ? row_at(ranking, holder->leaf) : NULL;
    }
    free(steepest);
    VECTOR_RELEASE(rises);
    intern_release(&ways);
}

/* A column adds its snapshots up, unless they are levels, and the last may have fewer. */
static double find_last_factor(const struct timeline *timeline) {
    const struct profile *profile = timeline->filtered->profile;
    const int64_t *edges_ns = timeline->edges_ns.items;
    size_t in_first = 0;
    size_t in_last = 0;
    for (size_t i = 0; i < profile->snapshots.count; i++) {
        const int64_t time_ns = profile->snapshots.items[i].time_ns;
        in_first += edges_ns[0] <= time_ns && time_ns < edges_ns[1];
        in_last += edges_ns[timeline->count - 1] <= time_ns && time_ns < edges_ns[timeline->count];
    }
    return timeline->analysis->type.is_gauge || !in_last ? 1 : (double)in_first / (double)in_last;
}

static struct ranking ranking_begin(const struct timeline *timeline) {
    struct ranking ranking = {.timeline = timeline,
                              .holders = holders_new(timeline->filtered, &timeline->analysis->rows),
                              .last_factor = find_last_factor(timeline),
                              .growths = allocate_zeroed(1, sizeof(struct growths))};
    rows_init(&ranking.growths->labels);
    name_labels(&ranking);
    return ranking;
}

static inline void visit_charted(struct ranking *ranking, value_visitor *visit) {
    const uint32_t *columns = ranking->timeline->entry_columns;
    for (uint32_t entry = 0; entry < ranking->timeline->filtered->count; entry++)
        if (columns[entry] != NO_COLUMN)
            visit_entry(ranking, entry, columns[entry], visit);
}

static inline void visit_cells(struct ranking *ranking, value_visitor *visit) {
    const size_t columns = ranking->timeline->count;
    for (uint32_t row = 0; row < ranking->row_count; row++)
        for (uint32_t column = 0; column < columns; column++)
            visit(ranking, row, column, ranking->cells[row * columns + column]);
}

static void sum_trends_by_column(struct ranking *ranking) {
    const struct filtered_run *filtered = ranking->timeline->filtered;
    struct keyed_id *order = sort_indexes(ranking->timeline->entry_columns, filtered->count);
    for (uint32_t i = 0; i < filtered->count && order[i].key != NO_COLUMN; i++) {
        const uint32_t last = filtered->count - 1;
        const uint32_t later = order[MIN(i + 2 * FETCH_AHEAD, last)].id;
        __builtin_prefetch(&filtered->entries[later]);
        __builtin_prefetch(&filtered->sums[later]);
        __builtin_prefetch(
            &filtered->profile->samples
                 .labels[filtered->entries[order[MIN(i + FETCH_AHEAD, last)].id].id]);
        visit_entry(ranking, order[i].id, order[i].key, add_to_trend);
    }
    free(order);
}

/* No row may be added after this. */
static void sum_trends(struct ranking *ranking) {
    ranking->row_count =
        rows_count(&ranking->timeline->analysis->rows) + rows_count(&ranking->growths->labels);
    ranking->trends = allocate_zeroed(ranking->row_count, sizeof *ranking->trends);
    const size_t cell_count = ranking->row_count * ranking->timeline->count;
    if (cell_count > ranking->timeline->filtered->count) {
        sum_trends_by_column(ranking);
        return;
    }
    ranking->cells = allocate_zeroed(cell_count, sizeof *ranking->cells);
    visit_charted(ranking, add_to_cell);
    visit_cells(ranking, add_to_trend);
}

static void add_points(const struct ranking *ranking, struct growth *growth) {
    const size_t last = ranking->timeline->count - 1;
    const double scaled = round(as_of_full_column(ranking, last, growth->values[last]));
    growth->points = memory_copy(growth->values, last + 1, sizeof *growth->points);
    if (ranking->last_factor > 1 && fabs(scaled) < (double)INT64_MAX)
        growth->points[last] = (int64_t)scaled;
}

static const struct growths *ranking_end(struct ranking *ranking) {
    if (ranking->cells)
        visit_cells(ranking, add_to_values);
    else
        visit_charted(ranking, add_to_values);
    free(ranking->cells);
    for (size_t i = 0; i < ranking->growths->ranked.count; i++)
        add_points(ranking, &ranking->growths->ranked.items[i]);
    find_ways(ranking);
    free(ranking->trends);
    free(ranking->holders);
    free(ranking->first_label);
    VECTOR_RELEASE(ranking->label_rows);
    return ranking->growths;
}

const struct growths *growths_new(const struct timeline *timeline, size_t limit) {
    struct ranking ranking = ranking_begin(timeline);
    sum_trends(&ranking);
    VECTOR(struct fit) fits = {0};
    for (uint32_t row = ROW_TRUNCATED + 1; row < ranking.row_count; row++) {
        const struct fit fit = fit_row(&ranking, row);
        if (fit.rise > 0)
            VECTOR_PUSH(fits, fit);
    }
    VECTOR_SORT(fits, compare_fits);
    for (size_t i = 0; i < MIN(fits.count, limit); i++)
        rank_next(&ranking, fits.items[i]);
    VECTOR_RELEASE(fits);
    return ranking_end(&ranking);
}

const struct growths *growths_new_beside(const struct timeline *timeline,
                                         const struct growths *model) {
    struct ranking ranking = ranking_begin(timeline);
    const struct rows *shared = &timeline->analysis->rows;
    id_vector rows = {0};
    for (size_t i = 0; i < model->ranked.count; i++) {
        const struct row *row = model->ranked.items[i].row;
        const uint32_t known = row->role == ROW_GROUP ? rows_find(shared, ROW_GROUP, row->name)
                                                      : (uint32_t)(row - shared->all.items);
        VECTOR_PUSH(rows, known != INTERN_NONE
                              ? known
                              : label_row(&ranking, row->function,
                                          span_from(row->name, row->function.length + 1)));
    }
    sum_trends(&ranking);
    for (size_t i = 0; i < rows.count; i++)
        rank_next(&ranking, fit_row(&ranking, rows.items[i]));
    VECTOR_RELEASE(rows);
    return ranking_end(&ranking);
}

void growths_free(const struct growths *made) {
    struct growths *growths = (struct growths *)made;
    if (!growths)
        return;
    for (size_t i = 0; i < growths->ranked.count; i++) {
        free(growths->ranked.items[i].values);
        free(growths->ranked.items[i].points);
    }
    VECTOR_RELEASE(growths->ranked);
    rows_release(&growths->labels);
    free(growths);
}
