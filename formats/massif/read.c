/* Valgrind's massif: snapshots of the heap. Some have a tree, which starts at the leaves:
 *
 *     n1: 900 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 *      n1: 900 0x1092BD: make_memo (tally.c:14)
 *       n0: 900 0x109451: main (tally.c:25)
 */
#include "base/timestamp.h"
#include "formats/common/scan.h"
#include "formats/common/valgrind_frame.h"

#include <inttypes.h>

struct branch {
    uint32_t frame;
    uint64_t children; /* still to come */
    int64_t bytes;     /* that they have not claimed */
};

struct stack_bytes {
    uint32_t node;
    int64_t bytes;
};

struct massif {
    struct reader *reader;
    int64_t unit_ns;
    uint64_t number, time, heap_bytes;
    bool is_peak, is_open; /* of the snapshot being read */
    bool has_peak;
    size_t largest; /* snapshot */
    uint64_t largest_bytes, left_out;
    VECTOR(struct branch) path;
    VECTOR(struct stack_bytes) stacks;
    id_vector frames;
};

static enum confidence sniff_massif(struct span head, bool is_whole) {
    bool has_command = false;
    for (struct span line; sniff_line(&head, is_whole, &line);) {
        line = span_trim(line);
        if (has_command && span_starts_with(line, "time_unit: "))
            return CONFIDENCE_CERTAIN;
        has_command |= span_starts_with(line, "cmd: ");
    }
    return CONFIDENCE_NONE;
}

/* A snapshot is added only once it is whole. Two of one moment would be summed. */
static bool add_snapshot(struct massif *massif) {
    struct builder *builder = massif->reader->builder;
    const struct profile *profile = builder_profile(builder);
    const size_t index = profile->snapshots.count;
    int64_t time_ns = 0;
    if (__builtin_mul_overflow(massif->time, massif->unit_ns, &time_ns) || time_ns > INT64_MAX / 2)
        return error_set(massif->reader->error, "overflow: the snapshot's time is out of range");
    time_ns = index ? MAX(time_ns, VECTOR_LAST(profile->snapshots).time_ns + 1) : time_ns;
    char *name = string_format("snapshot=%" PRIu64, massif->number);
    builder_add_snapshot(
        builder, (struct snapshot){.time_ns = time_ns, .name = builder_add_text(builder, name)});
    free(name);
    if (massif->is_peak || (!massif->has_peak && massif->heap_bytes >= massif->largest_bytes)) {
        massif->largest = index;
        massif->largest_bytes = massif->heap_bytes;
    }
    massif->has_peak |= massif->is_peak;
    massif->is_open = false;
    bool ok = true;
    for (size_t i = 0; ok && i < massif->stacks.count; i++)
        ok = builder_add_sample(builder, massif->stacks.items[i].node, 0, time_ns,
                                &massif->stacks.items[i].bytes, massif->reader->error);
    massif->stacks.count = 0;
    return ok;
}

/* Ends the branches that have all their children. The first on the path is no frame. */
static bool close_branches(struct massif *massif) {
    for (; massif->path.count && !VECTOR_LAST(massif->path).children; massif->path.count--) {
        struct stack_bytes stack = {.bytes = VECTOR_LAST(massif->path).bytes};
        if (!stack.bytes)
            continue;
        massif->frames.count = 0;
        for (size_t i = 1; i < massif->path.count; i++)
            VECTOR_PUSH(massif->frames, massif->path.items[i].frame);
        if (!scan_add_stack(massif->reader, &massif->frames, &stack.node))
            return false;
        VECTOR_PUSH(massif->stacks, stack);
    }
    return massif->path.count || add_snapshot(massif);
}

static bool take_branch(struct massif *massif, struct span text) {
    struct builder *builder = massif->reader->builder;
    struct error *error = massif->reader->error;
    struct branch branch = {0};
    uint64_t bytes = 0;
    if (!span_take_prefix(&text, "n") || !span_take_unsigned(&text, 10, &branch.children) ||
        !span_take_prefix(&text, ": ") || !span_take_unsigned(&text, 10, &bytes) ||
        bytes > INT64_MAX)
        return error_set(error, "expected a line of the tree, like \"n1: 900 0x1092BD: main\"");
    text = span_trim(text);
    branch.bytes = (int64_t)bytes;
    if (massif->path.count) {
        struct branch *callee = &VECTOR_LAST(massif->path);
        if (branch.bytes > callee->bytes)
            return error_set(error, "a caller has more bytes than are left of what it called");
        callee->bytes -= branch.bytes;
        callee->children--;
        const bool is_rest =
            span_starts_with(text, "in ") && span_find_text(text, "below") != SPAN_NOT_FOUND;
        branch.frame = valgrind_frame_add(builder, is_rest ? SPAN("[below threshold]") : text);
    }
    VECTOR_PUSH(massif->path, branch);
    return close_branches(massif);
}

static void take_unit(struct massif *massif, struct span unit) {
    massif->unit_ns = span_is(unit, "ms") ? NANOSECONDS_PER_MILLISECOND : 1;
    if (massif->unit_ns == 1)
        builder_note(massif->reader->builder, NOTE_INFO,
                     "massif's clock counts %s, each shown as 1ns; --time-unit=ms records time",
                     span_is(unit, "B") ? "bytes allocated and freed" : "instructions");
}

static bool take_tree(struct massif *massif, struct span kind, bool *awaits_tree) {
    massif->is_peak = span_is(kind, "peak");
    *awaits_tree = !span_is(kind, "empty");
    if (*awaits_tree)
        return true;
    massif->left_out += massif->heap_bytes > 0;
    massif->is_open = false;
    return massif->heap_bytes || add_snapshot(massif);
}

static bool take_setting(struct massif *massif, struct span line, bool *awaits_tree) {
    struct span value = line;
    if (span_take_prefix(&value, "time_unit: ")) {
        take_unit(massif, value);
        return true;
    }
    if (span_starts_with(line, "desc:") || span_starts_with(line, "cmd:")) {
        scan_keep_comment(massif->reader->builder, line);
        return true;
    }
    const struct span key = span_take_until(&value, '=');
    if (span_is(key, "heap_tree"))
        return take_tree(massif, value, awaits_tree) || reader_fail_at_line(massif->reader);
    uint64_t *number = span_is(key, "snapshot")     ? &massif->number
                       : span_is(key, "time")       ? &massif->time
                       : span_is(key, "mem_heap_B") ? &massif->heap_bytes
                                                    : NULL;
    massif->is_open |= number != NULL;
    return (number ? span_take_unsigned(&value, 10, number) && !value.length
                   : span_starts_with(key, "mem_")) ||
           scan_skip(massif->reader, line, "part of a snapshot");
}

static bool conclude(struct massif *massif) {
    struct builder *builder = massif->reader->builder;
    const struct profile *profile = builder_profile(builder);
    if (massif->is_open && !reader_cut_short(massif->reader, "the last snapshot is unfinished"))
        return false;
    if (!profile->samples.count && (massif->left_out || !profile->snapshots.count))
        return error_set(massif->reader->error,
                         "no snapshot says who allocated; the input may have been cut short");
    if (massif->left_out)
        builder_note(builder, NOTE_INFO,
                     "%" PRIu64 " snapshots have a total but no stacks, and are left out; "
                     "--detailed-freq=1 records stacks in all",
                     massif->left_out);
    struct snapshot peak = profile->snapshots.items[massif->largest];
    peak.is_peak = true;
    builder_replace_snapshot(builder, massif->largest, peak);
    return true;
}

static bool read_massif(struct reader *reader) {
    struct massif massif = {.reader = reader, .unit_ns = 1};
    builder_add_type(reader->builder, "inuse_space", "bytes");
    bool awaits_tree = false;
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);) {
        line = span_trim(line);
        if (!line.length || line.data[0] == '#')
            continue;
        const bool is_in_tree = awaits_tree || massif.path.count;
        awaits_tree = false;
        /* Only a line that plainly ends a snapshot can do without its line end. */
        if (reader->input->lacks_line_end && !span_is(line, "heap_tree=empty") &&
            !(is_in_tree && span_ends_with(line, ")")))
            ok = reader_check_line_end(reader);
        else if (is_in_tree)
            ok = take_branch(&massif, line) || reader_fail_at_line(reader);
        else
            ok = take_setting(&massif, line, &awaits_tree);
    }
    ok = ok && conclude(&massif);
    VECTOR_RELEASE(massif.path);
    VECTOR_RELEASE(massif.stacks);
    VECTOR_RELEASE(massif.frames);
    return ok;
}

const struct format format_massif = {
    .name = "massif",
    .summary = "the heap snapshots of Valgrind's massif",
    .sniff = sniff_massif,
    .read = read_massif,
};
