#include "formats/io/load_monitor.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

void monitor_init(struct load_monitor *monitor) {
    *monitor = (struct load_monitor){.cancel_fd = eventfd(0, EFD_CLOEXEC), .source_fd = -1};
}

void monitor_release(struct load_monitor *monitor) {
    close(monitor->cancel_fd);
}

void monitor_cancel(struct load_monitor *monitor) {
    monitor->cancelled = true;
    eventfd_write(monitor->cancel_fd, 1);
}

bool monitor_check(const struct load_monitor *monitor, struct error *error) {
    return !monitor->cancelled || error_set(error, "cancelled");
}

bool monitor_wait(const struct load_monitor *monitor, int fd, int timeout_ms) {
    struct pollfd fds[] = {{.fd = fd, .events = POLLIN},
                           {.fd = monitor->cancel_fd, .events = POLLIN}};
    while (poll(fds, 2, timeout_ms) < 0 && errno == EINTR)
        continue;
    return fds[0].revents != 0;
}
