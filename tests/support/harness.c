#include "tests/support/harness.h"

#include "base/vector.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SUITE_SKIPPED = 77 }; /* as tests/CMakeLists.txt tells ctest */

#define NO_CORPUS "PROFVIEW_CORPUS is not set"

static VECTOR(void *) kept;
static char *scratch_folder;

void *keep(void *memory) {
    VECTOR_PUSH(kept, memory);
    return memory;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* Reports print their input's path, so a name from mkdtemp could spell what a test searches for. */
static char *make_scratch_folder(void) {
    static const char letters[] = "JQVWXZ";
    const char *parent = getenv("TMPDIR");
    for (size_t attempt = (size_t)getpid();; attempt++) {
        char suffix[7] = {0};
        for (size_t i = 0, rest = attempt; i + 1 < sizeof suffix; i++, rest /= strlen(letters))
            suffix[i] = letters[rest % strlen(letters)];
        char *folder = keep(string_format("%s/profview-test-%s", parent ? parent : "/tmp", suffix));
        if (mkdir(folder, S_IRWXU) == 0)
            return folder;
        assert_int_equal(errno, EEXIST);
    }
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        scratch_folder = make_scratch_folder();
        atexit(remove_scratch);
    }
    return keep(string_format("%s%s%s", scratch_folder, *name ? "/" : "", name));
}

static void write_file(const char *path, struct span content) {
    FILE *file = fopen(path, "wbe");
    assert_non_null(file);
    if (content.length)
        assert_int_equal(fwrite(content.data, 1, content.length, file), content.length);
    assert_int_equal(fclose(file), 0);
}

/* See tests/fuzz/harvest. */
static void keep_as_seed(struct span content) {
    static unsigned count;
    const char *folder = getenv("PROFVIEW_SEEDS");
    if (folder)
        write_file(keep(string_format("%s/%s-%u", folder, program_invocation_short_name, ++count)),
                   content);
}

const char *scratch_file(const char *name, struct span content) {
    const char *path = scratch_path(name);
    write_file(path, content);
    keep_as_seed(content);
    return path;
}

struct span read_whole_file(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        fail_msg("cannot open %s", path);
    struct buffer content = {0};
    for (size_t count = 1; file && count;) {
        count = fread(buffer_reserve(&content, BUFSIZ), 1, BUFSIZ, file);
        buffer_set_length(&content, content.length + count);
    }
    if (file)
        fclose(file);
    const size_t length = content.length;
    return (struct span){keep(buffer_detach(&content)), length};
}

void skip_because(const char *reason) {
    printf("skipped: %s\n", reason);
    _skip(__FILE__, __LINE__);
}

static bool is_in_ci(void) {
    const char *value = getenv("CI");
    return value && *value;
}

void skip_for_lack_of(const char *what) {
    if (is_in_ci())
        fail_msg("this test needs %s, and in CI it may not be skipped", what);
    skip_because(keep(string_format("a test needs %s", what)));
}

void require_program(const char *name) {
    if (shell("command -v %s", name).status)
        skip_for_lack_of(name);
}

int suite_lacks(const char *what) {
    printf(is_in_ci() ? "this suite needs %s, and in CI it may not be skipped\n"
                      : "skipped: a suite needs %s\n",
           what);
    return is_in_ci() ? EXIT_FAILURE : SUITE_SKIPPED;
}

static bool has_corpus(void) {
    const char *folder = getenv("PROFVIEW_CORPUS");
    return folder && *folder;
}

const char *corpus_folder(void) {
    if (!has_corpus())
        skip_because(NO_CORPUS);
    return getenv("PROFVIEW_CORPUS");
}

int suite_lacks_corpus(void) {
    if (has_corpus())
        return 0;
    puts("skipped: " NO_CORPUS);
    return SUITE_SKIPPED;
}

static _Noreturn void become_shell(const char *line, const char *out, const char *err) {
    const struct span binary = SPAN(PROFVIEW_BINARY);
    setenv("PATH",
           string_format("%.*s:%s", (int)span_find_last(binary, '/'), binary.data, getenv("PATH")),
           1);
    setenv("SCRATCH", scratch_folder, 1);
    setenv("XDG_CONFIG_HOME", scratch_folder, 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(open(out, O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
    dup2(open(err, O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO);
    execlp("bash", "bash", "-o", "pipefail", "-c", line, (char *)NULL);
    _exit(127);
}

static struct outcome run_line(const char *line) {
    const char *out = scratch_path(".out");
    const char *err = scratch_path(".err");
    const pid_t child = fork();
    if (child == 0)
        become_shell(line, out, err);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    const struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status)
                                                      : 128 + WTERMSIG(status),
                                    read_whole_file(out).data, read_whole_file(err).data};
    if (strstr(outcome.err, "Sanitizer") || strstr(outcome.err, "runtime error:"))
        fail_msg("%s\n%s", line, outcome.err);
    return outcome;
}

__attribute__((format(printf, 1, 0))) static const char *format_line(const char *format,
                                                                     va_list arguments) {
    char *line = NULL;
    if (vasprintf(&line, format, arguments) < 0)
        memory_exhausted();
    return keep(line);
}

struct outcome shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = format_line(format, arguments);
    va_end(arguments);
    return run_line(line);
}

const char *shell_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = format_line(format, arguments);
    va_end(arguments);
    const struct outcome outcome = run_line(line);
    if (outcome.status)
        fail_msg("status %d from: %s\n%s", outcome.status, line, outcome.err);
    return outcome.out;
}

void check_contains(const char *text, const char *part, bool expected, const char *file, int line) {
    if ((strstr(text, part) != NULL) == expected)
        return;
    fprintf(stderr, "expected %s\"%s\" in:\n%.6000s\n", expected ? "" : "no ", part, text);
    _fail(file, line);
}

void check_refused(struct outcome outcome, const char *part, const char *file, int line) {
    check_contains(outcome.err, part, true, file, line);
    _assert_int_equal((LargestIntegralType)outcome.status, 2, file, line);
}

uint64_t random_next(uint64_t *state) {
    uint64_t x = *state += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    return x ^ (x >> 32);
}

struct span random_bytes(uint64_t *seed, char bytes[static 24]) {
    for (size_t i = 0; i < 24; i++) {
        const uint64_t bits = random_next(seed);
        bytes[i] = (char)(bits % 2 ? "'\"\\$`*. \n!("[bits / 2 % 11] : 1 + (int)(bits / 2 % 255));
    }
    return (struct span){bytes, random_next(seed) % 24};
}
