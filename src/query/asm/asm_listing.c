#include "query/asm/asm_listing.h"

#include <inttypes.h>

void asm_part_release(struct asm_part *part) {
    for (size_t i = 0; i < part->instructions.count; i++)
        VECTOR_RELEASE(part->instructions.items[i].callees);
    VECTOR_RELEASE(part->instructions);
    VECTOR_RELEASE(part->places);
}

void asm_listing_release(struct asm_listing *listing) {
    for (size_t i = 0; i < listing->parts.count; i++)
        asm_part_release(&listing->parts.items[i]);
    VECTOR_RELEASE(listing->parts);
    VECTOR_RELEASE(listing->unplaced);
}

static int compare_parts(const void *left, const void *right) {
    const struct asm_part *a = left;
    const struct asm_part *b = right;
    int order = COMPARE(larger_side(b->cost.total), larger_side(a->cost.total));
    order = order ? order : COMPARE(a->address, b->address);
    return order ? order : strcmp(a->binary, b->binary);
}

static int compare_callees(const void *left, const void *right) {
    const struct asm_callee *a = left;
    const struct asm_callee *b = right;
    const int order = COMPARE(larger_side(b->cost.total), larger_side(a->cost.total));
    return order ? order : COMPARE(a->row, b->row);
}

void asm_listing_order(struct asm_listing *listing) {
    VECTOR_SORT(listing->parts, compare_parts);
    for (size_t i = 0; i < listing->parts.count; i++)
        for (size_t at = 0; at < listing->parts.items[i].instructions.count; at++) {
            struct asm_instruction *instruction = &listing->parts.items[i].instructions.items[at];
            VECTOR_SORT(instruction->callees, compare_callees);
            listing->peak = MAX(listing->peak, larger_side(instruction->cost.total));
        }
}

static int compare_address(const void *address, const void *instruction) {
    return COMPARE(*(const uint64_t *)address,
                   ((const struct asm_instruction *)instruction)->address);
}

const struct asm_instruction *asm_part_find(const struct asm_part *part, uint64_t address) {
    return bsearch(&address, part->instructions.items, part->instructions.count,
                   sizeof *part->instructions.items, compare_address);
}

const struct asm_place *asm_innermost_place(const struct asm_part *part,
                                            const struct asm_instruction *instruction) {
    return instruction->place_count
               ? &part->places.items[instruction->first_place + instruction->place_count - 1]
               : NULL;
}

bool asm_is_plain_call(const struct asm_instruction *instruction) {
    return instruction->kind == ASM_CALL && instruction->destination &&
           !span_ends_with(span_of(instruction->label), "@plt");
}

double asm_heat(const struct asm_listing *listing, int64_t total) {
    return listing->peak ? MIN((double)magnitude(total) / (double)listing->peak, 1) : 0;
}

void asm_add_place(const struct asm_place *place, struct buffer *out) {
    buffer_add(out, span_basename(span_of(place->path)));
    if (place->line)
        buffer_printf(out, ":%" PRId32, place->line);
}

void asm_add_label(const struct asm_instruction *instruction, struct span name,
                   struct buffer *out) {
    if (instruction->kind == ASM_UNKNOWN)
        buffer_add_text(out, "  # not decoded");
    if (instruction->datum)
        buffer_printf(out, "  # %" PRIx64, instruction->datum);
    if (!name.length)
        return;
    buffer_add_text(out, " <");
    buffer_add(out, name);
    if (instruction->label_offset)
        buffer_printf(out, "+0x%" PRIx64, instruction->label_offset);
    buffer_add_byte(out, '>');
}

void asm_add_text(const struct asm_instruction *instruction, struct buffer *out) {
    buffer_add_text(out, instruction->text);
    asm_add_label(instruction, span_of(instruction->label), out);
}
