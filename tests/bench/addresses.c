/* Writes a pprof file with one sample for each address on standard input, which are in hex and as
 * the binary was linked. The binary's addresses must equal its file offsets, as GNU ld has them. */
#include "workspace/save.h"

static struct builder *read_addresses(const char *binary, struct error *error) {
    struct builder *builder = builder_new();
    const uint32_t mapping =
        builder_add_mapping(builder, (struct mapping){.path = builder_add_text(builder, binary)});
    builder_add_type(builder, "samples", "count");
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        struct span text = span_of(line);
        struct frame frame = {.mapping = mapping};
        if (span_take_unsigned(&text, 16, &frame.address))
            builder_add_sample(builder,
                               builder_add_child(builder, 0, builder_add_frame(builder, frame)), 0,
                               NO_TIME, (int64_t[]){1}, error);
    }
    return builder;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: bench_addresses BINARY <ADDRESSES >PPROF\n", stderr);
        return 2;
    }
    struct error error;
    struct run_set run_set = {0};
    const struct indexed_profile *indexed = indexed_profile_new(read_addresses(argv[1], &error));
    run_set_add(&run_set, indexed, SIDE_BASE, NULL);
    const struct analysis *analysis = analysis_new(&run_set, &(struct query){0}, &error);
    const struct save_request request = {.path = "-", .format = "pprof"};
    const bool ok = analysis && save_analysis(analysis, &request, &error);
    if (!ok)
        fprintf(stderr, "bench_addresses: %s\n", error.text);
    analysis_free(analysis);
    run_set_release(&run_set);
    indexed_profile_release(indexed);
    return ok ? 0 : 2;
}
