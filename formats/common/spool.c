#include "formats/common/spool.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { MEMORY_BYTES = 4 << 20, LONGEST_NUMBER = 10 };

static FILE *open_unnamed_file(void) {
    const char *folder = getenv("TMPDIR");
    const int fd = open(folder && *folder ? folder : "/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");
    if (fd >= 0 && !file)
        close(fd);
    return file;
}

static void spill(struct spool *spool) {
    if (!spool->file)
        spool->file = open_unnamed_file();
    spool->stays_in_memory = !spool->file;
    if (spool->stays_in_memory)
        return;
    if (fwrite(spool->packed.data, 1, spool->packed.length, spool->file) < spool->packed.length)
        spool->failure = errno;
    buffer_clear(&spool->packed);
}

/* Seven bits to a byte, lowest first, with the sign as the lowest bit. */
void spool_put(struct spool *spool, int64_t number) {
    if (spool->packed.length >= MEMORY_BYTES && !spool->stays_in_memory)
        spill(spool);
    uint64_t bits = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
    unsigned char *out = (unsigned char *)buffer_reserve(&spool->packed, LONGEST_NUMBER);
    size_t length = 0;
    for (; bits >= 0x80; bits >>= 7)
        out[length++] = (unsigned char)(bits | 0x80);
    out[length++] = (unsigned char)bits;
    buffer_set_length(&spool->packed, spool->packed.length + length);
    spool->count++;
}

static unsigned take_byte(struct spool *spool) {
    if (spool->file && !spool->failure) {
        const int byte = getc_unlocked(spool->file);
        if (byte != EOF)
            return (unsigned)byte;
        if (ferror(spool->file))
            spool->failure = errno;
        fclose(spool->file);
        spool->file = NULL;
    }
    return spool->failure || spool->taken == spool->packed.length
               ? 0
               : (unsigned char)spool->packed.data[spool->taken++];
}

int64_t spool_take(struct spool *spool) {
    if (!spool->is_reading && spool->file && fseek(spool->file, 0, SEEK_SET) != 0)
        spool->failure = errno;
    spool->is_reading = true;
    uint64_t bits = 0;
    for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 64; shift += 7) {
        byte = take_byte(spool);
        bits |= (uint64_t)(byte & 0x7f) << shift;
    }
    return (int64_t)(bits >> 1 ^ (bits & 1 ? UINT64_MAX : 0));
}

void spool_put_bytes(struct spool *spool, struct span bytes) {
    spool_put(spool, (int64_t)bytes.length);
    buffer_add(&spool->packed, bytes);
}

void spool_take_bytes(struct spool *spool, struct buffer *bytes) {
    const size_t length = (size_t)spool_take(spool);
    buffer_clear(bytes);
    char *to = buffer_reserve(bytes, length);
    for (size_t i = 0; i < length; i++)
        to[i] = (char)take_byte(spool);
    buffer_set_length(bytes, length);
}

bool spool_check(const struct spool *spool, struct error *error) {
    return !spool->failure ||
           error_set(
               error,
               "cannot keep samples in a temporary file: %s; set TMPDIR to a folder with room",
               strerror(spool->failure));
}

void spool_release(struct spool *spool) {
    if (spool->file)
        fclose(spool->file);
    buffer_release(&spool->packed);
    *spool = (struct spool){0};
}
