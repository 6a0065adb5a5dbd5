#include "formats/folded/folded.h"
#include "formats/folded/survey.h"

enum { MOST_OTHERS_PER_CALL = 10, LEAST_NAMES_PER_RECORD = 3 };

/* Much text has lines that end in numbers, so what stands before them must read as stacks. */
static enum confidence sniff_folded(struct span head, bool is_whole) {
    if (!sniff_is_text(head))
        return CONFIDENCE_NONE;
    const struct folded_survey survey = folded_survey(head, is_whole);
    const size_t sure = survey.calls + survey.names;
    if (survey.calls && !survey.records && !survey.others)
        return CONFIDENCE_FAIR;
    /* An empty profile, one weight without a stack, or a first line longer than the head. */
    const bool has_no_evidence = !survey.records && !survey.others && survey.stacks <= 1;
    const bool has_calls = survey.calls && survey.calls >= survey.records &&
                           survey.calls * MOST_OTHERS_PER_CALL >= survey.others;
    const bool has_names = sure > survey.others && sure >= survey.records * LEAST_NAMES_PER_RECORD;
    return has_no_evidence || has_calls || has_names ? CONFIDENCE_WEAK : CONFIDENCE_NONE;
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
