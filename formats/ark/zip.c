#include "formats/ark/zip.h"

#include "base/memory.h"
#include "formats/ark/bytes.h"

#include <isa-l/igzip_lib.h>

#define LOCAL_MAGIC "PK\3\4"
#define ENTRY_MAGIC "PK\1\2"
#define END_MAGIC "PK\5\6"

/* Offsets in the end record, in an entry of the directory, and in the header before its data. */
enum { END_DIRECTORY = 16, END_SIZE = 22, LONGEST_COMMENT = 65535 };
enum {
    ENTRY_FLAGS = 8,
    ENTRY_METHOD = 10,
    ENTRY_PACKED_SIZE = 20,
    ENTRY_PLAIN_SIZE = 24,
    ENTRY_NAME_LENGTH = 28,
    ENTRY_EXTRA_LENGTH = 30,
    ENTRY_COMMENT_LENGTH = 32,
    ENTRY_LOCAL_HEADER = 42,
    ENTRY_SIZE = 46,
};
enum { LOCAL_NAME_LENGTH = 26, LOCAL_EXTRA_LENGTH = 28, LOCAL_SIZE = 30 };
enum { METHOD_STORED = 0, METHOD_DEFLATED = 8, FLAG_ENCRYPTED = 1 };

bool zip_is_archive(struct span bytes) {
    return span_starts_with(bytes, LOCAL_MAGIC);
}

static bool find_entry(struct span archive, struct span name, struct span *entry,
                       struct error *error) {
    size_t tail = END_SIZE;
    const size_t longest_tail = MIN(archive.length, END_SIZE + LONGEST_COMMENT);
    while (tail <= longest_tail &&
           !span_starts_with(span_from(archive, archive.length - tail), END_MAGIC))
        tail++;
    if (tail > longest_tail)
        return error_set(error, "the zip archive has no directory: it is cut short");
    *entry = span_from(archive, bytes_integer(archive, archive.length - tail + END_DIRECTORY, 4));
    if (!span_starts_with(*entry, ENTRY_MAGIC))
        return error_set(error, "the zip archive is corrupt or uses Zip64; unpack it");
    while (entry->length >= ENTRY_SIZE && span_starts_with(*entry, ENTRY_MAGIC)) {
        const size_t name_length = bytes_integer(*entry, ENTRY_NAME_LENGTH, 2);
        if (span_equals(span_head(span_from(*entry, ENTRY_SIZE), name_length), name))
            return true;
        *entry = span_from(*entry, ENTRY_SIZE + name_length +
                                       bytes_integer(*entry, ENTRY_EXTRA_LENGTH, 2) +
                                       bytes_integer(*entry, ENTRY_COMMENT_LENGTH, 2));
    }
    return error_set(error, "the zip archive has no entry %.*s", SPAN_QUOTE(name));
}

static bool add_inflated(struct span packed, uint32_t size, struct buffer *out) {
    struct inflate_state *state = allocate_zeroed(1, sizeof *state);
    isal_inflate_init(state);
    state->next_in = (uint8_t *)packed.data;
    state->avail_in = (uint32_t)packed.length;
    state->next_out = (uint8_t *)buffer_reserve(out, size);
    state->avail_out = size;
    const bool ok = isal_inflate(state) == ISAL_DECOMP_OK &&
                    state->block_state == ISAL_BLOCK_FINISH && !state->avail_out;
    free(state);
    buffer_set_length(out, out->length + (ok ? size : 0));
    return ok;
}

bool zip_extract(struct span archive, struct span name, uint32_t max_bytes, struct buffer *out,
                 struct error *error) {
    struct span entry;
    if (!find_entry(archive, name, &entry, error))
        return false;
    const uint64_t method = bytes_integer(entry, ENTRY_METHOD, 2);
    const uint64_t packed_size = bytes_integer(entry, ENTRY_PACKED_SIZE, 4);
    const uint32_t size = (uint32_t)bytes_integer(entry, ENTRY_PLAIN_SIZE, 4);
    if (bytes_integer(entry, ENTRY_FLAGS, 2) & FLAG_ENCRYPTED ||
        (method != METHOD_STORED && method != METHOD_DEFLATED))
        return error_set(error,
                         "the zip entry is encrypted, or neither stored nor deflated; unpack it");
    if (size > max_bytes)
        return error_set(error,
                         "the zip entry uses Zip64 or is past the limit of %u MiB; unpack it",
                         max_bytes >> 20);
    const struct span local = span_from(archive, bytes_integer(entry, ENTRY_LOCAL_HEADER, 4));
    const struct span packed =
        span_head(span_from(local, LOCAL_SIZE + bytes_integer(local, LOCAL_NAME_LENGTH, 2) +
                                       bytes_integer(local, LOCAL_EXTRA_LENGTH, 2)),
                  packed_size);
    if (!span_starts_with(local, LOCAL_MAGIC) || packed.length != packed_size ||
        !(method == METHOD_STORED ? packed_size == size : add_inflated(packed, size, out)))
        return error_set(error, "the zip entry is corrupt");
    if (method == METHOD_STORED)
        buffer_add(out, packed);
    return true;
}
