#include "workspace/source/go_folders.h"

#include "base/memory.h"
#include "base/system/regular_file.h"

static struct span variable(const char *name) {
    const char *value = getenv(name);
    return span_of(value ? value : "");
}

static char *path_below(struct span folder, const char *name) {
    return folder.length ? string_format("%.*s/%s", (int)folder.length, folder.data, name) : NULL;
}

/* The program is ROOT/bin/go, often behind a symbolic link. */
static char *library_beside(struct span program_folder) {
    char *program = path_below(program_folder, "go");
    char *real = program && regular_file_exists(program) ? realpath(program, NULL) : NULL;
    char *library = real && span_ends_with(span_of(real), "/bin/go")
                        ? path_below((struct span){real, strlen(real) - strlen("/bin/go")}, "src")
                        : NULL;
    free(real);
    free(program);
    return library;
}

char *go_library_folder(void) {
    char *library = path_below(variable("GOROOT"), "src");
    for (struct span folders = variable("PATH"); !library && folders.length;)
        library = library_beside(span_take_until(&folders, ':'));
    return library ? library : library_beside(SPAN("/usr/local/go/bin"));
}

char *go_module_cache(void) {
    if (variable("GOMODCACHE").length)
        return span_copy(variable("GOMODCACHE"));
    struct span workspaces = variable("GOPATH");
    char *cache = path_below(span_take_until(&workspaces, ':'), "pkg/mod");
    return cache ? cache : path_below(variable("HOME"), "go/pkg/mod");
}

void go_add_cached_name(struct buffer *out, struct span name) {
    /* Capitals are escaped in the module's path and version, but not in the files below them. */
    bool in_version = false;
    for (; name.length && !(in_version && name.data[0] == '/'); name = span_from(name, 1)) {
        const char c = name.data[0];
        in_version |= c == '@';
        if (c >= 'A' && c <= 'Z')
            buffer_printf(out, "!%c", c - 'A' + 'a');
        else
            buffer_add_byte(out, c);
    }
    buffer_add(out, name);
}
