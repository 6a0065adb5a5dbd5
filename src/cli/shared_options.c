#include "cli/shared_options.h"

const char *const table_format_names[] = {
    [REPORT_TEXT] = "text", [REPORT_TSV] = "tsv", [REPORT_JSON] = "json", NULL};
const char *const diff_format_names[] = {[REPORT_TEXT] = "text",
                                         [REPORT_TSV] = "tsv",
                                         [REPORT_JSON] = "json",
                                         [REPORT_MARKDOWN] = "markdown",
                                         NULL};
