#include "formats/io/watch.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

void watch_init(struct watch *watch) {
    *watch = (struct watch){.cancel_fd = eventfd(0, EFD_CLOEXEC), .source_fd = -1};
}

void watch_release(struct watch *watch) {
    close(watch->cancel_fd);
}

void watch_cancel(struct watch *watch) {
    watch->cancelled = true;
    eventfd_write(watch->cancel_fd, 1);
}

bool watch_check(const struct watch *watch, struct error *error) {
    return !watch->cancelled || error_set(error, "cancelled");
}

bool watch_wait(const struct watch *watch, int fd, int timeout_ms) {
    struct pollfd fds[] = {{.fd = fd, .events = POLLIN},
                           {.fd = watch->cancel_fd, .events = POLLIN}};
    while (poll(fds, 2, timeout_ms) < 0 && errno == EINTR)
        continue;
    return fds[0].revents != 0;
}
