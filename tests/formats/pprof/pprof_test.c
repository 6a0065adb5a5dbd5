/* The pprof reader, on messages constructed field by field. */
#include "tests/support/constructed.h"

#include <inttypes.h>

/* Strings 1 to 4 name the types, 5 to 7 the functions, and a test's own start at 8. */
#define STRINGS "6'' 6'samples' 6'count' 6'cpu' 6'ns' 6'main' 6'f' 6'g' "
#define TYPE "1{1:1 2:2} "
#define TYPES TYPE "1{1:3 2:4} "
#define FUNCTIONS "5{1:1 2:5} 5{1:2 2:6} 5{1:3 2:7} "
#define LOCATIONS "4{1:1 4{1:1}} 4{1:2 4{1:2}} 4{1:3 4{1:3}} "
#define TABLES LOCATIONS FUNCTIONS STRINGS
#define SAMPLE "2{1[2 1] 2[5]} "

static const char *stacks(const char *notation) {
    return stacks_of(proto_file("%s", notation), "");
}

static const char *json(const char *report, const char *path, const char *query) {
    return shell_ok("profview %s --format json %s | jq -c '%s'", report, path, query);
}

TEST(fields_come_in_any_order) {
    static const char *const parts[] = {TYPE,      SAMPLE,  "2{2[7] 1[3 1]} ", LOCATIONS,
                                        FUNCTIONS, STRINGS, "9:1000 "};
    uint64_t seed = 1;
    for (int round = 0; round < 30; round++) {
        const char *order[COUNT_OF(parts)] = {0};
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            const size_t other = random_next(&seed) % (i + 1);
            order[i] = order[other];
            order[other] = parts[i];
        }
        const char *path = proto_file("%s%s%s%s%s%s%s", order[0], order[1], order[2], order[3],
                                      order[4], order[5], order[6]);
        assert_string_equal(stacks_of(path, ""), "main;f 5\nmain;g 7\n");
    }
}

TEST(repeated_integers_may_be_packed_or_not) {
    const char *path =
        proto_file(TYPES "2{1:3 2:1 1[2] 1[] 2[40] 1:1} 13:8 13[9] " TABLES "6'one' 6'two'");
    assert_string_equal(stacks_of(path, ""), "main;f;g 40\n");
    assert_string_equal(json("info", path, ".comments"), "[\"one\",\"two\"]\n");
}

TEST(unknown_fields_are_skipped_and_singular_ones_keep_their_last_value) {
    const char *path = proto_file(
        TYPE "12:1 99:1 98'x' x8d0101020304 x89010102030405060708 12:9 "
             "2{9'x' 1[1] 2[5] 8:1} 4{1:7 1:1 9:9 4{1:1 9'x'}} 5{1:1 2:6 2:5 9:1} " STRINGS);
    assert_string_equal(stacks_of(path, ""), "main 5\n");
    assert_string_equal(json("info", path, ".period"), "9\n");
}

TEST(ids_may_be_sparse_huge_and_unordered) {
    assert_string_equal(
        stacks(TYPE "2{1[18446744073709551615 4194304 300] 2[5]} 4{1:4194304 4{1:9000000000}} "
                    "4{1:18446744073709551615 4{1:-1}} 4{1:300 4{1:7}} 5{1:-1 2:7} 5{1:9000000000 "
                    "2:6} 5{1:7 2:5} " STRINGS),
        "main;f;g 5\n");
}

TEST(the_default_type_is_a_name_or_else_the_last) {
    static const struct {
        int string;
        const char *type;
    } cases[] = {{1, "\"samples\"\n"}, {0, "\"cpu\"\n"}, {5, "\"cpu\"\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            json("top", proto_file("14:%d " TYPES "2{1[1] 2[1 40]} " TABLES, cases[i].string),
                 ".type"),
            cases[i].type);
}

TEST(a_type_name_wins_over_an_index) {
    const char *path = proto_file(TYPE "1{1:8} 2{1[1] 2[1 40]} " TABLES "6'0'");
    assert_string_equal(stacks_of(path, "--type 0"), "main 40\n");
    assert_string_equal(stacks_of(path, "--type samples"), "main 1\n");
    assert_refused(shell("profview top --type 2 %s", path), "it has samples, 0");
}

TEST(inlined_lines_are_innermost_first) {
    const char *path =
        proto_file(TYPE "2{1[1] 2[5]} 4{1:1 4{1:3} 4{1:2} 4{1:1}} " FUNCTIONS STRINGS);
    assert_string_equal(json("tree", path, "[.rows[] | [.name, .inlined]]"),
                        "[[\"main\",false],[\"f\",true],[\"g\",true]]\n");
    assert_string_equal(stacks_of(path, "--no-inlines"), "main 5\n");
}

TEST(frames_without_names_are_named_by_their_binary) {
    const char *path = proto_file(TYPE "2{1[4 3 2 1] 2[5]} 3{1:6 2:4096 3:8192 5:8} 4{1:1 2:6 "
                                       "3:4200 4{1:1 2:12}} 4{1:2 2:6 3:4660} "
                                       "4{1:3 3:16} 4{1:4 2:77 3:32} 5{1:1 2:5 4:9} " STRINGS
                                       "6'/lib/libc.so.6' 6'/proc/self/cwd/./a//b/../m.c'");
    assert_string_equal(stacks_of(path, ""), "main;[libc.so.6];<unknown>;<unknown> 5\n");
    assert_contains(
        stacks_of(path, "--granularity address"),
        "0000000000001068 main a/m.c:12;0000000000001234 [libc.so.6];0000000000000010 <unknown>;");
    assert_contains(stacks_of(path, "--granularity binary"), "[libc.so.6];[libc.so.6];<unknown>");
    assert_contains(stacks_of(path, "--granularity file"), "a/m.c;[libc.so.6];");
}

TEST(the_total_sums_absolute_values_before_samples_combine) {
    const char *path =
        proto_file(TYPE "12:1000 2{1[2 1] 2[-7]} 2{1[2 1] 2[4]} 2{1[3 1] 2[2]} 2{2[10]} " TABLES);
    assert_string_equal(json("top", path, "[.total, (.rows[] | [.name, .flat, .cum])]"),
                        "[23,[\"f\",-3,-3],[\"g\",2,2],[\"main\",0,-1]]\n");
    assert_contains(stacks_of(path, ""), "[no stack] 10\n");
}

TEST(labels_are_strings_or_numbers) {
    const char *path =
        proto_file(TYPE "2{1[1] 3{1:8 2:6} 2[1] 3{1:8 2:7} 3{1:9 3:-3}} 2{1[1] 2[2] 3{1:9} 3{1:8}} "
                        "2{1[1] 2[4] 3{1:10 3:2048}} 2{1[1] 2[8] 3{1:9 3:5 4:4}} " TABLES
                        "6'who' 6'wait' 6'request'");
    assert_string_equal(
        json("labels", path, ".keys[] | [.key, .unit, (.values[] | [.value, .total])]"),
        "[\"request\",\"bytes\",[2048,4],[null,11]]\n"
        "[\"wait\",\"ns\",[5,8],[0,2],[-3,1],[null,4]]\n"
        "[\"who\",\"\",[\"f\",1],[\"g\",1],[null,14]]\n");
    assert_string_equal(stacks_of(path, "--group-by who"), "who=(none);main 14\nwho=f,g;main 1\n");
    assert_string_equal(stacks_of(path, "--where wait=0"), "main 2\n");
    assert_string_equal(stacks_of(path, "--where wait=..0"), "main 3\n");
    assert_string_equal(stacks_of(path, "--where request=2..3kB"), "main 4\n");
    assert_string_equal(stacks_of(path, "--where-not who=g --where-not wait=0.005us.."),
                        "main 6\n");
    assert_refused(shell("profview top --where wait=1kB.. %s", path), "wait is in ns");
}

/* Samples that differ only in a large number share a raw set, whatever the number turns out to be.
 */
TEST(large_numbers_are_times_only_under_the_key_for_time) {
    const char *path = proto_file(
        TYPE "2{1[1] 2[1] 3{1:8 3:5000000000} 3{1:9 3:7000000000 4:4}} "
             "2{1[1] 2[2] 3{1:8 3:5000000000} 3{1:9 3:9000000000 4:4}} "
             "2{1[1] 2[4] 3{1:9 3:8000000000 4:4} 3{1:8 3:5000000000}} "
             "2{1[1] 2[8] 3{1:9 3:8000000000 4:4} 3{1:8 3:6000000000}} "
             "2{1[1] 2[16] 3{1:9 3:9500000000 4:10}} 2{1[1] 2[32] 3{1:9 3:9600000000 4:10}} " TABLES
             "6'span' 6'timestamp' 6'bytes'");
    assert_string_equal(json("labels", path, ".keys[] | [.key, (.values[] | [.value, .total])]"),
                        "[\"span\",[6000000000,8],[5000000000,7],[null,48]]\n"
                        "[\"timestamp\",[9600000000,32],[9500000000,16],[null,15]]\n");
    assert_string_equal(stacks_of(path, "--since +0.5s --until +1.5s"), "main 12\n");
    assert_string_equal(stacks_of(path, "--since +1.5s"), "main 2\n");
}

/* Locations 2 and 4 are the same place. */
TEST(a_later_reading_replaces_an_earlier_one_of_the_same_stack) {
    assert_string_equal(stacks("1{1:8 2:9} 2{1[2 1] 2[100] 3{1:10 3:1 4:4}} "
                               "2{1[4 1] 2[30] 3{1:10 3:2 4:4}} 4{1:4 4{1:2}} " TABLES
                               "6'inuse_space' 6'bytes' 6'timestamp'"),
                        "main;f 30\n");
}

TEST(a_label_that_is_always_zero_survives_saving) {
    const char *path =
        proto_file(TYPE "2{1[1] 2[1] 3{1:8}} 2{1[1] 2[2] 3{1:8 3:1}} " TABLES "6'thread'");
    shell_ok("profview convert %s --where thread=0 -o $SCRATCH/zero.pb", path);
    assert_string_equal(stacks_of("$SCRATCH/zero.pb", "--group-by thread"), "thread=0;main 1\n");
}

TEST(drop_frames_cuts_a_match_and_its_callees) {
    const char *samples = TYPE "2{1[3 2 1] 2[1]} 2{1[3 1 2] 2[2]} 2{1[3 2 1 2] 2[4]} 2{1[4] 2[8]} "
                               "4{1:4 4{1:3} 4{1:2} 4{1:1}} " TABLES "6'f|ai' 6'f' 6'(' ";
    const char *whole = "f;main;f;g 4\nf;main;g 2\nmain;f;g 9\n";
    assert_string_equal(stacks_of(proto_file("%s 7:8", samples), ""),
                        "f;main 4\nf;main;g 2\nmain 9\n");
    assert_string_equal(stacks_of(proto_file("%s 7:8 8:9", samples), ""), whole);
    assert_string_equal(stacks_of(proto_file("%s 7:10", samples), ""), whole);
}

TEST(slips_with_an_obvious_reading_load_with_a_warning) {
    static const char *const cases[][3] = {
        {TYPE SAMPLE LOCATIONS "5{2:5} 5{2:6} 5{2:7} " STRINGS, "main;f 5\n",
         "functions without an id: 3"},
        {TYPE SAMPLE TABLES "5{1:2 2:7}", "main;f 5\n", "functions that repeat an id: 1"},
        {TYPE SAMPLE TABLES "4{1:2 4{1:3}}", "main;f 5\n", "locations that repeat an id: 1"},
        {TYPE "2{1[9 1] 2[5]} " TABLES, "main;<unknown> 5\n", "a location that is not in the file"},
        {TYPE "2{1[9 1] 2[5]} 4{1:9 4{1:44}} " TABLES, "main;<unknown> 5\n",
         "a function that is not in the file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome =
            shell("profview convert --to folded %s", proto_file("%s", cases[i][0]));
        assert_int_equal(outcome.status, 0);
        assert_string_equal(outcome.out, cases[i][1]);
        assert_contains(outcome.err, cases[i][2]);
    }
}

TEST(faults_are_refused_with_their_place) {
    /* TYPE takes 6 bytes and SAMPLE 9. */
    static const char *const cases[][2] = {
        {TYPE SAMPLE LOCATIONS, "without a string table"},
        {TYPE SAMPLE STRINGS, "without the locations"},
        {TYPE "6'x'", "byte 6 of the pprof data: the string table does not start with the empty"},
        {TYPE "5{1:9 2:99} " TABLES, "byte 6 of the pprof data: refers to string 99"},
        {TYPE "2{2[1] 3{1:-1}} " TABLES, "byte 6 of the pprof data: refers to string -1"},
        {SAMPLE TABLES, "1 values for 0 sample types"},
        {TYPES SAMPLE TABLES, "1 values for 2 sample types"},
        {TYPE SAMPLE "2{2[1 2]} " TABLES, "byte 15 of the pprof data: a sample has 2 values"},
        {TYPE SAMPLE "2:1", "byte 15 of the pprof data: no field of a pprof profile starts here"},
        {TYPE SAMPLE "xa301 " TABLES, "byte 15 of the pprof data: no field"},
        {TYPE SAMPLE "2{2[xff ]} " TABLES,
         "byte 15 of the pprof data: a Sample message is corrupt"},
        {TYPE SAMPLE "2{2[xffffffffffffffffffffff01 ]} " TABLES,
         "byte 15 of the pprof data: a Sample"},
        {TYPE SAMPLE
         "2{1[xffffffffffffffffffff01 2] 2[1]} 2{1[xffffffffffffffffffff01 1] 2[1]} " TABLES,
         "byte 15 of the pprof data: a sample has a location id longer"},
        {TYPE SAMPLE "2{2[1] 3{1'x'}} " TABLES, "a Label message is corrupt"},
        {TYPE SAMPLE "4{1'x'} " TABLES, "a Location message is corrupt"},
        {TYPE SAMPLE "x1205", "byte 15 of the pprof data: it ends inside a field"},
        {TYPE SAMPLE "x12ffffffffff01", "past the limit of 64 MiB"},
        {TYPE SAMPLE "2{2[9223372036854775807]} " TABLES, "byte 15 of the pprof data: overflow"},
        {TYPE "2{2[-9223372036854775808]} " TABLES, "overflow"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell("profview top %s", proto_file("%s", cases[i][0])), cases[i][1]);
}

TEST(an_empty_profile_opens_and_says_so) {
    const char *path = proto_file(TYPES "13:5 10:2000000000 " STRINGS);
    const struct outcome outcome = shell("profview convert %s --to pprof | profview info", path);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "the profile is empty");
    assert_contains(outcome.out, "Duration  2s");
    assert_contains(outcome.out, "Comments  main");
}

TEST(appended_profiles_are_snapshots) {
    const char *path = proto_file(TYPE SAMPLE TABLES TYPE "2{1[3] 2[1]} " TABLES);
    assert_string_equal(stacks_of(path, ""), "g 1\nmain;f 5\n");
    static const char *const joins[] = {"cat", "gzip -dc"};
    for (size_t i = 0; i < COUNT_OF(joins); i++) {
        const char *heaps = keep(string_format("<(%s shop.heap.pprof{,,})", joins[i]));
        assert_string_equal(json("info", heaps, ".snapshots"), "3\n");
        assert_string_equal(stacks_of(heaps, ""), stacks_of("shop.heap.pprof", ""));
        assert_string_equal(
            json("top", keep(string_format("<(%s shop.cpu.pprof{,})", joins[i])), ".total / 2"),
            json("top", "shop.cpu.pprof", ".total"));
    }
}

TEST(names_come_from_the_system_name_only_if_there_is_no_other) {
    const char *path = proto_file(TYPE "2{1[3 2 1] 2[5]} " LOCATIONS
                                       "5{1:1 2:5 3:8} 5{1:2 3:8} 5{1:3 2:8 3:8} " STRINGS
                                       "6'_ZN3foo3barIiEEvT_'");
    assert_string_equal(stacks_of(path, ""), "main;foo::bar;foo::bar 5\n");
    assert_string_equal(stacks_of(path, "--raw-names"), "main;<unknown>;_ZN3foo3barIiEEvT_ 5\n");
}

TEST(added_inputs_keep_shared_types_in_the_finer_unit) {
    const char *fine = proto_file(TYPES "11{1:3 2:4} 10:5 3{1:1 5:5} 2{1[2 1] 2[1 40]} " TABLES);
    const char *coarse = proto_file("1{1:3 2:8} 10:6 2{1[2 1] 2[3]} " TABLES "6'us'");
    const char *both = keep(string_format("%s %s", coarse, fine));
    assert_string_equal(json("info", both, "[.unit, .total, .duration_ns, (.types | length)]"),
                        "[\"ns\",3040,11,1]\n");
    assert_contains(shell("profview top %s", both).err,
                    "left out sample types that not every input has: samples/count");
    assert_refused(shell("profview top %s shop.heap.pprof", fine),
                   "shop.heap.pprof: cannot be added");
}

/* Reversed, id 1 is the beginning of 129, and that of 16513. */
TEST(sorted_stacks_share_whole_locations_only) {
    const char *path = proto_file(
        TYPE "2{1[129 1] 2[1]} 2{1[1 1] 2[2]} 2{1[16513 1] 2[4]} 2{1[1 129 1] 2[8]} 2{2[16]} "
             "2{1[1] 2[32]} 2{1[129 1] 2[64]} 2{1[129] 2[128]} 4{1:1 4{1:1}} 4{1:129 4{1:2}} "
             "4{1:16513 4{1:3}} " FUNCTIONS STRINGS);
    assert_string_equal(shell_ok("profview convert %s --to folded | LC_ALL=C sort", path),
                        "[no stack] 16\nf 128\nmain 32\nmain;f 65\nmain;f;main 8\nmain;g 4\n"
                        "main;main 2\n");
    assert_contains(shell_ok("profview info %s", path), " 6 call tree nodes");
}

TEST(stacks_past_those_that_can_be_held_are_found_all_the_same) {
    const char *samples = proto_file("2{1[2 1] 2[1]} 2{1[3 1] 2[2]} 2{1[3 2 1] 2[4]} ");
    shell_ok("cd $SCRATCH; cp %s some; for i in $(seq 16); do cat some some >more; mv more some; "
             "done",
             samples);
    shell_ok("cd $SCRATCH; cat some %s >many.pb", proto_file(TYPE TABLES));
    for (int threads = 1; threads <= 3; threads += 2)
        assert_string_equal(
            shell_ok("profview convert $SCRATCH/many.pb --threads %d --to folded | sort", threads),
            "main;f 65536\nmain;f;g 262144\nmain;g 131072\n");
    assert_contains(shell_ok("profview info $SCRATCH/many.pb"), " 4 call tree nodes");
    /* So many other fields in a row look like the end of the samples, which are then sorted. */
    shell_ok("cd $SCRATCH; { head -c $(($(wc -c <some) / 32)) some; for i in $(seq 300); do printf "
             "'\\x60\\x01'; done; cat %s; } >paused.pb",
             proto_file("2{1[2] 2[9]} " TYPE TABLES));
    assert_string_equal(shell_ok("profview convert $SCRATCH/paused.pb --to folded | sort"),
                        "f 9\nmain;f 2048\nmain;f;g 8192\nmain;g 4096\n");
}

/* The same bytes after a field of padding, which makes the file too large for its stacks to be
 * held. */
static const char *padded(const char *path) {
    shell_ok("{ cat %s; printf '\\x9a\\x06\\x80\\x80\\xc0\\x02'; head -c 5242880 /dev/zero; } "
             ">%s.padded",
             path, path);
    return keep(string_format("%s.padded", path));
}

enum { RANDOM_LOCATIONS = 12, MISSING_LOCATIONS = 3, MOST_LINES = 9 };

/* Of 1 to 10 bytes. Those past the last location are missing from the file, and one is 0. */
static uint64_t location_id(uint64_t number) {
    if (number == RANDOM_LOCATIONS + MISSING_LOCATIONS - 1)
        return 0;
    return number < 5 ? number + 1 : UINT64_C(1) << 7 * (number - 4);
}

/* Adds its message to `file`, and its frames as folded text to `frames`. */
static void add_random_location(uint64_t number, uint64_t *seed, struct buffer *file,
                                struct buffer *frames) {
    static const char *const names[] = {"main", "f", "g"};
    const size_t count = 1 + random_next(seed) % MOST_LINES;
    uint64_t functions[MOST_LINES] = {0};
    buffer_printf(file, "4{1:%" PRIu64 " 3:%" PRIu64, location_id(number), random_next(seed) % 8);
    for (size_t i = 0; i < count; i++) {
        functions[i] = random_next(seed) % COUNT_OF(names);
        buffer_printf(file, " 4{1:%" PRIu64 "}", functions[i] + 1);
    }
    buffer_add_text(file, "} ");
    for (size_t i = count; i--;)
        buffer_printf(frames, ";%s", names[functions[i]]);
}

TEST(held_and_filed_stacks_both_have_every_inlined_frame) {
    for (uint64_t round = 1; round <= 6; round++) {
        uint64_t seed = round;
        struct buffer file = {0};
        struct buffer folded = {0};
        struct buffer frames[RANDOM_LOCATIONS + MISSING_LOCATIONS] = {0};
        for (size_t i = 0; i < COUNT_OF(frames); i++)
            if (i < RANDOM_LOCATIONS)
                add_random_location(i, &seed, &file, &frames[i]);
            else
                buffer_add_text(&frames[i], ";<unknown>");
        /* Later rounds have enough for the tree to be built in parts. */
        for (int value = 1; value <= 600 * (int)round; value++) {
            uint64_t stack[6] = {0};
            const size_t depth = 1 + random_next(&seed) % COUNT_OF(stack);
            for (size_t i = 0; i < depth; i++) {
                stack[i] = random_next(&seed) % COUNT_OF(frames);
                buffer_add(&folded, span_from(buffer_span(&frames[stack[i]]), !i));
            }
            buffer_printf(&folded, " %d\n", value);
            buffer_printf(&file, "2{2[%d] 1[", value);
            for (size_t i = depth; i--;)
                buffer_printf(&file, " %" PRIu64, location_id(stack[i]));
            buffer_add_text(&file, "]} ");
        }
        const char *expected = shell_ok(
            "awk '{ sums[$1] += $2 } END { for (s in sums) print s, sums[s] }' %s | LC_ALL=C sort",
            text_file(buffer_text(&folded)));
        const char *path = proto_file(TYPE "%s" FUNCTIONS STRINGS, buffer_text(&file));
        const char *const paths[] = {path, padded(path)};
        for (size_t i = 0; i < COUNT_OF(paths); i++) {
            assert_string_equal(stacks_of(paths[i], ""), expected);
            assert_contains(shell("profview top %s", paths[i]).err,
                            "a location that is not in the file: 3;");
        }
        for (size_t i = 0; i < COUNT_OF(frames); i++)
            buffer_release(&frames[i]);
        buffer_release(&folded);
        buffer_release(&file);
    }
}

TEST(an_id_that_is_too_long_is_found_wherever_it_lies) {
    static const char ones[] = "1 1 1 1 1 1 1 1 ";
    for (int before = 0; before < 8; before++)
        for (int after = 0; after < 8; after += 3) {
            const char *start = keep(
                string_format(TYPE SAMPLE "2{2[1] 1[%.*s x818080808080808080", 2 * before, ones));
            const char *end = keep(string_format("00 %.*s]} " TABLES, 2 * after, ones));
            assert_string_equal(json("top", proto_file("%s%s", start, end), ".total"), "6\n");
            assert_refused(shell("profview top %s", proto_file("%s80%s", start, end)),
                           "byte 15 of the pprof data: a sample has a location id longer");
        }
}

static const char *thousand_times(const char *text) {
    struct buffer all = {0};
    for (int i = 0; i < 1000; i++)
        buffer_add_text(&all, text);
    return keep(buffer_detach(&all));
}

TEST(inlined_frames_count_towards_the_limit_of_depth) {
    const char *ids = thousand_times("9 ");
    const char *lines = thousand_times("4{1:1} ");
    const char *deepest = proto_file(TYPE "2{2[5] 1[%s]} 4{1:9 %s} " TABLES, ids, lines);
    const char *deeper = proto_file(TYPE "2{2[5] 1[1 %s]} 4{1:9 %s} " TABLES, ids, lines);
    for (int is_held = 0; is_held < 2; is_held++) {
        assert_contains(shell_ok("profview info %s", is_held ? deepest : padded(deepest)),
                        " 1M call tree nodes");
        assert_refused(shell("profview top %s", is_held ? deeper : padded(deeper)),
                       "deeper than the limit of 1000000 frames");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_come_in_any_order),
        cmocka_unit_test(repeated_integers_may_be_packed_or_not),
        cmocka_unit_test(unknown_fields_are_skipped_and_singular_ones_keep_their_last_value),
        cmocka_unit_test(ids_may_be_sparse_huge_and_unordered),
        cmocka_unit_test(the_default_type_is_a_name_or_else_the_last),
        cmocka_unit_test(a_type_name_wins_over_an_index),
        cmocka_unit_test(inlined_lines_are_innermost_first),
        cmocka_unit_test(frames_without_names_are_named_by_their_binary),
        cmocka_unit_test(the_total_sums_absolute_values_before_samples_combine),
        cmocka_unit_test(labels_are_strings_or_numbers),
        cmocka_unit_test(large_numbers_are_times_only_under_the_key_for_time),
        cmocka_unit_test(a_later_reading_replaces_an_earlier_one_of_the_same_stack),
        cmocka_unit_test(a_label_that_is_always_zero_survives_saving),
        cmocka_unit_test(drop_frames_cuts_a_match_and_its_callees),
        cmocka_unit_test(slips_with_an_obvious_reading_load_with_a_warning),
        cmocka_unit_test(faults_are_refused_with_their_place),
        cmocka_unit_test(an_empty_profile_opens_and_says_so),
        cmocka_unit_test(appended_profiles_are_snapshots),
        cmocka_unit_test(names_come_from_the_system_name_only_if_there_is_no_other),
        cmocka_unit_test(added_inputs_keep_shared_types_in_the_finer_unit),
        cmocka_unit_test(sorted_stacks_share_whole_locations_only),
        cmocka_unit_test(stacks_past_those_that_can_be_held_are_found_all_the_same),
        cmocka_unit_test(held_and_filed_stacks_both_have_every_inlined_frame),
        cmocka_unit_test(an_id_that_is_too_long_is_found_wherever_it_lies),
        cmocka_unit_test(inlined_frames_count_towards_the_limit_of_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
