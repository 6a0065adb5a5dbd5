#include "symbols/host/machine.h"

#include "base/timestamp.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <linux/fs.h>
#include <strings.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16, NOTE_ALIGNMENT = 4 };

bool host_read(const char *path, struct buffer *contents) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t length = 0;
    do {
        length = read(descriptor, buffer_reserve(contents, READ_BYTES), READ_BYTES);
        buffer_set_length(contents, contents->length + (size_t)MAX(length, 0));
    } while (length > 0 || (length < 0 && errno == EINTR));
    close(descriptor);
    return length == 0;
}

static size_t padded(size_t length) {
    return (length + NOTE_ALIGNMENT - 1) / NOTE_ALIGNMENT * NOTE_ALIGNMENT;
}

char *host_kernel_build_id(void) {
    struct buffer notes = {0};
    struct span id = SPAN("");
    host_read("/sys/kernel/notes", &notes);
    for (struct span rest = buffer_span(&notes); !id.length && rest.length >= sizeof(Elf32_Nhdr);) {
        Elf32_Nhdr header;
        memcpy(&header, rest.data, sizeof header);
        const struct span name = span_from(rest, sizeof header);
        const struct span body = span_from(name, padded(header.n_namesz));
        if (header.n_type == NT_GNU_BUILD_ID && span_starts_with(name, "GNU"))
            id = span_head(body, header.n_descsz);
        rest = span_from(body, padded(header.n_descsz));
    }
    struct buffer text = {0};
    buffer_add_hex(&text, id);
    buffer_release(&notes);
    return buffer_detach(&text);
}

bool host_runs_kernel(const struct profile *profile, struct span build_id) {
    char *own = host_kernel_build_id();
    const bool can_compare = *own && build_id.length;
    const bool is_same = can_compare && build_id.length >= strlen(own) &&
                         strncasecmp(own, build_id.data, strlen(own)) == 0;
    free(own);
    struct utsname system;
    return can_compare ? is_same
                       : !profile->meta.kernel_release ||
                             (uname(&system) == 0 &&
                              span_is(profile_string(profile, profile->meta.kernel_release),
                                      system.release));
}

int64_t host_boot_ns(void) {
    struct timespec now = {0};
    struct timespec up = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    clock_gettime(CLOCK_BOOTTIME, &up);
    return (now.tv_sec - up.tv_sec) * NANOSECONDS_PER_SECOND;
}

struct span host_vdso(void) {
    const ElfW(Ehdr) *header =
        (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
    return header ? (struct span){(const char *)header,
                                  header->e_shoff + (size_t)header->e_shnum * header->e_shentsize}
                  : SPAN("");
}

char *host_perf_cache(void) {
    const char *folder = getenv("PERF_BUILDID_DIR");
    const char *home = getenv("HOME");
    if (folder && *folder)
        return string_copy(folder);
    return home && *home ? string_format("%s/.debug", home) : NULL;
}

/* A layered file system may give stat one number and a mapping another. */
static uint64_t inode_when_mapped(int descriptor) {
    void *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (page == MAP_FAILED)
        return 0;
    struct buffer maps = {0};
    uint64_t inode = 0;
    host_read("/proc/self/maps", &maps);
    for (struct span rest = buffer_span(&maps); !inode && rest.length;) {
        struct span line = span_take_until(&rest, '\n');
        uint64_t start = 0;
        if (!span_take_unsigned(&line, 16, &start) || start != (uintptr_t)page)
            continue;
        for (int field = 0; field < 4; field++)
            span_take_word(&line);
        line = span_trim(line);
        span_take_unsigned(&line, 10, &inode);
    }
    buffer_release(&maps);
    munmap(page, 1);
    return inode;
}

bool host_is_mapped_file(int descriptor, const struct mapping *mapping) {
    struct stat status;
    if (!mapping->inode || fstat(descriptor, &status) != 0)
        return true;
    /* overlayfs may put its layer in the high bits. */
    if ((uint32_t)status.st_ino != (uint32_t)mapping->inode)
        return inode_when_mapped(descriptor) == mapping->inode;
    /* A file that is removed and written again often gets the same number. */
    union {
        long room;
        uint32_t value;
    } generation = {0};
    return !mapping->generation || ioctl(descriptor, FS_IOC_GETVERSION, &generation) != 0 ||
           generation.value == mapping->generation;
}
