#include "query/asm/outline.h"

#include <inttypes.h>
#include <stdio.h>

enum { LEAST_ADDRESS_DIGITS = 4 };

static struct outline_line *add_line(struct outline *outline, enum outline_kind kind,
                                     const struct asm_part *part,
                                     const struct asm_instruction *instruction) {
    VECTOR_PUSH(outline->lines, (struct outline_line){kind, part, instruction, .target = NO_LINE});
    return &VECTOR_LAST(outline->lines);
}

static bool is_same_place(const struct asm_place *a, const struct asm_place *b) {
    return a->function == b->function && a->path == b->path && a->line == b->line;
}

/* `earlier` is the last instruction that has places, or NULL. */
static void add_source(struct outline *outline, const struct asm_part *part,
                       const struct asm_instruction *instruction,
                       const struct asm_instruction *earlier) {
    const struct asm_place *places = &part->places.items[instruction->first_place];
    const uint32_t count = instruction->place_count;
    uint32_t same = 0;
    while (earlier && same < MIN(count, earlier->place_count) &&
           is_same_place(&places[same], &part->places.items[earlier->first_place + same]))
        same++;
    /* Back from an inlined call, its line is said again. */
    same -= earlier && same == count && count < earlier->place_count;
    for (uint32_t depth = same; depth < count; depth++) {
        /* Libraries inline many levels deep, which would bury the instructions. */
        const bool is_in_the_middle =
            depth > 1 && depth + 1 < count && places[depth].path != places[0].path;
        if (is_in_the_middle || !places[depth].line)
            continue;
        struct outline_line *line = add_line(outline, OUTLINE_SOURCE, part, instruction);
        line->place = &places[depth];
        line->depth = depth;
    }
}

/* The label of a plain call already names its one callee. */
static bool shows_callees(const struct asm_instruction *instruction) {
    return instruction->callees.count > 1 || !asm_is_plain_call(instruction);
}

static void add_remarks(struct outline *outline, const struct asm_listing *listing,
                        const struct asm_part *part) {
    const struct asm_place *first = NULL;
    for (size_t i = 0; !first && i < part->places.count; i++)
        first = part->places.items[i].line ? &part->places.items[i] : NULL;
    char *remark = NULL;
    if (!first)
        remark =
            string_copy("No lines: build with -g, or name the debug file's folder with --symbols.");
    else if (listing->misfit_path)
        remark = string_format("%s is not the version that was built; --source DIR names that.",
                               span_basename(span_of(listing->misfit_path)).data);
    else if (first->file && !first->file->path)
        remark = string_format("%s was not found; name its folder with --source DIR.",
                               span_basename(span_of(first->path)).data);
    else if (part->is_outdated)
        remark = string_format("%s is newer than the binary, so its lines may have moved.",
                               span_basename(span_of(first->path)).data);
    if (remark)
        add_line(outline, OUTLINE_REMARK, part, NULL)->remark = remark;
}

static bool leaves_room(const struct asm_instruction *instruction) {
    struct buffer text = {0};
    asm_add_text(instruction, &text);
    /* The name in a jump within the function is not drawn. */
    const size_t columns = instruction->kind == ASM_JUMP && instruction->label_offset
                               ? strlen(instruction->text)
                               : text.length;
    buffer_release(&text);
    return columns < BESIDE_COLUMNS;
}

static void add_instruction(struct outline *outline, const struct asm_part *part,
                            const struct asm_instruction *instruction) {
    struct outline_line *last = &VECTOR_LAST(outline->lines);
    if (outline->layout == SOURCE_BESIDE && last->kind == OUTLINE_SOURCE &&
        leaves_room(instruction))
        last->kind = OUTLINE_INSTRUCTION;
    else
        add_line(outline, OUTLINE_INSTRUCTION, part, instruction);
}

static void add_part(struct outline *outline, const struct asm_part *part) {
    const struct asm_instruction *placed = NULL;
    for (size_t i = 0; i < part->instructions.count; i++) {
        const struct asm_instruction *instruction = &part->instructions.items[i];
        if (i && instruction[-1].address + instruction[-1].size != instruction->address)
            add_line(outline, OUTLINE_GAP, part, NULL);
        if (outline->layout != SOURCE_HIDDEN && instruction->place_count) {
            add_source(outline, part, instruction, placed);
            placed = instruction;
        }
        add_instruction(outline, part, instruction);
        for (size_t at = 0; shows_callees(instruction) && at < instruction->callees.count; at++)
            add_line(outline, OUTLINE_CALLEE, part, instruction)->callee =
                &instruction->callees.items[at];
    }
    const int digits = snprintf(NULL, 0, "%" PRIx64, VECTOR_LAST(part->instructions).address);
    outline->address_digits = MAX(outline->address_digits, digits);
}

static void link_jumps(struct outline *outline) {
    struct intern_table keys = {0};
    VECTOR(size_t) key_lines = {0};
    struct outline_line *lines = outline->lines.items;
    for (size_t i = 0; i < outline->lines.count; i++) {
        if (lines[i].kind != OUTLINE_INSTRUCTION)
            continue;
        const uint64_t key[] = {(uintptr_t)lines[i].part->code, lines[i].instruction->address};
        if (intern(&keys, key, sizeof key) == key_lines.count)
            VECTOR_PUSH(key_lines, i);
    }
    for (size_t i = 0; i < outline->lines.count; i++) {
        if (lines[i].kind != OUTLINE_INSTRUCTION || lines[i].instruction->kind != ASM_JUMP)
            continue;
        const uint64_t key[] = {(uintptr_t)lines[i].part->code, lines[i].instruction->destination};
        const uint32_t id = intern_find(&keys, key, sizeof key);
        if (id >= key_lines.count)
            continue;
        lines[i].target = key_lines.items[id];
        lines[lines[i].target].is_target = true;
    }
    VECTOR_RELEASE(key_lines);
    intern_release(&keys);
}

struct outline outline_new(const struct asm_listing *listing, enum source_layout layout) {
    struct outline outline = {.layout = layout, .address_digits = LEAST_ADDRESS_DIGITS};
    for (size_t i = 0; i < listing->parts.count; i++) {
        const struct asm_part *part = &listing->parts.items[i];
        if (outline.lines.count)
            add_line(&outline, OUTLINE_BLANK, NULL, NULL);
        add_line(&outline, OUTLINE_PART, part, NULL);
        if (!i && layout != SOURCE_HIDDEN)
            add_remarks(&outline, listing, part);
        add_part(&outline, part);
    }
    link_jumps(&outline);
    return outline;
}

void outline_release(struct outline *outline) {
    for (size_t i = 0; i < outline->lines.count; i++)
        free(outline->lines.items[i].remark);
    VECTOR_RELEASE(outline->lines);
}

size_t outline_find(const struct outline *outline, const struct machine_code *code,
                    uint64_t address) {
    for (size_t i = 0; i < outline->lines.count; i++) {
        const struct outline_line *line = &outline->lines.items[i];
        if (line->kind == OUTLINE_INSTRUCTION && line->part->code == code &&
            address - line->instruction->address < line->instruction->size)
            return i;
    }
    return NO_LINE;
}

const struct asm_cost *outline_cost(const struct outline_line *line) {
    switch (line->kind) {
    case OUTLINE_PART:
        return &line->part->cost;
    case OUTLINE_INSTRUCTION:
        return &line->instruction->cost;
    case OUTLINE_CALLEE:
        return &line->callee->cost;
    default:
        return NULL;
    }
}

void outline_add_part_title(const struct asm_part *part, struct span symbol, bool is_comparison,
                            struct buffer *out) {
    if (is_comparison && part->has_side[SIDE_BASE] != part->has_side[SIDE_NEW])
        buffer_add_text(out, part->has_side[SIDE_BASE] ? "base only: " : "new only: ");
    buffer_add_text(out, part->is_host ? "inlined into " : "");
    if (symbol.length)
        buffer_add(out, symbol);
    else
        buffer_printf(out, "the function at %" PRIx64, part->address);
}
