#include "report/source.h"

#include "query/results/matching.h"
#include "query/results/totals.h"
#include "report/records.h"
#include "report/source_text.h"

/* The listings of every function in every group, group by group. */
struct listings {
    const struct report *report;
    group_totals groups;
    size_t per_group;
    struct listing *items;
    struct buffer group_name; /* of the listing being written */
};

/* The line that a record is about. */
struct place {
    const struct listings *all;
    const struct listing *listing;
    const struct listing_part *part;
    const struct listing_line *line;
};

/* Both tables start with PLACE_KEYS, and end with a key that only grouped rows have. */
#define PLACE_KEYS "function", "file", "line"
struct table {
    const char *name;
    const char *const *keys[2]; /* for one profile and for a comparison; each ends with "group" */
    void (*write)(struct records *records, const struct place *place);
};

static const struct analysis *analysis_of(const struct place *place) {
    return place->all->report->analysis;
}

static void write_optional(struct records *records, struct span text) {
    if (text.data)
        records_text(records, text);
    else
        records_null(records);
}

static void write_line_number(struct records *records, int64_t number) {
    if (number > 0)
        records_integer(records, number);
    else
        records_null(records);
}

static void begin_record(struct records *records, const struct place *place) {
    records_text(records, rows_get(&analysis_of(place)->rows, place->listing->row)->name);
    write_optional(records, place->part->file ? place->part->recorded_path : (struct span){0});
    write_line_number(records, place->line->number);
}

static void write_sides(struct records *records, const struct place *place,
                        const int64_t values[SIDE_COUNT]) {
    const struct analysis *analysis = analysis_of(place);
    records_decimal(records, analysis_decimal(analysis, values[SIDE_BASE]));
    if (analysis->is_comparison)
        records_decimal(records, analysis_decimal(analysis, values[SIDE_NEW]));
}

static void end_record(struct records *records, const struct place *place) {
    if (analysis_of(place)->query.group_by)
        records_text(records, buffer_span(&place->all->group_name));
}

static void write_line(struct records *records, const struct place *place) {
    const struct listing_part *part = place->part;
    begin_record(records, place);
    for (size_t side = 0; analysis_of(place)->is_comparison && side < SIDE_COUNT; side++)
        write_line_number(records, place->line->numbers[side]);
    write_sides(records, place, place->line->self);
    write_sides(records, place, place->line->total);
    write_optional(records,
                   part->file && part->file->path ? span_of(part->file->path) : (struct span){0});
    write_optional(records, place->line->text);
    end_record(records, place);
}

static void write_calls(struct records *records, const struct place *place) {
    for (size_t i = 0; i < place->line->callees.count; i++) {
        const struct line_callee *callee = &place->line->callees.items[i];
        begin_record(records, place);
        records_text(records, rows_get(&analysis_of(place)->rows, callee->row)->name);
        records_bool(records, callee->is_inlined);
        write_sides(records, place, callee->total);
        end_record(records, place);
    }
}

static const struct table line_table = {
    "rows",
    {(const char *const[]){PLACE_KEYS, "flat", "cum", "path", "text", "group"},
     (const char *const[]){PLACE_KEYS, "base_line", "new_line", "base_flat", "new_flat", "base_cum",
                           "new_cum", "path", "text", "group"}},
    write_line,
};

static const struct table call_table = {
    "calls",
    {(const char *const[]){PLACE_KEYS, "name", "inlined", "total", "group"},
     (const char *const[]){PLACE_KEYS, "name", "inlined", "base_total", "new_total", "group"}},
    write_calls,
};

static size_t listing_count(const struct listings *all) {
    return all->groups.count * all->per_group;
}

static const struct listing *choose_listing(struct listings *all, size_t index) {
    buffer_clear(&all->group_name);
    analysis_add_group_name(all->report->analysis, all->groups.items[index / all->per_group].group,
                            &all->group_name);
    return &all->items[index];
}

static void write_table(struct listings *all, struct json_writer *json, const struct table *table) {
    const struct analysis *analysis = all->report->analysis;
    const char *const *keys = table->keys[analysis->is_comparison];
    size_t key_count = 0;
    while (strcmp(keys[key_count], "group") != 0)
        key_count++;
    struct records records = records_begin(all->report->out, json, table->name, keys,
                                           key_count + (analysis->query.group_by != NULL));
    for (size_t i = 0; i < listing_count(all); i++) {
        const struct listing *listing = choose_listing(all, i);
        for (size_t j = 0; j < listing->parts.count; j++) {
            const struct listing_part *part = &listing->parts.items[j];
            for (size_t at = 0; at < part->lines.count; at++)
                table->write(&records, &(struct place){all, listing, part, &part->lines.items[at]});
        }
    }
    records_end(&records);
}

static void write_json(struct listings *all) {
    const struct analysis *analysis = all->report->analysis;
    struct json_writer json = {.out = all->report->out};
    if (analysis->is_comparison) {
        json_open_object(&json, NULL);
        json_write_text(&json, "type", analysis->type.name);
        json_write_text(&json, "unit", analysis->type.unit);
        json_write_decimal(&json, "base_total",
                           analysis_decimal(analysis, analysis->whole[SIDE_BASE]));
        json_write_decimal(&json, "new_total",
                           analysis_decimal(analysis, analysis->whole[SIDE_NEW]));
    } else {
        report_open_json(all->report, &json);
    }
    write_table(all, &json, &line_table);
    write_table(all, &json, &call_table);
    json_close_object(&json);
}

static void print_text(struct listings *all, size_t left_out) {
    const struct report *report = all->report;
    source_text_heading(report);
    for (size_t i = 0; i < listing_count(all); i++) {
        const struct listing *listing = choose_listing(all, i);
        if (!listing->parts.count)
            continue;
        if (all->group_name.length)
            report_print_name(report, buffer_span(&all->group_name), "");
        source_text_print(report, listing);
    }
    if (left_out)
        fprintf(report->out, "(%zu more functions match; -n 0 shows all)\n", left_out);
}

bool report_source(const struct report *report, const char *pattern, struct source_finder finder,
                   struct error *error) {
    id_vector rows = {0};
    if (!matching_functions(report->analysis, pattern, &rows, error)) {
        VECTOR_RELEASE(rows);
        return false;
    }
    struct listings all = {.report = report,
                           .groups = group_totals_new(report->analysis),
                           .per_group = MIN(rows.count, report->limit)};
    all.items = allocate_zeroed(listing_count(&all), sizeof *all.items);
    for (size_t i = 0; i < all.groups.count; i++)
        listings_fill(report->analysis, all.groups.items[i].group, rows.items, all.per_group,
                      finder, NULL, &all.items[i * all.per_group]);
    if (report->format == REPORT_TEXT)
        print_text(&all, rows.count - all.per_group);
    else if (report->format == REPORT_JSON)
        write_json(&all);
    else
        write_table(&all, NULL, &line_table);
    for (size_t i = 0; i < listing_count(&all); i++)
        listing_release(&all.items[i]);
    free(all.items);
    buffer_release(&all.group_name);
    VECTOR_RELEASE(all.groups);
    VECTOR_RELEASE(rows);
    return true;
}
