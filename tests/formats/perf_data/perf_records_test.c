/* Constructed recordings, whose right values follow from how they were built. */
#include "tests/support/perf_recording.h"
#include "workspace/load.h"

#include <inttypes.h>

#define CLOCK                                                                                      \
    { "cpu-clock", .type = 1 }
#define KERNEL UINT64_C(0xffffffff81000000)

enum { SAMPLE = 9, SWITCH = 14, ROUND = 68, LEAVING = 1 << 13, RECORDS_SWITCHES = 26 };

/* Process 10, "shop", has /shop at 0x1000. */
static void begin(struct recording *recording) {
    recording->pid = recording->tid = UINT32_MAX;
    recording_map(recording, KERNEL, 0x1000, KERNEL, "[kernel.kallsyms]_text");
    recording->pid = recording->tid = 10;
    recording_name(recording, "shop");
    recording_map(recording, 0x1000, 0x1000, 0, "/shop");
    recording->time = 100;
}

static const struct profile *load(const char *path) {
    struct error error;
    const struct profile *profile = builder_finish(load_input(
        path, &(struct load_options){.no_symbolize = true}, &(struct load_monitor){0}, &error));
    if (!profile)
        fail_msg("%s", error.text);
    return profile;
}

/* Each frame is its name, or else its binary and its offset there. Leaf first. */
static void add_stack(const struct profile *profile, uint32_t node, struct buffer *out) {
    for (; node; node = profile->nodes.items[node].parent) {
        const struct frame *frame = profile_frame(profile, profile->nodes.items[node].frame);
        const struct mapping *mapping = profile_mapping(profile, frame->mapping);
        const bool is_kernel = frame->kind == FRAME_KERNEL;
        if (frame->name)
            buffer_printf(out, " %s", profile_text(profile, frame->name));
        else
            buffer_printf(out, " %s+%" PRIx64,
                          is_kernel ? "k" : profile_text(profile, mapping->path),
                          frame->address - mapping->start + (is_kernel ? 0 : mapping->file_offset));
    }
}

/* A line for each sample that has a value of the type, in the order in which they were applied. */
static const char *samples_of(const char *path, const char *type_name) {
    const struct profile *profile = load(path);
    const uint32_t type = profile_find_type(profile, type_name);
    struct buffer out = {0};
    for (size_t i = 0; type != NO_TYPE && i < profile->samples.count; i++) {
        if (!profile_values(profile, type)[i])
            continue;
        buffer_printf(&out, "%" PRId64, profile_values(profile, type)[i]);
        add_stack(profile, profile->samples.node[i], &out);
        buffer_add_byte(&out, '\n');
    }
    profile_free(profile);
    return keep(buffer_detach(&out));
}

static const char *label_totals(const char *path, const char *key) {
    return shell_ok(
        "profview labels --format tsv '%s' | awk -F'\\t' '$1 == \"%s\" { print $2, $3 }' | sort",
        path, key);
}

TEST(both_byte_orders_and_both_layouts_read_alike) {
    for (int kind = 0; kind < 4; kind++) {
        struct recording r = {
            .is_big_endian = kind % 2,
            .events = {{"cycles:u", .flag = 5}, {"faults", .type = 1, .config = 2}}};
        begin(&r);
        recording_begin_sample(
            &r, KERNEL + 8, 7,
            WORDS(KERNEL_PART, KERNEL + 8, KERNEL + 0x21, USER_PART, 0x1030, 0x1041));
        recording_end_record(&r, SAMPLE, IN_KERNEL);
        r.event = 1;
        recording_sample(&r, 3, WORDS(0x1050));
        const char *path = kind < 2 ? recording_as_file(&r, "a") : recording_as_pipe(&r, "a");
        assert_string_equal(samples_of(path, "cycles"), "7 k+8 k+20 /shop+30 /shop+40\n");
        assert_string_equal(samples_of(path, "faults"), "3 /shop+50\n");
        assert_string_equal(label_totals(path, "comm"), "shop 7\n");
    }
}

TEST(records_apply_in_order_of_time_across_rounds) {
    struct recording r = {.events = {CLOCK}};
    begin(&r);
    r.time = 300;
    recording_sample(&r, 3, WORDS(0x5010));
    recording_end_record(&r, ROUND, 0);
    r.time = 250; /* from a buffer that was copied out just before this came */
    recording_map(&r, 0x5000, 0x1000, 0, "/silver.so");
    r.time = 200;
    recording_sample(&r, 2, WORDS(0x5010));
    r.time = 150;
    recording_map(&r, 0x5000, 0x1000, 0, "/gold.so");
    recording_end_record(&r, ROUND, 0);
    assert_string_equal(samples_of(recording_as_file(&r, "a"), "cpu-clock"),
                        "2 /gold.so+10\n3 /silver.so+10\n");
}

TEST(a_mapping_splits_what_it_overlaps) {
    struct recording r = {.events = {CLOCK}};
    begin(&r);
    recording_map(&r, 0x10000, 0x3000, 0x4000, "/wide");
    recording_map(&r, 0x11000, 0x1000, 0, "//anon");
    recording_sample(&r, 1, WORDS(0x10008, 0x11009, 0x12009, 0x11000, 0x13001));
    assert_string_equal(samples_of(recording_as_file(&r, "a"), "cpu-clock"),
                        "1 /wide+4008 /tmp/perf-10.map+11008 /wide+6008 /wide+4fff +13001\n");
}

TEST(children_get_a_copy_and_threads_share) {
    struct recording r = {.events = {CLOCK}};
    begin(&r);
    r.pid = r.tid = 20;
    recording_fork(&r, 10, 10);
    r.pid = 10;
    r.tid = 11;
    recording_fork(&r, 10, 10);
    recording_map(&r, 0x5000, 0x1000, 0, "/late.so");
    r.tid = 10;
    recording_sample(&r, 1, WORDS(0x5001, 0x1002));
    r.pid = r.tid = 20;
    recording_sample(&r, 2, WORDS(0x5001, 0x1002));
    recording_name(&r, "clerk");
    recording_map(&r, 0x1000, 0x1000, 0, "/clerk");
    recording_sample(&r, 4, WORDS(0x1001));
    recording_fork(&r, 10, 11); /* the number is used again */
    recording_sample(&r, 8, WORDS(0x5001, 0x1002));
    r.pid = r.tid = 30;
    recording_sample(&r, 16, WORDS(0x1001));
    const char *path = recording_as_file(&r, "a");
    assert_string_equal(
        samples_of(path, "cpu-clock"),
        "1 /late.so+1 /shop+1\n2 +5001 /shop+1\n4 /clerk+1\n8 /late.so+1 /shop+1\n16 +1001\n");
    assert_string_equal(label_totals(path, "comm"), ":30 16\nclerk 4\nshop 11\n");
}

TEST(one_binary_at_many_addresses_has_one_set_of_frames) {
    struct recording r = {.events = {CLOCK}};
    for (r.pid = 1; r.pid <= 50; r.pid++) {
        const uint64_t start = (uint64_t)r.pid << 32;
        r.tid = r.pid;
        recording_map(&r, start, 0x1000, 0x2000, "/cc");
        recording_sample(&r, 1, WORDS(start + 0x123));
    }
    const struct profile *profile = load(recording_as_file(&r, "a"));
    assert_int_equal(profile->nodes.count, 2);
    assert_int_equal(intern_count(&profile->mappings), 2);
    assert_int_equal(profile_frame(profile, profile->nodes.items[1].frame)->address % 4096, 0x123);
    profile_free(profile);
}

TEST(the_leaf_is_the_sampled_address) {
    struct recording r = {.events = {CLOCK}};
    begin(&r);
    recording_begin_sample(&r, 0x1010, 1, WORDS(USER_PART, 0x1014, 0x1021));
    recording_end_record(&r, SAMPLE, IN_USER);
    recording_begin_sample(&r, 0x1010, 2, WORDS(KERNEL_PART, KERNEL, USER_PART, 0x1014, 0x1021));
    recording_end_record(&r, SAMPLE, IN_USER);
    recording_begin_sample(&r, KERNEL + 1, 3, WORDS(USER_PART, 0x1014, 0x1021));
    recording_end_record(&r, SAMPLE, IN_KERNEL);
    recording_begin_sample(&r, 0x1010, 4, (struct words){0});
    recording_end_record(&r, SAMPLE, IN_USER);
    recording_sample(&r, 5, WORDS(0x1010, 0x1021, UINT64_MAX, 0x1031));
    assert_string_equal(samples_of(recording_as_file(&r, "a"), "cpu-clock"),
                        "1 /shop+10 /shop+20\n2 /shop+10 /shop+20\n3 k+1 /shop+14 /shop+20\n"
                        "4 /shop+10\n5 /shop+10 /shop+20\n");
}

static void end_with_branches(struct recording *r, uint16_t mode) {
    const uint64_t words[] = {2, 0 /* the hardware's index */, 0x1200, 0x1100, 0, 0x1300, 0x11f0,
                              0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        recording_put(r, words[i], 8);
    recording_end_record(r, SAMPLE, mode);
}

TEST(a_branch_stack_gives_callers_only_if_it_is_a_call_stack) {
    struct recording r = {
        .events = {{"cycles", .more_fields = WITH_BRANCHES, .branch_format = 1 << 11 | 1 << 17},
                   {"branches", .more_fields = WITH_BRANCHES, .branch_format = 1 << 17}}};
    begin(&r);
    recording_begin_sample(&r, 0x1108, 1, WORDS(USER_PART, 0x1108, 0xbad));
    end_with_branches(&r, IN_USER);
    recording_begin_sample(&r, KERNEL, 2, WORDS(KERNEL_PART, KERNEL, KERNEL + 9));
    end_with_branches(&r, IN_KERNEL);
    r.event = 1;
    recording_begin_sample(&r, 0x1108, 3, WORDS(USER_PART, 0x1108, 0x1401));
    end_with_branches(&r, IN_USER);
    const char *path = recording_as_file(&r, "a");
    assert_string_equal(samples_of(path, "cycles"), "1 /shop+108 /shop+200 /shop+300\n"
                                                    "2 k+0 k+8 /shop+100 /shop+200 /shop+300\n");
    assert_string_equal(samples_of(path, "branches"), "3 /shop+108 /shop+400\n");
}

TEST(kinds_of_core_are_added_and_kept_apart) {
    struct recording r = {.events = {{"cpu_atom/cycles/P", .config = UINT64_C(8) << 32},
                                     {"cpu_core/cycles/P", .config = UINT64_C(4) << 32},
                                     {"dummy:HG", .type = 1, .config = 9}},
                          .event = 2};
    begin(&r);
    for (r.event = 0; r.event < 2; r.event++)
        recording_sample(&r, 5 + r.event, WORDS(0x1001));
    const char *path = recording_as_file(&r, "a");
    assert_string_equal(samples_of(path, "cycles"), "5 /shop+1\n6 /shop+1\n");
    assert_string_equal(samples_of(path, "cpu_core/cycles/"), "6 /shop+1\n");
    assert_string_equal(label_totals(path, "pmu"), "cpu_atom 5\ncpu_core 6\n");
    assert_lacks(shell_ok("profview info --format json %s | jq .types", path), "dummy");
}

TEST(bpf_programs_are_named_by_the_recording) {
    struct recording r = {.events = {CLOCK}};
    begin(&r);
    recording_put(&r, KERNEL + 0x8000, 8);
    recording_put(&r, 0x100, 4);
    recording_put(&r, 1, 2);
    recording_put(&r, 0, 2);
    recording_put_text(&r, "bpf_prog_12_drop");
    recording_end_record(&r, 17, 0);
    recording_begin_sample(&r, KERNEL + 0x8010, 1, WORDS(KERNEL_PART, KERNEL + 0x8010, KERNEL + 5));
    recording_end_record(&r, SAMPLE, IN_KERNEL);
    assert_string_equal(samples_of(recording_as_file(&r, "a"), "cpu-clock"),
                        "1 bpf_prog_12_drop k+4\n");
}

TEST(a_kcore_folder_brings_its_own_kernel_symbols) {
    struct recording r = {.events = {CLOCK}};
    begin(&r);
    recording_begin_sample(&r, KERNEL + 0x18, 1, WORDS(KERNEL_PART, KERNEL + 0x18));
    recording_end_record(&r, SAMPLE, IN_KERNEL);
    shell_ok("mkdir -p $SCRATCH/folder/kcore_dir");
    recording_as_file(&r, "folder/data");
    scratch_file("folder/kcore_dir/kallsyms", SPAN("ffffffff81000000 T _text\n"
                                                   "ffffffff81000010 t saved_name\n"
                                                   "ffffffff81000020 t next_name\n"));
    assert_contains(shell_ok("profview top $SCRATCH/folder"), "saved_name");
}

TEST(a_build_id_may_come_after_its_mapping) {
    struct recording r = {.events = {CLOCK}};
    begin(&r);
    recording_put(&r, UINT32_MAX, 4);
    buffer_add(&r.body, SPAN("\xab\xcd\xef"
                             "xxxxxxxxxxxxxxxxx\3\0\0\0"));
    recording_put_text(&r, "/shop");
    recording_end_record(&r, 67, IN_USER | 1 << 15);
    recording_sample(&r, 1, WORDS(0x1001));
    assert_contains(shell_ok("profview info %s", recording_as_pipe(&r, "a")),
                    "/shop  build abcdef\n");
}

TEST(losses_are_counted_once_and_throttling_is_reported) {
    struct recording r = {.events = {CLOCK}};
    begin(&r);
    recording_sample(&r, 1, WORDS(0x1001));
    for (int i = 0; i < 2; i++) {
        recording_put(&r, 70, 8);
        recording_put(&r, 100, 8);
        recording_end_record(&r, 2, 0);
        recording_end_record(&r, 5, 0);
    }
    recording_put(&r, 200, 8);
    recording_end_record(&r, 13, 0);
    const char *said = shell("profview top %s", recording_as_file(&r, "a")).err;
    assert_contains(said, "perf lost 200 records");
    assert_contains(said, "throttled sampling 2 times");
}

static void switch_at(struct recording *r, uint64_t time, uint16_t misc) {
    r->time = time;
    recording_end_record(r, SWITCH, misc);
}

TEST(a_wait_is_charged_to_the_stack_that_left_the_cpu) {
    struct recording r = {
        .events = {{"context-switches", .type = 1, .config = 3, .flag = RECORDS_SWITCHES}}};
    begin(&r);
    recording_sample(&r, 1, WORDS(0x1001, 0x1011));
    switch_at(&r, 110, LEAVING);
    switch_at(&r, 150, 0);
    switch_at(&r, 160, LEAVING);
    switch_at(&r, 167, 0);
    recording_sample(&r, 1, WORDS(0x1002));
    switch_at(&r, 170, LEAVING); /* until the recording ends */
    r.tid = 11;
    recording_put(&r, 10, 8);
    recording_put(&r, 11, 8);
    recording_end_record(&r, 4, 0);
    switch_at(&r, 180, LEAVING); /* for good */
    r.pid = r.tid = 0;
    switch_at(&r, 180, LEAVING);
    switch_at(&r, 200, 0);
    const char *path = recording_as_file(&r, "a");
    assert_string_equal(samples_of(path, "offcpu-time"),
                        "40 /shop+1 /shop+10\n7 [off CPU]\n30 /shop+2\n");
    assert_string_equal(samples_of(path, "samples"), "1 /shop+1 /shop+10\n1 /shop+2\n");
}

static void switch_to(struct recording *r, uint64_t time, uint32_t next, uint64_t address) {
    r->time = time;
    recording_begin_sample(r, address, 1, WORDS(USER_PART, address));
    recording_put(r, 12, 4);
    recording_put(r, 0, 8);
    recording_put(r, next, 4);
    recording_end_record(r, SAMPLE, IN_USER);
    r->tid = next;
}

TEST(sched_switch_says_who_comes_back) {
    static const char text[] = "name: sched_switch\n\tfield:pid_t next_pid;\toffset:8;\tsize:4;\n";
    struct recording r = {.events = {{"sched:sched_switch", .type = 2, .more_fields = WITH_RAW}}};
    begin(&r);
    recording_put(&r, sizeof text, 4);
    recording_end_record(&r, 66, 0);
    buffer_add(&r.records, (struct span){text, sizeof text});
    switch_to(&r, 100, 11, 0x1001);
    switch_to(&r, 130, 10, 0x1002);
    switch_to(&r, 135, 99, 0x1003);
    r.tid = 11; /* it came back unseen */
    switch_to(&r, 200, 10, 0x1004);
    const char *path = recording_as_pipe(&r, "a");
    assert_string_equal(samples_of(path, "offcpu-time"), "30 /shop+1\n70 /shop+2\n65 /shop+3\n");
    assert_contains(shell("profview top %s", path).err, "the end of 1 of 4 waits was not recorded");
}

TEST(the_made_up_times_of_off_cpu_are_no_duration) {
    struct recording r = {
        .events = {CLOCK,
                   {"offcpu-time", .type = 1, .config = 10},
                   {"offcpu-time", .type = 1, .config = 10, .more_fields = WITH_RAW}}};
    begin(&r);
    recording_sample(&r, 1, WORDS(0x1001));
    r.event = 2;
    r.time = 600;
    recording_begin_sample(&r, KERNEL, 1, (struct words){0});
    const uint64_t embedded[] = {UINT64_C(10) << 32 | 10, 70, 3, USER_PART, 0x1005, 0x1021};
    recording_put(&r, sizeof embedded + 4, 4);
    for (size_t i = 0; i < COUNT_OF(embedded); i++)
        recording_put(&r, embedded[i], 8);
    recording_put(&r, 0, 4);
    recording_end_record(&r, SAMPLE, IN_KERNEL);
    r.event = 1;
    r.time = UINT64_C(0xffffffff00000000);
    recording_sample(&r, 9000, WORDS(0x1002));
    const char *path = recording_as_file(&r, "a");
    assert_string_equal(samples_of(path, "offcpu-time"), "70 /shop+5 /shop+20\n9000 /shop+2\n");
    const char *info = shell_ok("profview info %s", path);
    assert_contains(info, "Duration  500ns");
    assert_contains(info, "offcpu-time 9.07us (nanoseconds");
}

/* Enough to fill many batches and blocks. Each stack's period is a checksum of it. */
static void check_random_stacks(struct recording r, bool keeps_order) {
    enum { ROUNDS = 40, CPUS = 3, EACH = 200, DEEPEST = 9 };
    uint64_t seed = 16;
    begin(&r);
    for (uint64_t i = 0; i < (uint64_t)ROUNDS * CPUS * EACH; i++) {
        uint64_t addresses[DEEPEST];
        uint64_t checksum = 1;
        const size_t depth = 1 + random_next(&seed) % DEEPEST;
        for (size_t level = 0; level < depth; level++) {
            const uint64_t offset = random_next(&seed) % 3;
            addresses[level] = 0x1000 + offset + (level > 0);
            checksum = checksum * 3 + offset;
        }
        r.time = 100 + (i / EACH / CPUS * EACH + i % EACH) * CPUS + i / EACH % CPUS;
        recording_sample(&r, checksum, (struct words){addresses, depth});
        if ((i + 1) % ((uint64_t)CPUS * EACH) == 0)
            recording_end_record(&r, ROUND, 0);
    }
    const struct profile *profile = load(recording_as_file(&r, "a"));
    const struct node *nodes = profile->nodes.items;
    assert_int_equal(profile->samples.count, ROUNDS * CPUS * EACH);
    bool *is_seen = keep(allocate_zeroed(profile->samples.count, sizeof *is_seen));
    for (size_t i = 0; i < profile->samples.count; i++) {
        uint64_t checksum = 1;
        for (uint32_t node = profile->samples.node[i]; node; node = nodes[node].parent)
            checksum = checksum * 3 + profile_frame(profile, nodes[node].frame)->address - 0x1000;
        assert_int_equal(profile_values(profile, 1)[i], checksum);
        const size_t place = (size_t)profile->samples.time_ns[i] - 100;
        assert_true(keeps_order ? place == i : place < profile->samples.count && !is_seen[place]);
        is_seen[place] = true;
    }
    struct intern_table distinct = {0};
    for (size_t i = 0; i < profile->nodes.count; i++)
        assert_int_equal(intern(&distinct, &nodes[i], sizeof *nodes), i);
    intern_release(&distinct);
    profile_free(profile);
}

/* The samples of a lone event depend on nothing but the other records. */
TEST(random_stacks_from_several_cpus_keep_their_frames_and_order) {
    check_random_stacks((struct recording){.events = {CLOCK}}, false);
    check_random_stacks((struct recording){.events = {CLOCK, {"faults", .type = 1, .config = 2}}},
                        true);
}

/* Two CPUs sample one address in turn, and a third maps another file there again and again. Where
 * times are equal, what was written first came first. */
TEST(samples_keep_their_place_among_the_maps_of_other_cpus) {
    enum { TICKS = 60, MAP_EVERY = 7 };
    struct recording r = {.events = {CLOCK}};
    struct buffer expected = {0};
    begin(&r);
    for (int cpu = 0; cpu < 3; cpu++) {
        for (int tick = 1; tick < TICKS; tick++) {
            r.time = 100 + (uint64_t)tick;
            if (cpu != 1)
                recording_sample(&r, 100 * (uint64_t)cpu + (uint64_t)tick, WORDS(0x1001));
            else if (tick % MAP_EVERY == 0)
                recording_map(&r, 0x1000, 0x1000, 0, keep(string_format("/%d", tick / MAP_EVERY)));
        }
    }
    for (int cpu = 0; cpu < 3; cpu += 2)
        for (int tick = 1; tick < TICKS; tick++) {
            const int map = (tick - (cpu == 0)) / MAP_EVERY;
            buffer_printf(&expected, "%d /%s+1\n", 100 * cpu + tick,
                          map ? (char *)keep(string_format("%d", map)) : "shop");
        }
    const char *found = samples_of(recording_as_file(&r, "a"), "cpu-clock");
    assert_string_equal(shell_ok("sort -n %s", scratch_file("found", span_of(found))),
                        buffer_text(&expected));
    buffer_release(&expected);
}

/* Chains go in and out of a few maps, of which some are too large for one window and the last come
 * after places have run out. Each frame is then its own binary and offset. */
TEST(addresses_keep_their_places_with_vector_instructions_and_without) {
    enum { MAPS = 24, SAMPLES = 600, DEEPEST = 40, SPAN_BITS = 32 };
    struct recording r = {.events = {CLOCK}};
    struct buffer expected = {0};
    uint64_t seed = 3;
    begin(&r);
    for (uint64_t map = 1; map <= MAPS; map++)
        recording_map(&r, map << SPAN_BITS, UINT64_C(1) << (map % 6 ? 27 : 31), 0,
                      keep(string_format("/%" PRIu64, map)));
    for (uint64_t i = 0; i < SAMPLES; i++) {
        uint64_t addresses[DEEPEST];
        uint64_t map = 1;
        const size_t depth = 1 + random_next(&seed) % DEEPEST;
        buffer_printf(&expected, "%" PRIu64, i + 1);
        for (size_t level = 0; level < depth; level++) {
            map = random_next(&seed) % 7 ? map : 1 + random_next(&seed) % (1 + i * MAPS / SAMPLES);
            const uint64_t offset =
                ((random_next(&seed) % 3 << 20) + random_next(&seed) % 4 - 2) % (UINT64_C(1) << 27);
            addresses[level] = (map << SPAN_BITS) + offset + (level > 0);
            buffer_printf(&expected, " /%" PRIu64 "+%" PRIx64, map, offset);
        }
        buffer_add_byte(&expected, '\n');
        recording_sample(&r, i + 1, (struct words){addresses, depth});
    }
    const char *path = recording_as_file(&r, "a");
    assert_string_equal(samples_of(path, "cpu-clock"), buffer_text(&expected));
    shell_ok("save() { profview convert %s --no-symbolize --to pprof; }; "
             "cmp <(save) <(GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2 save) && [ -n \"$(save | od)\" ]",
             path);
    buffer_release(&expected);
}

TEST(damage_leaves_what_is_whole) {
    struct recording r = {.events = {CLOCK, {"faults", .type = 1, .config = 2}}};
    begin(&r);
    recording_sample(&r, 1, WORDS(0x1001));
    recording_begin_sample(&r, 0x1001, 2, WORDS(USER_PART, 0x1001));
    buffer_set_length(&r.body, r.body.length - 8);
    recording_end_record(&r, SAMPLE, IN_USER);
    r.event = 9;
    recording_sample(&r, 4, WORDS(0x1001));
    r.event = 0;
    recording_end_record(&r, 63, 0); /* of a later kernel */
    recording_sample(&r, 8, WORDS(0x1001));
    buffer_add(&r.records, SPAN("\x09\0\0\0\0\0\4\0"));
    recording_sample(&r, 16, WORDS(0x1001));
    const char *path = recording_as_file(&r, "a");
    assert_string_equal(samples_of(path, "cpu-clock"), "1 /shop+1\n8 /shop+1\n");
    const char *said = shell("profview top %s", path).err;
    assert_contains(said, "2 records are too short or of no known event");
    assert_contains(said, "a record is shorter than its own header, so the rest is left out");
    assert_refused(shell("profview top --strict %s", path), "is damaged");
}

TEST(a_hardware_trace_is_left_to_perf) {
    struct recording r = {.events = {CLOCK}};
    begin(&r);
    recording_put(&r, 5, 8);
    recording_end_record(&r, 71, 0);
    buffer_add_text(&r.records, "trace");
    recording_sample(&r, 7, WORDS(0x1001));
    const char *path = recording_as_file(&r, "a");
    scratch_file("perf",
                 SPAN("#!/bin/sh\nprintf 'a 1 1.000000: 5 cycles:\\n\\t1 decoded (/a)\\n\\n'"));
    struct outcome outcome =
        shell("chmod +x $SCRATCH/perf; PATH=$SCRATCH:$PATH profview top %s", path);
    assert_contains(outcome.out, "decoded");
    assert_contains(outcome.err,
                    "read through perf script, since only perf decodes a hardware trace");
    outcome = shell("PATH=/nonexistent '" PROFVIEW_BINARY "' top %s", path);
    assert_contains(outcome.out, "cpu-clock 7ns");
    assert_contains(outcome.err, "left out a hardware trace");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_byte_orders_and_both_layouts_read_alike),
        cmocka_unit_test(records_apply_in_order_of_time_across_rounds),
        cmocka_unit_test(a_mapping_splits_what_it_overlaps),
        cmocka_unit_test(children_get_a_copy_and_threads_share),
        cmocka_unit_test(one_binary_at_many_addresses_has_one_set_of_frames),
        cmocka_unit_test(the_leaf_is_the_sampled_address),
        cmocka_unit_test(a_branch_stack_gives_callers_only_if_it_is_a_call_stack),
        cmocka_unit_test(kinds_of_core_are_added_and_kept_apart),
        cmocka_unit_test(bpf_programs_are_named_by_the_recording),
        cmocka_unit_test(a_kcore_folder_brings_its_own_kernel_symbols),
        cmocka_unit_test(a_build_id_may_come_after_its_mapping),
        cmocka_unit_test(losses_are_counted_once_and_throttling_is_reported),
        cmocka_unit_test(a_wait_is_charged_to_the_stack_that_left_the_cpu),
        cmocka_unit_test(sched_switch_says_who_comes_back),
        cmocka_unit_test(the_made_up_times_of_off_cpu_are_no_duration),
        cmocka_unit_test(random_stacks_from_several_cpus_keep_their_frames_and_order),
        cmocka_unit_test(samples_keep_their_place_among_the_maps_of_other_cpus),
        cmocka_unit_test(addresses_keep_their_places_with_vector_instructions_and_without),
        cmocka_unit_test(damage_leaves_what_is_whole),
        cmocka_unit_test(a_hardware_trace_is_left_to_perf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
