#include "formats/io/output.h"

#include "base/memory.h"
#include "base/span.h"
#include "formats/io/compress.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the same folder. The file's own name may leave no room for more. */
static char *scratch_path_for(const char *path) {
    const size_t folder_length = strlen(path) - span_basename(span_of(path)).length;
    return string_format("%.*s.profview.%d.part", (int)folder_length, path, (int)getpid());
}

/* A file without a name vanishes however the program ends. */
static int open_scratch(struct output *output) {
    const size_t slash = span_find_last(span_of(output->path), '/');
    char *folder = slash == SPAN_NOT_FOUND ? string_copy(".")
                                           : span_copy((struct span){output->path, slash + 1});
    const int fd = access("/proc/self/fd", X_OK) == 0
                       ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                       : -1;
    free(folder);
    if (fd >= 0)
        return fd;
    output->scratch_path = scratch_path_for(output->path);
    return open(output->scratch_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

bool output_is_stdout(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool output_open(struct output *output, const char *path, bool overwrite, struct error *error) {
    struct stat status;
    const bool is_stdout = output_is_stdout(path);
    const bool exists = !is_stdout && stat(path, &status) == 0;
    *output = (struct output){.overwrite = overwrite,
                              .is_direct = is_stdout || (exists && !S_ISREG(status.st_mode))};
    if (exists && !output->is_direct && !overwrite)
        return error_set(error, "%s: the file exists", path);
    output->path =
        exists ? realpath(path, NULL) : NULL; /* replace what a link points to, not the link */
    if (!output->path)
        output->path = string_copy(path);
    output->fd = is_stdout           ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                 : output->is_direct ? open(path, O_WRONLY | O_CLOEXEC)
                                     : open_scratch(output);
    if (output->fd < 0) {
        error_format(error, "%s: cannot write: %s", path, strerror(errno));
        free(output->scratch_path);
        free(output->path);
        return false;
    }
    if (exists && !output->is_direct)
        fchmod(output->fd, status.st_mode & ACCESSPERMS);
    output->file = compress_open(output->fd, path);
    return true;
}

static bool put_in_place(struct output *output) {
    if (fsync(output->fd) != 0)
        return false;
    if (!output->scratch_path) {
        char handle[64];
        snprintf(handle, sizeof handle, "/proc/self/fd/%d", output->fd);
        if (!output->overwrite)
            return linkat(AT_FDCWD, handle, AT_FDCWD, output->path, AT_SYMLINK_FOLLOW) == 0;
        output->scratch_path = scratch_path_for(output->path);
        if (linkat(AT_FDCWD, handle, AT_FDCWD, output->scratch_path, AT_SYMLINK_FOLLOW) != 0)
            return false;
    }
    if (!output->overwrite && access(output->path, F_OK) == 0) {
        errno = EEXIST;
        return false;
    }
    return rename(output->scratch_path, output->path) == 0;
}

bool output_commit(struct output *output, struct error *error) {
    bool ok = !ferror(output->file);
    ok &= fclose(output->file) == 0;
    output->file = NULL;
    ok = ok && (output->is_direct || put_in_place(output));
    if (!ok)
        error_format(error, "%s: cannot write: %s",
                     strcmp(output->path, "-") == 0 ? "standard output" : output->path,
                     strerror(errno));
    output_discard(output);
    return ok;
}

void output_discard(struct output *output) {
    if (output->file)
        fclose(output->file);
    close(output->fd);
    if (output->scratch_path)
        unlink(output->scratch_path);
    free(output->scratch_path);
    free(output->path);
    *output = (struct output){0};
}
