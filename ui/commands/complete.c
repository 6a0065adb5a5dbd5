#include "ui/commands/complete.h"

#include "base/text.h"
#include "formats/writer.h"
#include "query/filter/label_filter.h"
#include "ui/commands/commands.h"
#include "ui/commands/handlers.h"

#include <dirent.h>

enum { MOST_COMPLETIONS = 200 };

struct completer {
    const struct session *session;
    struct completions *completions;
    struct span kept;  /* the start of the line */
    const char *typed; /* the rest, which is replaced */
    bool is_asked;
};

static void add(const struct completer *completer, const char *replacement, const char *label,
                const char *help) {
    if (completer->completions->all.count < MOST_COMPLETIONS)
        VECTOR_PUSH(completer->completions->all,
                    (struct completion){string_format("%.*s%s", (int)completer->kept.length,
                                                      completer->kept.data, replacement),
                                        string_copy(label), help});
}

static void offer(const struct completer *completer, const char *word, const char *suffix,
                  const char *help) {
    if (!span_starts_with(span_of(word), completer->typed))
        return;
    char *replacement = string_format("%s%s", word, suffix);
    add(completer, replacement, word, help);
    free(replacement);
}

static void offer_all(const struct completer *completer, const char *const *words) {
    for (; *words; words++)
        offer(completer, *words, "", NULL);
}

static void offer_command(void *context, const struct command *command) {
    if (!command->action)
        offer(context, command->name, command->argument ? " " : "", command->help);
}

static void offer_literal(const struct completer *completer, struct span text,
                          const char *anchors) {
    struct buffer pattern = {0};
    buffer_printf(&pattern, "%.1s", anchors);
    regex_add_literal(&pattern, text);
    buffer_add_text(&pattern, *anchors ? anchors + 1 : "");
    add(completer, buffer_text(&pattern), text.data, NULL);
    buffer_release(&pattern);
}

static int compare_lengths(const void *left, const void *right) {
    const char *a = ((const struct completion *)left)->label;
    const char *b = ((const struct completion *)right)->label;
    return strlen(a) != strlen(b) ? COMPARE(strlen(a), strlen(b)) : strcmp(a, b);
}

static int compare_labels(const void *left, const void *right) {
    return text_compare_naturally(((const struct completion *)left)->label,
                                  ((const struct completion *)right)->label);
}

/* Whether to look for choices that make no menu. Nobody sees them until they are asked for. */
static bool wants_open_choice(const struct completer *completer) {
    completer->completions->is_menu = false;
    return completer->is_asked;
}

/* Every name may be tried while a key waits, and this is quicker than strcasestr. NULL if the text
 * is too long for a pattern. */
static struct regex *find_in_any_case(const char *text) {
    struct buffer pattern = {0};
    struct error too_long;
    regex_add_literal(&pattern, span_of(text));
    struct regex *regex = regex_new(span_of(buffer_text(&pattern)), REGEX_IGNORE_CASE, &too_long);
    buffer_release(&pattern);
    return regex;
}

/* The shortest name that holds what was typed is the likeliest. */
static void offer_functions(const struct completer *completer) {
    if (!wants_open_choice(completer))
        return;
    const struct rows *rows = &completer->session->answer->analysis->rows;
    struct intern_table seen = {0};
    struct regex *typed = find_in_any_case(completer->typed);
    for (uint32_t i = 0;
         typed && i < rows_count(rows) && completer->completions->all.count < MOST_COMPLETIONS;
         i++) {
        const struct row *row = rows_get(rows, i);
        const uint32_t known = intern_count(&seen);
        if (row->role == ROW_FRAME && row->identity.length &&
            regex_find(typed, row->identity, 0, &(struct span){0}) &&
            intern(&seen, row->identity.data, row->identity.length) == known)
            offer_literal(completer, row->identity, "^$");
    }
    VECTOR_SORT(completer->completions->all, compare_lengths);
    regex_free(typed);
    intern_release(&seen);
}

static void offer_keys(const struct completer *completer, const char *suffix) {
    const struct run_set *loaded = &completer->session->loaded;
    struct intern_table keys = {0};
    for (size_t i = 0; i < loaded->runs.count; i++)
        label_keys_collect(loaded->runs.items[i].indexed->profile, &keys);
    for (uint32_t i = 0; i < intern_count(&keys); i++)
        offer(completer, intern_get(&keys, i), suffix, NULL);
    intern_release(&keys);
}

static void offer_values(const struct completer *completer, const struct profile *profile,
                         struct span key_name, struct intern_table *seen) {
    const uint32_t key = intern_find(&profile->strings, key_name.data, key_name.length);
    for (uint32_t i = 0; key != INTERN_NONE && i < intern_count(&profile->label_sets) &&
                         completer->completions->all.count < MOST_COMPLETIONS;
         i++) {
        const struct label_set set = profile_labels(profile, i);
        for (const struct label *label = set.items; label < set.items + set.count; label++) {
            if (label->key != key)
                continue;
            struct short_text storage;
            const struct span value = label_value(profile, label, &storage);
            const uint32_t known = intern_count(seen);
            if (span_starts_with(value, completer->typed) &&
                intern(seen, value.data, value.length) == known)
                offer_literal(completer, value, "");
        }
    }
}

/* Keeps what was typed up to and including the last `separator`. */
static struct span keep_through(struct completer *completer, const char *separator) {
    const struct span before = {completer->typed, (size_t)(separator - completer->typed)};
    completer->kept.length += before.length + 1;
    completer->typed = separator + 1;
    return before;
}

static void offer_labels(struct completer *completer) {
    const char *equals = strchr(completer->typed, '=');
    if (!equals) {
        offer_keys(completer, "=");
        return;
    }
    const struct run_set *loaded = &completer->session->loaded;
    const struct span key = keep_through(completer, equals);
    struct intern_table seen = {0};
    for (size_t i = 0; i < loaded->runs.count; i++)
        offer_values(completer, loaded->runs.items[i].indexed->profile, key, &seen);
    intern_release(&seen);
}

static void offer_filters(const struct completer *completer) {
    const struct query *query = &session_question(completer->session)->query;
    for (size_t i = 0; i < query->filters.count; i++) {
        const struct short_text number = decimal_format((struct decimal){(int64_t)i + 1, 0});
        char *label =
            string_format("%s  %s %s", number.text, filter_names[query->filters.items[i].kind],
                          query->filters.items[i].text);
        if (span_starts_with(span_of(number.text), completer->typed))
            add(completer, number.text, label, NULL);
        free(label);
    }
}

static void offer_file_names(const struct completer *completer) {
    for (const struct writer *const *writer = all_writers;
         *writer && !strchr(completer->typed, '.'); writer++) {
        char *name = string_format("%s%s", *completer->typed ? completer->typed : "view",
                                   (*writer)->extensions[0]);
        if ((*writer)->writes_comparisons || !completer->session->answer->comparison)
            offer(completer, name, "", (*writer)->summary);
        free(name);
    }
}

static void offer_paths(struct completer *completer) {
    if (!wants_open_choice(completer) || strstr(completer->typed, "://"))
        return;
    const char *slash = strrchr(completer->typed, '/');
    char *typed = span_copy(
        (struct span){completer->typed, slash ? (size_t)(slash + 1 - completer->typed) : 0});
    char *folder = typed_path(*typed ? typed : ".");
    if (slash)
        keep_through(completer, slash);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (*entry->d_name != '.')
            offer(completer, entry->d_name, entry->d_type == DT_DIR ? "/" : "", NULL);
    if (listing)
        closedir(listing);
    VECTOR_SORT(completer->completions->all, compare_labels);
    free(folder);
    free(typed);
}

static void offer_inputs(const struct completer *completer) {
    const struct shelf *shelf = &completer->session->shelf;
    for (size_t i = 0; i < shelf->items.count; i++)
        if (shelf->items.items[i]->is_listed)
            offer(completer, shelf->items.items[i]->name, "", NULL);
}

static void offer_themes(const struct completer *completer) {
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        char *name = span_copy((struct span){file->name, strcspn(file->name, ".")});
        if (span_ends_with(span_of(file->name), ".theme"))
            offer(completer, name, "", NULL);
        free(name);
    }
}

static void offer_arguments(struct completer *completer, struct span name) {
    const struct setting *setting = query_find_setting(name);
    const struct profile *profile = completer->session->loaded.runs.items[0].indexed->profile;
    if (span_is(name, "search") || span_is(name, "list") || span_is(name, "peek") ||
        span_is(name, "disasm") ||
        (setting && setting->kind == SETTING_FILTER && setting->place < FILTER_WHERE)) {
        offer_functions(completer);
    } else if (setting && setting->kind == SETTING_FILTER) {
        offer_labels(completer);
    } else if (setting == QUERY_SETTING(group_by)) {
        if (strchr(completer->typed, ','))
            keep_through(completer, strrchr(completer->typed, ','));
        offer_keys(completer, "");
    } else if (setting == QUERY_SETTING(type)) {
        for (size_t i = 0; i < profile->types.count; i++)
            offer(completer, profile_text(profile, profile->types.items[i].name), "", NULL);
    } else if (span_is(name, "granularity") || span_is(name, "scale")) {
        offer_all(completer, span_is(name, "scale") ? scale_names : granularity_names);
    } else if (span_is(name, "colour")) {
        offer_all(completer, colouring_names);
    } else if (span_is(name, "view")) {
        for (size_t i = 0; i < VIEW_COUNT; i++)
            offer(completer, all_views[i]->name, "", NULL);
    } else if (span_is(name, "remove")) {
        offer_filters(completer);
    } else if (span_starts_with(name, "save")) {
        offer_file_names(completer);
    } else if (span_is(name, "open") || span_is(name, "compare")) {
        offer_paths(completer);
    } else if (span_is(name, "input")) {
        offer_inputs(completer);
    } else if (span_is(name, "theme")) {
        offer_themes(completer);
    }
}

struct completions completions_new(const struct session *session, const char *line, bool is_asked) {
    struct completions completions = {.is_menu = true};
    struct completer completer = {session, &completions, {line, 0}, line, is_asked};
    const char *space = strchr(line, ' ');
    if (space)
        offer_arguments(&completer, keep_through(&completer, space));
    else
        commands_visit(offer_command, &completer);
    return completions;
}

void completions_release(struct completions *completions) {
    for (size_t i = 0; i < completions->all.count; i++) {
        free(completions->all.items[i].line);
        free(completions->all.items[i].label);
    }
    VECTOR_RELEASE(completions->all);
}
