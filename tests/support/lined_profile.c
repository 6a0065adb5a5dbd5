#include "tests/support/lined_profile.h"

#include "tests/support/harness.h"
#include "workspace/save.h"

void write_lined_profile(const char *name, const char *file, int32_t start_line,
                         const char *stacks) {
    struct builder *builder = builder_new();
    struct error error;
    builder_add_type(builder, "samples", "count");
    for (struct span rest = span_of(stacks); rest.length;) {
        struct span line = span_take_until(&rest, '\n');
        uint64_t weight = 0;
        uint32_t node = 0;
        assert_true(span_take_unsigned(&line, 10, &weight));
        while (line.length) {
            struct span word = span_take_word(&line);
            struct frame frame = {.file = builder_add_text(builder, file),
                                  .start_line = start_line};
            uint64_t number = 0;
            frame.inlined = span_take_prefix(&word, "+");
            frame.name = builder_add_string(builder, span_take_until(&word, ':'));
            assert_true(span_take_unsigned(&word, 10, &number));
            frame.line = (int32_t)number;
            if (span_take_prefix(&word, ":") && span_take_unsigned(&word, 10, &number))
                frame.start_line = (int32_t)number;
            node = builder_add_child(builder, node, builder_add_frame(builder, frame));
        }
        assert_true(
            builder_add_sample(builder, node, 0, NO_TIME, (int64_t[]){(int64_t)weight}, &error));
    }
    const struct indexed_profile *indexed = indexed_profile_new(builder);
    struct run_set run_set = {0};
    run_set_add(&run_set, indexed, SIDE_BASE, NULL);
    indexed_profile_release(indexed);
    const struct analysis *analysis = analysis_new(&run_set, &(struct query){0}, &error);
    run_set_release(&run_set);
    assert_true(save_analysis(
        analysis, &(struct save_request){scratch_path(name), "pprof", .overwrite = true}, &error));
    analysis_free(analysis);
}
