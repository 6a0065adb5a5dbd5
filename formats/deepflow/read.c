#include "formats/deepflow/json_rows.h"
#include "formats/deepflow/table.h"

static enum confidence sniff_deepflow(struct span head, bool is_whole) {
    if (!deepflow_json_mentions(head, ""))
        return deepflow_table_sniff(head, is_whole);
    /* The older replies of the API have a member of this name too, and are certain. */
    return deepflow_json_mentions(head, "\"profile_location_str\"") ||
                   deepflow_json_mentions(head, "(profile_location_str)")
               ? CONFIDENCE_LIKELY
               : CONFIDENCE_NONE;
}

static bool read_deepflow(struct reader *reader) {
    return deepflow_json_mentions(reader->input->unread, "") ? deepflow_json_rows_read(reader)
                                                             : deepflow_table_read(reader);
}

const struct format format_deepflow = {
    .name = "deepflow",
    .summary = "DeepFlow's table profile.in_process as TSV, CSV or JSONEachRow",
    .sniff = sniff_deepflow,
    .read = read_deepflow,
};
