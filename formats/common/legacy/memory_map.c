#include "formats/common/legacy/memory_map.h"

#include "formats/common/scan.h"

enum { MOST_VARIABLES = 16 };

struct variable {
    uint32_t name, value;
};

struct memory_map {
    struct builder *builder;
    VECTOR(struct mapping) mappings;
    id_vector placed_frames; /* by frame: the same with its mapping, or 0 */
    struct variable variables[MOST_VARIABLES];
    size_t variable_count;
};

bool memory_map_starts(struct span line) {
    return span_is(line, "MAPPED_LIBRARIES:") || span_is(line, "--- Memory map: ---");
}

/* After a line "build=/a/b", a path may start with "$build". */
static uint32_t add_path(const struct memory_map *map, struct span path) {
    struct buffer expanded = {0};
    for (size_t i = map->variable_count; i-- && span_starts_with(path, "$");) {
        struct span rest = span_from(path, 1);
        if (span_take_prefix(&rest, builder_text(map->builder, map->variables[i].name))) {
            buffer_add(&expanded, builder_string(map->builder, map->variables[i].value));
            path = rest;
            break;
        }
    }
    buffer_add(&expanded, path);
    const uint32_t id = builder_add_string(map->builder, buffer_span(&expanded));
    buffer_release(&expanded);
    return id;
}

static bool is_permissions(struct span word) {
    return word.length == 4 && (word.data[0] == 'r' || word.data[0] == '-') &&
           (word.data[3] == 'p' || word.data[3] == 's');
}

/* What follows the range: as in /proc/PID/maps, or "path (@offset) build-id". False unless it is
 * code. */
static bool parse_details(const struct memory_map *map, struct span rest, struct mapping *mapping) {
    struct span word = span_take_word(&rest);
    if (is_permissions(word)) {
        struct span offset = span_take_word(&rest);
        span_take_unsigned(&offset, 16, &mapping->file_offset);
        span_take_word(&rest); /* the device */
        span_take_word(&rest); /* the inode */
        mapping->path = add_path(map, span_trim(rest));
        return word.data[2] == 'x';
    }
    mapping->path = add_path(map, word);
    if (scan_token(&rest, "(@") && span_take_unsigned(&rest, 16, &mapping->file_offset))
        span_take_prefix(&rest, ")");
    mapping->build_id = builder_add_string(map->builder, span_take_word(&rest));
    return true;
}

static bool take_bound(struct span *rest, uint64_t *address) {
    span_take_prefix(rest, "0x");
    return span_take_unsigned(rest, 16, address);
}

static void take_line(struct memory_map *map, struct span line) {
    struct mapping mapping = {0};
    struct span rest = line;
    if (take_bound(&rest, &mapping.start) && span_take_prefix(&rest, "-") &&
        take_bound(&rest, &mapping.limit)) {
        span_take_prefix(&rest, ":");
        if (parse_details(map, rest, &mapping))
            VECTOR_PUSH(map->mappings, mapping);
    } else if (span_find(line, '=') != SPAN_NOT_FOUND && map->variable_count < MOST_VARIABLES) {
        struct variable *variable = &map->variables[map->variable_count++];
        variable->name = builder_add_string(map->builder, span_trim(span_take_until(&line, '=')));
        variable->value = builder_add_string(map->builder, span_trim(line));
    }
}

/* As in pprof, the first mapping is the main program's. */
static void add_main_program(const struct memory_map *map) {
    for (size_t i = 0; i < map->mappings.count; i++) {
        const struct span file =
            span_basename(builder_string(map->builder, map->mappings.items[i].path));
        if (file.length && file.data[0] != '[' && !span_ends_with(file, ".so") &&
            span_find_text(file, ".so.") == SPAN_NOT_FOUND) {
            builder_add_mapping(map->builder, map->mappings.items[i]);
            return;
        }
    }
}

static int compare_starts(const void *left, const void *right) {
    return COMPARE(((const struct mapping *)left)->start, ((const struct mapping *)right)->start);
}

static struct mapping mapping_of(const struct memory_map *map, uint64_t address) {
    size_t low = 0;
    for (size_t high = map->mappings.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (map->mappings.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address < map->mappings.items[low - 1].limit
               ? map->mappings.items[low - 1]
               : (struct mapping){.limit = UINT64_MAX};
}

static uint32_t place_frame(void *context, uint32_t id) {
    struct memory_map *map = context;
    uint32_t *placed = id_vector_slot(&map->placed_frames, id);
    if (!*placed) {
        struct frame frame = *profile_frame(builder_profile(map->builder), id);
        frame.mapping = builder_add_mapping(map->builder, mapping_of(map, frame.address));
        *placed = builder_add_frame(map->builder, frame);
    }
    return *placed;
}

/* A CPU profile starts with a word of zero. */
static bool starts_profile(struct span line) {
    return span_starts_with(line, "heap profile:") || span_starts_with(line, "heap_v2/") ||
           span_is(line, "--- symbol") || (line.length && !line.data[0]);
}

bool memory_map_read(struct reader *reader) {
    struct memory_map map = {.builder = reader->builder};
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);) {
        line = span_trim(line);
        if (starts_profile(line)) {
            ok = reader_skip_line(
                reader, "another profile starts here, and is left out; give each its own file");
            break;
        }
        /* A name such as "[vsyscall]" is all there. */
        ok = span_ends_with(line, "]") || reader_check_line_end(reader);
        take_line(&map, line);
    }
    add_main_program(&map);
    VECTOR_SORT(map.mappings, compare_starts);
    builder_replace_frames(map.builder, place_frame, &map);
    VECTOR_RELEASE(map.placed_frames);
    VECTOR_RELEASE(map.mappings);
    return ok;
}
