/* The binary .aspt files of ArkCompiler's sampler. */
#include "formats/ark/methods.h"
#include "formats/reader.h"

#include <inttypes.h>

enum { DETECTION_BYTES = 1 << 20, SAMPLES_TO_BE_SURE = 3 };

static enum confidence sniff_ark(struct span head, bool is_whole) {
    const struct ark_fit fit = ark_detect_layout(head, is_whole);
    if (fit.modules ||
        (fit.frames && fit.samples >= SAMPLES_TO_BE_SURE && fit.reach == head.length))
        return CONFIDENCE_CERTAIN;
    return fit.frames && (fit.reach == head.length || fit.samples >= SAMPLES_TO_BE_SURE)
               ? CONFIDENCE_WEAK
               : CONFIDENCE_NONE;
}

static bool choose_layout(const struct reader *reader, struct ark_layout *layout) {
    struct input *input = reader->input;
    if (reader->options->ark_layout)
        return ark_layout_parse(reader->options->ark_layout, layout, reader->error);
    const bool is_whole = !input_need(input, DETECTION_BYTES);
    const struct ark_fit fit =
        ark_detect_layout(span_head(input->unread, DETECTION_BYTES), is_whole);
    *layout = fit.layout;
    return !fit.rival.pointer_size ||
           error_set(reader->error,
                     "it fits the layouts %ux%u and %ux%u alike; choose with --ark-layout",
                     layout->pointer_size, layout->frame_size, fit.rival.pointer_size,
                     fit.rival.frame_size);
}

struct ark_reading {
    struct reader *reader;
    struct ark_layout layout;
    struct ark_methods methods;
    uint64_t bridged_samples;
};

static bool add_sample(struct ark_reading *reading, const struct ark_record *record) {
    struct builder *builder = reading->reader->builder;
    uint32_t frames[ARK_DEEPEST_STACK];
    size_t depth = 0;
    for (size_t i = record->depth; i--;) {
        const struct ark_frame frame = ark_record_frame(record, reading->layout, i);
        if (frame.key != ARK_BRIDGE_KEY)
            frames[depth++] = ark_methods_stand_in(&reading->methods, frame);
    }
    reading->bridged_samples += depth < record->depth;
    const struct short_text thread = decimal_format((struct decimal){record->thread, 0});
    const uint32_t labels =
        ark_add_labels(builder, span_of(thread.text), span_of(ark_status_name(record->status)));
    return builder_add_sample(builder, builder_add_stack(builder, frames, depth), labels, NO_TIME,
                              &(int64_t){1}, reading->reader->error);
}

static bool drop_cut_record(struct reader *reader) {
    if (!reader->input->offset)
        return error_set(reader->error, "byte 0: the only record is cut short");
    return reader_cut_short(reader, "the last record is unfinished, and is left out");
}

static bool read_records(struct ark_reading *reading) {
    struct input *input = reading->reader->input;
    while (input_need(input, 1)) {
        struct ark_record record;
        const enum ark_result result = ark_record_parse(input->unread, reading->layout, &record);
        if (result == ARK_INVALID)
            return error_set(
                reading->reader->error,
                "byte %" PRIu64 ": no record of the layout %ux%u starts here: the file "
                "is corrupt, or needs another --ark-layout",
                input->offset, reading->layout.pointer_size, reading->layout.frame_size);
        if (result == ARK_CUT && input_more(input))
            continue;
        if (result == ARK_CUT)
            return drop_cut_record(reading->reader);
        if (record.is_module)
            ark_methods_declare(&reading->methods, &record);
        else if (!add_sample(reading, &record))
            return false;
        input_consume(input, record.size);
    }
    return true;
}

static bool read_ark(struct reader *reader) {
    struct builder *builder = reader->builder;
    struct ark_reading reading = {.reader = reader, .methods.builder = builder};
    builder_add_counter(builder, "samples");
    builder_metadata(builder)->depth_cap = ARK_DEEPEST_STACK;
    const bool ok = choose_layout(reader, &reading.layout) && read_records(&reading);
    if (ok)
        ark_methods_name(&reading.methods, &reader->options->symbol_folders);
    ark_methods_release(&reading.methods);
    builder_note(builder, NOTE_INFO, "read with the layout %ux%u", reading.layout.pointer_size,
                 reading.layout.frame_size);
    if (reading.bridged_samples)
        builder_note(builder, NOTE_INFO,
                     "samples in a bridge between interpreted and compiled code: %" PRIu64
                     "; they count for the method that called it",
                     reading.bridged_samples);
    return ok;
}

const struct format format_ark = {
    .name = "ark",
    .summary = "ArkCompiler's sampler (.aspt), with names from .abc files",
    .sniff = sniff_ark,
    .read = read_ark,
};
