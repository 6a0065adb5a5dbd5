/* The heap and growth profiles of gperftools' tcmalloc. */
#include "formats/legacy/heap.h"
#include "formats/text/scan.h"

/* Only likely, because Go's heap profiles start in the same way. */
static enum confidence sniff_gperftools_heap(struct span head, bool is_whole) {
    return heap_kind(scan_first_line(head, is_whole)).length ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

static bool read_gperftools_heap(struct reader *reader) {
    return heap_read(reader, scan_read_first_line(reader));
}

const struct format format_gperftools_heap = {
    .name = "gperftools-heap",
    .summary = "heap profiles of gperftools (tcmalloc)",
    .sniff = sniff_gperftools_heap,
    .read = read_gperftools_heap,
};
