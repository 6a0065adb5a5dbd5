#include "cli/pprof_line.h"

#include "cli/command_line.h"
#include "cli/pprof/tags.h"
#include "cli/pprof/words.h"

typedef VECTOR(const char *) word_vector;

struct translation {
    const char *values[MOST_PPROF_WORDS]; /* by word; "" for a switch that is on */
    bool is_untrimmed, has_words;
    const struct pprof_word *report;
    word_vector bases, own_options, operands;
    const struct subcommand *subcommand;
    string_vector *out;
    struct error *error;
};

static const char *value_of(const struct translation *translation, const char *name) {
    return translation->values[pprof_word_find(span_of(name)) - pprof_words];
}

static bool is_for(const struct translation *translation, const char *subcommand) {
    return strcmp(translation->subcommand->name, subcommand) == 0;
}

static void add(const struct translation *translation, const char *word) {
    VECTOR_PUSH(*translation->out, string_copy(word));
}

static void add_all(const struct translation *translation, struct span words) {
    while (words.length)
        VECTOR_PUSH(*translation->out, span_copy(span_take_until(&words, ' ')));
}

static void add_option(const struct translation *translation, const char *name, const char *value) {
    VECTOR_PUSH(*translation->out, string_format("--%s=%s", name, value));
}

/* pprof too takes any flag with any report, and uses those that bear on it. */
static void offer(const struct translation *translation, const char *name, const char *value) {
    if (subcommand_takes(translation->subcommand, name))
        add_option(translation, name, value);
}

static bool take_switch(struct translation *translation, const struct pprof_word *word,
                        const char **value) {
    static const char *const spellings[] = {"false", "true", "0", "1", "f", "t", "False", "True"};
    size_t at = *value ? 0 : 1;
    while (*value && at < COUNT_OF(spellings) && strcmp(*value, spellings[at]) != 0)
        at++;
    if (at == COUNT_OF(spellings))
        return error_set(translation->error, "-%s takes true or false, not \"%s\"", word->name,
                         *value);
    *value = at % 2 ? "" : NULL;
    if (strcmp(word->name, "trim") == 0)
        translation->is_untrimmed = !*value;
    return true;
}

static bool take_word(struct translation *translation, const struct pprof_word *word,
                      const char *value) {
    if (!word->takes_value && !take_switch(translation, word, &value))
        return false;
    if (word->role == WORD_REFUSED && (value || word->takes_value))
        return error_set(translation->error, "-%s: %s", word->name, word->meaning);
    if (word->takes_value && !value)
        return error_set(translation->error, "-%s needs a value", word->name);
    if (word->takes_value && !*value)
        value = NULL;
    if (value && word->role == WORD_REPORT && translation->report && translation->report != word)
        return error_set(translation->error, "-%s and -%s exclude each other",
                         translation->report->name, word->name);
    if (value && word->role == WORD_REPORT)
        translation->report = word;
    if (value && span_ends_with(span_of(word->name), "base"))
        VECTOR_PUSH(translation->bases, value);
    translation->values[word - pprof_words] = value;
    return true;
}

/* Stops at a subcommand, and leaves the translation without one. */
static bool take_words(struct translation *translation, int count, char *const *words) {
    bool options_ended = false;
    bool ok = true;
    for (int at = 1; at < count; at++) {
        const char *text = words[at];
        const struct pprof_word *word =
            *text == '-' ? pprof_word_find((struct span){text + 1, strcspn(text + 1, "=")}) : NULL;
        const char *value = strchr(text, '=') ? strchr(text, '=') + 1 : NULL;
        if (options_ended || *text != '-' || !text[1]) {
            if (!options_ended && !translation->operands.count && subcommand_find(text))
                return true;
            VECTOR_PUSH(translation->operands, text);
        } else if (word) {
            translation->has_words = true;
            value = !value && word->takes_value && at + 1 < count ? words[++at] : value;
            ok = ok && take_word(translation, word, value);
        } else if (strcmp(text, "--") == 0) {
            options_ended = true;
        } else {
            VECTOR_PUSH(translation->own_options, text);
            if (option_word_awaits_value(text) && at + 1 < count)
                VECTOR_PUSH(translation->own_options, words[++at]);
        }
    }
    translation->subcommand = &subcommand_view;
    return ok;
}

static void add_subcommand(struct translation *translation) {
    const struct pprof_word *report = translation->report;
    if (!report)
        return;
    struct span meaning = span_of(report->meaning);
    if (span_is(meaning, "top") && translation->bases.count)
        meaning = SPAN("diff");
    if (strcmp(report->name, "tree") == 0 && value_of(translation, "call_tree"))
        meaning = SPAN("tree");
    add_all(translation, meaning);
    translation->subcommand = subcommand_find(translation->out->items[1]);
}

/* Reports that have no second side show the difference as one profile, as all of pprof's do. */
static bool add_bases(const struct translation *translation) {
    const bool compares = subcommand_takes(translation->subcommand, "base") &&
                          !value_of(translation, "proto") && !value_of(translation, "dot");
    if (value_of(translation, "normalize")) {
        if (!translation->bases.count)
            return error_set(translation->error, "-normalize needs -base or -diff_base");
        if (!compares || !subcommand_takes(translation->subcommand, "scale"))
            return error_set(translation->error, "-normalize works with -top, -svg and the viewer");
        add_option(translation, "scale", "share");
    }
    for (size_t i = 0; i < translation->bases.count; i++)
        add_option(translation, compares ? "base" : "subtract", translation->bases.items[i]);
    if (translation->operands.count > 1 || (compares && translation->bases.count > 1))
        add(translation, "--merge");
    return true;
}

static bool add_percent(const struct translation *translation, const char *word, const char *option,
                        const char *usual) {
    const char *text = translation->is_untrimmed ? "0" : value_of(translation, word);
    struct decimal fraction;
    if (!text && !usual)
        return true;
    if (decimal_parse(span_of(text ? text : usual), &fraction) > DECIMAL_ROUNDED ||
        fraction.digits < 0 || decimal_to_double(fraction) > 1)
        return error_set(translation->error, "-%s takes a fraction from 0 to 1", word);
    fraction.digits *= 100;
    offer(translation, option, decimal_format(fraction).text);
    return true;
}

static bool add_limits(const struct translation *translation) {
    const char *count = translation->is_untrimmed ? "0" : value_of(translation, "nodecount");
    const bool is_graph = value_of(translation, "dot");
    const bool is_table = is_for(translation, "top");
    if (count && *count == '-')
        count = NULL;
    if (is_for(translation, "view") || (is_for(translation, "convert") && !is_graph))
        return true;
    if (count && count[strspn(count, "0123456789")])
        return error_set(translation->error, "-nodecount takes a whole number, not \"%s\"", count);
    if (count || !(is_graph || value_of(translation, "tree") || is_for(translation, "diff")))
        offer(translation, "rows", count ? count : "0");
    return add_percent(translation, "nodefraction", "min-percent", is_table ? "0.005" : NULL) &&
           add_percent(translation, "edgefraction", "min-call-percent", NULL);
}

static bool add_tags(const struct translation *translation, const char *word, const char *option) {
    string_vector filters = {0};
    if (value_of(translation, word))
        pprof_tag_filters(value_of(translation, word), &filters);
    for (size_t i = 0; i < filters.count; i++)
        add_option(translation, option, filters.items[i]);
    const bool ok = filters.count < 2 || strcmp(option, "where") == 0;
    string_vector_release(&filters);
    return ok || error_set(translation->error,
                           "-%s takes one pattern, or KEY=A,B; for either of "
                           "two, write A|B",
                           word);
}

static bool add_symbols(const struct translation *translation) {
    const char *text = value_of(translation, "symbolize");
    for (struct span modes = span_of(text ? text : ""); modes.length;) {
        const struct span mode = span_take_until(&modes, ':');
        if (span_is(mode, "none") || span_is(mode, "no"))
            add(translation, "--no-symbolize");
        else if (span_is(mode, "demangle=none"))
            add(translation, "--raw-names");
        else if (!span_starts_with(mode, "demangle=") && !span_ends_with(mode, "local") &&
                 !span_is(mode, "force"))
            return error_set(translation->error,
                             "-symbolize=%.*s: names come from binaries on this machine; run: "
                             "profview BINARY PROFILE",
                             SPAN_QUOTE(mode));
    }
    return true;
}

static bool add_display(const struct translation *translation) {
    const char *unit = value_of(translation, "unit");
    const char *output = value_of(translation, "output");
    const char *source = value_of(translation, "source_path");
    if (unit && strcmp(unit, "minimum") != 0 && strcmp(unit, "auto") != 0)
        add_option(translation, "display-unit", unit);
    if (value_of(translation, "cum"))
        offer(translation, "sort", "total");
    if (value_of(translation, "relative_percentages") &&
        subcommand_takes(translation->subcommand, "relative"))
        add(translation, "--relative");
    for (struct span folders = span_of(source ? source : ""); folders.length;) {
        char *folder = span_copy(span_take_until(&folders, ':'));
        offer(translation, "source", folder);
        free(folder);
    }
    if (output && !translation->report)
        return error_set(translation->error, "-output needs a report, such as -top or -proto");
    if (output) {
        add_option(translation, "output", output);
        add(translation, "--force");
    }
    return true;
}

static bool is_unused(const struct translation *translation, struct span option) {
    span_take_prefix(&option, "--");
    option = span_take_word(&option);
    for (const char *const *name = translation->subcommand->unused_settings; name && *name; name++)
        if (span_is(option, *name))
            return true;
    return value_of(translation, "proto") && span_is(option, "granularity");
}

static void add_plain_options(const struct translation *translation) {
    for (const struct pprof_word *word = pprof_words; word->name; word++) {
        const char *value = translation->values[word - pprof_words];
        if (!value || word->role != WORD_OPTION || is_unused(translation, span_of(word->meaning)))
            continue;
        add_all(translation, span_of(word->meaning));
        if (word->takes_value)
            add(translation, value);
    }
}

static bool write_line(struct translation *translation, const char *binary) {
    add(translation, "profview");
    add_subcommand(translation);
    add_plain_options(translation);
    if (binary)
        add_option(translation, "binary", binary);
    if (!add_bases(translation) || !add_limits(translation) ||
        !add_tags(translation, "tagfocus", "where") ||
        !add_tags(translation, "tagignore", "where-not") || !add_symbols(translation) ||
        !add_display(translation))
        return false;
    for (size_t i = 0; i < translation->own_options.count; i++)
        add(translation, translation->own_options.items[i]);
    add(translation, "--");
    if (translation->report && translation->report->takes_value)
        add(translation, value_of(translation, translation->report->name));
    for (size_t i = 0; i < translation->operands.count; i++)
        add(translation, translation->operands.items[i]);
    return true;
}

bool pprof_translate(int count, char *const *words, struct translated *translated,
                     struct error *error) {
    *translated = (struct translated){0};
    struct translation translation = {.out = &translated->words, .error = error};
    word_vector *operands = &translation.operands;
    bool ok = take_words(&translation, count, words);
    struct error ignored;
    const char *binary = operands->count > 1 && option_check_binary(operands->items[0], &ignored)
                             ? operands->items[0]
                             : NULL;
    if (binary)
        memmove(operands->items, operands->items + 1, --operands->count * sizeof *operands->items);
    translated->names_binary = binary != NULL;
    const char *mode = value_of(&translation, "symbolize");
    if (ok && translation.subcommand && (translation.has_words || binary))
        ok =
            write_line(&translation, mode && span_starts_with(span_of(mode), "no") ? NULL : binary);
    VECTOR_RELEASE(translation.bases);
    VECTOR_RELEASE(translation.own_options);
    VECTOR_RELEASE(translation.operands);
    return ok;
}
