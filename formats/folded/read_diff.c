#include "formats/folded/folded.h"

static bool read_folded_diff(struct reader *reader) {
    return folded_read(reader,
                       &(struct folded_dialect){.make_frame = folded_plain_frame, .columns = 2});
}

const struct format format_folded_diff = {
    .name = "folded-diff",
    .summary = "folded stacks with a value before and after: main;work 12 15",
    .read = read_folded_diff,
};
