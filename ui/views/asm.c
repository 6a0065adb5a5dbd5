/* One function's machine code, with the cost of each instruction, beside its source. */
#include "ui/widgets/asm_lines.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/function_history.h"
#include "workspace/asm/disassembler.h"
#include "workspace/source/editor.h"

/* Somewhere the user has been. It outlasts the answer. */
struct stop {
    char *name; /* of the row; NULL for the function at the address, or else the costliest */
    struct machine_code *code;
    uint64_t address; /* of the cursor; 0 for the hottest instruction */
};

/* The open files, which only `prepare` touches. */
struct bench {
    struct sources sources;
    struct disassembler *disassembler;
};

struct prepared_asm {
    struct bench *bench;
    bool starts_afresh, hides_source;
    struct stop stop;
    struct asm_listing listing;
    struct outline outline;
    id_vector hot_lines; /* of the instructions that have a cost, the largest first */
};

struct asm_view {
    struct list list;
    struct bench bench;
    VECTOR(struct stop) stops;
    const struct prepared_asm *shown;
    const struct view *way_back;
    bool hides_source;
    bool is_arriving; /* by a call, so the start of a function stands for its hottest instruction */
};

static void bench_release(struct bench *bench) {
    disassembler_free(bench->disassembler);
    bench->disassembler = NULL;
    sources_release(&bench->sources);
}

static void push_stop(struct asm_view *view, const char *name, struct machine_code *code,
                      uint64_t address) {
    VECTOR_PUSH(view->stops, (struct stop){name ? string_copy(name) : NULL, code, address});
}

static void drop_stops(struct asm_view *view, size_t kept) {
    while (view->stops.count > kept)
        free(view->stops.items[--view->stops.count].name);
}

static const char *row_name(const struct session *session, uint32_t row) {
    const struct row *found = rows_get(&session->answer->analysis->rows, row);
    return found->role == ROW_FRAME ? found->name.data : NULL;
}

static void plan_asm(struct session *session, void *state, void *prepared, bool is_entering) {
    struct asm_view *view = state;
    if (is_entering)
        drop_stops(view, 0);
    if (!view->way_back || (is_entering && session->earlier_view != &view_help))
        view->way_back = session->earlier_view && session->earlier_view != &view_help
                             ? session->earlier_view
                             : &view_source;
    if (!view->stops.count)
        push_stop(view, row_name(session, session->selection.row), NULL, 0);
    struct stop stop = VECTOR_LAST(view->stops);
    stop.name = stop.name ? string_copy(stop.name) : NULL;
    /* On entering, files may have been edited or rebuilt. */
    *(struct prepared_asm *)prepared =
        (struct prepared_asm){&view->bench, is_entering, view->hides_source, .stop = stop};
}

struct ranked_line {
    int64_t total;
    uint32_t line;
};

static int compare_ranked(const void *left, const void *right) {
    const struct ranked_line *a = left;
    const struct ranked_line *b = right;
    return a->total != b->total ? COMPARE(b->total, a->total) : COMPARE(a->line, b->line);
}

static id_vector rank_lines(const struct outline *outline) {
    VECTOR(struct ranked_line) ranked = {0};
    for (uint32_t i = 0; i < outline->lines.count; i++) {
        const struct outline_line *line = &outline->lines.items[i];
        if (line->kind == OUTLINE_INSTRUCTION && larger_side(line->instruction->cost.total))
            VECTOR_PUSH(ranked,
                        (struct ranked_line){larger_side(line->instruction->cost.total), i});
    }
    VECTOR_SORT(ranked, compare_ranked);
    id_vector lines = {0};
    for (size_t i = 0; i < ranked.count; i++)
        VECTOR_PUSH(lines, ranked.items[i].line);
    VECTOR_RELEASE(ranked);
    return lines;
}

static void prepare_asm(const struct view_input *input, void *prepared) {
    static const struct load_options no_options;
    struct prepared_asm *page = prepared;
    struct bench *bench = page->bench;
    const struct analysis *analysis = input->answer->analysis;
    if (page->starts_afresh)
        bench_release(bench);
    bench->sources.folders = &input->options->source_folders;
    bench->sources.is_swapped = input->answer->question.is_swapped;
    if (!bench->disassembler)
        bench->disassembler =
            disassembler_new(input->options->load ? input->options->load : &no_options,
                             sources_finder(&bench->sources));
    if (!page->stop.name && page->stop.code) {
        page->listing = disassembler_list_at(bench->disassembler, analysis, page->stop.code,
                                             page->stop.address);
    } else {
        const uint32_t row = page->listing.row = function_history_find(input, page->stop.name);
        if (row != INTERN_NONE)
            disassembler_list(bench->disassembler, analysis, ALL_GROUPS, &row, 1, &page->listing);
    }
    page->outline = asm_outline_for(&page->listing, input->width, page->hides_source);
    page->hot_lines = rank_lines(&page->outline);
}

static void release_prepared_asm(void *prepared) {
    struct prepared_asm *page = prepared;
    free(page->stop.name);
    VECTOR_RELEASE(page->hot_lines);
    outline_release(&page->outline);
    asm_listing_release(&page->listing);
}

/* NULL if there are no lines. */
static const struct outline_line *current_line(const struct asm_view *view) {
    return view->list.count ? &view->shown->outline.lines.items[view->list.cursor] : NULL;
}

static void note_cursor(struct session *session, void *state) {
    (void)session;
    struct asm_view *view = state;
    const struct outline_line *line = current_line(view);
    if (!line || !line->part)
        return;
    VECTOR_LAST(view->stops).code = line->part->code;
    VECTOR_LAST(view->stops).address =
        (line->instruction ? line->instruction : line->part->instructions.items)->address;
}

/* The page stays still if the line is on it. */
static void go_to_line(struct asm_view *view, size_t line) {
    view->list.cursor = line;
    view->list.must_centre |= line - view->list.top >= (size_t)view->list.shown.height;
    note_cursor(NULL, view);
}

static bool show_asm(struct session *session, void *state, void *prepared, bool is_entering) {
    struct asm_view *view = state;
    const struct prepared_asm *page = prepared;
    const uint32_t row = page->listing.row;
    if (row == INTERN_NONE) {
        drop_stops(view, 0);
        return false;
    }
    if (!page->stop.name && page->stop.code && !page->listing.parts.count &&
        view->stops.count > 1) {
        session_say(session, ROLE_WARNING, "The binary does not say which function is there.");
        drop_stops(view, view->stops.count - 1);
        view->is_arriving = false;
        return false;
    }
    view->shown = page;
    string_replace(&VECTOR_LAST(view->stops).name, row_name(session, row));
    if (row != ROW_ALL)
        selection_set_row(&session->selection, session->answer, row);
    size_t line = outline_find(&page->outline, page->stop.code, page->stop.address);
    const bool is_at_start =
        line != NO_LINE && page->outline.lines.items[line].part->address == page->stop.address;
    if (page->hot_lines.count && (line == NO_LINE || (view->is_arriving && is_at_start)))
        line = page->hot_lines.items[0];
    list_set_count(&view->list, page->outline.lines.count);
    view->list.must_centre |= is_entering || view->is_arriving;
    view->is_arriving = false;
    go_to_line(view, line == NO_LINE ? 0 : line);
    return true;
}

static void arrive_at(struct session *session, struct asm_view *view, const char *name,
                      struct machine_code *code, uint64_t address) {
    push_stop(view, name, code, address);
    view->is_arriving = true;
    session_refresh_view(session);
}

static void follow(struct session *session, struct asm_view *view) {
    const struct outline_line *line = current_line(view);
    const struct asm_instruction *instruction = line->instruction;
    if (line->kind == OUTLINE_PART && line->part->is_host) {
        arrive_at(session, view, NULL, line->part->code, line->part->address);
        return;
    }
    const struct asm_callee *callee = line->callee;
    /* The samples know where a stub or a pointer led. */
    if (!callee && instruction && instruction->callees.count && instruction->kind != ASM_JUMP &&
        !asm_is_plain_call(instruction))
        callee = instruction->callees.items;
    if (callee) {
        arrive_at(session, view, row_name(session, callee->row), NULL, 0);
    } else if (line->target != NO_LINE) {
        push_stop(view, VECTOR_LAST(view->stops).name, NULL, 0);
        go_to_line(view, line->target);
    } else if (line->kind == OUTLINE_INSTRUCTION && instruction && instruction->destination) {
        arrive_at(session, view, NULL, line->part->code, instruction->destination);
    } else if (line->kind == OUTLINE_INSTRUCTION && instruction &&
               (instruction->kind == ASM_CALL || instruction->kind == ASM_JUMP)) {
        session_say(session, ROLE_TEXT,
                    "Where this leads is decided as the program runs, and no sample shows it.");
    } else {
        session_say(session, ROLE_TEXT, "Only jumps and calls can be followed.");
    }
}

static bool is_same_name(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static void step_back(struct session *session, struct asm_view *view) {
    const struct stop *earlier = &view->stops.items[view->stops.count - 2];
    const size_t line = is_same_name(earlier->name, VECTOR_LAST(view->stops).name)
                            ? outline_find(&view->shown->outline, earlier->code, earlier->address)
                            : NO_LINE;
    drop_stops(view, view->stops.count - 1);
    if (line != NO_LINE) {
        go_to_line(view, line);
        return;
    }
    view->list.must_centre = true;
    session_refresh_view(session);
}

/* From an instruction without cost, either way leads to the hottest. */
static void step_by_heat(struct session *session, struct asm_view *view, enum action action) {
    const id_vector *lines = &view->shown->hot_lines;
    size_t rank = 0;
    if (!lines->count) {
        session_say(session, ROLE_TEXT, "No instruction here has samples.");
        return;
    }
    while (rank < lines->count && lines->items[rank] != view->list.cursor)
        rank++;
    rank = action == ACTION_HOTTEST || rank == lines->count
               ? 0
               : (rank + (action == ACTION_LEFT ? lines->count - 1 : 1)) % lines->count;
    go_to_line(view, lines->items[rank]);
}

static const struct asm_place *current_place(const struct asm_view *view) {
    const struct outline_line *line = current_line(view);
    if (!line || !line->instruction)
        return NULL;
    return line->place ? line->place : asm_innermost_place(line->part, line->instruction);
}

static void edit(struct session *session, const struct asm_place *place) {
    struct error error;
    if (!place || !place->file || !place->file->path)
        session_say(session, ROLE_ERROR,
                    "There is no file to edit; --source DIR says where it is.");
    else if (!editor_command(place->file->path, MAX(place->line, 1), &session->wishes.program,
                             &error))
        session_say(session, ROLE_ERROR, "%s", error.text);
}

static bool act_asm(struct session *session, void *state, enum action action) {
    struct asm_view *view = state;
    if (action == ACTION_BACK && view->stops.count > 1) {
        step_back(session, view);
    } else if (action == ACTION_BACK && !session->search_pattern) {
        session_open_view(session, view->way_back);
    } else if (action == ACTION_ENTER && view->list.count) {
        follow(session, view);
    } else if (action == ACTION_HOTTEST || action == ACTION_LEFT || action == ACTION_RIGHT) {
        step_by_heat(session, view, action);
    } else if (action == ACTION_TOGGLE) {
        view->hides_source = !view->hides_source;
        view->list.must_centre = true;
        session_refresh_view(session);
    } else if (action == ACTION_EDIT) {
        edit(session, current_place(view));
    } else {
        return false;
    }
    return true;
}

static struct asm_page page_of(const struct asm_view *view) {
    return (struct asm_page){&view->shown->listing, &view->shown->outline,
                             view->list.count ? view->list.cursor : NO_LINE};
}

static void draw_heading(struct session *session, void *state, struct area *area) {
    const struct asm_page page = page_of(state);
    draw_asm_heading(session, &page, area);
}

static void draw_line(const struct pen *pen, void *state, size_t index, struct area row) {
    const struct asm_page page = page_of(state);
    draw_asm_line(pen, &page, index, row);
}

static void asm_text_at(const struct session *session, const void *state, size_t index,
                        struct buffer *text) {
    const struct asm_view *view = state;
    const struct outline_line *line = &view->shown->outline.lines.items[index];
    if (line->kind == OUTLINE_INSTRUCTION)
        asm_add_text(line->instruction, text);
    if (line->kind == OUTLINE_CALLEE)
        buffer_add(text, rows_get(&session->answer->analysis->rows, line->callee->row)->name);
    if (line->place && line->place->file) {
        buffer_separate(text, "  ");
        const struct listing_line code = source_file_line(line->place->file, line->place->line);
        listing_add_text(&code, text);
    }
}

static void describe_asm(struct session *session, void *state, struct detail *detail) {
    const struct asm_view *view = state;
    const struct asm_listing *listing = &view->shown->listing;
    const struct outline_line *line = current_line(view);
    const struct asm_place *place = current_place(view);
    if (listing->row == ROW_ALL && listing->parts.count) {
        outline_add_part_title(listing->parts.items, span_of(listing->parts.items[0].symbol), false,
                               &detail->name);
        buffer_add_text(&detail->numbers, "no samples");
    } else {
        describe_row(session, listing->row, detail);
        describe_cost(session, "total", listing->row, listing->cost.total, &detail->numbers);
        describe_cost(session, "self", listing->row, listing->own_self, &detail->numbers);
    }
    if (line && line->instruction && line->kind == OUTLINE_INSTRUCTION &&
        larger_side(line->instruction->cost.total) && !session->answer->comparison)
        describe_cost(session, "this instruction", ROW_ALL, line->instruction->cost.total,
                      &detail->numbers);
    if (!line || !place)
        return;
    const struct asm_place *outermost = &line->part->places.items[line->instruction->first_place];
    buffer_clear(&detail->place);
    asm_add_place(place, &detail->place);
    if (place == outermost)
        return;
    buffer_add_text(&detail->place, " in ");
    add_symbol_name(session, place->function, &detail->place);
    buffer_add_text(&detail->place, ", inlined at ");
    asm_add_place(outermost, &detail->place);
}

static void release_asm(void *state) {
    struct asm_view *view = state;
    drop_stops(view, 0);
    VECTOR_RELEASE(view->stops);
    bench_release(&view->bench);
}

const struct view view_asm = {
    .name = "asm",
    .title = "Instructions",
    .key = 'D',
    .hints = {{"enter", "follow"},
              {"back", "back"},
              {"right", "next hot"},
              {"left", "previous"},
              {"toggle", "source"},
              {"hottest", "hottest"},
              {"edit", "edit"},
              {"search", "search"}},
    .has_no_tab = true,
    .prepares_for_width = true,
    .basis = BASIS_STACKS,
    .state_size = sizeof(struct asm_view),
    .prepared_size = sizeof(struct prepared_asm),
    .plan = plan_asm,
    .prepare = prepare_asm,
    .show = show_asm,
    .release_prepared = release_prepared_asm,
    .release = release_asm,
    .act = act_asm,
    .describe = describe_asm,
    .list = &(const struct list_ops){.draw_heading = draw_heading,
                                     .draw_line = draw_line,
                                     .text_at = asm_text_at,
                                     .moved = note_cursor},
};
