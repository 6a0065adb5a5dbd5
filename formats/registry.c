#include "formats/registry.h"

#include "base/pool.h"
#include "formats/foreign.h"
#include "formats/io/decompress.h"
#include "formats/io/log_prefix.h"
#include "formats/io/transcode.h"

#include <inttypes.h>

enum { HEAD_BYTES = 64 << 10, LIVE_QUIET_MS = 150 };
enum { LEAST_BYTES_TO_READ_AHEAD = 1 << 20, LEAST_BYTES_TO_UNWRAP_AHEAD = 128 << 10 };

/* An input and how it was reached. */
struct opening {
    struct input *input;
    struct load_monitor *monitor;
    struct buffer wrappings;
    bool is_log;
};

static const struct format *best_among(const struct input *input, bool only_binary,
                                       enum confidence *confidence) {
    const struct format *best = NULL;
    *confidence = CONFIDENCE_NONE;
    for (const struct format *const *format = all_formats;
         *format && *confidence < CONFIDENCE_CERTAIN; format++) {
        if (!(*format)->sniff || (only_binary && !(*format)->is_binary))
            continue;
        const enum confidence claim =
            (*format)->sniff(span_head(input->unread, HEAD_BYTES),
                             input->ended && input->unread.length <= HEAD_BYTES);
        if (claim > *confidence) {
            best = *format;
            *confidence = claim;
        }
    }
    return best;
}

static const struct format *best_format(const struct input *input, enum confidence *confidence) {
    const struct format *binary = best_among(input, true, confidence);
    return *confidence == CONFIDENCE_CERTAIN && !sniff_is_text(input->unread)
               ? binary
               : best_among(input, false, confidence);
}

/* A live source may never send a whole head, so decide once it has gone quiet on something known.
 */
static bool can_decide_early(const struct opening *opening) {
    const struct load_monitor *monitor = opening->monitor;
    const struct span head = opening->input->unread;
    if (!monitor->on_pause || !monitor->is_live || span_find(head, '\n') == SPAN_NOT_FOUND)
        return false;
    if (!monitor->follow && pool_wait_for(monitor->source_fd, LIVE_QUIET_MS))
        return false;
    enum confidence confidence = CONFIDENCE_NONE;
    const struct format *format = best_format(opening->input, &confidence);
    return encoding_detect(head) || (format && format->is_incremental);
}

static void read_head(const struct opening *opening) {
    while (opening->input->unread.length < HEAD_BYTES && !can_decide_early(opening) &&
           input_more(opening->input))
        continue;
}

static void wrap(struct opening *opening, struct stream *stream, const char *name) {
    opening->input = input_new(stream);
    buffer_printf(&opening->wrappings, ", %s", name);
}

static bool unwrap(struct opening *opening, struct error *error) {
    for (int layers = 0;; layers++) {
        input_need(opening->input, COMPRESSION_MAGIC_BYTES);
        const char *compression = compression_detect(opening->input->unread);
        if (!compression)
            break;
        if (layers == LIMIT_WRAPPINGS)
            return error_set(error, "compressed more than the limit of %d times over",
                             LIMIT_WRAPPINGS);
        wrap(opening, decompress_stream_new(opening->input), compression);
    }
    read_head(opening);
    const char *encoding = encoding_detect(opening->input->unread);
    if (encoding) {
        wrap(opening, transcode_stream_new(opening->input, encoding), encoding);
        read_head(opening);
    }
    if (span_starts_with(opening->input->unread, "\xef\xbb\xbf"))
        input_consume(opening->input, 3);
    if (has_cr_line_ends(opening->input->unread)) {
        wrap(opening, cr_to_lf_stream_new(opening->input), "CR line ends");
        read_head(opening);
    }
    return true;
}

static const struct format *find_format(const char *name, struct error *error) {
    struct buffer names = {0};
    const struct format *const *format = all_formats;
    for (; *format && strcmp((*format)->name, name) != 0; format++) {
        buffer_separate(&names, ", ");
        buffer_add_text(&names, (*format)->name);
    }
    if (!*format)
        error_format(error, "no input format \"%s\"; there are %s", name, buffer_text(&names));
    buffer_release(&names);
    return *format;
}

/* Several writers' lines make no one profile, unless the user or the reader knows better. */
static bool unwrap_log(struct opening *opening, const char *forced, struct error *error) {
    const enum log_writers writers = log_writers_of(span_head(opening->input->unread, HEAD_BYTES));
    enum confidence confidence = CONFIDENCE_NONE;
    if (writers == NO_LOG)
        return true;
    const struct format *format =
        forced ? find_format(forced, error) : best_format(opening->input, &confidence);
    if (format && format->reads_logs)
        return true;
    if (writers == SEVERAL_WRITERS)
        return forced ||
               error_set(error,
                         "this is a log of several programs, with no goroutine dump near its "
                         "start; keep one program's lines, or give --input-format go-traceback");
    wrap(opening, unprefixed_stream_new(opening->input), "log prefix");
    opening->is_log = true;
    read_head(opening);
    return true;
}

static const struct format *recognise(const struct opening *opening, struct error *error) {
    const struct input *input = opening->input;
    enum confidence confidence = CONFIDENCE_NONE;
    const struct format *format = best_format(input, &confidence);
    if (confidence <= CONFIDENCE_WEAK && foreign_explain(input->unread, error))
        return NULL;
    if (confidence == CONFIDENCE_LIKELY && foreign_explain_lookalike(input->unread, error))
        return NULL;
    /* Without its time stamps, any log of counts would pass for stacks of one frame. */
    if (format && (confidence > CONFIDENCE_WEAK || !opening->is_log))
        return format;
    foreign_explain_unknown(input->unread, error);
    return NULL;
}

static void note_skipped_lines(const struct reader *reader) {
    const uint64_t count = builder_metadata(reader->builder)->skipped_lines;
    if (count)
        builder_note(reader->builder, NOTE_WARNING, "skipped %" PRIu64 " line%s: %s%s", count,
                     count == 1 ? "" : "s", buffer_text(&reader->skipped),
                     count > SKIPPED_LINES_LISTED ? "; ..." : "");
}

static struct builder *run_reader(const struct format *format, const struct opening *opening,
                                  const struct read_options *options, struct error *error) {
    struct reader reader = {.input = opening->input,
                            .builder = builder_new(),
                            .options = options,
                            .monitor = opening->monitor,
                            .error = error};
    char *description = string_format("%s%s", format->name, buffer_text(&opening->wrappings));
    builder_metadata(reader.builder)->format = builder_add_text(reader.builder, description);
    const uint64_t least_bytes =
        opening->wrappings.length ? LEAST_BYTES_TO_UNWRAP_AHEAD : LEAST_BYTES_TO_READ_AHEAD;
    if (opening->monitor->is_prompt && opening->monitor->bytes_expected >= least_bytes &&
        pool_threads() > 1)
        input_read_ahead(opening->input, opening->monitor->bytes_expected);
    if (format->is_incremental && opening->monitor->is_live && opening->monitor->on_pause)
        builder_limit_timed_samples(reader.builder, LIMIT_LIVE_TIMED_SAMPLES);
    opening->monitor->growing = format->is_incremental ? builder_profile(reader.builder) : NULL;
    if (format->is_incremental && opening->monitor->is_prompt && opening->monitor->on_progress)
        opening->input->watcher = opening->monitor;
    const bool ok = format->read(&reader) && !opening->input->failed;
    opening->input->watcher = NULL;
    opening->monitor->growing = NULL;
    note_skipped_lines(&reader);
    buffer_release(&reader.skipped);
    free(description);
    if (!ok) {
        builder_free(reader.builder);
        return NULL;
    }
    if (!builder_profile(reader.builder)->types.count)
        builder_add_type(reader.builder, "weight", "");
    builder_forget_stacks(reader.builder);
    return reader.builder;
}

/* Damage to compressed data may show first as nonsense in what comes out, and only later as a bad
 * checksum. Looking a little further finds the true cause in all but large files. */
static void look_for_damage(const struct opening *opening) {
    const uint64_t last_offset = opening->input->offset + LIMIT_RECORD_BYTES;
    if (!opening->wrappings.length || !opening->monitor->is_prompt)
        return;
    do
        input_consume(opening->input, opening->input->unread.length);
    while (opening->input->offset < last_offset && input_more(opening->input));
}

struct builder *registry_read(struct stream *stream, const struct read_options *options,
                              struct load_monitor *monitor, struct error *error) {
    struct opening opening = {.input = input_new(stream), .monitor = monitor};
    struct builder *builder = NULL;
    if (unwrap(&opening, error) && unwrap_log(&opening, options->format, error) &&
        !opening.input->failed) {
        const struct format *format =
            options->format ? find_format(options->format, error) : recognise(&opening, error);
        if (format)
            builder = run_reader(format, &opening, options, error);
        if (!builder)
            look_for_damage(&opening);
    }
    if (!builder && opening.input->failed)
        *error = opening.input->failure;
    input_free(opening.input);
    buffer_release(&opening.wrappings);
    return builder;
}
