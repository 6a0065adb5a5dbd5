#include "report/asm/asm.h"

#include "query/results/matching.h"
#include "query/results/totals.h"
#include "report/asm/asm_text.h"
#include "report/records.h"
#include "report/source_text.h"

#include <inttypes.h>

enum { MOST_KEYS = 16 };

/* The listings of every function in every group, group by group. */
struct listings {
    const struct report *report;
    group_totals groups;
    size_t per_group, count;
    struct asm_listing *items;
    struct buffer group_name; /* of the listing being written */
    struct buffer cell;
};

static const char *const cost_keys[2][2][SIDE_COUNT] = {
    {{"flat"}, {"cum"}}, {{"base_flat", "new_flat"}, {"base_cum", "new_cum"}}};

static bool is_empty(const struct asm_listing *listing) {
    return !listing->parts.count && !listing->unplaced.count;
}

static const struct asm_listing *choose_listing(struct listings *all, size_t index) {
    buffer_clear(&all->group_name);
    analysis_add_group_name(all->report->analysis, all->groups.items[index / all->per_group].group,
                            &all->group_name);
    return &all->items[index];
}

static size_t side_count(const struct analysis *analysis) {
    return analysis->is_comparison ? SIDE_COUNT : 1;
}

/* A TSV row also says whose it is, which in JSON the function around it does. */
static size_t list_keys(const struct analysis *analysis, bool is_tsv, const char **keys) {
    static const char *const before[] = {"function", "address", "text", "file", "line"};
    static const char *const after[] = {"inlined", "symbol", "binary", "target"};
    size_t count = 0;
    for (size_t i = !is_tsv; i < COUNT_OF(before); i++)
        keys[count++] = before[i];
    for (size_t i = 0; i < 2 * side_count(analysis); i++)
        keys[count++] =
            cost_keys[analysis->is_comparison][i / side_count(analysis)][i % side_count(analysis)];
    for (size_t i = 0; i < COUNT_OF(after); i++)
        keys[count++] = after[i];
    if (is_tsv && analysis->query.group_by)
        keys[count++] = "group";
    return count;
}

static void write_optional(struct records *records, const char *text) {
    if (text && *text)
        records_text(records, span_of(text));
    else
        records_null(records);
}

/* As text, since not every reader of JSON keeps 64 bits. */
static void write_address(struct records *records, uint64_t address) {
    char text[sizeof "0x0123456789abcdef"];
    snprintf(text, sizeof text, "0x%" PRIx64, address);
    write_optional(records, address ? text : NULL);
}

/* With no part, it is a record of cost that has no instruction, whose text says why. */
static void write_record(struct listings *all, struct records *records,
                         const struct asm_listing *listing, const struct asm_part *part,
                         const struct asm_instruction *instruction) {
    const struct analysis *analysis = all->report->analysis;
    const struct asm_place *place = asm_innermost_place(part, instruction);
    if (!records->json)
        records_text(records, rows_get(&analysis->rows, listing->row)->name);
    write_address(records, instruction->address);
    buffer_clear(&all->cell);
    asm_add_text(instruction, &all->cell);
    records_text(records, buffer_span(&all->cell));
    write_optional(records, place ? place->path : NULL);
    if (place && place->line)
        records_integer(records, place->line);
    else
        records_null(records);
    for (size_t side = 0; side < side_count(analysis); side++)
        records_decimal(records, analysis_decimal(analysis, instruction->cost.self[side]));
    for (size_t side = 0; side < side_count(analysis); side++)
        records_decimal(records, analysis_decimal(analysis, instruction->cost.total[side]));
    write_optional(records, place && instruction->place_count > 1 ? place->function : NULL);
    write_optional(records, part ? part->symbol : NULL);
    write_optional(records, part ? part->binary : NULL);
    write_address(records, instruction->destination);
    if (!records->json && analysis->query.group_by)
        records_text(records, buffer_span(&all->group_name));
}

static void write_instructions(struct listings *all, struct records *records,
                               const struct asm_listing *listing) {
    for (size_t i = 0; i < listing->parts.count; i++) {
        const struct asm_part *part = &listing->parts.items[i];
        for (size_t at = 0; at < part->instructions.count; at++)
            write_record(all, records, listing, part, &part->instructions.items[at]);
    }
}

static void write_tsv(struct listings *all) {
    const char *keys[MOST_KEYS];
    struct records records = records_begin(all->report->out, NULL, NULL, keys,
                                           list_keys(all->report->analysis, true, keys));
    for (size_t i = 0; i < all->count; i++) {
        const struct asm_listing *listing = choose_listing(all, i);
        write_instructions(all, &records, listing);
        for (size_t at = 0; at < listing->unplaced.count; at++)
            write_record(all, &records, listing, NULL,
                         &(struct asm_instruction){.text = listing->unplaced.items[at].reason,
                                                   .label = "",
                                                   .cost = listing->unplaced.items[at].cost});
    }
    records_end(&records);
}

static void write_json_cost(const struct analysis *analysis, struct json_writer *json,
                            const struct asm_cost *cost) {
    for (size_t is_total = 0; is_total < 2; is_total++)
        for (size_t side = 0; side < side_count(analysis); side++)
            json_write_decimal(
                json, cost_keys[analysis->is_comparison][is_total][side],
                analysis_decimal(analysis, (is_total ? cost->total : cost->self)[side]));
}

static void write_json_function(struct listings *all, struct json_writer *json,
                                const struct asm_listing *listing) {
    const struct analysis *analysis = all->report->analysis;
    json_open_object(json, NULL);
    json_write_span(json, "name", rows_get(&analysis->rows, listing->row)->name);
    if (analysis->query.group_by)
        json_write_span(json, "group", buffer_span(&all->group_name));
    write_json_cost(analysis, json, &listing->cost);
    const char *keys[MOST_KEYS];
    struct records records = records_begin(all->report->out, json, "instructions", keys,
                                           list_keys(analysis, false, keys));
    write_instructions(all, &records, listing);
    records_end(&records);
    json_open_array(json, "unplaced");
    for (size_t i = 0; i < listing->unplaced.count; i++) {
        json_open_object(json, NULL);
        json_write_text(json, "reason", listing->unplaced.items[i].reason);
        write_json_cost(analysis, json, &listing->unplaced.items[i].cost);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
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
    json_open_array(&json, "functions");
    for (size_t i = 0; i < all->count; i++)
        if (!is_empty(&all->items[i]))
            write_json_function(all, &json, choose_listing(all, i));
    json_close_array(&json);
    json_close_object(&json);
}

static void print_text(struct listings *all, size_t left_out) {
    const struct report *report = all->report;
    source_text_heading(report);
    for (size_t i = 0; i < all->count; i++) {
        const struct asm_listing *listing = choose_listing(all, i);
        if (is_empty(listing))
            continue;
        if (all->group_name.length)
            report_print_name(report, buffer_span(&all->group_name), "");
        asm_text_print(report, listing);
    }
    if (left_out)
        fprintf(report->out, "(%zu more functions match; -n 0 shows all)\n", left_out);
}

static bool check_has_code(const struct listings *all, struct error *error) {
    const struct asm_listing *first = NULL;
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].parts.count)
            return true;
        first = !first && all->items[i].unplaced.count ? &all->items[i] : first;
    }
    return !first || error_set(error, "cannot disassemble %.*s: %s",
                               SPAN_QUOTE(rows_get(&all->report->analysis->rows, first->row)->name),
                               first->unplaced.items[0].reason);
}

bool report_asm(const struct report *report, const char *pattern, struct asm_lister lister,
                struct error *error) {
    id_vector rows = {0};
    if (!matching_functions(report->analysis, pattern, &rows, error)) {
        VECTOR_RELEASE(rows);
        return false;
    }
    struct listings all = {.report = report,
                           .groups = group_totals_new(report->analysis),
                           .per_group = MIN(rows.count, report->limit)};
    all.count = all.groups.count * all.per_group;
    all.items = allocate_zeroed(all.count, sizeof *all.items);
    for (size_t i = 0; i < all.groups.count; i++)
        lister.list(lister.context, report->analysis, all.groups.items[i].group, rows.items,
                    all.per_group, &all.items[i * all.per_group]);
    const bool ok = check_has_code(&all, error);
    if (ok && report->format == REPORT_TEXT)
        print_text(&all, rows.count - all.per_group);
    else if (ok && report->format == REPORT_JSON)
        write_json(&all);
    else if (ok)
        write_tsv(&all);
    for (size_t i = 0; i < all.count; i++)
        asm_listing_release(&all.items[i]);
    free(all.items);
    buffer_release(&all.group_name);
    buffer_release(&all.cell);
    VECTOR_RELEASE(all.groups);
    VECTOR_RELEASE(rows);
    return ok;
}
