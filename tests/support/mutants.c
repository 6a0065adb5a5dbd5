#include "tests/support/mutants.h"

#include "formats/registry.h"
#include "tests/support/harness.h"

static void check_consistent(const struct profile *profile) {
    for (size_t i = 1; i < profile->nodes.count; i++) {
        assert_true(profile->nodes.items[i].parent < i);
        assert_true(profile->nodes.items[i].frame < intern_count(&profile->frames));
    }
    for (size_t i = 0; i < profile->samples.count; i++)
        assert_true(profile->samples.node[i] < profile->nodes.count);
    for (uint32_t type = 0; type < profile->types.count; type++) {
        int64_t total = 0;
        for (size_t i = 0; i < profile->samples.count; i++)
            total += magnitude(profile_values(profile, type)[i]);
        assert_int_equal(total, profile->types.items[type].total);
    }
}

static bool loads(const char *format, struct span bytes) {
    struct watch watch;
    struct error error = {""};
    watch_init(&watch);
    struct profile *profile = registry_read(
        memory_stream_new(bytes), &(struct read_options){.format = format}, &watch, &error);
    watch_release(&watch);
    if (!profile) {
        assert_string_not_equal(error.text, "");
        return false;
    }
    check_consistent(profile);
    profile_free(profile);
    return true;
}

size_t load_mutants(const char *format, struct span original, size_t rounds) {
    assert_true(loads(format, original));
    uint64_t seed = 1;
    size_t refused = 0;
    char *copy = keep(allocate(original.length, 1));
    for (size_t round = 0; round < rounds; round++) {
        memcpy(copy, original.data, original.length);
        const size_t length = round % 8 ? original.length : random_next(&seed) % original.length;
        /* A byte from elsewhere in the file is more often accepted, and so gets further. */
        for (size_t changes = round % 4; changes; changes--) {
            const uint64_t choice = random_next(&seed);
            copy[random_next(&seed) % original.length] =
                (char)(choice % 2 ? (char)(choice >> 8)
                                  : original.data[choice / 2 % original.length]);
        }
        refused += !loads(format, (struct span){copy, length});
    }
    return refused;
}
