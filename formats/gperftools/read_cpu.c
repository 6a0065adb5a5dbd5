/* The CPU profiles of gperftools, as its profiler writes them. */
#include "formats/gperftools/cpu.h"

static bool read_gperftools_cpu(struct reader *reader) {
    return cpu_profile_read(reader, false);
}

static enum confidence sniff_gperftools_cpu(struct span head,
                                            __attribute__((unused)) bool is_whole) {
    return cpu_profile_starts(head) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

const struct format format_gperftools_cpu = {
    .name = "gperftools-cpu",
    .summary = "CPU profiles of gperftools",
    .sniff = sniff_gperftools_cpu,
    .read = read_gperftools_cpu,
};
