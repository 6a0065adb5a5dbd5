#include "workspace/status.h"

#include "base/timestamp.h"
#include "base/units.h"

#include <inttypes.h>
#include <stdio.h>

struct short_text status_of_load(const struct load_monitor *monitor) {
    const int64_t left_ns = monitor->answer_due_ns - monotonic_ns();
    const uint64_t read = monitor->bytes_read;
    const uint64_t expected = monitor->bytes_expected;
    struct short_text status = {"waiting for data"};
    if (left_ns > 0)
        snprintf(status.text, sizeof status.text, "recording, %" PRId64 "s left",
                 left_ns / NANOSECONDS_PER_SECOND + 1);
    else if (expected)
        snprintf(status.text, sizeof status.text, "read %.20s of %.20s",
                 quantity_format((double)read, "B").text,
                 quantity_format((double)expected, "B").text);
    else if (read)
        snprintf(status.text, sizeof status.text, "read %.20s",
                 quantity_format((double)read, "B").text);
    return status;
}
