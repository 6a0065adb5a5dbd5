#include "workspace/source/editor.h"

#include "base/span.h"

#include <wordexp.h>

/* The editors that take PATH:LINE. All others take +LINE PATH. */
static const struct colon_editor {
    const char *name, *flag;
} colon_editors[] = {
    {"code", "--goto"},   {"code-insiders", "--goto"},
    {"codium", "--goto"}, {"cursor", "--goto"},
    {"helix", NULL},      {"hx", NULL},
    {"subl", NULL},       {"zed", NULL},
};

static const struct colon_editor *find_colon_editor(const char *program) {
    for (size_t i = 0; i < COUNT_OF(colon_editors); i++)
        if (span_is(span_basename(span_of(program)), colon_editors[i].name))
            return &colon_editors[i];
    return NULL;
}

static const char *chosen_editor(void) {
    static const char *const variables[] = {"VISUAL", "EDITOR"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && span_trim(span_of(value)).length)
            return value;
    }
    return "vi";
}

bool editor_command(const char *path, int32_t line, string_vector *words, struct error *error) {
    const char *editor = chosen_editor();
    wordexp_t split;
    if (wordexp(editor, &split, WRDE_NOCMD) == 0) {
        for (size_t i = 0; i < split.we_wordc; i++)
            VECTOR_PUSH(*words, string_copy(split.we_wordv[i]));
        wordfree(&split);
    }
    if (!words->count)
        return error_set(error, "the editor must be a program and its options, not \"%s\"", editor);
    const char *prefix = path[0] == '/' ? "" : "./";
    const struct colon_editor *colon = find_colon_editor(words->items[0]);
    line = MAX(line, 1);
    if (colon && colon->flag)
        VECTOR_PUSH(*words, string_copy(colon->flag));
    if (colon) {
        VECTOR_PUSH(*words, string_format("%s%s:%d", prefix, path, line));
    } else {
        VECTOR_PUSH(*words, string_format("+%d", line));
        VECTOR_PUSH(*words, string_format("%s%s", prefix, path));
    }
    VECTOR_PUSH(*words, NULL);
    return true;
}
