#include "symbols/mini_debug.h"

#include "base/buffer.h"

#include <lzma.h>

enum { STEP_BYTES = 1 << 18, MOST_BYTES = 1 << 29 };

struct lzma {
    DYNAMIC_POINTER(lzma_stream_decoder);
    DYNAMIC_POINTER(lzma_code);
    DYNAMIC_POINTER(lzma_end);
};

static const struct dynamic_symbol symbols[] = {DYNAMIC_SYMBOL(struct lzma, lzma_stream_decoder),
                                                DYNAMIC_SYMBOL(struct lzma, lzma_code),
                                                DYNAMIC_SYMBOL(struct lzma, lzma_end)};
static const struct dynamic_library liblzma = {"liblzma.so.5", "liblzma5", symbols,
                                               COUNT_OF(symbols)};

static bool decompress(struct span packed, struct buffer *out, struct error *error) {
    struct lzma api;
    if (!dynamic_library_load(&liblzma, &api, error))
        return false;
    lzma_stream stream = {.next_in = (const uint8_t *)packed.data, .avail_in = packed.length};
    lzma_ret result = api.lzma_stream_decoder(&stream, MOST_BYTES, 0);
    while (result == LZMA_OK && out->length < MOST_BYTES) {
        stream.next_out = (uint8_t *)buffer_reserve(out, STEP_BYTES);
        stream.avail_out = STEP_BYTES;
        result = api.lzma_code(&stream, LZMA_FINISH);
        buffer_set_length(out, stream.total_out);
    }
    api.lzma_end(&stream);
    return result == LZMA_STREAM_END || error_set(error, "damaged or too large");
}

struct elf_file *mini_debug_open(const struct elf_file *binary, struct error *error) {
    const struct span packed = elf_file_section(binary, ".gnu_debugdata").bytes;
    struct buffer image = {0};
    error->text[0] = '\0';
    struct elf_file *file =
        packed.length && decompress(packed, &image, error)
            ? elf_file_of_bytes(binary->api, binary->path, buffer_span(&image), error)
            : NULL;
    buffer_release(&image);
    return file;
}
