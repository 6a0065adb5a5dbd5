#include "formats/io/compress.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/system/libzstd.h"
#include "formats/io/liblz4.h"

#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>

enum { PIECE_BYTES = 256 << 10, GZIP_LEVEL = 2 };

struct compressor {
    int fd;
    int failure; /* the first errno, which closing reports */
    /* Appends to `packed`; `is_last` finishes the data. */
    bool (*pack)(struct compressor *self, struct span plain, bool is_last);
    struct buffer packed;
    struct isal_zstream *gzip;
    ZSTD_CCtx *zstd;
    LZ4F_cctx *lz4;
    char stdio_buffer[PIECE_BYTES];
};

static void keep(struct compressor *self, size_t produced) {
    buffer_set_length(&self->packed, self->packed.length + produced);
}

static bool pack_plain(struct compressor *self, struct span plain, bool is_last) {
    (void)is_last;
    buffer_add(&self->packed, plain);
    return true;
}

static bool pack_gzip(struct compressor *self, struct span plain, bool is_last) {
    if (!self->gzip) {
        self->gzip = allocate_zeroed(1, sizeof *self->gzip);
        isal_deflate_init(self->gzip);
        self->gzip->gzip_flag = IGZIP_GZIP;
        self->gzip->level = GZIP_LEVEL;
        self->gzip->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
        self->gzip->level_buf = allocate_zeroed(self->gzip->level_buf_size, 1);
    }
    struct isal_zstream *gzip = self->gzip;
    gzip->next_in = (uint8_t *)plain.data;
    gzip->avail_in = (uint32_t)plain.length;
    gzip->end_of_stream = is_last;
    do {
        gzip->next_out = (uint8_t *)buffer_reserve(&self->packed, PIECE_BYTES);
        gzip->avail_out = PIECE_BYTES;
        if (isal_deflate(gzip) != COMP_OK)
            return false;
        keep(self, PIECE_BYTES - gzip->avail_out);
    } while (gzip->avail_in || (is_last && gzip->internal_state.state != ZSTATE_END));
    return true;
}

static bool pack_zstd(struct compressor *self, struct span plain, bool is_last) {
    if (!self->zstd) {
        self->zstd = libzstd()->ZSTD_createCCtx();
        if (!self->zstd)
            memory_exhausted();
        libzstd()->ZSTD_CCtx_setParameter(self->zstd, ZSTD_c_checksumFlag, 1);
    }
    ZSTD_inBuffer in = {plain.data, plain.length, 0};
    size_t left = 0;
    do {
        ZSTD_outBuffer out = {buffer_reserve(&self->packed, PIECE_BYTES), PIECE_BYTES, 0};
        left = libzstd()->ZSTD_compressStream2(self->zstd, &out, &in,
                                               is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (libzstd()->ZSTD_isError(left))
            return false;
        keep(self, out.pos);
    } while (in.pos < in.size || (is_last && left));
    return true;
}

static bool pack_lz4(struct compressor *self, struct span plain, bool is_last) {
    static const LZ4F_preferences_t preferences = {.frameInfo.contentChecksumFlag =
                                                       LZ4F_contentChecksumEnabled};
    if (!self->lz4) {
        if (liblz4()->LZ4F_isError(
                liblz4()->LZ4F_createCompressionContext(&self->lz4, LZ4F_VERSION)))
            memory_exhausted();
        const size_t header = liblz4()->LZ4F_compressBegin(
            self->lz4, buffer_reserve(&self->packed, LZ4F_HEADER_SIZE_MAX), LZ4F_HEADER_SIZE_MAX,
            &preferences);
        if (liblz4()->LZ4F_isError(header))
            return false;
        keep(self, header);
    }
    const size_t room = liblz4()->LZ4F_compressBound(plain.length, &preferences);
    char *out = buffer_reserve(&self->packed, room);
    const size_t produced = is_last ? liblz4()->LZ4F_compressEnd(self->lz4, out, room, NULL)
                                    : liblz4()->LZ4F_compressUpdate(self->lz4, out, room,
                                                                    plain.data, plain.length, NULL);
    if (liblz4()->LZ4F_isError(produced))
        return false;
    keep(self, produced);
    return true;
}

static bool pack_and_write(struct compressor *self, struct span plain, bool is_last) {
    buffer_clear(&self->packed);
    pool_wait_for(-1, 0); /* with one place, this lets the viewer answer during a save */
    if (task_is_cancelled())
        self->failure = ECANCELED;
    if (!self->failure && !self->pack(self, plain, is_last))
        self->failure = EIO;
    for (struct span rest = buffer_span(&self->packed); rest.length && !self->failure;) {
        const ssize_t written = write(self->fd, rest.data, rest.length);
        if (written < 0 && errno != EINTR)
            self->failure = errno;
        rest = span_from(rest, (size_t)MAX(written, 0));
    }
    errno = self->failure;
    return !self->failure;
}

static ssize_t write_cookie(void *cookie, const char *bytes, size_t length) {
    return pack_and_write(cookie, (struct span){bytes, length}, false) ? (ssize_t)length : 0;
}

static int close_cookie(void *cookie) {
    struct compressor *self = cookie;
    const bool ok = pack_and_write(self, SPAN(""), true);
    if (self->gzip)
        free(self->gzip->level_buf);
    free(self->gzip);
    if (self->zstd)
        libzstd()->ZSTD_freeCCtx(self->zstd);
    if (self->lz4)
        liblz4()->LZ4F_freeCompressionContext(self->lz4);
    buffer_release(&self->packed);
    free(self);
    return ok ? 0 : EOF;
}

FILE *compress_open(int fd, const char *path) {
    const struct span name = span_of(path);
    struct compressor *self = allocate_zeroed(1, sizeof *self);
    self->fd = fd;
    self->pack = span_ends_with(name, ".gz")                                     ? pack_gzip
                 : span_ends_with(name, ".zst") || span_ends_with(name, ".zstd") ? pack_zstd
                 : span_ends_with(name, ".lz4")                                  ? pack_lz4
                                                                                 : pack_plain;
    FILE *file = fopencookie(self, "w",
                             (cookie_io_functions_t){.write = write_cookie, .close = close_cookie});
    if (!file)
        memory_exhausted();
    setvbuf(file, self->stdio_buffer, _IOFBF, sizeof self->stdio_buffer);
    return file;
}
