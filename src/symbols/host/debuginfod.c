#include "symbols/host/debuginfod.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/span.h"
#include "base/system/dynamic_library.h"

#include <elfutils/debuginfod.h>
#include <errno.h>
#include <unistd.h>

struct client_api {
    DYNAMIC_POINTER(debuginfod_begin);
    DYNAMIC_POINTER(debuginfod_end);
    DYNAMIC_POINTER(debuginfod_find_debuginfo);
    DYNAMIC_POINTER(debuginfod_find_executable);
    DYNAMIC_POINTER(debuginfod_set_progressfn);
};

static const struct dynamic_symbol symbols[] = {
    DYNAMIC_SYMBOL(struct client_api, debuginfod_begin),
    DYNAMIC_SYMBOL(struct client_api, debuginfod_end),
    DYNAMIC_SYMBOL(struct client_api, debuginfod_find_debuginfo),
    DYNAMIC_SYMBOL(struct client_api, debuginfod_find_executable),
    DYNAMIC_SYMBOL(struct client_api, debuginfod_set_progressfn)};
static const struct dynamic_library libdebuginfod = {"libdebuginfod.so.1", "libdebuginfod1",
                                                     symbols, COUNT_OF(symbols)};

static int should_stop(debuginfod_client *client, long done, long total) {
    (void)client;
    (void)done;
    (void)total;
    return task_is_cancelled();
}

char *debuginfod_fetch(const char *build_id, enum debuginfod_kind kind, struct error *error) {
    const char *servers = getenv(DEBUGINFOD_URLS_ENV_VAR);
    struct client_api api;
    error->text[0] = '\0';
    /* The id comes from a profile, and becomes part of a URL and of a path. */
    if (!servers || !span_trim(span_of(servers)).length || !*build_id ||
        build_id[strspn(build_id, "0123456789abcdef")] || task_is_cancelled() ||
        !dynamic_library_load(&libdebuginfod, &api, error))
        return NULL;
    debuginfod_client *client = api.debuginfod_begin();
    if (!client)
        memory_exhausted();
    api.debuginfod_set_progressfn(client, should_stop);
    char *path = NULL;
    pool_begin_wait();
    const int result = (kind == DEBUGINFOD_BINARY ? api.debuginfod_find_executable
                                                  : api.debuginfod_find_debuginfo)(
        client, (const unsigned char *)build_id, 0, &path);
    pool_end_wait();
    api.debuginfod_end(client);
    if (result >= 0) {
        close(result);
        return path;
    }
    if (result != -ENOENT)
        error_format(error, "%s", strerror(-result));
    return NULL;
}
