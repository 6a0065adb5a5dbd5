/* Cuts every text profile among the fixtures and the fuzzer's seeds. A cut must be refused or
 * reported, unless it falls where that format cannot tell; docs/cut-files.md lists those places. */
#include "formats/registry.h"
#include "tests/support/harness.h"

enum { CUTS_PER_FILE = 150, LARGEST_FILE = 100 << 10, LARGEST_TYPED_FILE = 4095 };

struct cut {
    struct span kept, lost;
};

/* An empty profile is reported as such. */
enum verdict { REFUSED, EMPTY, REPORTED, SILENT };

static enum verdict judge(struct span text, bool strict, char **format) {
    struct load_monitor monitor = {0};
    struct error error;
    const struct profile *profile = builder_finish(registry_read(
        memory_stream_new(text), &(struct read_options){.strict = strict}, &monitor, &error));
    if (!profile)
        return REFUSED;
    enum verdict verdict = profile->samples.count ? SILENT : EMPTY;
    for (size_t i = 0; profile->meta.is_damaged && i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_WARNING)
            verdict = REPORTED;
    if (format)
        *format = keep(string_copy(profile_text(profile, profile->meta.format)));
    profile_free(profile);
    return verdict;
}

static bool has(struct span text, const char *part) {
    return span_find_text(text, part) != SPAN_NOT_FOUND;
}

static struct span last_line(struct span text) {
    text.length -= span_ends_with(text, "\n");
    return span_from(text, span_find_last(text, '\n') + 1);
}

static struct span first_line(struct span text) {
    return span_take_until(&text, '\n');
}

static bool is_at_blank_line(struct cut cut) {
    return !span_trim(last_line(cut.kept)).length || !span_trim(first_line(cut.lost)).length;
}

static bool ends_in_digit(struct span text) {
    text = span_trim(text);
    return text.length && is_digit(text.data[text.length - 1]);
}

static bool anywhere(__attribute__((unused)) struct cut cut) {
    return true;
}

static bool in_memory_map(struct cut cut) {
    return has(cut.kept, "MAPPED_LIBRARIES:");
}

static bool between_map_entries(struct cut cut) {
    const struct span next = span_trim(first_line(cut.lost));
    return !next.length || next.data[0] == '@' || !has(cut.kept, "@");
}

static bool after_a_value(struct cut cut) {
    const struct span line = span_trim(last_line(span_head(cut.kept, cut.kept.length - 1)));
    return !has(line, "`") && (!line.length || ends_in_digit(line));
}

/* Or in a stack, below a function that earlier stacks do not show to have callers always. */
static bool between_perf_samples(struct cut cut) {
    struct span frames = cut.kept;
    if (is_at_blank_line(cut) || !has(cut.lost, "\n\n"))
        return true;
    while (span_starts_with(last_line(frames), "  "))
        frames.length = (size_t)(last_line(frames).data - frames.data);
    struct span frame = last_line(frames);
    if (!span_starts_with(frame, "\t"))
        return !has(cut.kept, "\t"); /* the first header, which is all that -F -ip prints */
    span_take_word(&frame);
    frame = span_take_word(&frame);
    const char *name = keep(string_format(" %.*s+", SPAN_QUOTE(span_take_until(&frame, '+'))));
    bool is_called = false;
    struct span rest = cut.kept;
    for (bool is_in_stack = false, is_last = false; rest.length;) {
        const struct span line = span_take_until(&rest, '\n');
        if (!line.length && is_last)
            return true;
        is_called |= !line.length && is_in_stack;
        is_last = span_starts_with(line, "\t") ? has(line, name) : is_last && line.length;
        is_in_stack = line.length && (is_in_stack || is_last);
    }
    return !is_called;
}

/* Rows of contention have no total. A row's last name is lost unseen, as are the first row's. */
static bool after_go_rows(struct cut cut) {
    if (span_starts_with(cut.kept, "heap profile:") && has(cut.kept, "\n#"))
        return has(cut.kept, "# runtime.MemStats");
    if (!span_starts_with(cut.kept, "---") && has(cut.lost, "@"))
        return false;
    span_take_until(&cut.lost, '\n');
    return !has(cut.kept, "\n#\t") || is_at_blank_line(cut) || !span_starts_with(cut.lost, "#\t") ||
           span_ends_with(cut.kept, "\n\n");
}

/* Or after a call's location, until some goroutine has shown that creators are printed. */
static bool between_goroutines(struct cut cut) {
    struct span stack = cut.kept;
    for (size_t at = 0; (at = span_find_text(stack, "\n\n")) != SPAN_NOT_FOUND;)
        stack = span_from(stack, at + 2);
    if (is_at_blank_line(cut) || !span_starts_with(stack, "goroutine "))
        return true;
    const bool shows_no_creator = span_starts_with(stack, "goroutine 0 ") ||
                                  has(stack, "\nruntime.goexit(") || !has(cut.kept, "created by ");
    if (span_starts_with(stack, "goroutine 1 "))
        return has(stack, "\nmain.main(") && span_starts_with(last_line(stack), "\t");
    return shows_no_creator && !span_ends_with(last_line(stack), ")");
}

static bool in_austin_without_header(struct cut cut) {
    return !span_starts_with(cut.kept, "# austin:");
}

static bool after_a_count(struct cut cut) {
    return !has(cut.lost, "Detaching...") && after_a_value(cut);
}

/* gdb counts its threads down, so only the first may lose frames unseen. */
static bool in_last_thread(struct cut cut) {
    return !has(cut.lost, "\nThread ") && has(cut.kept, "\n#0 ");
}

static bool after_a_frame(struct cut cut) {
    return !span_starts_with(last_line(cut.kept), "TID ");
}

static bool after_java_threads(struct cut cut) {
    return has(cut.kept, "JNI global ref");
}

/* People type short folded stacks, and leave the last line end out. */
static bool may_be_typed(struct cut cut) {
    return cut.kept.length <= LARGEST_TYPED_FILE;
}

static bool in_duration(struct cut cut) {
    return has(cut.kept, "# duration:");
}

/* Or in a last column that is not read. */
static bool after_a_closing_mark(struct cut cut) {
    const struct span rest = first_line(cut.lost);
    return span_ends_with(cut.kept, "\"") || span_ends_with(cut.kept, "]") ||
           ((has(cut.kept, "profile_id\n") || has(cut.kept, "profile_id\"\n")) &&
            !has(rest, "\t") && !has(rest, ","));
}

static bool beside_last_threads_frames(struct cut cut) {
    return in_last_thread(cut) && !span_starts_with(last_line(cut.kept), "#");
}

/* A bare array of events may be left open. */
static bool between_bare_events(struct cut cut) {
    const struct span line = span_trim(last_line(cut.kept));
    return span_starts_with(cut.kept, "[") &&
           (span_ends_with(line, "}") || span_ends_with(line, "},"));
}

static bool in_totals(struct cut cut) {
    if (span_starts_with(last_line(cut.kept), "summary:"))
        return !has(cut.lost, "fn=");
    return !has(cut.lost, "totals:") && span_starts_with(last_line(cut.kept), "totals:");
}

/* Or in the comment that opens the next. */
static bool between_snapshots(struct cut cut) {
    const size_t next = span_find_text(cut.lost, "heap_tree=");
    const struct span before = span_head(cut.lost, span_find_text(cut.lost, "snapshot="));
    return next != SPAN_NOT_FOUND && before.length < next && !has(before, "n");
}

static bool after_call_graph(struct cut cut) {
    return !has(cut.lost, "+ ") || has(cut.kept, "]\n\n");
}

/* Where each format cannot tell a cut; NULL for nowhere. */
static const struct {
    const char *format;
    bool (*between_lines)(struct cut cut);
    bool (*within_line)(struct cut cut);
} formats[] = {
    {"ark-text", anywhere, NULL},
    {"austin", in_austin_without_header, in_duration},
    {"bcc", after_a_count, NULL},
    {"bpftrace", between_map_entries, NULL},
    {"callgrind", NULL, in_totals},
    {"cpuprofile", NULL, NULL},
    {"deepflow", anywhere, after_a_closing_mark},
    {"deepflow-api", NULL, NULL},
    {"dhat", NULL, NULL},
    {"dtrace", after_a_value, NULL},
    {"eu-stack", after_a_frame, NULL},
    {"firefox", NULL, NULL},
    {"folded", anywhere, may_be_typed},
    {"gdb", in_last_thread, beside_last_threads_frames},
    {"go-text", after_go_rows, NULL},
    {"go-traceback", between_goroutines, NULL},
    {"gperftools-heap", in_memory_map, NULL},
    {"gperftools-raw", in_memory_map, NULL},
    {"jemalloc", in_memory_map, NULL},
    {"jstack", after_java_threads, after_java_threads},
    {"macos-sample", after_call_graph, after_call_graph},
    {"massif", between_snapshots, between_snapshots},
    {"memray", anywhere, NULL},
    {"nix", anywhere, NULL},
    {"otlp-json", NULL, NULL},
    {"perf-script", between_perf_samples, NULL},
    {"speedscope", NULL, NULL},
    {"stackprof", NULL, NULL},
    {"svg", NULL, NULL},
    {"trace-events", between_bare_events, between_bare_events},
};

static size_t index_of(const char *format) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(formats[i].format, format) == 0)
            return i;
    fail_msg("say where the format %s cannot tell a cut", format);
    return 0;
}

/* Blanks on either side of a line end are no part of any line. */
static bool is_excused(size_t format, struct span text, size_t length) {
    const struct span before = span_head(text, length);
    const size_t start = span_find_last(before, '\n') + 1;
    const struct span rest_of_line = first_line(span_from(text, length));
    size_t boundary = start;
    /* The start of a first line, such as "goroutine 1", may be a typed stack and its weight. */
    if (!start && length <= LARGEST_TYPED_FILE && ends_in_digit(before))
        return true;
    if (span_trim(span_from(before, start)).length) {
        if (span_trim(rest_of_line).length)
            return formats[format].within_line &&
                   formats[format].within_line((struct cut){before, span_from(text, length)});
        boundary = length + rest_of_line.length + 1;
    }
    const struct cut cut = {span_head(text, boundary), span_from(text, boundary)};
    struct span lost = cut.lost;
    while (lost.length && !span_trim(first_line(lost)).length)
        span_take_until(&lost, '\n');
    return !lost.length || !boundary ||
           (formats[format].between_lines && formats[format].between_lines(cut));
}

/* Half of the cuts are at line ends, where they are hardest to see. */
static size_t count_misses(const char *path, struct span text, size_t format) {
    uint64_t seed = text.length;
    size_t misses = 0;
    for (int i = 0; i < CUTS_PER_FILE; i++) {
        size_t length = 1 + random_next(&seed) % (text.length - 1);
        if (i % 2)
            length = MIN(length + first_line(span_from(text, length)).length + 1, text.length);
        const enum verdict verdict = judge(span_head(text, length), false, NULL);
        if (verdict == REPORTED && i % 4 < 2)
            assert_int_equal(judge(span_head(text, length), true, NULL), REFUSED);
        if (verdict == SILENT && !is_excused(format, text, length) && misses++ < 3)
            print_error("%s is read without a word when cut to %zu bytes\n", path, length);
    }
    return misses;
}

/* NULL unless the file is a profile in plain text; else its format. */
static const char *whole_format(struct span text, enum verdict *verdict) {
    char *format = NULL;
    if (text.length < 2 || span_find(text, '\0') != SPAN_NOT_FOUND)
        return NULL;
    *verdict = judge(text, false, &format);
    return format && !strchr(format, ',') ? format : NULL;
}

TEST(a_cut_is_noticed_wherever_the_format_allows) {
    size_t files[COUNT_OF(formats)] = {0};
    size_t misses = 0;
    struct span paths = span_of(shell_ok(
        "find . ../fuzz/inputs -type f -size -%dc ! -path '*/detect/*' | sort", LARGEST_FILE));
    while (paths.length) {
        const char *path = keep(span_copy(span_take_until(&paths, '\n')));
        const struct span text = read_whole_file(path);
        enum verdict verdict = REFUSED;
        const char *format = whole_format(text, &verdict);
        if (verdict == REPORTED && !strstr(path, "/fuzz/"))
            fail_msg("%s is whole, but is reported as cut", path);
        if (!format || verdict != SILENT)
            continue;
        files[index_of(format)]++;
        misses += count_misses(path, text, index_of(format));
    }
    assert_int_equal(misses, 0);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!files[i])
            fail_msg("no file is of the format %s", formats[i].format);
}

TEST(no_file_of_the_corpus_is_called_cut) {
    assert_string_equal(
        shell("cd '%s' && for file in */*; do profview info --no-symbolize \"$file\" 2>&1 | "
              "grep -l --label=\"$file\" 'looks cut short'; done",
              corpus_folder())
            .out,
        "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_is_noticed_wherever_the_format_allows),
        cmocka_unit_test(no_file_of_the_corpus_is_called_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
