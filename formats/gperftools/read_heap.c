/* The heap and growth profiles of gperftools' tcmalloc. */
#include "formats/common/legacy/heap.h"
#include "formats/common/scan.h"

static bool is_header(struct span line) {
    return heap_kind(line).length > 0;
}

/* Only likely, because Go's heap profiles start in the same way. */
static enum confidence sniff_gperftools_heap(struct span head, bool is_whole) {
    return scan_has_header(head, is_whole, is_header) ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

static bool read_gperftools_heap(struct reader *reader) {
    struct span header;
    return scan_read_header(reader, is_header, HEAP_HEADER_EXAMPLE, &header) &&
           heap_read(reader, header);
}

const struct format format_gperftools_heap = {
    .name = "gperftools-heap",
    .summary = "heap profiles of gperftools (tcmalloc)",
    .sniff = sniff_gperftools_heap,
    .read = read_gperftools_heap,
};
