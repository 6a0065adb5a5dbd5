/* The theme and key bindings. The built-in ones are files in the same syntax as a user's. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"
#include "ui/config/theme.h"

struct binding {
    uint32_t key;
    char *command; /* with its argument */
};

/* Start with {.is_command}. */
struct config {
    struct theme theme;
    VECTOR(struct binding) bindings;
    bool (*is_command)(struct span name);
    string_vector faults; /* each as "FILE:LINE: cause" */
};

/* The files of themes/ and the default keys, compiled in. Ends with a NULL name. */
struct embedded_file {
    const char *name;
    const char *text;
};
extern const struct embedded_file embedded_files[];

/* Applies the lines of a file, and adds to `faults` for those that are wrong. */
void config_parse(struct config *config, const char *file_name, struct span text);
void config_load_defaults(struct config *config);
/* From $XDG_CONFIG_HOME/profview/config, if that exists. */
void config_load_users(struct config *config);
/* `name` is a built-in theme, a file in the user's themes folder, or a path. */
bool config_load_theme(struct config *config, const char *name, struct error *error);
/* Appends the theme's file. */
bool config_read_theme(const char *name, struct buffer *text, struct error *error);
void config_release(struct config *config);

/* An empty command unbinds. */
void config_bind(struct config *config, uint32_t key, struct span command);
/* NULL if the key is not bound. */
const char *config_command(const struct config *config, uint32_t key);
/* The first key bound to exactly this command, or 0. */
uint32_t config_key(const struct config *config, const char *command);
