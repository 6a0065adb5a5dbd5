#include "symbols/disassembly/go_bounds.h"

#include "symbols/go_table.h"

/* Go's linker starts every function at a multiple of the step. */
enum { STEP_BYTES = 16, FIRST_STEPS = 64, MOST_STEPS = 1 << 16 };

static uint32_t name_at(const struct lookup *lookup, size_t index) {
    const struct lookup_entry *entry = &lookup->entries.items[index];
    return entry->frame_count
               ? lookup->frames.items[entry->first_frame + entry->frame_count - 1].name
               : 0;
}

struct extent go_bounds_find(const struct elf_file *file, struct builder *strings,
                             uint64_t address) {
    struct extent extent = {0};
    bool is_bounded = false;
    address -= address % STEP_BYTES;
    for (size_t steps = FIRST_STEPS; !is_bounded && steps <= MOST_STEPS; steps *= 4) {
        const size_t middle = MIN(steps, address / STEP_BYTES);
        struct lookup lookup = {.strings = strings};
        for (size_t i = 0; i <= middle + steps; i++)
            VECTOR_PUSH(lookup.entries,
                        (struct lookup_entry){.address = address - (middle - i) * STEP_BYTES});
        go_table_resolve(&lookup, file);
        const uint32_t name = name_at(&lookup, middle);
        size_t first = middle;
        size_t end = middle;
        while (name && first && name_at(&lookup, first - 1) == name)
            first--;
        while (name && end < lookup.entries.count && name_at(&lookup, end) == name)
            end++;
        is_bounded = first && end < lookup.entries.count;
        extent =
            (struct extent){.address = lookup.entries.items[first].address,
                            .size = (end - first) * STEP_BYTES,
                            .name = name ? profile_text(builder_profile(strings), name) : NULL};
        lookup_release(&lookup);
    }
    return extent;
}
