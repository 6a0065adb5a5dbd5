#include "tests/support/named_addresses.h"

#include "symbols/symbolize.h"

struct builder *asking_start(void) {
    struct builder *builder = builder_new();
    builder_add_counter(builder, "samples");
    builder_metadata(builder)->is_perf_recording = true;
    return builder;
}

static uint32_t add_optional(struct builder *builder, const char *text) {
    return text ? builder_add_text(builder, text) : 0;
}

void asking_add(struct builder *builder, const struct asked_mapping *mapping, uint64_t address,
                int64_t time_ns) {
    struct mapping whole = mapping->numbers;
    whole.path = add_optional(builder, mapping->path);
    whole.build_id = add_optional(builder, mapping->build_id);
    whole.symbols_path = add_optional(builder, mapping->symbols_path);
    const struct frame frame = {.address = address,
                                .mapping = builder_add_mapping(builder, whole),
                                .kind = (uint16_t)mapping->kind};
    struct error error;
    assert_true(builder_add_sample(builder,
                                   builder_add_child(builder, 0, builder_add_frame(builder, frame)),
                                   0, time_ns, (int64_t[]){1}, &error));
}

static void describe(const struct profile *profile, uint32_t node, struct buffer *out) {
    for (const char *separator = ""; node; node = profile->nodes.items[node].parent) {
        const struct frame *frame = profile_frame(profile, profile->nodes.items[node].frame);
        buffer_printf(out, "%s%s", separator,
                      frame->name ? profile_text(profile, frame->name) : "?");
        if (frame->line)
            buffer_printf(out, " %s:%d", span_basename(profile_string(profile, frame->file)).data,
                          frame->line);
        separator = " < ";
    }
    buffer_add_byte(out, '\n');
}

struct answers asking_finish(struct builder *builder, const char *folder) {
    string_vector folders = {0};
    if (folder)
        VECTOR_PUSH(folders, string_copy(scratch_path(folder)));
    struct error error;
    const struct profile *profile =
        builder_finish(symbolize_profile(builder, &folders, &(string_vector){0}, 0, &error));
    string_vector_release(&folders);
    assert_non_null(profile);
    struct buffer stacks = {0};
    struct buffer warnings = {0};
    for (size_t i = 0; i < profile->samples.count; i++)
        describe(profile, profile->samples.node[i], &stacks);
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_WARNING)
            buffer_printf(&warnings, "%s\n", profile_text(profile, profile->notes.items[i].text));
    profile_free(profile);
    return (struct answers){keep(buffer_detach(&stacks)), keep(buffer_detach(&warnings))};
}

struct answers ask_one(const struct asked_mapping *mapping, uint64_t address, const char *folder) {
    struct builder *builder = asking_start();
    asking_add(builder, mapping, address, 1);
    return asking_finish(builder, folder);
}

uint64_t address_by_nm(const char *file, const char *symbol) {
    const char *text = shell_ok(IN_SCRATCH "nm %s | awk '$3 == \"%s\" { print $1 }'", file, symbol);
    assert_true(*text);
    return strtoull(text, NULL, 16);
}

const char *build_id_by_readelf(const char *file) {
    return shell_ok(IN_SCRATCH "readelf -n %s | awk '/Build ID/ { printf \"%%s\", $3 }'", file);
}

struct asked_mapping mapping_of_whole(const char *file) {
    const uint64_t base = UINT64_C(0x7f0000000000);
    return (struct asked_mapping){.numbers = {.start = base, .limit = base + (1 << 28)},
                                  .path = scratch_path(file),
                                  .build_id = build_id_by_readelf(file)};
}
