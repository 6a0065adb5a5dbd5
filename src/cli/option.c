#include "cli/option.h"

#include "base/system/regular_file.h"
#include "base/text.h"
#include "base/units.h"

#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

bool arguments_has_field(const struct arguments *arguments, size_t offset) {
    for (size_t i = 0; i < arguments->given.count; i++)
        if (arguments->given.items[i].option->offset == offset)
            return true;
    return false;
}

typedef VECTOR(const char *) word_vector;

static word_vector list_choices(const struct option *option) {
    word_vector words = {0};
    for (size_t i = 0; option->names && option->names[i]; i++)
        if (*option->names[i])
            VECTOR_PUSH(words, option->names[i]);
    for (size_t i = 0; option->name_at && option->name_at(i); i++)
        VECTOR_PUSH(words, option->name_at(i));
    return words;
}

void option_add_argument(const struct option *option, struct buffer *out) {
    word_vector words = list_choices(option);
    for (size_t i = 0; i < words.count; i++)
        buffer_printf(out, "%s%s", i ? "|" : "", words.items[i]);
    if (!words.count)
        buffer_add_text(out, option->argument);
    VECTOR_RELEASE(words);
}

static bool refuse(const struct option *option, const char *wanted, const char *text,
                   struct error *error) {
    return error_set(error, "--%s takes %s, not \"%s\"", option->name, wanted, text);
}

static bool refuse_choice(const struct option *option, const char *text, struct error *error) {
    word_vector words = list_choices(option);
    struct buffer list = {0};
    text_add_alternatives(&list, words.items, words.count);
    refuse(option, buffer_text(&list), text, error);
    buffer_release(&list);
    VECTOR_RELEASE(words);
    return false;
}

bool parse_switch(const struct option *option, const char *text, void *field, struct error *error) {
    (void)option, (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

bool parse_text(const struct option *option, const char *text, void *field, struct error *error) {
    (void)option, (void)error;
    *(const char **)field = text;
    return true;
}

bool parse_texts(const struct option *option, const char *text, void *field, struct error *error) {
    (void)option, (void)error;
    VECTOR_PUSH(*(string_vector *)field, string_copy(text));
    return true;
}

/* A slip in one would otherwise show only as missing names or source. */
bool parse_folders(const struct option *option, const char *text, void *field,
                   struct error *error) {
    struct stat status;
    if (stat(text, &status) != 0 || !S_ISDIR(status.st_mode))
        return error_set(error, "--%s: %s is not a folder", option->name, text);
    return parse_texts(option, text, field, error);
}

bool option_check_binary(const char *path, struct error *error) {
    const int descriptor = regular_file_open(path, UINT64_MAX, error);
    if (descriptor < 0)
        return false;
    char magic[SELFMAG];
    const bool is_elf =
        read(descriptor, magic, SELFMAG) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0;
    close(descriptor);
    return is_elf || error_set(error, "not an ELF file");
}

bool parse_binaries(const struct option *option, const char *text, void *field,
                    struct error *error) {
    return option_check_binary(text, error) ? parse_texts(option, text, field, error)
                                            : error_wrap(error, "--%s %s", option->name, text);
}

bool parse_seconds(const struct option *option, const char *text, void *field,
                   struct error *error) {
    size_t seconds = 0;
    if (!parse_count(option, text, &seconds, error))
        return false;
    return seconds ? parse_text(option, text, field, error)
                   : refuse(option, "at least 1", text, error);
}

bool parse_count(const struct option *option, const char *text, void *field, struct error *error) {
    struct span rest = span_of(text);
    uint64_t number = 0;
    if (!span_take_unsigned(&rest, 10, &number) || rest.length)
        return refuse(option, "a whole number", text, error);
    *(size_t *)field = number;
    return true;
}

bool parse_percent(const struct option *option, const char *text, void *field,
                   struct error *error) {
    struct span digits = span_of(text);
    digits.length -= span_ends_with(digits, "%");
    struct decimal number;
    if (decimal_parse(digits, &number) > DECIMAL_ROUNDED || number.digits < 0)
        return refuse(option, "a percentage, such as 5", text, error);
    *(double *)field = decimal_to_double(number);
    return true;
}

static bool find_choice(const char *const *names, const char *text, unsigned *value) {
    for (unsigned i = 0; *text && names && names[i]; i++)
        if (strcmp(names[i], text) == 0) {
            *value = i;
            return true;
        }
    return false;
}

bool parse_choice(const struct option *option, const char *text, void *field, struct error *error) {
    return find_choice(option->names, text, field) || find_choice(option->old_names, text, field) ||
           refuse_choice(option, text, error);
}

bool parse_view(const struct option *option, const char *text, void *field, struct error *error) {
    *(const struct view **)field = view_find(text);
    return view_find(text) || refuse_choice(option, text, error);
}

bool parse_size(const struct option *option, const char *text, void *field, struct error *error) {
    int64_t *bytes = field;
    char *with_b = string_format("%sB", text); /* 2G is 2GB */
    const bool ok = quantity_parse_as(span_of(text), UNIT_MEMORY, bytes) ||
                    quantity_parse_as(span_of(with_b), UNIT_MEMORY, bytes);
    free(with_b);
    return (ok && *bytes > 0) || refuse(option, "a size, such as 2GB", text, error);
}

bool parse_interval(const struct option *option, const char *text, void *field,
                    struct error *error) {
    int64_t *interval_ns = field;
    return (quantity_parse_as(span_of(text), UNIT_TIME, interval_ns) && *interval_ns > 0) ||
           refuse(option, "a length of time, such as 10s", text, error);
}

static bool set_scope(const struct option *option, struct query *scope,
                      const struct setting *setting, struct span value, struct error *error) {
    char *text = span_copy(value);
    const bool ok = query_set(scope, setting, text, error);
    free(text);
    return ok || error_wrap(error, "--%s", option->name);
}

bool parse_where(const struct option *option, const char *text, void *field, struct error *error) {
    return set_scope(option, field, &query_settings[FILTER_WHERE], span_of(text), error);
}

bool parse_where_not(const struct option *option, const char *text, void *field,
                     struct error *error) {
    return set_scope(option, field, &query_settings[FILTER_WHERE_NOT], span_of(text), error);
}

bool parse_type(const struct option *option, const char *text, void *field, struct error *error) {
    return set_scope(option, field, QUERY_SETTING(type), span_of(text), error);
}

bool parse_times(const struct option *option, const char *text, void *field, struct error *error) {
    ((struct query *)field)->excludes_times = false;
    const struct span range = span_of(text);
    const size_t dots = span_find_text(range, "..");
    if (dots == SPAN_NOT_FOUND)
        return error_set(error, "--%s: write FROM..TO, such as +0s..+30s", option->name);
    return set_scope(option, field, QUERY_SETTING(since), span_head(range, dots), error) &&
           set_scope(option, field, QUERY_SETTING(until), span_from(range, dots + 2), error);
}

bool parse_times_not(const struct option *option, const char *text, void *field,
                     struct error *error) {
    struct query *scope = field;
    if (!parse_times(option, text, field, error))
        return false;
    scope->excludes_times = true;
    return scope->since || scope->until ||
           error_set(error, "--%s: that leaves out all the time", option->name);
}
