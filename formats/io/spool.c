#include "formats/io/spool.h"

#include "formats/io/file_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static bool copy_all(struct input *input, int fd) {
    while (input->unread.length || input_more(input)) {
        const ssize_t count = write(fd, input->unread.data, input->unread.length);
        if (count < 0 && errno != EINTR)
            return false;
        input_consume(input, count < 0 ? 0 : (size_t)count);
    }
    return true;
}

struct stream *spool_input(struct input *input, struct load_monitor *monitor, struct error *error) {
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    int fd = open(folder, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0)
        fd = memfd_create("spool", MFD_CLOEXEC);
    if (fd < 0 || !copy_all(input, fd) || lseek(fd, 0, SEEK_SET) != 0)
        error_format(error, "cannot keep a copy in %s (TMPDIR names another folder): %s", folder,
                     strerror(errno));
    else if (input->failed)
        *error = input->failure;
    else
        return file_stream_new(fd, monitor);
    if (fd >= 0)
        close(fd);
    return NULL;
}
