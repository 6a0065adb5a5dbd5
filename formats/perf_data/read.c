/* perf.data, as perf record writes it to a file, a folder or a pipe. */
#include "base/timestamp.h"
#include "formats/io/file_stream.h"
#include "formats/io/spool.h"
#include "formats/perf_data/file_header.h"
#include "formats/perf_data/merge.h"

#include <inttypes.h>
#include <time.h>

struct recording {
    struct perf_replay replay;
    struct reader *reader;
    struct input *spooled;      /* a copy of the reader's input, if that has no random access */
    struct load_monitor unseen; /* for that, and for the parts */
    VECTOR(struct perf_source) sources;
    bool lacks_features, was_killed;
};

static enum confidence sniff_perf_data(struct span head, bool is_whole) {
    (void)is_whole;
    return span_starts_with(head, "PERFILE2") || span_starts_with(head, "2ELIFREP")
               ? CONFIDENCE_CERTAIN
               : CONFIDENCE_NONE;
}

/* A file has the names of its events and its build ids after its records, which need them. */
static bool open_file(struct recording *recording, struct perf_source *source) {
    struct reader *reader = recording->reader;
    if (reader->monitor->follow)
        return error_set(reader->error, "--follow needs a recording in pipe mode, such as that of "
                                        "perf record -o - > FILE");
    if (!input_has_random_access(reader->input)) {
        struct stream *copy = spool_input(reader->input, &recording->unseen, reader->error);
        if (!copy)
            return false;
        source->input = recording->spooled = input_new(copy);
    }
    struct perf_file_header header;
    if (!perf_file_header_read(source->input, source->is_swapped, &recording->replay.preamble,
                               &header, reader->error))
        return false;
    source->bytes_to_skip = header.data_offset;
    source->end = header.data_end;
    recording->was_killed = header.data_end == UINT64_MAX;
    recording->lacks_features = header.lacks_features;
    return true;
}

static bool open_main_source(struct recording *recording) {
    struct input *input = recording->reader->input;
    const bool has_header = input_need(input, PERF_PIPE_HEADER_BYTES);
    if (sniff_perf_data(input->unread, false) == CONFIDENCE_NONE)
        return error_set(recording->reader->error, "byte 0: perf.data starts with PERFILE2");
    if (!has_header)
        return error_set(recording->reader->error,
                         "the input is cut short inside the header of perf.data");
    const bool is_big_endian = input->unread.data[0] == '2';
    struct perf_source source = {.input = input,
                                 .is_swapped =
                                     is_big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__),
                                 .end = UINT64_MAX,
                                 .bytes_to_skip = PERF_PIPE_HEADER_BYTES};
    if (perf_word_at(input->unread.data + sizeof(uint64_t), source.is_swapped) !=
            PERF_PIPE_HEADER_BYTES &&
        !open_file(recording, &source))
        return false;
    VECTOR_PUSH(recording->sources, source);
    return true;
}

static bool open_parts(struct recording *recording) {
    struct reader *reader = recording->reader;
    const string_vector *paths = &reader->options->perf.parts;
    if (!recording->replay.preamble.has_parts)
        return true;
    if (!paths->count)
        return error_set(reader->error,
                         "perf record --threads put the samples in data.0, data.1 and so on, which "
                         "are not beside this; give the folder that has them");
    for (size_t i = 0; i < paths->count; i++) {
        struct stream *stream =
            file_stream_open(paths->items[i], &recording->unseen, reader->error);
        if (!stream)
            return error_wrap(reader->error, "%s", paths->items[i]);
        const struct perf_source source = {.input = input_new(stream),
                                           .is_swapped = recording->sources.items[0].is_swapped,
                                           .end = UINT64_MAX};
        VECTOR_PUSH(recording->sources, source);
    }
    return true;
}

static bool report_flaw(const struct recording *recording, size_t index) {
    const struct perf_source *source = &recording->sources.items[index];
    const struct span part =
        index ? span_basename(span_of(recording->reader->options->perf.parts.items[index - 1]))
              : SPAN("");
    return !source->flaw ||
           reader_damaged(recording->reader, "%.*s%sbyte %" PRIu64 ": the input %s: %s%s",
                          SPAN_QUOTE(part), index ? ", " : "", source->input->offset,
                          source->is_cut ? "looks cut short" : "is damaged", source->flaw,
                          source->is_cut ? "" : ", so the rest is left out");
}

static bool report_damage(const struct recording *recording) {
    struct reader *reader = recording->reader;
    const uint64_t unreadable = recording->replay.unreadable_records;
    if (recording->was_killed &&
        !reader_damaged(reader,
                        "the input looks cut short: perf was killed, or is still recording, "
                        "so the last samples and the build ids are missing"))
        return false;
    for (size_t i = 0; i < recording->sources.count; i++)
        if (!report_flaw(recording, i))
            return false;
    if (recording->lacks_features && !recording->was_killed &&
        !recording->sources.items[0].is_cut &&
        !reader_damaged(reader,
                        "byte %" PRIu64 ": the input looks cut short or damaged after its samples, "
                        "where the names of events and the build ids are",
                        recording->sources.items[0].end))
        return false;
    return !unreadable || reader_damaged(reader,
                                         "the input is damaged: %" PRIu64
                                         " record%s too short or of no known event, and left out",
                                         unreadable, unreadable == 1 ? " is" : "s are");
}

static const char *first_warning(const struct profile *profile) {
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_WARNING)
            return profile_text(profile, profile->notes.items[i].text);
    return "";
}

static bool conclude(struct recording *recording) {
    struct reader *reader = recording->reader;
    const struct perf_preamble *preamble = &recording->replay.preamble;
    const struct profile *profile = builder_profile(reader->builder);
    if (preamble->undecoded)
        builder_note(reader->builder, NOTE_WARNING,
                     "left out %s, which only perf decodes; run: perf script -i FILE | profview",
                     preamble->undecoded);
    if (!report_damage(recording) || !perf_replay_finish(&recording->replay))
        return false;
    if (preamble->is_of_simpleperf)
        builder_note(reader->builder, NOTE_WARNING,
                     "simpleperf recorded this; for its names and stacks, open the output of its "
                     "report_sample.py");
    if (profile->samples.count)
        return true;
    if (preamble->is_of_stat)
        return error_set(reader->error, "this is from perf stat: it holds totals but no stacks; "
                                        "record with: perf record -g -- PROGRAM");
    if (preamble->undecoded || profile->meta.is_damaged)
        return error_set(reader->error, "no sample can be read: %s", first_warning(profile));
    if (!preamble->attrs.all.count)
        return error_set(reader->error, "perf stopped before it recorded anything");
    if (!profile->types.count)
        builder_add_type(reader->builder, "samples", "count");
    return true;
}

static void note_date(const struct reader *reader) {
    const time_t written = reader->options->perf.written_ns / NANOSECONDS_PER_SECOND;
    struct tm local;
    char text[64];
    if (written && localtime_r(&written, &local) &&
        strftime(text, sizeof text, "%a %b %e %T %Y", &local))
        builder_note(reader->builder, NOTE_COMMENT, "captured on    : %s", text);
}

static bool read_perf_data(struct reader *reader) {
    struct recording recording = {.reader = reader};
    const char **undecoded = reader->options->perf.undecoded;
    perf_replay_start(&recording.replay, reader);
    note_date(reader);
    const bool ok =
        open_main_source(&recording) && open_parts(&recording) &&
        perf_replay_check_decoding(&recording.replay) &&
        perf_merge(&recording.replay, recording.sources.items, recording.sources.count) &&
        conclude(&recording);
    if (undecoded)
        *undecoded = recording.replay.preamble.undecoded;
    for (size_t i = 0; i < recording.sources.count; i++) {
        if (i)
            input_free(recording.sources.items[i].input);
        perf_source_release(&recording.sources.items[i]);
    }
    VECTOR_RELEASE(recording.sources);
    input_free(recording.spooled);
    perf_replay_release(&recording.replay);
    return ok;
}

const struct format format_perf_data = {
    .name = "perf.data",
    .summary = "what perf record writes",
    .sniff = sniff_perf_data,
    .read = read_perf_data,
    .is_binary = true,
    .is_incremental = true,
};
