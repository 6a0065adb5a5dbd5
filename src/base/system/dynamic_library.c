#include "base/system/dynamic_library.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static bool explain(const struct dynamic_library *library, struct error *error) {
    const char *cause = dlerror();
    return error_set(error, "this needs %s: install the package %s (%s)", library->soname,
                     library->package, cause ? cause : "a function is missing");
}

bool dynamic_library_load(const struct dynamic_library *library, void *table, struct error *error) {
    void *handle = dlopen(library->soname, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!handle)
        return explain(library, error);
    bool ok = true;
    for (size_t i = 0; ok && i < library->symbol_count; i++) {
        void *function = dlsym(handle, library->symbols[i].name);
        ok = function || explain(library, error);
        /* ISO C has no cast between pointers to data and to functions. */
        memcpy((char *)table + library->symbols[i].offset, &function, sizeof function);
    }
    dlclose(handle);
    return ok;
}

const void *dynamic_library_need(struct needed_library *needed) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (needed->is_loaded)
        return needed->table;
    struct error error;
    pthread_mutex_lock(&lock);
    if (!needed->is_loaded && !dynamic_library_load(&needed->library, needed->table, &error))
        end_program(error.text);
    needed->is_loaded = true;
    pthread_mutex_unlock(&lock);
    return needed->table;
}
