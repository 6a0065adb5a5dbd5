#include "formats/io/decompress.h"

#include "base/system/libzstd.h"
#include "formats/io/liblz4.h"

#include <inttypes.h>
#include <isa-l/igzip_lib.h>

enum { ZSTD_LARGEST_WINDOW_LOG = 31 };

/* One call to a codec. */
struct step {
    struct span packed;
    char *out;
    size_t capacity;
    size_t consumed, produced;
    bool member_ended;
    const char *fault;
};

struct decompress_stream {
    struct stream stream;
    struct input *packed;
    const struct codec *codec; /* NULL between members */
    bool member_is_fresh;
    struct inflate_state *gzip;
    struct isal_gzip_header gzip_header;
    bool in_gzip_header;
    ZSTD_DCtx *zstd;
    size_t zstd_bytes; /* the most that it has held */
    LZ4F_dctx *lz4;
};

struct codec {
    const char *name;
    void (*begin)(struct decompress_stream *self);
    void (*run)(struct decompress_stream *self, struct step *step);
};

static void begin_gzip(struct decompress_stream *self) {
    if (!self->gzip)
        self->gzip = allocate(1, sizeof *self->gzip);
    isal_inflate_init(self->gzip);
    self->gzip->crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header_init(&self->gzip_header);
    self->in_gzip_header = true;
}

static void run_gzip(struct decompress_stream *self, struct step *step) {
    struct inflate_state *state = self->gzip;
    state->next_in = (uint8_t *)step->packed.data;
    state->avail_in = (uint32_t)step->packed.length;
    state->next_out = (uint8_t *)step->out;
    state->avail_out = (uint32_t)step->capacity;
    /* The header is read apart, because isal_inflate forgets one that arrives in pieces. */
    const int result = self->in_gzip_header ? isal_read_gzip_header(state, &self->gzip_header)
                                            : isal_inflate(state);
    self->in_gzip_header &= result != ISAL_DECOMP_OK;
    /* After a fault, ISA-L may leave more in avail_in than it was given. */
    step->consumed =
        step->packed.length - (state->avail_in <= step->packed.length ? state->avail_in : 0);
    step->produced = step->capacity - state->avail_out;
    step->member_ended = state->block_state == ISAL_BLOCK_FINISH;
    if (result < 0)
        step->fault =
            result == ISAL_INCORRECT_CHECKSUM ? "the checksum is wrong" : "it cannot be inflated";
}

static void begin_zstd(struct decompress_stream *self) {
    if (self->zstd)
        return;
    self->zstd = libzstd()->ZSTD_createDCtx();
    if (!self->zstd)
        memory_exhausted();
    libzstd()->ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax, ZSTD_LARGEST_WINDOW_LOG);
}

static void run_zstd(struct decompress_stream *self, struct step *step) {
    ZSTD_inBuffer in = {step->packed.data, step->packed.length, 0};
    ZSTD_outBuffer out = {step->out, step->capacity, 0};
    const size_t result = libzstd()->ZSTD_decompressStream(self->zstd, &out, &in);
    step->consumed = in.pos;
    step->produced = out.pos;
    step->member_ended = result == 0;
    /* A frame's header makes zstd reserve a window of up to 2 GiB, which is still untouched. */
    const size_t bytes = libzstd()->ZSTD_sizeof_DCtx(self->zstd);
    if (bytes > self->zstd_bytes) {
        memory_admit(bytes - self->zstd_bytes);
        self->zstd_bytes = bytes;
    }
    if (libzstd()->ZSTD_isError(result))
        step->fault = libzstd()->ZSTD_getErrorName(result);
}

static void begin_lz4(struct decompress_stream *self) {
    if (!self->lz4 &&
        liblz4()->LZ4F_isError(liblz4()->LZ4F_createDecompressionContext(&self->lz4, LZ4F_VERSION)))
        memory_exhausted();
}

static void run_lz4(struct decompress_stream *self, struct step *step) {
    step->consumed = step->packed.length;
    step->produced = step->capacity;
    const size_t result = liblz4()->LZ4F_decompress(self->lz4, step->out, &step->produced,
                                                    step->packed.data, &step->consumed, NULL);
    step->member_ended = result == 0;
    if (liblz4()->LZ4F_isError(result))
        step->fault = liblz4()->LZ4F_getErrorName(result);
}

static const struct codec *find_codec(struct span head) {
    static const struct codec gzip = {"gzip", begin_gzip, run_gzip};
    static const struct codec zstd = {"zstd", begin_zstd, run_zstd};
    static const struct codec lz4 = {"lz4", begin_lz4, run_lz4};
    const bool is_skippable_frame =
        span_starts_with(span_from(head, 1), "\x2a\x4d\x18") && (head.data[0] & 0xf0) == 0x50;
    if (span_starts_with(head, "\x1f\x8b"))
        return &gzip;
    if (span_starts_with(head, "\x28\xb5\x2f\xfd") || is_skippable_frame)
        return &zstd;
    return span_starts_with(head, "\x04\x22\x4d\x18") ? &lz4 : NULL;
}

const char *compression_detect(struct span head) {
    const struct codec *codec = find_codec(head);
    return codec ? codec->name : NULL;
}

/* False at the end of the input, or with junk left in it. */
static bool begin_member(struct decompress_stream *self) {
    struct input *packed = self->packed;
    while (input_need(packed, 1) && packed->unread.data[0] == '\0')
        input_consume(packed, 1); /* padding */
    input_need(packed, COMPRESSION_MAGIC_BYTES);
    self->codec = find_codec(packed->unread);
    if (!self->codec)
        return false;
    self->codec->begin(self);
    self->member_is_fresh = packed->offset > 0;
    return true;
}

static ssize_t stop_reading(const struct decompress_stream *self, const char *fault,
                            struct error *error) {
    const struct input *packed = self->packed;
    if (packed->failed)
        *error = packed->failure;
    else if (fault)
        error_format(error, "the %s data is corrupt at or before byte %" PRIu64 ": %s",
                     self->codec->name, packed->offset, fault);
    else if (self->codec)
        error_format(error, "the %s data ends early, at byte %" PRIu64 ": the file is cut short",
                     self->codec->name, packed->offset);
    else if (packed->unread.length)
        error_format(
            error, "byte %" PRIu64 ": something that is not compressed follows the compressed data",
            packed->offset);
    else
        return 0;
    return -1;
}

static ssize_t read_decompressed(struct stream *stream, char *bytes, size_t capacity,
                                 struct error *error) {
    struct decompress_stream *self = (struct decompress_stream *)stream;
    while (self->codec || begin_member(self)) {
        struct step step = {.packed = self->packed->unread, .capacity = capacity};
        step.out = bytes;
        self->codec->run(self, &step);
        input_consume(self->packed, step.consumed);
        if (step.fault)
            return stop_reading(self, step.fault, error);
        if (step.member_ended)
            self->codec = NULL;
        if (step.produced) {
            stream->began_member = self->member_is_fresh;
            self->member_is_fresh = false;
            return (ssize_t)step.produced;
        }
        if (!step.member_ended && !step.consumed && !input_more(self->packed))
            break;
    }
    return stop_reading(self, NULL, error);
}

static void free_decompressed(struct stream *stream) {
    struct decompress_stream *self = (struct decompress_stream *)stream;
    free(self->gzip);
    if (self->zstd)
        libzstd()->ZSTD_freeDCtx(self->zstd);
    if (self->lz4)
        liblz4()->LZ4F_freeDecompressionContext(self->lz4);
    input_free(self->packed);
    free(self);
}

struct stream *decompress_stream_new(struct input *packed) {
    struct decompress_stream *self = allocate(1, sizeof *self);
    *self = (struct decompress_stream){
        .stream = {.read = read_decompressed, .free = free_decompressed}, .packed = packed};
    return &self->stream;
}
