/* Writes a pprof file with one sample for each address on standard input, which are in hex and as
 * the binary was linked. The binary's addresses must equal its file offsets, as GNU ld has them. */
#include "workspace/save.h"

static struct profile *read_addresses(const char *binary, struct error *error) {
    struct profile *profile = profile_new();
    const uint32_t mapping =
        profile_add_mapping(profile, (struct mapping){.path = profile_add_text(profile, binary)});
    profile_add_type(profile, "samples", "count");
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        struct span text = span_of(line);
        struct frame frame = {.mapping = mapping};
        if (span_take_unsigned(&text, 16, &frame.address))
            profile_add_sample(profile,
                               profile_add_child(profile, 0, profile_add_frame(profile, frame)), 0,
                               NO_TIME, (int64_t[]){1}, error);
    }
    profile_finish(profile);
    return profile;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: bench_addresses BINARY <ADDRESSES >PPROF\n", stderr);
        return 2;
    }
    struct error error;
    struct run_set run_set = {0};
    struct indexed_profile *indexed = indexed_profile_new(read_addresses(argv[1], &error));
    run_set_add(&run_set, indexed, SIDE_BASE, NULL);
    struct analysis *analysis = analysis_new(&run_set, &(struct query){0}, &error);
    const struct save_request request = {.path = "-", .format = "pprof"};
    const bool ok = analysis && save_analysis(analysis, &request, &error);
    if (!ok)
        fprintf(stderr, "bench_addresses: %s\n", error.text);
    analysis_free(analysis);
    run_set_release(&run_set);
    indexed_profile_release(indexed);
    return ok ? 0 : 2;
}
