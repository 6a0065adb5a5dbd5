/* Recordings built here in the manner of async-profiler, with ids and orders of fields that no
 * producer uses, so that only the metadata can explain them. */
#include "tests/support/harness.h"
#include "tests/support/mutants.h"

#define FOLDED "profview convert --to folded"

enum {
    LONG = 70,
    TEXT,
    BOOLEAN,
    CLASS,
    METHOD,
    FRAME,
    TRACE,
    SETTING,
    EXECUTION,
    WALL,
    PARK,
    MALLOC,
    CPU_TIME,
    TYPES_END
};

/* In a field's name, a last * means pooled and a last + an array. */
static const struct {
    const char *name;
    struct {
        const char *name;
        unsigned type;
    } fields[3];
} types[TYPES_END] = {
    [LONG] = {.name = "long"},
    [TEXT] = {.name = "java.lang.String"},
    [BOOLEAN] = {.name = "boolean"},
    [CLASS] = {"java.lang.Class", {{"name", TEXT}}},
    [METHOD] = {"jdk.types.Method", {{"descriptor", TEXT}, {"name", TEXT}, {"type", CLASS}}},
    [FRAME] = {"jdk.types.StackFrame", {{"type", TEXT}, {"method", METHOD}}},
    [TRACE] = {"jdk.types.StackTrace", {{"frames+", FRAME}, {"truncated", BOOLEAN}}},
    [SETTING] = {"jdk.ActiveSetting", {{"id", LONG}, {"name", TEXT}, {"value", TEXT}}},
    [EXECUTION] = {"jdk.ExecutionSample", {{"state", TEXT}, {"stackTrace*", TRACE}}},
    [WALL] = {"profiler.WallClockSample", {{"samples", LONG}, {"stackTrace*", TRACE}}},
    [PARK] = {"jdk.ThreadPark", {{"duration", LONG}, {"stackTrace*", TRACE}}},
    [MALLOC] = {"profiler.Malloc", {{"size", LONG}, {"stackTrace*", TRACE}}},
    [CPU_TIME] = {"jdk.CPUTimeSample", {{"samplingPeriod", LONG}, {"stackTrace*", TRACE}}},
};

static void put(struct buffer *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        buffer_add_byte(out, (char)(number | 0x80));
    buffer_add_byte(out, (char)number);
}

static void put_text(struct buffer *out, const char *text) {
    put(out, 3);
    put(out, strlen(text));
    buffer_add_text(out, text);
}

/* Moves `body` into `out`, with its size in two bytes. */
static void put_event(struct buffer *out, unsigned type, struct buffer *body) {
    const size_t size = 3 + body->length;
    buffer_printf(out, "%c%c%c", (int)(size & 0x7f) | 0x80, (int)(size >> 7), (int)type);
    buffer_add(out, buffer_span(body));
    buffer_release(body);
}

struct tree {
    struct buffer strings, elements;
    size_t string_count;
};

/* `words` is the tag and then each attribute's name and value, between spaces. */
static void put_element(struct tree *tree, size_t attributes, size_t children, char *words) {
    struct span rest = span_of(keep(words));
    for (size_t i = 0; i < 1 + 2 * attributes; i++) {
        put_text(&tree->strings, keep(span_copy(span_take_word(&rest))));
        put(&tree->elements, tree->string_count++);
        if (!i)
            put(&tree->elements, attributes);
    }
    put(&tree->elements, children);
}

static void put_metadata(struct buffer *out) {
    struct tree tree = {0};
    put_element(&tree, 0, 1, string_copy("root"));
    put_element(&tree, 0, TYPES_END - LONG, string_copy("metadata"));
    for (unsigned id = TYPES_END - 1; id >= LONG; id--) {
        size_t count = 0;
        while (count < COUNT_OF(types[id].fields) && types[id].fields[count].name)
            count++;
        put_element(&tree, 2, count, string_format("class id %u name %s", id, types[id].name));
        for (size_t i = 0; i < count; i++) {
            const char *name = types[id].fields[i].name;
            put_element(&tree, 4, 0,
                        string_format("field name %.*s class %u constantPool %s dimension %d",
                                      (int)strcspn(name, "*+"), name, types[id].fields[i].type,
                                      strchr(name, '*') ? "true" : "false", !!strchr(name, '+')));
        }
    }
    struct buffer body = {0};
    buffer_add(&body, SPAN("\0\0\0"));
    put(&body, tree.string_count);
    buffer_add(&body, buffer_span(&tree.strings));
    buffer_add(&body, buffer_span(&tree.elements));
    put_event(out, 0, &body);
    buffer_release(&tree.strings);
    buffer_release(&tree.elements);
}

/* One stack, with the key 1. */
static void put_constants(struct buffer *out) {
    static const char *const frames[][4] = {
        {"Kernel", "()L;", "do_futex", ""},
        {"C++", "()L;", "Parker::park", "libjvm.so"},
        {"Inlined", "()V", "lock", "a/Lock"},
        {"Interpreted", "()V", "main", "a/App"},
    };
    struct buffer body = {0};
    const unsigned start[] = {0, 0, 0, 0, 1, TRACE, 1, 1, COUNT_OF(frames)};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        put(&body, start[i]);
    for (size_t i = 0; i < 4 * COUNT_OF(frames); i++)
        put_text(&body, frames[i / 4][i % 4]);
    put(&body, 0);
    put_event(out, 1, &body);
}

/* Ends the chunk that `events` holds. Its clock ticks 1,000 times a second. */
static void put_chunk(struct buffer *file, struct buffer *events) {
    const uint64_t constants = 68 + events->length;
    put_constants(events);
    const uint64_t metadata = 68 + events->length;
    put_metadata(events);
    const uint64_t header[] = {68 + events->length, constants, metadata, 1000000000, 1, 0, 1000};
    buffer_add(file, SPAN("FLR\0\0\2\0\0"));
    for (size_t i = 0; i < 8 * COUNT_OF(header); i++)
        buffer_add_byte(file, (char)(header[i / 8] >> (56 - i % 8 * 8)));
    buffer_add(file, SPAN("\0\0\0\1"));
    buffer_add(file, buffer_span(events));
    buffer_release(events);
}

static void put_amount(struct buffer *events, unsigned type, uint64_t amount, unsigned stack) {
    struct buffer body = {0};
    put(&body, amount);
    put(&body, stack);
    put_event(events, type, &body);
}

/* Two chunks: one of `settings`, which are names and values between spaces, and one of events. */
static const char *record(const char *settings) {
    struct buffer file = {0};
    struct buffer events = {0};
    struct buffer body = {0};
    for (struct span rest = span_of(settings); rest.length;) {
        put(&body, EXECUTION);
        put_text(&body, keep(span_copy(span_take_word(&rest))));
        put_text(&body, keep(span_copy(span_take_word(&rest))));
        put_event(&events, SETTING, &body);
    }
    put_chunk(&file, &events);
    for (int i = 0; i < 3; i++) {
        put_text(&body, i ? "STATE_DEFAULT" : "STATE_RUNNABLE");
        put(&body, 1);
        put_event(&events, EXECUTION, &body);
    }
    put_amount(&events, WALL, 40, 1);
    put_amount(&events, PARK, 7, 1);
    put_amount(&events, MALLOC, 4096, 9);
    put_amount(&events, CPU_TIME, 2, 1);
    put_chunk(&file, &events);
    const char *path = scratch_file("agent.jfr", buffer_span(&file));
    buffer_release(&file);
    return path;
}

static const char *totals(const char *settings, const char *names) {
    return shell_ok(
        "profview info --format json %s | jq -c '.types | map({(.name): .total}) | add | [%s]'",
        record(settings), names);
}

TEST(settings_say_what_a_sample_is_worth) {
    static const char *const cases[][2] = {
        {"event cpu interval 5000", "[3,15000,40,null]\n"},
        {"event itimer interval 0 wall 200", "[2,20000000,41,8200]\n"},
        {"event wall interval 0", "[null,null,43,2150000000]\n"},
        {"event cache-misses interval 1000", "[3,null,40,null]\n"},
        {"", "[3,null,40,null]\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(totals(cases[i][0], ".samples, .cpu, .wall_samples, .wall"),
                            cases[i][1]);
}

TEST(parks_are_contention_and_ticks_are_scaled) {
    assert_string_equal(totals("", ".contentions, .delay, .malloc_space, .cpu_time"),
                        "[1,7000000,4096,2000000]\n");
}

TEST(native_frames_have_a_binary_and_no_class) {
    const char *path = record("");
    assert_string_equal(shell_ok(FOLDED " --type samples %s", path),
                        "a.App.main;a.Lock.lock;Parker::park;do_futex 3\n");
    assert_string_equal(shell_ok(FOLDED " --type samples --no-inlines %s", path),
                        "a.App.main;Parker::park;do_futex 3\n");
    assert_contains(shell_ok(FOLDED " --granularity binary %s", path), "[libjvm.so]");
}

TEST(a_missing_stack_is_reported) {
    const struct outcome outcome = shell(FOLDED " --type malloc_space %s", record(""));
    assert_string_equal(outcome.out, "[no stack] 4096\n");
    assert_contains(outcome.err, "events whose stack is missing from their chunk: 1");
}

TEST(damage_is_survived) {
    assert_true(load_mutants("jfr", read_whole_file(record("event cpu interval 9 wall 5")), 6000) >
                0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_say_what_a_sample_is_worth),
        cmocka_unit_test(parks_are_contention_and_ticks_are_scaled),
        cmocka_unit_test(native_frames_have_a_binary_and_no_class),
        cmocka_unit_test(a_missing_stack_is_reported),
        cmocka_unit_test(damage_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
