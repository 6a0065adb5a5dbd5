/* Sightings of one name are divided by each distinction in turn. Those that agree in it form a
 * part; parts that are one function seen in different inputs are joined; and sightings that do not
 * give it go to the part that is nearest. */
#include "names/identity/namesakes.h"

#include "names/identity/line_up.h"
#include "names/identity/signatures.h"

enum { VALUE_UNKNOWN, VALUE_KERNEL, VALUE_MANAGED, FIRST_VALUE };
/* Comparing each with each is for the few namesakes that machine code has. */
enum { MOST_COMPARED = 64 };

struct part {
    uint32_t value;
    const struct sighting *first;
    struct input_range inputs;
    unsigned sides; /* as bits */
    uint64_t lowest_address, highest_address;
    uint32_t joined_to; /* a part; itself if none */
};

struct division {
    struct sightings *sightings;
    enum distinction by;
    struct keyed_id *members; /* key: at first its value, then its part; id: the sighting */
    size_t count;
    VECTOR(struct part) parts; /* the first has those whose value is unknown, if any */
    struct intern_table values;
};

static struct sighting *member_at(const struct division *division, size_t index) {
    return &division->sightings->all.items[division->members[index].id];
}

static uint32_t value_of_bytes(struct division *division, const void *bytes, size_t length) {
    return length ? FIRST_VALUE + intern(&division->values, bytes, length) : VALUE_UNKNOWN;
}

static uint32_t binary_value(const struct sightings *sightings, const struct sighting *seen) {
    if (seen->kind == FRAME_KERNEL)
        return VALUE_KERNEL;
    if (language_is_managed(files_get(&sightings->files, seen->file)->language))
        return VALUE_MANAGED;
    const uint32_t binary = sightings->binaries.items[seen->binary].same_as;
    return binary && seen->kind != FRAME_JIT ? FIRST_VALUE + binary : VALUE_UNKNOWN;
}

static uint32_t file_value(struct division *division, const struct sighting *seen) {
    const struct code_file *file = files_latest(&division->sightings->files, seen->file);
    /* Each unit reaches a header by a path of its own. */
    const struct span path =
        file->language == LANGUAGE_HEADER ? path_last_part(file->clean) : file->clean;
    return seen->is_in_own_file ? value_of_bytes(division, path.data, path.length) : VALUE_UNKNOWN;
}

/* Each side has its own values, since after an edit one function may stand where another did. */
static uint32_t place_value(struct division *division, const struct sighting *seen, int32_t at,
                            int32_t column) {
    const int32_t place[] = {(int32_t)seen->side, at, column};
    return value_of_bytes(division, place, at ? sizeof place : 0);
}

static uint32_t value_of(struct division *division, const struct sighting *seen) {
    switch (division->by) {
    case TOLD_BY_BINARY:
        return binary_value(division->sightings, seen);
    case TOLD_BY_FILE:
        return file_value(division, seen);
    case TOLD_BY_SIGNATURE:
        return value_of_bytes(division, seen->signature.data, seen->signature.length);
    case TOLD_BY_ORDINAL:
        return place_value(division, seen, seen->ordinal, 0);
    default:
        if (!seen->is_in_own_file)
            return VALUE_UNKNOWN;
        return seen->signature.length && !span_is(seen->signature, TEMPLATE_SIGNATURE)
                   ? VALUE_UNKNOWN
                   : place_value(division, seen, seen->start_line, seen->start_column);
    }
}

/* False if all have one value. */
static bool make_parts(struct division *division) {
    bool is_mixed = false;
    for (size_t i = 0; i < division->count; i++) {
        division->members[i].key = value_of(division, member_at(division, i));
        is_mixed |= division->members[i].key != division->members[0].key;
    }
    if (!is_mixed)
        return false;
    sort_by_key(division->members, division->count);
    division->parts.count = 0;
    VECTOR_PUSH(division->parts, (struct part){.inputs = NO_INPUTS});
    for (size_t i = 0; i < division->count; i++) {
        const struct sighting *seen = member_at(division, i);
        const uint32_t next = (uint32_t)division->parts.count;
        if (division->members[i].key != VECTOR_LAST(division->parts).value)
            VECTOR_PUSH(division->parts, (struct part){division->members[i].key, seen, NO_INPUTS,
                                                       .joined_to = next});
        struct part *part = &VECTOR_LAST(division->parts);
        inputs_extend(&part->inputs, seen->inputs);
        part->sides |= 1U << seen->side;
        if (seen->highest_address &&
            (!part->highest_address || seen->lowest_address < part->lowest_address))
            part->lowest_address = seen->lowest_address;
        part->highest_address = MAX(part->highest_address, seen->highest_address);
        division->members[i].key = (uint32_t)division->parts.count - 1;
    }
    return true;
}

static uint32_t root_of(const struct division *division, uint32_t part) {
    while (division->parts.items[part].joined_to != part)
        part = division->parts.items[part].joined_to;
    return part;
}

static void join(struct division *division, uint32_t part, uint32_t to) {
    division->parts.items[root_of(division, part)].joined_to = root_of(division, to);
}

/* Binaries that no input has together are builds of one program. */
static void join_builds(struct division *division) {
    struct part *parts = division->parts.items;
    for (size_t i = 1; i < division->parts.count; i++)
        if (parts[i].value >= FIRST_VALUE)
            parts[i].inputs =
                division->sightings->binaries.items[parts[i].value - FIRST_VALUE].inputs;
    for (uint32_t i = 1; i < division->parts.count; i++)
        for (uint32_t j = 1; j < MIN(i, MOST_COMPARED) && parts[i].joined_to == i; j++) {
            if (parts[j].value < FIRST_VALUE || parts[j].joined_to != j ||
                inputs_overlap(parts[i].inputs, parts[j].inputs))
                continue;
            inputs_extend(&parts[j].inputs, parts[i].inputs);
            join(division, i, j);
        }
}

/* Code from two files that lies intermixed is one function, with the other's lines inlined. */
static void join_intermixed(struct division *division) {
    const struct part *parts = division->parts.items;
    const uint32_t count = (uint32_t)MIN(division->parts.count, MOST_COMPARED);
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t j = 1; j < count; j++)
            if (parts[i].inputs.first == parts[i].inputs.last &&
                inputs_overlap(parts[i].inputs, parts[j].inputs) &&
                files_get(&division->sightings->files, parts[i].first->file)->language <=
                    LANGUAGE_C &&
                parts[i].lowest_address < parts[j].lowest_address &&
                parts[j].lowest_address < parts[i].highest_address && !parts[j].first->start_line)
                join(division, j, i);
}

/* A function whose parameters were changed is still that function. */
static void join_changed_signature(struct division *division) {
    const struct part *parts = division->parts.items;
    if (division->parts.count == 3 && !(parts[1].sides & parts[2].sides))
        join(division, 2, 1);
}

static struct spot spot_of(const struct division *division, uint32_t part, bool is_one_line) {
    const struct sighting *seen = division->parts.items[part].first;
    if (division->by == TOLD_BY_ORDINAL)
        return (struct spot){seen->ordinal, seen->start_line};
    return is_one_line ? (struct spot){seen->start_column, 0}
                       : (struct spot){seen->start_line, seen->start_column};
}

static int compare_places(const void *left, const void *right, void *division) {
    const struct spot a = spot_of(division, *(const uint32_t *)left, false);
    const struct spot b = spot_of(division, *(const uint32_t *)right, false);
    return a.at != b.at ? COMPARE(a.at, b.at) : COMPARE(a.mark, b.mark);
}

/* `ids` are parts: first those from before, then those that arrive. Paired ones of the former are
 * set to 0. */
static void line_up_parts(struct division *division, uint32_t *ids, size_t before_count,
                          size_t count) {
    qsort_r(ids, before_count, sizeof *ids, compare_places, division);
    qsort_r(ids + before_count, count - before_count, sizeof *ids, compare_places, division);
    bool is_one_line = true; /* as minified code is */
    for (size_t i = 1; i < count; i++)
        is_one_line &= spot_of(division, ids[i], false).at == spot_of(division, ids[0], false).at;
    struct spot *spots = allocate(count, sizeof *spots);
    size_t *partners = allocate(count, sizeof *partners);
    for (size_t i = 0; i < count; i++)
        spots[i] = spot_of(division, ids[i], is_one_line);
    spots_line_up(spots, before_count, spots + before_count, count - before_count, partners);
    for (size_t i = before_count; i < count; i++) {
        const size_t partner = partners[i - before_count];
        if (partner == NO_PARTNER)
            continue;
        join(division, ids[i], ids[partner]);
        ids[partner] = 0;
    }
    free(partners);
    free(spots);
}

/* A comparison's sides are lined up whole, each being of one build. Among inputs that are added,
 * the parts that arrive with each are lined up with those that are seen no more. */
static void join_moved(struct division *division) {
    const struct part *parts = division->parts.items;
    bool is_by_side = division->by == TOLD_BY_ORDINAL;
    for (size_t i = 2; i < division->parts.count; i++)
        is_by_side |= parts[i].sides != parts[1].sides;
    VECTOR(struct keyed_id) arrivals = {0};
    for (uint32_t i = 1; i < division->parts.count; i++)
        VECTOR_PUSH(arrivals, (struct keyed_id){
                                  is_by_side ? parts[i].first->side : parts[i].inputs.first, i});
    sort_by_key(arrivals.items, arrivals.count);
    id_vector waiting = {0};
    id_vector ids = {0};
    for (size_t next = 0; next < arrivals.count;) {
        const uint32_t now = arrivals.items[next].key;
        size_t kept = ids.count = 0;
        for (size_t i = 0; i < waiting.count; i++)
            if (is_by_side || parts[waiting.items[i]].inputs.last < now)
                VECTOR_PUSH(ids, waiting.items[i]);
            else
                waiting.items[kept++] = waiting.items[i];
        waiting.count = kept;
        const size_t before_count = ids.count;
        for (; next < arrivals.count && arrivals.items[next].key == now; next++)
            VECTOR_PUSH(ids, arrivals.items[next].id);
        if (before_count)
            line_up_parts(division, ids.items, before_count, ids.count);
        for (size_t i = 0; i < ids.count; i++)
            if (ids.items[i])
                VECTOR_PUSH(waiting, ids.items[i]);
    }
    VECTOR_RELEASE(ids);
    VECTOR_RELEASE(waiting);
    VECTOR_RELEASE(arrivals);
}

static uint64_t distance_to(const struct part *part, const struct sighting *seen) {
    if (seen->start_line && seen->start_line == part->first->start_line)
        return 0;
    if (!seen->highest_address || !part->highest_address || !(part->sides & 1U << seen->side))
        return UINT64_MAX;
    return seen->lowest_address > part->highest_address
               ? seen->lowest_address - part->highest_address
           : seen->highest_address < part->lowest_address
               ? part->lowest_address - seen->highest_address
               : 0;
}

/* The part for a sighting whose value is unknown; 0 if nothing says which. */
static uint32_t choose_part(const struct division *division, const struct sighting *seen) {
    uint32_t only = 0;
    uint32_t nearest = 0;
    uint64_t least = UINT64_MAX;
    bool is_one = division->parts.count <= MOST_COMPARED;
    for (uint32_t i = 1; i < MIN(division->parts.count, MOST_COMPARED); i++) {
        const struct part *part = &division->parts.items[i];
        /* A producer that gives scripts their files does so always: this is a built-in. */
        if (division->by == TOLD_BY_BINARY && part->value < FIRST_VALUE &&
            inputs_overlap(part->inputs, seen->inputs))
            continue;
        is_one &= !only || only == root_of(division, i);
        only = root_of(division, i);
        if (division->by != TOLD_BY_BINARY && distance_to(part, seen) < least) {
            least = distance_to(part, seen);
            nearest = only;
        }
    }
    return is_one ? only : nearest;
}

/* An input that lacks the distinction has the sum of all parts, and can be set only against that.
 */
static bool is_lacking_somewhere(const struct division *division) {
    const struct part *parts = division->parts.items;
    unsigned sides = 0;
    bool is_beside_known = false;
    for (size_t i = 1; i < division->parts.count; i++) {
        sides |= parts[i].sides;
        is_beside_known |= inputs_overlap(parts[0].inputs, parts[i].inputs);
    }
    return parts[0].sides && (parts[0].sides & ~sides || !is_beside_known);
}

/* Orders the members by the part that they end up in, which is left as their key. */
static void divide(struct division *division) {
    static void (*const joins[DISTINCTION_COUNT])(struct division *) = {
        join_builds, join_intermixed, join_changed_signature, join_moved, join_moved};
    intern_release(&division->values);
    if (!make_parts(division))
        return;
    const bool stays_whole = is_lacking_somewhere(division);
    joins[division->by](division);
    for (size_t i = 0; i < division->count; i++) {
        uint32_t *part = &division->members[i].key;
        *part = stays_whole ? 0
                : *part     ? root_of(division, *part)
                            : choose_part(division, member_at(division, i));
    }
    sort_by_key(division->members, division->count);
    if (division->members[0].key == division->members[division->count - 1].key)
        return;
    for (size_t i = 0; i < division->count; i++)
        if (division->members[i].key)
            member_at(division, i)->told_by |= (uint8_t)(1U << division->by);
}

static size_t end_of_run(const struct keyed_id *members, size_t first, size_t count) {
    size_t end = first + 1;
    while (end < count && members[end].key == members[first].key)
        end++;
    return end;
}

/* Each member's key ends up as the index of the first member of its function. */
static void divide_group(struct division *division, struct keyed_id *members, size_t count) {
    for (division->by = 0; division->by < DISTINCTION_COUNT; division->by++) {
        for (size_t first = 0, end = 0; first < count; first = end) {
            end = end_of_run(members, first, count);
            division->members = members + first;
            division->count = end - first;
            if (division->by == TOLD_BY_SIGNATURE)
                signatures_find(division->sightings, division->members, division->count);
            if (division->count > 1)
                divide(division);
            for (size_t at = first, next = 0; at < end; at = next) {
                next = end_of_run(members, at, end);
                for (size_t i = at; i < next; i++)
                    members[i].key = (uint32_t)at;
            }
        }
    }
}

uint32_t namesakes_tell_apart(struct sightings *sightings, enum naming naming) {
    struct sighting *all = sightings->all.items;
    const uint32_t count = (uint32_t)sightings->all.count;
    struct keyed_id *members = allocate(count, sizeof *members);
    for (uint32_t i = 0; i < count; i++)
        members[i] = (struct keyed_id){all[i].group, i};
    sort_by_key(members, count);
    struct division division = {.sightings = sightings};
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = end_of_run(members, first, count);
        const bool divides =
            end - first > 1 && naming != NAMING_RAW && all[members[first].id].written.length;
        if (divides)
            divide_group(&division, members + first, end - first);
        for (size_t i = first; i < end; i++)
            all[members[i].id].function = (uint32_t)first + (divides ? members[i].key : 0);
    }
    uint32_t *number_plus_one = allocate_zeroed(count, sizeof *number_plus_one);
    uint32_t function_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *known = &number_plus_one[all[i].function];
        *known = *known ? *known : ++function_count;
        all[i].function = *known - 1;
    }
    free(number_plus_one);
    intern_release(&division.values);
    VECTOR_RELEASE(division.parts);
    free(members);
    return function_count;
}
