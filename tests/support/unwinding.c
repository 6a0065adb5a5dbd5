#include "tests/support/unwinding.h"

#include "tests/support/harness.h"

#include <inttypes.h>

void unwinding_map(struct unwinding *unwinding, struct mapping mapping, const char *path,
                   const char *build_id) {
    if (!unwinding->builder) {
        unwinding->builder = builder_new();
        builder_metadata(unwinding->builder)->is_perf_recording = true;
    }
    if (!build_id)
        build_id = shell_ok("readelf -n '%s' | awk '/Build ID/ { printf \"%%s\", $NF }'", path);
    mapping.path = builder_add_text(unwinding->builder, path);
    mapping.build_id = builder_add_text(unwinding->builder, build_id);
    VECTOR_PUSH(unwinding->mappings, mapping);
}

static const struct mapping *find_mapping(const void *context, const struct stack_copy *copy,
                                          uint64_t address) {
    (void)copy;
    const struct unwinding *unwinding = context;
    for (size_t i = 0; i < unwinding->mappings.count; i++)
        if (address >= unwinding->mappings.items[i].start &&
            address < unwinding->mappings.items[i].limit)
            return &unwinding->mappings.items[i];
    return NULL;
}

void unwinding_run(struct unwinding *unwinding, struct stack_copy *copies, size_t count) {
    if (!unwinding->unwinder)
        unwinding->unwinder = unwinder_new(&unwinding->folders, &unwinding->binaries, 0);
    const struct unwind_batch batch = {span_of(unwinding->architecture),
                                       copies,
                                       count,
                                       unwinding->builder,
                                       find_mapping,
                                       unwinding};
    struct error error;
    assert_true(unwinding->unwinder->unwind(unwinding->unwinder, &batch, &error));
}

const char *unwinding_remarks(const struct unwinding *unwinding) {
    const struct profile *profile = builder_profile(unwinding->builder);
    struct buffer text = {0};
    buffer_add_text(&text, profile_text(profile, profile->meta.cure_for_cuts));
    for (size_t i = 0; i < profile->notes.count; i++)
        buffer_printf(&text, "\n%s", profile_text(profile, profile->notes.items[i].text));
    return keep(buffer_detach(&text));
}

void unwinding_release(struct unwinding *unwinding) {
    unwinder_free(unwinding->unwinder);
    builder_free(unwinding->builder);
    string_vector_release(&unwinding->folders);
    string_vector_release(&unwinding->binaries);
    VECTOR_RELEASE(unwinding->mappings);
}

char *chain_format(const uint64_t *addresses, size_t depth, bool is_cut) {
    struct buffer text = {0};
    for (size_t i = 0; i < depth; i++)
        buffer_printf(&text, "%s%" PRIx64, i ? " " : "", addresses[i]);
    buffer_add_text(&text, is_cut ? " cut" : "");
    return buffer_detach(&text);
}
