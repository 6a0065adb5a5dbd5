#include "names/origin/origin.h"

#include "base/memory.h"
#include "names/origin/rules.h"

const char *const origin_names[ORIGIN_COUNT] = {"own", "library", "runtime", "memory", "kernel"};

static enum origin look_up(struct word_table *table, struct span text) {
    return (enum origin)word_table_find(table, text);
}

/* "github.com/a/b@v1.2.0/" and what comes before it; empty outside Go's module cache. */
static struct span cached_module(struct span path) {
    const size_t at = span_find_text(path, "@v");
    const size_t slash = span_find(span_from(path, at), '/');
    return slash != SPAN_NOT_FOUND && is_digit(path.data[at + 2]) ? span_head(path, at + slash + 1)
                                                                  : SPAN("");
}

void program_learn(struct program_traits *program, const struct code *code) {
    if (span_starts_with(code->name, "main.") && !program->main_module.length)
        program->main_module = cached_module(code->file);
    program->has_jvm |= span_starts_with(code->name, "JavaCalls::") ||
                        span_starts_with(code->name, "JavaThread::") ||
                        span_is(code->name, "thread_native_entry") ||
                        span_starts_with(code->name, "java_start");
}

bool origin_is_collector(struct span name) {
    const struct code code = code_undecorated(&(struct code){.name = name});
    return look_up(&origin_of_collections, code.name);
}

bool origin_is_interruption(struct span name) {
    return look_up(&origin_of_interruptions, name);
}

enum origin origin_of_file(struct span path) {
    enum origin origin = look_up(&origin_of_paths, path);
    for (size_t i = 0; !origin && i < path.length; i++)
        if (!i || is_path_separator(path.data[i - 1]))
            origin = look_up(&origin_of_folders, span_from(path, i));
    return origin;
}

/* py-spy gives each path from the entry of sys.path that it is under. */
static enum origin origin_of_python_module(struct span path) {
    size_t end = 0;
    while (end < path.length && !is_path_separator(path.data[end]) && path.data[end] != '.')
        end++;
    return look_up(end < path.length && path.data[end] == '.' ? &origin_of_python_modules
                                                              : &origin_of_python_packages,
                   span_head(path, end));
}

static enum origin origin_of_script(const struct code *code) {
    const enum origin origin = origin_of_file(code->file);
    if (origin || code->language != LANGUAGE_PYTHON)
        return origin;
    return origin_of_python_module(code->file);
}

static enum origin origin_of_binary(struct span path) {
    const enum origin origin = look_up(&origin_of_binaries, path_last_part(path));
    if (origin || !path_is_shared_library(path))
        return origin;
    return origin_of_file(path) || look_up(&origin_of_library_folders, path) ? ORIGIN_LIBRARY
                                                                             : ORIGIN_OWN;
}

/* The JVM writes a package with slashes or with dots, and the rules have dots. */
static enum origin origin_of_jvm_name(struct span name) {
    char dotted[64];
    const size_t length = MIN(name.length, sizeof dotted);
    for (size_t i = 0; i < length; i++)
        dotted[i] = (char)(name.data[i] == '/' ? '.' : name.data[i]);
    return look_up(&origin_of_jvm_packages, (struct span){dotted, length});
}

/* Go's "net.Dial" and "net/http.Get" have the same start as Java's "net.example.Main.run". */
static bool is_under_a_domain(struct span name) {
    const size_t first = MIN(span_find(name, '.'), span_find(name, '/'));
    if (!span_is(span_head(name, first), "io") && !span_is(span_head(name, first), "net"))
        return false;
    const struct span rest = span_from(name, first + 1);
    const size_t second = MIN(span_find(rest, '.'), span_find(rest, '/'));
    for (size_t i = 0; i < MIN(second, rest.length); i++)
        if ((rest.data[i] < 'a' || rest.data[i] > 'z') && !is_digit(rest.data[i]))
            return false;
    return second != SPAN_NOT_FOUND && !look_up(&origin_of_go_names, rest) &&
           !look_up(&origin_of_go_io_and_net, rest) &&
           span_find(span_from(rest, second + 1), '.') != SPAN_NOT_FOUND;
}

static enum origin origin_of_go(const struct code *code, const struct program_traits *program) {
    if (span_starts_with(code->name, "runtime.") &&
        look_up(&origin_of_go_runtime_files, path_last_part(code->file)))
        return ORIGIN_MEMORY;
    const enum origin origin = look_up(&origin_of_go_names, code->name);
    if (origin || span_starts_with(code->name, "main."))
        return origin;
    if (!code->file.length)
        return look_up(&origin_of_go_modules, code->name);
    const struct span module = cached_module(code->file);
    if (module.length)
        return span_equals(module, program->main_module) ? ORIGIN_OWN : ORIGIN_LIBRARY;
    return origin_of_file(code->file);
}

/* Without a file or a binary to say so, a name is judged as one of each language in turn. */
static enum origin origin_of_name(const struct code *code, const struct program_traits *program) {
    enum origin origin = ORIGIN_OWN;
    if (!code->language) {
        origin = origin_of_jvm_name(code->name);
        if (!origin && !is_under_a_domain(code->name))
            origin = origin_of_go(code, program);
    }
    if (!origin && code->language != LANGUAGE_C)
        origin = look_up(&origin_of_namespaces, code->name);
    if (origin || code->file.length || code->binary.length)
        return origin;
    /* PHP's extensions are "standard|strlen"; Ruby's are marked. */
    const size_t bar = span_find(code->name, '|');
    if ((bar && bar < span_find(code->name, ':') && bar < span_find(code->name, '<') &&
         bar < span_find(code->name, ' ')) ||
        span_ends_with(code->name, "[c function]") || span_ends_with(code->name, "@plt"))
        return ORIGIN_LIBRARY;
    const bool is_cpp =
        span_find_text(code->name, "::") != SPAN_NOT_FOUND &&
        span_find(code->name, '/') == SPAN_NOT_FOUND &&
        span_find(span_head(code->name, span_find(code->name, ':')), '.') == SPAN_NOT_FOUND;
    return program->has_jvm && is_cpp ? ORIGIN_RUNTIME : look_up(&origin_of_bare_names, code->name);
}

static enum origin origin_of_native(const struct code *code, const struct program_traits *program) {
    const enum origin by_binary = origin_of_binary(code->binary);
    if (by_binary == ORIGIN_KERNEL)
        return by_binary;
    const enum origin by_role = look_up(&origin_of_roles, code->name);
    const enum origin by_file = origin_of_file(code->file);
    /* A function of the user's may well be called "clone". */
    if (by_role &&
        (by_binary || by_file || code->language != LANGUAGE_C || by_role == ORIGIN_MEMORY))
        return by_role;
    if (by_binary == ORIGIN_RUNTIME || (program->has_jvm && !code->binary.length)) {
        if (look_up(&origin_of_collectors, code->name))
            return ORIGIN_MEMORY;
    }
    const enum origin by_name = origin_of_name(code, program);
    const enum origin found = by_binary >= ORIGIN_RUNTIME ? by_binary
                              : by_name                   ? by_name
                                                          : MAX(by_binary, by_file);
    if (found)
        return found;
    if (code->kind == FRAME_LIBRARY || code->kind == FRAME_BUILTIN)
        return ORIGIN_LIBRARY;
    const bool is_nameless =
        !code->name.length || path_is_placeholder(code->name) || span_starts_with(code->name, "0x");
    return is_nameless && !code->file.length &&
                   (path_is_placeholder(code->binary) || code->kind == FRAME_JIT)
               ? ORIGIN_LIBRARY
               : ORIGIN_OWN;
}

/* Austin's "P71" and "T0:71", py-spy's "thread (71)", async-profiler's "[main tid=71]". */
static bool is_thread(struct span name) {
    if (name.length > 1 && (name.data[0] == 'P' || name.data[0] == 'T')) {
        size_t end = 1;
        while (end < name.length && (is_digit(name.data[end]) || name.data[end] == ':'))
            end++;
        if (end == name.length)
            return true;
    }
    return look_up(&origin_of_threads, name) ||
           (span_starts_with(name, "[") && span_find_text(name, "tid=") != SPAN_NOT_FOUND);
}

enum origin origin_of(const struct code *decorated, const struct program_traits *program) {
    if (decorated->kind == FRAME_KERNEL || span_ends_with(decorated->name, "_[k]") ||
        span_starts_with(decorated->name, "[k] "))
        return ORIGIN_KERNEL;
    if (decorated->kind == FRAME_THREAD || (!decorated->file.length && is_thread(decorated->name)))
        return ORIGIN_RUNTIME;
    if (decorated->language > LANGUAGE_DOTNET)
        return decorated->kind == FRAME_BUILTIN ? MAX(origin_of_script(decorated), ORIGIN_LIBRARY)
                                                : origin_of_script(decorated);
    const struct code code = code_undecorated(decorated);
    if (code.language == LANGUAGE_JVM)
        return origin_of_jvm_name(code.name);
    if (code.language == LANGUAGE_GO ||
        (code.language == LANGUAGE_ASSEMBLY && span_ends_with(code.file, ".s")))
        return origin_of_go(&code, program);
    return origin_of_native(&code, program);
}
