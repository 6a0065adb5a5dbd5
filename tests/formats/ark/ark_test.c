/* The files are built here, byte by byte, from ArkCompiler's struct layouts. */
#include "formats/ark/abc.h"
#include "formats/ark/records.h"
#include "formats/ark/zip.h"
#include "formats/registry.h"
#include "tests/support/harness.h"

enum { KEY = 0x7f001000, TOTAL = 0x120, RUN = 0x1a0, ODD = 0x1b0, ABC_SIZE = 0x200 };
#define NAMED "Lshop/Main::run;Lshop/Cart::total 1\n"
#define UNNAMED "a.abc+0x1a0;a.abc+0x120 1\n"

static const struct ark_layout layouts[] = {{8, 16}, {8, 24}, {8, 40}, {4, 8}, {4, 12}, {4, 20}};

static void put(char *at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        at[i] = (char)(value >> 8 * i);
}

static void add(struct buffer *out, uint64_t value, size_t size) {
    put(buffer_reserve(out, size), value, size);
    buffer_set_length(out, out->length + size);
}

static struct span kept(struct buffer *bytes) {
    const size_t length = bytes->length;
    return (struct span){keep(buffer_detach(bytes)), length};
}

static void put_string(char *at, const char *text) {
    *at = (char)(strlen(text) * 2 + 1);
    memcpy(at + 1, text, strlen(text) + 1);
}

static uint32_t adler32(struct span bytes) {
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        low = (low + (unsigned char)bytes.data[i]) % 65521;
        high = (high + low) % 65521;
    }
    return high << 16 | low;
}

/* `version` has its first byte lowest. The methods lie in the second of two regions. */
static struct span abc_file(uint32_t version, size_t header_size) {
    enum { REGIONS = 0x50, CLASSES = 0xa0, CART = 0xb0, MAIN = 0xc0, NAMES = 0xd0 };
    char *file = keep(allocate_zeroed(ABC_SIZE, 1));
    memcpy(file, "PANDA", sizeof "PANDA");
    put(file + 12, version, 4);
    put(file + 16, ABC_SIZE, 4);
    put(file + header_size - 8, 2, 4);
    put(file + header_size - 4, REGIONS, 4);
    const uint32_t regions[] = {0x48, 0x100, [10] = 0x100, ABC_SIZE, 3, CLASSES};
    for (size_t i = 0; i < COUNT_OF(regions); i++)
        put(file + REGIONS + 4 * i, regions[i], 4);
    put(file + CLASSES, 7, 4); /* a primitive type */
    put(file + CLASSES + 4, CART, 4);
    put(file + CLASSES + 8, MAIN, 4);
    put_string(file + CART, "Lshop/Cart;");
    put_string(file + MAIN, "Lshop/Main;");
    put_string(file + NAMES, "total");
    put_string(file + NAMES + 8, "run");
    put_string(file + NAMES + 16, "\xc3\xa9\xed\xa0\xbd\xed\xb8\x80\xc0\x80");
    put(file + TOTAL, 1 | (uint64_t)NAMES << 32, 8);
    put(file + RUN, 2 | (uint64_t)(NAMES + 8) << 32, 8);
    put(file + ODD, 2 | (uint64_t)(NAMES + 16) << 32, 8);
    put(file + 8, adler32((struct span){file + 12, ABC_SIZE - 12}), 4);
    return (struct span){file, ABC_SIZE};
}

static struct span usual_abc(void) {
    return abc_file(0x05000000, 64);
}

static void add_module(struct buffer *out, struct ark_layout layout, uint64_t key,
                       const char *path) {
    add(out, UINT32_MAX, layout.pointer_size);
    add(out, key, layout.pointer_size);
    add(out, adler32(span_from(usual_abc(), 12)), 4);
    add(out, strlen(path), layout.pointer_size);
    buffer_add_text(out, path);
}

/* `frames` is leaf first. What follows a frame's key is noise, as in memory. */
static void add_sample(struct buffer *out, struct ark_layout layout, uint32_t thread,
                       enum ark_status status, const struct ark_frame *frames, size_t depth) {
    uint64_t noise = out->length + 1;
    add(out, thread, 4);
    add(out, status, 4);
    add(out, depth, layout.pointer_size);
    for (size_t i = 0; i < depth; i++) {
        add(out, frames[i].offset, layout.pointer_size);
        add(out, frames[i].key, layout.pointer_size);
        for (size_t size = 2 * layout.pointer_size; size < layout.frame_size; size += 4)
            add(out, random_next(&noise) % 3 ? random_next(&noise) : 0, 4);
    }
}

static const struct ark_frame run_total[] = {{TOTAL, KEY}, {RUN, KEY}};

static struct span one_sample(const char *module_path) {
    struct buffer out = {0};
    add_module(&out, layouts[0], KEY, module_path);
    add_sample(&out, layouts[0], 7, ARK_RUNNING, run_total, 2);
    return kept(&out);
}

static struct outcome fold(struct span file, const char *options) {
    return shell("profview convert %s --to folded %s | LC_ALL=C sort", scratch_file("a.aspt", file),
                 options);
}

TEST(the_worked_example) {
    const struct outcome outcome = fold(
        SPAN("\xff\xff\xff\xff\0\0\0\0\0\x10\0\0\0\0\0\0\x78\x56\x34\x12\x06\0\0\0\0\0\0\0/a.abc"
             "\x07\0\0\0\x01\0\0\0\x02\0\0\0\0\0\0\0"
             "\x20\x01\0\0\0\0\0\0\0\x10\0\0\0\0\0\0\xa0\x01\0\0\0\0\0\0\0\x10\0\0\0\0\0\0"),
        "--group-by thread,status");
    assert_string_equal(outcome.out, "thread=7;status=running;" UNNAMED);
    assert_contains(outcome.err, "no names for module /a.abc: not found");
}

TEST(all_six_layouts_read_alike) {
    const char *module = scratch_file("a.abc", usual_abc());
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct buffer out = {0};
        add_sample(&out, layouts[i], 7, ARK_RUNNING, run_total, 2); /* before its module */
        add_module(&out, layouts[i], KEY, module);
        add_module(&out, layouts[i], KEY, "/second/record/of/the/key.abc");
        add_sample(&out, layouts[i], 7, ARK_RUNNING,
                   (const struct ark_frame[]){{1, 1}, {TOTAL, KEY}, {RUN, KEY}}, 3);
        add_sample(&out, layouts[i], 8, ARK_SUSPENDED,
                   (const struct ark_frame[]){{9, 2}, {RUN, KEY}}, 2);
        const struct outcome outcome = fold(kept(&out), "--group-by thread,status");
        assert_string_equal(outcome.out,
                            "thread=7;status=running;Lshop/Main::run;Lshop/Cart::total 2\n"
                            "thread=8;status=suspended;Lshop/Main::run;[dynamic frame] 1\n");
        assert_string_equal(outcome.err, "");
    }
}

static struct span random_file(struct ark_layout layout, bool has_module, size_t samples,
                               uint64_t *seed) {
    struct buffer out = {0};
    if (has_module)
        add_module(&out, layout, KEY, "/data/a.abc");
    for (size_t i = 0; i < samples; i++) {
        struct ark_frame frames[ARK_DEEPEST_STACK];
        const size_t depth =
            1 + random_next(seed) % (random_next(seed) % 4 ? 6 : ARK_DEEPEST_STACK);
        for (size_t j = 0; j < depth; j++)
            frames[j] = (struct ark_frame){0x100 + random_next(seed) % 0x100, KEY};
        add_sample(&out, layout, 1 + (uint32_t)(random_next(seed) % 5000), ARK_RUNNING, frames,
                   depth);
    }
    return kept(&out);
}

TEST(the_layout_is_detected_in_whole_and_cut_files) {
    uint64_t seed = 1;
    for (size_t round = 0; round < 3000; round++) {
        const struct ark_layout layout = layouts[round % COUNT_OF(layouts)];
        const bool is_cut = random_next(&seed) % 2;
        const bool has_module = random_next(&seed) % 2;
        struct span file =
            random_file(layout, has_module, (is_cut ? 4U : 1U) + random_next(&seed) % 5, &seed);
        file.length -= is_cut ? 1 + random_next(&seed) % 16 : 0;
        const struct ark_fit fit = ark_detect_layout(file, true);
        assert_int_equal(fit.rival.pointer_size, 0);
        assert_int_equal(fit.layout.pointer_size, layout.pointer_size);
        assert_int_equal(fit.layout.frame_size, layout.frame_size);
    }
}

TEST(a_file_longer_than_the_detection_window) {
    uint64_t seed = 2;
    assert_string_equal(
        shell_ok("gzip -1 < %s | profview top --period 500us --format json | jq .total",
                 scratch_file("long.aspt", random_file(layouts[2], false, 4000, &seed))),
        "2000000000\n");
}

TEST(the_layout_can_be_given) {
    const struct span file = one_sample("/a.abc");
    assert_string_equal(fold(file, "--ark-layout 8x16").out, UNNAMED);
    assert_refused(fold(file, "--ark-layout 4x8"), "byte 0: no record of the layout 4x8");
    assert_refused(fold(file, "--ark-layout 8x8"), "8x16, 8x24, 8x40, 4x8, 4x12 or 4x20");
}

TEST(a_cut_last_record_keeps_the_rest) {
    struct buffer out = {0};
    buffer_add(&out, one_sample("/a.abc"));
    add_sample(&out, layouts[0], 7, ARK_RUNNING, run_total, 2);
    const struct span file = kept(&out);
    for (size_t lost = 1; lost < 48; lost += 5) {
        const struct outcome outcome = fold(span_head(file, file.length - lost), "");
        assert_string_equal(outcome.out, UNNAMED);
        assert_contains(outcome.err, "byte 82: the input looks cut short");
    }
    assert_refused(shell("profview top --strict $SCRATCH/a.aspt"), "byte 82");
    assert_refused(shell("profview check check/example.json $SCRATCH/a.aspt"), "damaged");
}

TEST(zeroes_are_not_samples) {
    scratch_file("a.aspt", one_sample("/a.abc"));
    assert_refused(shell("head -c 4096 /dev/zero | cat $SCRATCH/a.aspt - | profview top"),
                   "byte 82: no record of the layout 8x16");
}

TEST(stacks_of_a_hundred_frames_are_reported_as_cut) {
    struct ark_frame frames[ARK_DEEPEST_STACK];
    for (size_t i = 0; i < ARK_DEEPEST_STACK; i++)
        frames[i] = run_total[0];
    struct buffer out = {0};
    buffer_add(&out, one_sample("/a.abc"));
    add_sample(&out, layouts[0], 7, ARK_RUNNING, frames, ARK_DEEPEST_STACK);
    assert_contains(fold(kept(&out), "").err, "in stacks cut at 100 frames");
}

TEST(method_names_in_every_version) {
    const struct span files[] = {usual_abc(), abc_file(0x06000000, 72), abc_file(0x07000100, 72),
                                 abc_file(24, 60)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct abc abc;
        struct error error;
        struct buffer name = {0};
        assert_true(abc_parse(&abc, files[i], &error) && abc_verify(&abc, &error));
        assert_true(abc_add_method_name(&abc, TOTAL, &name));
        assert_false(abc_add_method_name(&abc, 0x130, &name));
        assert_false(abc_add_method_name(&abc, UINT64_MAX, &name));
        assert_true(abc_add_method_name(&abc, ODD, &name));
        assert_true(
            span_equals(kept(&name), SPAN("Lshop/Cart::totalLshop/Main::é\xf0\x9f\x98\x80\0")));
    }
}

TEST(modules_are_found_by_checksum_under_symbol_folders) {
    const struct span file = one_sample("/device/app/a.abc");
    shell_ok("mkdir -p $SCRATCH/old $SCRATCH/new/app $SCRATCH/bad");
    scratch_file("old/a.abc", abc_file(0x06000000, 72));
    scratch_file("new/app/a.abc", usual_abc());
    shell_ok("sed s/total/tutal/ $SCRATCH/new/app/a.abc > $SCRATCH/bad/a.abc");
    assert_string_equal(fold(file, "--symbols $SCRATCH/old --symbols $SCRATCH/new").out, NAMED);
    const struct outcome stale = fold(file, "--symbols $SCRATCH/old");
    assert_string_equal(stale.out, UNNAMED);
    assert_contains(stale.err, "old/a.abc: it is another build");
    assert_contains(fold(file, "--symbols $SCRATCH/bad").err, "it is corrupt");
}

TEST(a_module_that_is_a_pipe_is_not_opened) {
    shell_ok("mkdir $SCRATCH/pipe && mkfifo $SCRATCH/pipe/a.abc");
    assert_string_equal(fold(one_sample(scratch_path("pipe/a.abc")), "").out, UNNAMED);
}

TEST(unnamed_modules_stay_apart) {
    struct buffer out = {0};
    add_module(&out, layouts[0], 16, "/x/a.abc");
    add_module(&out, layouts[0], 32, "/y/a.abc");
    add_sample(&out, layouts[0], 7, ARK_RUNNING,
               (const struct ark_frame[]){{RUN, 16}, {RUN, 32}, {RUN, 48}}, 3);
    const struct outcome outcome = fold(kept(&out), "");
    assert_string_equal(outcome.out, "[module 0x30]+0x1a0;/y/a.abc+0x1a0;/x/a.abc+0x1a0 1\n");
    assert_contains(outcome.err, "no record of");
}

static void make_archives(void) {
    scratch_file("classes.abc", usual_abc());
    shell_ok("cd $SCRATCH && mkdir -p ets && cp classes.abc ets/x.abc && rm -f *.zip && "
             "zip -q9 app.zip classes.abc ets/x.abc && zip -q0 stored.zip classes.abc && "
             "zip -qP secret locked.zip classes.abc && zip -q -fz large.zip classes.abc");
}

TEST(modules_in_zip_archives) {
    make_archives();
    assert_string_equal(fold(one_sample(scratch_path("app.zip")), "").out, NAMED);
    assert_string_equal(fold(one_sample(scratch_path("stored.zip")), "").out, NAMED);
    assert_string_equal(fold(one_sample(scratch_path("app.zip!/ets/x.abc")), "").out, NAMED);
    assert_string_equal(fold(one_sample("/device/gone.zip!/ets/x.abc"), "--symbols $SCRATCH").out,
                        NAMED);
    assert_contains(fold(one_sample(scratch_path("app.zip!/y.abc")), "").err, "no entry y.abc");
    assert_contains(fold(one_sample(scratch_path("locked.zip")), "").err, "encrypted");
    assert_contains(fold(one_sample(scratch_path("large.zip")), "").err, "Zip64");
}

/* In memory of its own, so that a sanitizer sees a read past the end. The caller frees it. */
static struct span damage(struct span bytes, uint64_t *seed) {
    const size_t length =
        random_next(seed) % 4 ? bytes.length : 1 + random_next(seed) % bytes.length;
    char *copy = memcpy(allocate(length, 1), bytes.data, length);
    for (uint64_t flips = random_next(seed) % 6; flips; flips--)
        copy[random_next(seed) % length] = (char)random_next(seed);
    return (struct span){copy, length};
}

TEST(damaged_bytes_give_a_result_or_a_cause) {
    make_archives();
    uint64_t seed = 3;
    const struct span sources[] = {usual_abc(), read_whole_file(scratch_path("app.zip")),
                                   random_file(layouts[1], true, 5, &seed)};
    struct load_monitor monitor = {0};
    for (size_t round = 0; round < 6000; round++) {
        const struct span bytes = damage(sources[round % 3], &seed);
        struct error error = {""};
        struct buffer out = {0};
        struct abc abc;
        const struct profile *profile =
            round % 3 == 2 ? builder_finish(registry_read(memory_stream_new(bytes),
                                                          &(struct read_options){.format = "ark"},
                                                          &monitor, &error))
                           : NULL;
        const bool is_module = round % 3 == 0 && abc_parse(&abc, bytes, &error);
        for (uint64_t offset = 0; is_module && offset < ABC_SIZE + 8; offset++)
            abc_add_method_name(&abc, offset, &out);
        const bool is_entry =
            round % 3 == 1 && zip_extract(bytes, SPAN("ets/x.abc"), 1 << 20, &out, &error);
        assert_true(profile || is_module || is_entry || error.text[0]);
        profile_free(profile);
        buffer_release(&out);
        free((char *)bytes.data);
    }
}

TEST(the_converters_text) {
    assert_string_equal(
        fold(SPAN("thread_id = 7; status = active; Lshop/Main::run; Lshop/Cart::total; 12\n"
                  "thread_id = 7; status = suspended; 3\r\n"
                  "thread_id = 7; status = active; Lshop/Main::run; Lshop/Cart::total; 1\n"),
             "--group-by thread,status")
            .out,
        "thread=7;status=running;Lshop/Main::run;Lshop/Cart::total 13\n"
        "thread=7;status=suspended;[no stack] 3\n");
    scratch_file("merged.csv", SPAN("3\nLshop/Main::run; System_Frame; 2\n"));
    assert_string_equal(shell_ok("profview top $SCRATCH/merged.csv --format json | jq -c '[.type, "
                                 ".total, .rows[].name]'"),
                        "[\"samples\",5,\"System_Frame\",\"Lshop/Main::run\"]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worked_example),
        cmocka_unit_test(all_six_layouts_read_alike),
        cmocka_unit_test(the_layout_is_detected_in_whole_and_cut_files),
        cmocka_unit_test(a_file_longer_than_the_detection_window),
        cmocka_unit_test(the_layout_can_be_given),
        cmocka_unit_test(a_cut_last_record_keeps_the_rest),
        cmocka_unit_test(zeroes_are_not_samples),
        cmocka_unit_test(stacks_of_a_hundred_frames_are_reported_as_cut),
        cmocka_unit_test(method_names_in_every_version),
        cmocka_unit_test(modules_are_found_by_checksum_under_symbol_folders),
        cmocka_unit_test(a_module_that_is_a_pipe_is_not_opened),
        cmocka_unit_test(unnamed_modules_stay_apart),
        cmocka_unit_test(modules_in_zip_archives),
        cmocka_unit_test(damaged_bytes_give_a_result_or_a_cause),
        cmocka_unit_test(the_converters_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
