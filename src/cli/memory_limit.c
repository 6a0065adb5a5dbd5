#include "cli/memory_limit.h"

#include "base/memory.h"
#include "base/span.h"

#include <stdio.h>

/* A group without a limit says "max". */
static uint64_t read_limit(const char *path) {
    char line[32] = "";
    uint64_t limit = 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return UINT64_MAX;
    struct span text = span_of(fgets(line, sizeof line, file) ? line : "");
    fclose(file);
    return span_take_unsigned(&text, 10, &limit) ? limit : UINT64_MAX;
}

/* A container may see its own group as the root, whatever the path says. */
static uint64_t least_limit_along(const char *root, const char *mount, struct span group,
                                  const char *name) {
    uint64_t least = UINT64_MAX;
    for (size_t end = group.length; end != SPAN_NOT_FOUND; end = span_find_last(group, '/')) {
        group.length = end;
        char *path = string_format("%s%s%.*s/%s", root, mount, (int)group.length, group.data, name);
        const uint64_t limit = read_limit(path);
        least = MIN(least, limit);
        free(path);
    }
    return least;
}

uint64_t memory_limit_of_container(const char *root) {
    char *path = string_format("%s/proc/self/cgroup", root);
    FILE *file = fopen(path, "re");
    free(path);
    uint64_t least = UINT64_MAX;
    for (char line[4096]; file && fgets(line, sizeof line, file);) {
        struct span group = span_head(span_of(line), strcspn(line, "\n"));
        span_take_until(&group, ':');
        const struct span controllers = span_take_until(&group, ':');
        const uint64_t limit =
            !controllers.length ? least_limit_along(root, "/sys/fs/cgroup", group, "memory.max")
            : span_is(controllers, "memory")
                ? least_limit_along(root, "/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")
                : UINT64_MAX;
        least = MIN(least, limit);
    }
    if (file)
        fclose(file);
    return least;
}
