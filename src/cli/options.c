#include "cli/options.h"

#include "base/decimal.h"

const struct option common_options[] = {
    {"input-format", 0, "FORMAT", "Read the input as this format, whatever it looks like"},
    {"strict", 0, NULL, "Fail on a line or file that would be skipped"},
    {"unit", 0, "UNIT", "Declare what the weights are: samples, ms, bytes..."},
    {"period", 0, "AMOUNT", "Declare what one sample is worth, such as 500us"},
    {"strip-offsets", 0, NULL, "Take +0x1c and the like off names in folded stacks"},
    {"ark-layout", 0, "LAYOUT",
     "Read an ArkCompiler file with this pointer and frame size, such as 8x24"},
    {"merge", 0, NULL, "Add the inputs together"},
    {"series", 0, NULL, "Take the inputs as snapshots in time"},
    {"symbols", 0, "DIR", "Look here for binaries, debug files and .abc modules"},
    {"binary", 0, "FILE", "Take names for addresses from this program or library"},
    {"no-symbolize", 0, NULL, "Leave addresses without names"},
    {"header", 'H', "HEADER", "Send this header, as 'Name: value', to a URL"},
    {"ca-file", 0, "FILE", "Trust these certificates for HTTPS"},
    {"timeout", 0, "DURATION", "Give up on a server that is silent for this long"},
    {"max-memory", 0, "SIZE", "Stop rather than use more memory than this, such as 2GB"},
    {"threads", 0, "N", "Compute on N threads; by default, one for each processor"},
    {"help", 'h', NULL, "Print help"},
    {"version", 0, NULL, "Print the version"},
    {0},
};

const struct subcommand *subcommand_find(const char *name) {
    const struct subcommand *const *subcommand = all_subcommands;
    while (*subcommand && strcmp((*subcommand)->name, name) != 0)
        subcommand++;
    return *subcommand;
}

static struct option setting_as_option(const struct setting *setting) {
    return (struct option){setting->name, 0, setting->argument, setting->help};
}

void options_visit(const struct option *options, option_printer *print, FILE *out) {
    for (; options->name; options++)
        print(out, options);
}

void options_visit_query(option_printer *print, FILE *out) {
    for (const struct setting *setting = query_settings; setting->name; setting++) {
        const struct option option = setting_as_option(setting);
        print(out, &option);
    }
}

/* An option as it was written: --name, --name=value, -x or -xvalue. */
struct written {
    struct span name;
    char letter;
    const char *value;
};

static struct written take_apart(const char *word) {
    if (word[1] != '-')
        return (struct written){
            .name = SPAN(""), .letter = word[1], .value = word[2] ? word + 2 : NULL};
    const char *equals = strchr(word, '=');
    return (struct written){.name = {word + 2, strcspn(word + 2, "=")},
                            .value = equals ? equals + 1 : NULL};
}

static const struct option *find_option(const struct option *table, const struct written *written) {
    for (; table && table->name; table++)
        if (written->letter ? table->letter == written->letter
                            : span_is(written->name, table->name))
            return table;
    return NULL;
}

/* Looks in the tables of every subcommand. The name is NULL if none has it. */
static struct option find_any_option(const struct written *written) {
    const struct setting *setting = query_find_setting(written->name);
    const struct option *option = find_option(common_options, written);
    for (const struct subcommand *const *other = all_subcommands; !option && *other; other++)
        option = find_option((*other)->options, written);
    return setting ? setting_as_option(setting) : option ? *option : (struct option){0};
}

static bool refuse_option(const struct subcommand *subcommand, const char *word,
                          struct error *error) {
    const struct written written = take_apart(word);
    const struct span shown = {word, strcspn(word, "=")};
    /* pprof's options have one dash. */
    const struct option meant = find_any_option(&(struct written){.name = span_from(shown, 1)});
    if (meant.name)
        return error_set(error, "--%s takes two dashes", meant.name);
    struct buffer owners = {0};
    for (const struct subcommand *const *other = all_subcommands; *other; other++)
        if (find_option((*other)->options, &written)) {
            buffer_separate(&owners, ", ");
            buffer_add_text(&owners, (*other)->name);
        }
    const bool is_view = subcommand == &subcommand_view;
    if (owners.length)
        error_format(error, "%.*s is an option of %s, not of %s", SPAN_QUOTE(shown),
                     buffer_text(&owners), is_view ? "the viewer" : subcommand->name);
    else
        error_format(error, "unknown option %.*s; `profview %s%s--help` lists the options",
                     SPAN_QUOTE(shown), is_view ? "" : subcommand->name, is_view ? "" : " ");
    buffer_release(&owners);
    return false;
}

/* Takes the option at words[*at], and its value if that follows. */
static bool take_option(struct arguments *arguments, int count, char *const *words, int *at,
                        struct error *error) {
    const char *word = words[*at];
    struct written written = take_apart(word);
    const struct setting *setting = query_find_setting(written.name);
    const struct option *option = find_option(arguments->subcommand->options, &written);
    if (!option)
        option = find_option(common_options, &written);
    if (!setting && !option)
        return refuse_option(arguments->subcommand, word, error);
    const char *name = setting ? setting->name : option->name;
    const char *argument = setting ? setting->argument : option->argument;
    if (!argument && written.value)
        return error_set(error, "--%s takes no value", name);
    if (argument && !written.value && *at + 1 == count)
        return error_set(error, "--%s needs a value: %s", name, argument);
    if (argument && !written.value)
        written.value = words[++*at];
    if (setting)
        return query_set(&arguments->query, setting, written.value ? written.value : "on", error) ||
               error_wrap(error, "--%s", name);
    VECTOR_PUSH(arguments->options,
                (struct given_option){name, written.value ? written.value : ""});
    return true;
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1];
}

/* The place of the first operand before any "--", or 0. */
static int find_first_operand(int count, char *const *words) {
    for (int at = 1; at < count && strcmp(words[at], "--") != 0; at++) {
        if (!is_option(words[at]))
            return at;
        const struct written written = take_apart(words[at]);
        at += !written.value && find_any_option(&written).argument;
    }
    return 0;
}

bool arguments_parse(struct arguments *arguments, int count, char *const *words,
                     struct error *error) {
    const int first = find_first_operand(count, words);
    const struct subcommand *named = first ? subcommand_find(words[first]) : NULL;
    *arguments = (struct arguments){.subcommand = named ? named : &subcommand_view};
    bool options_ended = false;
    for (int at = 1; at < count; at++) {
        if (named && at == first)
            continue;
        if (options_ended || !is_option(words[at]))
            VECTOR_PUSH(arguments->operands, words[at]);
        else if (strcmp(words[at], "--") == 0)
            options_ended = true;
        else if (!take_option(arguments, count, words, &at, error))
            return false;
    }
    return true;
}

void arguments_release(struct arguments *arguments) {
    VECTOR_RELEASE(arguments->options);
    VECTOR_RELEASE(arguments->operands);
    query_release(&arguments->query);
}

const char *arguments_value(const struct arguments *arguments, const char *name) {
    for (size_t i = arguments->options.count; i--;)
        if (strcmp(arguments->options.items[i].name, name) == 0)
            return arguments->options.items[i].value;
    return NULL;
}

bool arguments_has(const struct arguments *arguments, const char *name) {
    return arguments_value(arguments, name) != NULL;
}

void arguments_values(const struct arguments *arguments, const char *name, string_vector *values) {
    for (size_t i = 0; i < arguments->options.count; i++)
        if (strcmp(arguments->options.items[i].name, name) == 0)
            VECTOR_PUSH(*values, string_copy(arguments->options.items[i].value));
}

bool arguments_choice(const struct arguments *arguments, const char *name,
                      const char *const *choices, unsigned *index, struct error *error) {
    const char *value = arguments_value(arguments, name);
    if (!value)
        return true;
    struct buffer list = {0};
    unsigned at = 0;
    for (; choices[at] && strcmp(choices[at], value) != 0; at++)
        buffer_printf(&list, "%s%s", !at ? "" : choices[at + 1] ? ", " : " or ", choices[at]);
    if (choices[at])
        *index = at;
    else
        error_format(error, "--%s takes %s, not \"%s\"", name, buffer_text(&list), value);
    buffer_release(&list);
    return choices[at] != NULL;
}

bool arguments_count(const struct arguments *arguments, const char *name, size_t *count,
                     struct error *error) {
    const char *value = arguments_value(arguments, name);
    if (!value)
        return true;
    struct span rest = span_of(value);
    uint64_t number = 0;
    if (!span_take_unsigned(&rest, 10, &number) || rest.length)
        return error_set(error, "--%s takes a whole number, not \"%s\"", name, value);
    *count = number;
    return true;
}

bool arguments_percent(const struct arguments *arguments, const char *name, double *percent,
                       struct error *error) {
    const char *value = arguments_value(arguments, name);
    if (!value)
        return true;
    struct span text = span_of(value);
    text.length -= span_ends_with(text, "%");
    struct decimal number;
    if (decimal_parse(text, &number) > DECIMAL_ROUNDED || number.digits < 0)
        return error_set(error, "--%s takes a percentage, such as 5, not \"%s\"", name, value);
    *percent = decimal_to_double(number);
    return true;
}
