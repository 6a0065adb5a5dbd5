#include "formats/common/folded_line.h"
#include "formats/folded/folded.h"

static enum confidence sniff_folded(struct span head, bool is_whole) {
    if (!sniff_is_text(head))
        return CONFIDENCE_NONE;
    const struct folded_survey survey = folded_survey(head, is_whole);
    /* No lines at all is an empty profile, or one whose first line is longer than the head. */
    const bool fits = !survey.others || survey.stacks > survey.others ||
                      (survey.has_calls && survey.stacks * 10 >= survey.others);
    return fits ? CONFIDENCE_WEAK : CONFIDENCE_NONE;
}

static bool read_folded(struct reader *reader) {
    const bool is_forced = reader->options->format != NULL;
    return folded_read(reader, &(struct folded_dialect){.make_frame = folded_plain_frame,
                                                        .columns = is_forced ? 1 : 0});
}

const struct format format_folded = {
    .name = "folded",
    .summary = "folded stacks: main;work 12",
    .sniff = sniff_folded,
    .read = read_folded,
    .is_incremental = true,
};
