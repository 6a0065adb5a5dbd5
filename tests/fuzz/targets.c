#include "tests/fuzz/targets.h"

#include "formats/ark/abc.h"
#include "formats/ark/zip.h"
#include "formats/expectations/parse.h"
#include "formats/firefox/sidecar.h"
#include "formats/io/decompress.h"
#include "formats/registry.h"
#include "tests/fuzz/viewer.h"
#include "tests/support/exercise.h"
#include "ui/config/config.h"

enum { LARGEST_ENTRY_BYTES = 1 << 20 };

static void run_format(const struct format *format, struct span bytes) {
    /* The registry shows a copy with room after it, where a read past the end would go unseen. */
    if (format->sniff)
        format->sniff(bytes, bytes.length % 2);
    if (!compression_detect(bytes)) /* which is left to "detect" */
        exercise_input(format->name, bytes);
}

static void run_detect(struct span bytes) {
    exercise_input(NULL, bytes);
}

static void run_abc(struct span bytes) {
    struct abc abc;
    struct error error = {""};
    if (!abc_parse(&abc, bytes, &error)) {
        REQUIRE(error.text[0]);
        return;
    }
    REQUIRE(abc_verify(&abc, &error) || error.text[0]);
    struct buffer name = {0};
    for (uint64_t offset = 0; offset <= bytes.length; offset++) {
        buffer_clear(&name);
        REQUIRE(abc_add_method_name(&abc, offset, &name) || !name.length);
    }
    buffer_release(&name);
}

static void run_zip(struct span bytes) {
    struct buffer entry = {0};
    struct error error = {""};
    zip_is_archive(bytes);
    REQUIRE(zip_extract(bytes, SPAN("classes.abc"), LARGEST_ENTRY_BYTES, &entry, &error) ||
            error.text[0]);
    REQUIRE(entry.length <= LARGEST_ENTRY_BYTES);
    buffer_release(&entry);
}

static void run_expectations(struct span bytes) {
    struct expectations expectations = {0};
    struct error error = {""};
    if (expectations_parse(bytes, &expectations, &error))
        expectations_release(&expectations);
    else
        REQUIRE(error.text[0] && !expectations.groups.count);
}

static void run_samply_names(struct span bytes) {
    struct builder *builder = builder_new();
    const uint32_t mapping = builder_add_mapping(
        builder, (struct mapping){
                     .debug_id = builder_add_text(builder, "e038bbaee77f60682921a6b025d552e10")});
    builder_add_frame(builder, (struct frame){.address = 16, .mapping = mapping});
    struct input *input = input_new(memory_stream_new(bytes));
    struct error error = {""};
    size_t named = 0;
    REQUIRE(samply_sidecar_apply(input, builder, &named, &error) ? named <= 1
                                                                 : error.text[0] && !named);
    input_free(input);
    builder_free(builder);
}

static bool is_command(struct span name) {
    return name.length > 1;
}

static void run_config(struct span bytes) {
    struct config config = {.is_command = is_command};
    config_parse(&config, "config", bytes);
    config_release(&config);
}

static const struct {
    const char *name;
    void (*run)(struct span bytes);
} others[] = {{"detect", run_detect},  {"abc", run_abc},
              {"zip", run_zip},        {"expectations", run_expectations},
              {"config", run_config},  {"keys", fuzz_keys},
              {"prompt", fuzz_prompt}, {"samply-names", run_samply_names}};

const char *fuzz_target_name(size_t index) {
    for (const struct format *const *format = all_formats; *format; format++, index--)
        if (!index)
            return (*format)->name;
    return index < COUNT_OF(others) ? others[index].name : NULL;
}

bool fuzz_target_run(const char *name, struct span bytes) {
    for (const struct format *const *format = all_formats; *format; format++) {
        if (strcmp((*format)->name, name) == 0) {
            run_format(*format, bytes);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcmp(others[i].name, name) == 0) {
            others[i].run(bytes);
            return true;
        }
    }
    return false;
}
