#include "formats/ark/abc.h"

#include "base/text.h"
#include "formats/ark/bytes.h"

#include <isa-l/igzip_lib.h>

enum { CHECKSUM_AT = 8, VERSION_AT = 12, FILE_SIZE_AT = 16 };
enum { REGION_SIZE = 40, METHOD_HEAD_SIZE = 8, LONGEST_LEB128 = 5 };
/* Far above real modules; they bound the work of one look-up. */
enum { MOST_REGIONS = 4096, LONGEST_NAME = 4096 };

/* The region table's count and offset are the last two fields of every version's header. */
static uint32_t header_size_of(struct span bytes) {
    if (bytes_integer(bytes, VERSION_AT, 1))
        return 60; /* the dynamic VM's */
    const bool is_old =
        !bytes_integer(bytes, VERSION_AT, 3) && bytes_integer(bytes, VERSION_AT + 3, 1) <= 5;
    return is_old ? 64 : 72;
}

bool abc_parse(struct abc *abc, struct span bytes, struct error *error) {
    if (!span_equals(span_head(bytes, 8), SPAN("PANDA\0\0\0")))
        return error_set(error, "it is not an .abc file");
    const uint32_t header_size = header_size_of(bytes);
    const uint64_t file_size = bytes_integer(bytes, FILE_SIZE_AT, 4);
    if (file_size < header_size || file_size > bytes.length)
        return error_set(error,
                         "its size is not the one in its header: it is cut short or corrupt");
    bytes = span_head(bytes, file_size);
    const uint64_t region_count = bytes_integer(bytes, header_size - 8, 4);
    const uint64_t regions_at = bytes_integer(bytes, header_size - 4, 4);
    if (region_count > MOST_REGIONS || !bytes_hold(bytes, regions_at, region_count * REGION_SIZE))
        return error_set(error, "its table of regions is corrupt, or of an unknown version");
    *abc = (struct abc){.bytes = bytes,
                        .checksum = (uint32_t)bytes_integer(bytes, CHECKSUM_AT, 4),
                        .header_size = header_size,
                        .regions =
                            span_head(span_from(bytes, regions_at), region_count * REGION_SIZE)};
    return true;
}

bool abc_verify(const struct abc *abc, struct error *error) {
    const struct span covered = span_from(abc->bytes, VERSION_AT);
    return isal_adler32(1, (const unsigned char *)covered.data, covered.length) == abc->checksum ||
           error_set(error, "its contents do not give the checksum in its header: it is corrupt");
}

/* The length before a string counts UTF-16 units, so the string is read up to its NUL. */
static bool find_string(const struct abc *abc, uint64_t offset, struct span *text) {
    size_t skipped = 1;
    while (skipped < LONGEST_LEB128 && bytes_integer(abc->bytes, offset + skipped - 1, 1) & 0x80)
        skipped++;
    *text = span_head(span_from(abc->bytes, offset + skipped), LONGEST_NAME);
    text->length = span_find(*text, '\0');
    return offset >= abc->header_size && text->length && text->length != SPAN_NOT_FOUND;
}

/* Three bytes of modified UTF-8 as a UTF-16 surrogate; 0 if they are none. */
static uint32_t surrogate_at(struct span text, size_t at) {
    const uint32_t bytes = (uint32_t)bytes_integer(text, at, 3);
    if ((bytes & 0xc0e0ff) != 0x80a0ed)
        return 0;
    return 0xd000 | (bytes >> 2 & 0xfc0) | (bytes >> 16 & 0x3f);
}

static void add_as_utf8(struct buffer *out, struct span text) {
    while (text.length) {
        const uint32_t high = surrogate_at(text, 0);
        const uint32_t low = surrogate_at(text, 3);
        if (high && high < 0xdc00 && low >= 0xdc00) {
            text_add_character(out, 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
            text = span_from(text, 6);
        } else if (span_take_prefix(&text, "\xc0\x80")) {
            buffer_add_byte(out, '\0');
        } else {
            buffer_add_byte(out, text.data[0]);
            text = span_from(text, 1);
        }
    }
}

/* 0 if there is none. */
static uint64_t class_of_method(const struct abc *abc, uint64_t offset) {
    for (struct span region = abc->regions; region.length;
         region = span_from(region, REGION_SIZE)) {
        if (offset < bytes_integer(region, 0, 4) || offset >= bytes_integer(region, 4, 4))
            continue;
        const uint64_t index = bytes_integer(abc->bytes, offset, 2);
        const uint64_t entry_at = bytes_integer(region, 12, 4) + 4 * index;
        return index < bytes_integer(region, 8, 4) && bytes_hold(abc->bytes, entry_at, 4)
                   ? bytes_integer(abc->bytes, entry_at, 4)
                   : 0;
    }
    return 0;
}

bool abc_add_method_name(const struct abc *abc, uint64_t offset, struct buffer *out) {
    struct span descriptor;
    struct span name;
    if (offset < abc->header_size || !bytes_hold(abc->bytes, offset, METHOD_HEAD_SIZE) ||
        !find_string(abc, class_of_method(abc, offset), &descriptor) ||
        !span_ends_with(descriptor, ";") ||
        !find_string(abc, bytes_integer(abc->bytes, offset + 4, 4), &name))
        return false;
    add_as_utf8(out, span_head(descriptor, descriptor.length - 1));
    buffer_add_text(out, "::");
    add_as_utf8(out, name);
    return true;
}
