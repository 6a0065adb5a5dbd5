#include "query/alignment.h"

#include "names/generated_names.h"
#include "query/renames.h"

static uint8_t presence_of(const struct filtered_run *filtered) {
    return filtered->run->side == SIDE_BASE ? ON_BASE_ONLY : ON_NEW_ONLY;
}

static void mark_weighted_frames(const struct filtered_run *filtered, uint8_t *sides) {
    int64_t *weights = filtered_run_node_weights(filtered);
    for (uint32_t node = 1; node < filtered->tree.count; node++)
        if (weights[node])
            sides[filtered->frame_rows[filtered->tree.nodes[node].frame]] |= presence_of(filtered);
    free(weights);
}

/* enum presence by row. Where each side has profiles of its own, their frames are enough to tell,
 * and filters then make no difference. */
static uint8_t *find_presence(const struct alignment *alignment) {
    uint8_t *sides = allocate_zeroed(rows_count(alignment->rows), sizeof *sides);
    const bool shares_profile =
        alignment->filtered_runs.items[0].profile == VECTOR_LAST(alignment->filtered_runs).profile;
    for (size_t i = 0; i < alignment->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &alignment->filtered_runs.items[i];
        if (shares_profile)
            mark_weighted_frames(filtered, sides);
        for (uint32_t frame = 1; !shares_profile && frame < filtered->profile->frames.count;
             frame++)
            sides[filtered->frame_rows[frame]] |= presence_of(filtered);
    }
    sides[ROW_ALL] = sides[ROW_TRUNCATED] = ON_BOTH_SIDES;
    return sides;
}

static bool has_new_and_gone(const uint8_t *sides, uint32_t count) {
    return memchr(sides, ON_BASE_ONLY, count) && memchr(sides, ON_NEW_ONLY, count);
}

/* Moves the frames of every alias to its row. */
static void apply_aliases(struct alignment *alignment) {
    uint32_t *targets = allocate_zeroed(rows_count(alignment->rows), sizeof *targets);
    for (size_t i = 0; i < alignment->aliases.count; i++)
        targets[alignment->aliases.items[i].original] = alignment->aliases.items[i].row;
    for (size_t i = 0; i < alignment->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &alignment->filtered_runs.items[i];
        for (uint32_t frame = 0; frame < filtered->profile->frames.count; frame++)
            if (targets[filtered->frame_rows[frame]])
                filtered->frame_rows[frame] = targets[filtered->frame_rows[frame]];
    }
    for (size_t i = 0; i < alignment->rows->recorded_names.count; i++) {
        uint32_t *row = &alignment->rows->recorded_names.items[i].row;
        *row = targets[*row] ? targets[*row] : *row;
    }
    for (size_t i = 0; i < alignment->aliases.count; i++)
        if (targets[alignment->aliases.items[i].row])
            alignment->aliases.items[i].row = targets[alignment->aliases.items[i].row];
    free(targets);
}

/* Names that are the same but for ids become one, if some of them are only on one side
 * and some only on the other. Names that already line up stay apart. */
static void align_ids(struct alignment *alignment, const uint8_t *sides) {
    const uint32_t count = rows_count(alignment->rows);
    struct intern_table stems = {0};
    id_vector lone_sides = {0};            /* by stem: the sides that have a name of their own */
    VECTOR(struct keyed_id) members = {0}; /* key: stem, id: row */
    struct generated_parts generated = {0};
    for (uint32_t row = 0; row < count; row++) {
        const struct row *named = rows_get(alignment->rows, row);
        if (named->role != ROW_FRAME || !sides[row])
            continue;
        const struct span stem =
            generated_parts_remove(&generated, GENERATED_ID, named->name, NULL);
        const bool is_lone = sides[row] != ON_BOTH_SIDES;
        /* Bare addresses have nothing else in common. */
        if (!stem.length || (!is_lone && span_is(stem, "0x*")))
            continue;
        const uint32_t id = intern(&stems, stem.data, stem.length);
        *id_vector_slot(&lone_sides, id) |= is_lone ? sides[row] : 0;
        VECTOR_PUSH(members, (struct keyed_id){id, row});
    }
    for (size_t i = 0; i < members.count; i++) {
        const struct keyed_id member = members.items[i];
        if (*id_vector_slot(&lone_sides, member.key) != ON_BOTH_SIDES)
            continue;
        const uint32_t row = rows_add(alignment->rows, intern_span(&stems, member.key),
                                      *rows_get(alignment->rows, member.id));
        if (row != member.id)
            VECTOR_PUSH(
                alignment->aliases,
                (struct alias){row, member.id, rows_get(alignment->rows, member.id)->name, false});
    }
    generated_parts_release(&generated);
    VECTOR_RELEASE(members);
    VECTOR_RELEASE(lone_sides);
    intern_release(&stems);
}

/* Names that only one side has, of a function that both have, were paired as it was identified. */
static void list_generated_names(struct alignment *alignment, const uint8_t *sides) {
    struct intern_table spellings = {0}; /* each a row and a name */
    id_vector spelling_sides = {0};
    alias_vector found = {0};
    struct buffer key = {0};
    for (size_t i = 0; i < alignment->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &alignment->filtered_runs.items[i];
        const struct functions *functions = filtered->frames.functions;
        for (uint32_t frame = 0; frame < filtered->profile->frames.count; frame++) {
            const struct sighting *seen = functions_sighting(functions, i, frame);
            const uint32_t row = filtered->frame_rows[frame];
            if (!functions->all.items[seen->function].has_several_names ||
                sides[row] != ON_BOTH_SIDES)
                continue;
            buffer_clear(&key);
            buffer_add(&key, (struct span){(const char *)&row, sizeof row});
            buffer_add(&key, seen->readable);
            const uint32_t id = intern(&spellings, key.data, key.length);
            if (id == found.count)
                VECTOR_PUSH(
                    found,
                    (struct alias){row, 0, rows_keep_text(alignment->rows, seen->readable), false});
            *id_vector_slot(&spelling_sides, id) |= presence_of(filtered);
        }
    }
    /* Where a name is on both sides, the others' coming and going is chance. */
    bool *has_common_name = allocate_zeroed(rows_count(alignment->rows), sizeof *has_common_name);
    for (size_t i = 0; i < found.count; i++)
        has_common_name[found.items[i].row] |= spelling_sides.items[i] == ON_BOTH_SIDES;
    for (size_t i = 0; i < found.count; i++)
        if (spelling_sides.items[i] != ON_BOTH_SIDES && !has_common_name[found.items[i].row] &&
            !span_equals(found.items[i].name,
                         rows_get(alignment->rows, found.items[i].row)->function))
            VECTOR_PUSH(alignment->aliases, found.items[i]);
    free(has_common_name);
    buffer_release(&key);
    VECTOR_RELEASE(found);
    VECTOR_RELEASE(spelling_sides);
    intern_release(&spellings);
}

void alignment_apply(struct alignment *alignment, enum granularity granularity) {
    uint8_t *sides = find_presence(alignment);
    if (has_new_and_gone(sides, rows_count(alignment->rows)))
        align_ids(alignment, sides);
    if (alignment->aliases.count) {
        apply_aliases(alignment);
        free(sides);
        sides = find_presence(alignment);
    }
    if (granularity == BY_FUNCTION && has_new_and_gone(sides, rows_count(alignment->rows))) {
        renames_find(alignment, sides);
        apply_aliases(alignment);
    }
    if (granularity == BY_FUNCTION)
        list_generated_names(alignment, sides);
    free(sides);
}
