#include "cli/command_line.h"

#include "cli/pprof/words.h"
#include "cli/side_operands.h"
#include "cli/suggest.h"

#include <unistd.h>

const struct option common_options[] = {
    {"input-format", 0, "FORMAT", "Read the input as this format, whatever it looks like",
     INTO(request.load.read.format)},
    {"strict", 0, NULL, "Fail on a line or file that would be skipped",
     INTO(request.load.read.strict)},
    {"unit", 0, "UNIT", "Declare what the weights are: samples, ms, bytes...",
     INTO(request.load.unit)},
    {"period", 0, "AMOUNT", "Declare what one sample is worth, such as 500us",
     INTO(request.load.period)},
    {"strip-offsets", 0, NULL, "Take +0x1c and the like off names in folded stacks",
     INTO(request.load.read.strip_offsets)},
    {"ark-layout", 0, "LAYOUT",
     "Read an ArkCompiler file with this pointer and frame size, such as 8x24",
     INTO(request.load.read.ark_layout)},
    {"merge", 0, NULL, "Add the inputs together", INTO(merge)},
    {"series", 0, NULL, "Take the inputs as snapshots in time", INTO(series)},
    {"subtract", 0, "FILE", "Take this profile's samples away, as pprof's -base does",
     INTO(request.subtracted)},
    {"symbols", 0, "DIR", "Look here for binaries, debug files and .abc modules",
     INTO_FOLDERS(request.load.read.symbol_folders)},
    {"binary", 0, "FILE", "Take names for addresses from this program or library",
     INTO_AS(request.load.binaries, string_vector, parse_binaries)},
    {"no-symbolize", 0, NULL, "Leave addresses without names", INTO(request.load.no_symbolize)},
    {"profile", 0, "NAME",
     "Fetch this from a HOST:PORT: cpu, heap, allocs, goroutine, mutex, block...",
     INTO(request.service.profile)},
    {"seconds", 0, "N", "Have a service record for this long",
     INTO_AS(request.service.seconds, const char *, parse_seconds)},
    {"header", 'H', "HEADER", "Send this header, as 'Name: value', to a URL",
     INTO(request.load.headers), .is_not_copied = true},
    {"ca-file", 0, "FILE", "Trust these certificates for HTTPS", INTO(request.load.ca_file)},
    {"timeout", 0, "DURATION", "Give up on a server that is silent for this long",
     INTO(request.load.timeout)},
    {"max-memory", 0, "SIZE", "Stop rather than use more memory than this, such as 2GB",
     INTO_AS(max_memory, int64_t, parse_size)},
    {"threads", 0, "N", "Compute on N threads; by default, one for each processor", INTO(threads)},
    {"help", 'h', NULL, "Print help", INTO(help)},
    {"version", 0, NULL, "Print the version", INTO(version)},
    {0},
};

const struct subcommand *subcommand_find(const char *name) {
    const struct subcommand *const *subcommand = all_subcommands;
    while (*subcommand && strcmp((*subcommand)->name, name) != 0)
        subcommand++;
    return *subcommand;
}

static struct option setting_as_option(const struct setting *setting) {
    return (struct option){setting->name, 0, setting->argument, .help = setting->help};
}

void options_visit(const struct option *options, option_printer *print, FILE *out) {
    struct buffer argument = {0};
    for (; options->name; options++) {
        struct option shown = *options;
        buffer_clear(&argument);
        if (options->argument) {
            option_add_argument(options, &argument);
            shown.argument = buffer_text(&argument);
        }
        print(out, &shown);
    }
    buffer_release(&argument);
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

static void consider_pprof_words(struct suggestion *suggestion) {
    for (const struct pprof_word *flag = pprof_words; flag->name; flag++)
        suggestion_consider(suggestion, "-", flag->name);
}

/* Of two that are as near, the one with as many dashes as were typed. */
static struct suggestion suggest_option(const struct subcommand *subcommand, struct span word) {
    struct suggestion suggestion = {.typed = span_from(word, strspn(word.data, "-"))};
    const struct option *const tables[] = {subcommand->options, common_options};
    if (subcommand == &subcommand_view && !span_starts_with(word, "--"))
        consider_pprof_words(&suggestion);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct option *option = tables[i]; option->name; option++)
            suggestion_consider(&suggestion, "--", option->name);
    for (const struct setting *setting = query_settings; setting->name; setting++)
        suggestion_consider(&suggestion, "--", setting->name);
    if (subcommand == &subcommand_view)
        consider_pprof_words(&suggestion);
    return suggestion;
}

static bool refuse_option(const struct subcommand *subcommand, const char *word,
                          struct error *error) {
    const struct written written = take_apart(word);
    const struct span shown = {word, strcspn(word, "=")};
    /* pprof's options have one dash. */
    const struct option meant = find_any_option(&(struct written){.name = span_from(shown, 1)});
    if (meant.name)
        return error_set(error, "--%s takes two dashes", meant.name);
    const struct suggestion near = suggest_option(subcommand, shown);
    const struct pprof_word *flag = pprof_word_find(near.typed);
    if (flag && subcommand != &subcommand_view &&
        !find_any_option(&(struct written){.name = near.typed}).name)
        return error_set(error,
                         "-%s is pprof's, and works without a command: profview -top -%s%s PROFILE",
                         flag->name, flag->name, flag->takes_value ? "=..." : "");
    struct buffer owners = {0};
    for (const struct subcommand *const *other = all_subcommands; *other; other++)
        if (find_option((*other)->options, &written) &&
            !(written.letter && written.value && is_letter(*written.value))) {
            buffer_separate(&owners, ", ");
            buffer_add_text(&owners, (*other)->name);
        }
    const bool is_view = subcommand == &subcommand_view;
    if (owners.length)
        error_format(error, "%.*s is an option of %s, not of %s", SPAN_QUOTE(shown),
                     buffer_text(&owners), is_view ? "the viewer" : subcommand->name);
    else if (near.word)
        error_format(error, "unknown option %.*s; did you mean %s%s?", SPAN_QUOTE(shown),
                     near.prefix, near.word);
    else
        error_format(error, "unknown option %.*s; `profview %s%s--help` lists the options",
                     SPAN_QUOTE(shown), is_view ? "" : subcommand->name, is_view ? "" : " ");
    buffer_release(&owners);
    return false;
}

static bool apply(struct arguments *arguments, const struct option *option, const char *value,
                  struct error *error) {
    return option->parse(option, value, (char *)arguments + option->offset, error);
}

static bool refuse_lack_of_value(const struct option *option, struct error *error) {
    struct buffer argument = {0};
    option_add_argument(option, &argument);
    error_format(error, "--%s needs a value: %s", option->name, buffer_text(&argument));
    buffer_release(&argument);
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
    const struct option found = setting ? setting_as_option(setting) : *option;
    /* "-nodecont" is no -n with a value. */
    if (written.letter && written.value && (!found.argument || found.parse == parse_count) &&
        is_letter(*written.value))
        return refuse_option(arguments->subcommand, word, error);
    if (!found.argument && written.value)
        return error_set(error, "--%s takes no value", found.name);
    if (found.argument && !written.value && *at + 1 == count)
        return refuse_lack_of_value(&found, error);
    if (found.argument && !written.value)
        written.value = words[++*at];
    if (setting)
        return query_set(&arguments->query, setting, written.value ? written.value : "on", error) ||
               error_wrap(error, "--%s", found.name);
    VECTOR_PUSH(arguments->given,
                (struct given_option){option, written.value ? written.value : ""});
    return apply(arguments, option, VECTOR_LAST(arguments->given).value, error);
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1];
}

bool option_word_awaits_value(const char *word) {
    const struct written written = take_apart(word);
    return !written.value && find_any_option(&written).argument;
}

/* The place of the next operand before any "--", or 0. */
static int find_operand(int from, int count, char *const *words) {
    for (int at = from; at < count && strcmp(words[at], "--") != 0; at++) {
        if (!is_option(words[at]))
            return at;
        at += option_word_awaits_value(words[at]);
    }
    return 0;
}

/* `first` is the place of the first operand. */
static const struct subcommand *find_named(int first, int count, char *const *words) {
    const struct subcommand *named = first ? subcommand_find(words[first]) : NULL;
    bool is_alone = first && !find_operand(first + 1, count, words);
    for (int at = first + 1; at + 1 < count; at++)
        is_alone &= strcmp(words[at], "--") != 0;
    return named && named->yields_to_path && is_alone && access(named->name, F_OK) == 0 ? NULL
                                                                                        : named;
}

bool arguments_parse(struct arguments *arguments, int count, char *const *words,
                     struct error *error) {
    const int first = find_operand(1, count, words);
    const struct subcommand *named = find_named(first, count, words);
    *arguments = (struct arguments){.subcommand = named ? named : &subcommand_view, .out = stdout};
    uint32_t *leaders = allocate_zeroed((size_t)count, sizeof *leaders);
    uint32_t leader = 0;
    bool options_ended = false;
    bool ok = true;
    for (int at = 1; ok && at < count; at++) {
        const size_t given = arguments->given.count;
        if (named && at == first)
            continue;
        if (options_ended || !is_option(words[at])) {
            leaders[arguments->operands.count] = leader;
            VECTOR_PUSH(arguments->operands, words[at]);
            continue;
        }
        options_ended = strcmp(words[at], "--") == 0;
        ok = options_ended || take_option(arguments, count, words, &at, error);
        const bool leads = arguments->given.count > given &&
                           option_names_run(VECTOR_LAST(arguments->given).option);
        leader = leads ? (uint32_t)arguments->given.count : 0;
    }
    if (ok)
        side_operands_assign(arguments, leaders,
                             span_starts_with(span_of(arguments->subcommand->operands), "REGEX"));
    free(leaders);
    if (arguments->request.operations && !ARGUMENT_IS_GIVEN(arguments, scale))
        arguments->scale = SCALE_OPERATION;
    return ok;
}

bool subcommand_takes(const struct subcommand *subcommand, const char *option_name) {
    const struct written written = {.name = span_of(option_name)};
    return find_option(subcommand->options, &written) || find_option(common_options, &written);
}

bool arguments_hand_over(struct arguments *arguments, const struct subcommand *subcommand,
                         struct error *error) {
    arguments->subcommand = subcommand;
    for (size_t i = 0; i < arguments->given.count; i++) {
        const struct given_option given = arguments->given.items[i];
        const struct option *option = find_option(
            subcommand->options, &(struct written){.name = span_of(given.option->name)});
        /* Only choices differ between subcommands, and a list must not get its values twice. */
        if (option && option->names && !apply(arguments, option, given.value, error))
            return false;
    }
    return true;
}

void arguments_release(struct arguments *arguments) {
    VECTOR_RELEASE(arguments->given);
    VECTOR_RELEASE(arguments->operands);
    query_release(&arguments->query);
    run_set_release(&arguments->loaded);
    workspace_request_release(&arguments->request);
    source_folders_release(&arguments->source_folders);
}
