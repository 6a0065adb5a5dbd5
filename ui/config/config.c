#include "ui/config/config.h"

#include "base/system/regular_file.h"
#include "formats/io/transcode.h"
#include "ui/screen/event.h"

#include <unistd.h>

enum { LARGEST_FILE_BYTES = 1 << 20, MOST_FAULTS = 50 };

/* NULL without a home. */
static char *users_path(const char *name, const char *suffix) {
    const char *folder = getenv("XDG_CONFIG_HOME");
    const char *home = getenv("HOME");
    if (folder && *folder)
        return string_format("%s/profview/%s%s", folder, name, suffix);
    return home ? string_format("%s/.config/profview/%s%s", home, name, suffix) : NULL;
}

static const char *embedded_text(const char *name, const char *extension) {
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        struct span rest = span_of(file->name);
        if (span_take_prefix(&rest, name) && span_is(rest, extension))
            return file->text;
    }
    return NULL;
}

static struct binding *find_binding(const struct config *config, uint32_t key) {
    for (size_t i = 0; i < config->bindings.count; i++)
        if (config->bindings.items[i].key == key)
            return &config->bindings.items[i];
    return NULL;
}

void config_bind(struct config *config, uint32_t key, struct span command) {
    if (!find_binding(config, key))
        VECTOR_PUSH(config->bindings, (struct binding){key, NULL});
    struct binding *binding = find_binding(config, key);
    free(binding->command);
    binding->command = command.length ? span_copy(command) : NULL;
}

static bool bind_key(struct config *config, struct span words, bool has_command,
                     struct error *error) {
    const struct span name = span_take_word(&words);
    const uint32_t key = key_parse(name);
    if (!key)
        return error_set(error, "\"%.*s\" is no key; write x, Enter, Space, Ctrl-x, F5 or the like",
                         SPAN_QUOTE(name));
    const struct span command = has_command ? span_trim(words) : SPAN("");
    const struct span command_name = span_take_word(&words);
    if (has_command && !config->is_command(command_name))
        return error_set(error, "no command \"%.*s\"; the viewer's ? lists them",
                         SPAN_QUOTE(command_name));
    config_bind(config, key, command);
    return true;
}

static bool apply_line(struct config *config, struct span line, struct error *error) {
    const struct span word = span_take_word(&line);
    if (!word.length || word.data[0] == '#')
        return true;
    if (span_is(word, "color") || span_is(word, "colour"))
        return theme_set_style(&config->theme, line, error);
    if (span_is(word, "palette"))
        return theme_set_palette(&config->theme, line, error);
    if (span_is(word, "bind") || span_is(word, "unbind"))
        return bind_key(config, line, span_is(word, "bind"), error);
    return error_set(
        error, "\"%.*s\" is none of color, palette, bind, unbind and, in the config file, theme",
        SPAN_QUOTE(word));
}

/* Gives a file's lines to `apply`, and notes those that it refuses. */
static void apply_lines(struct config *config, const char *file_name, struct span bytes,
                        bool (*apply)(struct config *config, struct span line,
                                      struct error *error)) {
    struct buffer decoded = {0};
    struct error error;
    const bool is_text = transcode_text(bytes, &decoded, &error) &&
                         (span_find(buffer_span(&decoded), '\0') == SPAN_NOT_FOUND ||
                          error_set(&error, "this is not text; save it as UTF-8"));
    if (!is_text)
        VECTOR_PUSH(config->faults, string_format("%s: %s", file_name, error.text));
    struct span text = is_text ? buffer_span(&decoded) : SPAN("");
    for (size_t number = 1; text.length && config->faults.count < MOST_FAULTS; number++)
        if (!apply(config, span_take_until(&text, '\n'), &error))
            VECTOR_PUSH(config->faults, string_format("%s:%zu: %s", file_name, number, error.text));
    buffer_release(&decoded);
    theme_derive_roles(&config->theme);
}

static void apply_default_theme(struct config *config) {
    apply_lines(config, "default.theme", span_of(embedded_text("default", ".theme")), apply_line);
    theme_forget_names(&config->theme);
}

static bool apply_config_line(struct config *config, struct span line, struct error *error) {
    struct span rest = line;
    if (!span_is(span_take_word(&rest), "theme"))
        return apply_line(config, line, error);
    char *name = span_copy(span_trim(rest));
    const bool ok = config_load_theme(config, name, error);
    free(name);
    return ok;
}

void config_parse(struct config *config, const char *file_name, struct span text) {
    apply_lines(config, file_name, text, apply_config_line);
}

void config_load_defaults(struct config *config) {
    apply_default_theme(config);
    apply_lines(config, "default.keys", span_of(embedded_text("default", ".keys")), apply_line);
}

void config_load_users(struct config *config) {
    char *path = users_path("config", "");
    struct buffer text = {0};
    struct error error;
    if (path && access(path, F_OK) == 0 &&
        !regular_file_read(path, LARGEST_FILE_BYTES, &text, &error))
        VECTOR_PUSH(config->faults, string_format("%s: %s", path, error.text));
    else
        config_parse(config, path, buffer_span(&text));
    buffer_release(&text);
    free(path);
}

static bool no_such_theme(const char *name, struct error *error) {
    struct buffer names = {0};
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        if (!span_ends_with(span_of(file->name), ".theme"))
            continue;
        buffer_separate(&names, ", ");
        buffer_add(&names, (struct span){file->name, strcspn(file->name, ".")});
    }
    error_format(error,
                 "no theme \"%s\"; there are %s, and your own in $XDG_CONFIG_HOME/profview/themes",
                 name, buffer_text(&names));
    buffer_release(&names);
    return false;
}

bool config_read_theme(const char *name, struct buffer *text, struct error *error) {
    char *relative = string_format("themes/%s", name);
    const bool is_path = strchr(name, '/') || strchr(name, '.');
    char *path = is_path ? string_copy(name) : users_path(relative, ".theme");
    bool ok = true;
    if (path && (is_path || access(path, F_OK) == 0))
        ok = regular_file_read(path, LARGEST_FILE_BYTES, text, error) ||
             error_wrap(error, "%s", path);
    else if (embedded_text(name, ".theme"))
        buffer_add_text(text, embedded_text(name, ".theme"));
    else
        ok = no_such_theme(name, error);
    free(path);
    free(relative);
    return ok;
}

bool config_load_theme(struct config *config, const char *name, struct error *error) {
    struct buffer text = {0};
    const bool ok = config_read_theme(name, &text, error);
    if (ok) {
        char *file_name = string_format("%s%s", name, strchr(name, '.') ? "" : ".theme");
        apply_default_theme(config);
        apply_lines(config, file_name, buffer_span(&text), apply_line);
        free(file_name);
    }
    buffer_release(&text);
    return ok;
}

void config_release(struct config *config) {
    for (size_t i = 0; i < config->bindings.count; i++)
        free(config->bindings.items[i].command);
    VECTOR_RELEASE(config->bindings);
    string_vector_release(&config->faults);
}

const char *config_command(const struct config *config, uint32_t key) {
    const struct binding *binding = find_binding(config, key);
    return binding ? binding->command : NULL;
}

uint32_t config_key(const struct config *config, const char *command) {
    for (size_t i = 0; i < config->bindings.count; i++)
        if (config->bindings.items[i].command &&
            strcmp(config->bindings.items[i].command, command) == 0)
            return config->bindings.items[i].key;
    return 0;
}
