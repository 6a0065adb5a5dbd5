#include "query/source/fit.h"

#include "names/language.h"
#include "query/source/extent.h"

#include <ctype.h>

enum { NEARBY_LINES = 12, LONGEST_STATEMENT_LINES = 8 };
/* Compilers misplace the odd sample, so a line must have this much of its function to count. */
#define LEAST_TELLING_SHARE 0.05
/* An earlier time is of a clock that counts from boot. */
#define YEAR_2000_NS INT64_C(946684800000000000)

static enum language language_of(const struct listing_part *part) {
    return language_of_file(span_of(part->file->path));
}

static bool is_java(const struct listing_part *part) {
    return span_ends_with(span_of(part->file->path), ".java");
}

static struct span code_at(const struct source_file *file, int64_t number) {
    return number >= 1 && (size_t)number <= file->lines.count
               ? span_trim(file->lines.items[number - 1])
               : SPAN("");
}

static bool holds(struct span code, const char *text) {
    return span_find_text(code, text) != SPAN_NOT_FOUND;
}

static bool is_without_code(struct span code, enum language language) {
    if (language == LANGUAGE_PYTHON || language == LANGUAGE_RUBY)
        return !code.length || span_starts_with(code, "#");
    if (!code.length || span_starts_with(code, "//"))
        return true;
    const size_t end = span_find_text(code, "*/");
    if (span_starts_with(code, "/*"))
        return end == SPAN_NOT_FOUND || end + strlen("*/") == code.length;
    return span_is(code, "*") || span_is(code, "*/");
}

/* As in TEST(name), which declares a function whose name is not there. */
static bool has_macro(struct span code) {
    const size_t open = span_find(code, '(');
    return holds(code, "$") || holds(code, "!") ||
           (open != SPAN_NOT_FOUND && open && isupper((unsigned char)code.data[open - 1]));
}

/* Only the lines of functions with a plain name can be held to it. */
static bool may_start_function(const struct listing_part *part, enum language language) {
    const struct span code = code_at(part->file, part->start_line);
    const struct span word = source_word_of(part->name);
    if (language == LANGUAGE_GO && !word.length)
        return !is_without_code(code, language);
    if (!word.length || source_has_word(code, word))
        return true;
    switch (language) {
    case LANGUAGE_GO: /* the linker may know a library's function by another name */
        return span_is(word, "init") || (!part->is_own && span_starts_with(code, "func "));
    case LANGUAGE_PYTHON:
        return span_starts_with(code, "@");
    case LANGUAGE_JAVASCRIPT: /* V8 names a function after what it is assigned to */
        return holds(code, "=>") || holds(code, "function(") || holds(code, "function (") ||
               holds(code, "constructor") || holds(code, "class ") || span_ends_with(code, "(") ||
               holds(code, "](") ||
               (holds(code, "function") && !span_starts_with(code, "function"));
    case LANGUAGE_C:
    case LANGUAGE_HEADER:
    case LANGUAGE_RUST:
        return !is_without_code(code, language) &&
               (!part->is_own || has_macro(code) || span_starts_with(code, "#") ||
                holds(part->name, "::"));
    default:
        return true;
    }
}

static bool goes_on(const struct source_file *file, int64_t number) {
    const struct span code = code_at(file, number);
    const struct span next = code_at(file, number + 1);
    return (code.length && strchr("([,.+-*/&|=\\", code.data[code.length - 1])) ||
           (next.length && strchr(".)]+?:&|", next.data[0]));
}

/* A call may be recorded at any line of its statement. */
static bool statement_mentions(const struct source_file *file, int64_t number, struct span word) {
    int64_t first = number;
    while (number - first < LONGEST_STATEMENT_LINES && goes_on(file, first - 1))
        first--;
    for (int64_t at = first; at <= number + LONGEST_STATEMENT_LINES; at++) {
        if (source_has_word(code_at(file, at), word))
            return true;
        if (at >= number && !goes_on(file, at))
            break;
    }
    return false;
}

/* Whether a line that names a function only declares it, or has it run later from elsewhere, as
 * a deferred call and a generator do. */
static bool calls_elsewhere(struct span code, enum language language, bool is_above) {
    if (language == LANGUAGE_PYTHON)
        return holds(code, "def ") || holds(code, "with ") || (is_above && holds(code, "="));
    if (language == LANGUAGE_JVM)
        return !span_ends_with(code, ";") || holds(code, "->");
    return holds(code, "func") || holds(code, "defer ") || span_starts_with(code, "go ");
}

static bool is_recorded_at(const struct listing_part *part, int64_t number, uint32_t row) {
    for (size_t i = 0; i < part->lines.count; i++)
        if (part->lines.items[i].number == number)
            return listing_call_total(&part->lines.items[i], row, part->shown) != 0;
    return false;
}

/* A line may call through a variable or an operator, so the lack of a name proves nothing. It
 * takes a Go line that calls nothing at all, or the call standing unsampled on a line nearby. */
static bool lacks_call(const struct listing_part *part, int32_t number, uint32_t row,
                       struct span word) {
    const enum language language = language_of(part);
    const struct span code = code_at(part->file, number);
    /* A bridge or a wrapper, which a compiler made, calls its namesake. */
    if (span_equals(word, source_word_of(part->name)) ||
        statement_mentions(part->file, number, word))
        return false;
    if (language == LANGUAGE_GO) {
        if (span_starts_with(code, "}") || span_starts_with(code, "return") ||
            holds(code, "range "))
            return false;
        if (!holds(code, "(") && !goes_on(part->file, number) && !goes_on(part->file, number - 1))
            return true;
    }
    for (int64_t at = (int64_t)number - NEARBY_LINES; at <= (int64_t)number + NEARBY_LINES; at++) {
        const struct span near = code_at(part->file, at);
        if (source_has_call(near, word) && !is_without_code(near, language) &&
            !calls_elsewhere(near, language, at < number) && !is_recorded_at(part, at, row))
            return true;
    }
    return false;
}

/* Native code is left out: a tail call leaves no frame, and a return address may be of any line.
 * So are stacks that lost frames to the query. */
static bool has_exact_calls(const struct analysis *analysis, const struct listing_part *part) {
    const enum language language = language_of(part);
    return (language == LANGUAGE_GO || language == LANGUAGE_PYTHON || is_java(part)) &&
           analysis->query.granularity == BY_FUNCTION && !query_is_filtered(&analysis->query) &&
           !analysis->query.own_only && !analysis->query.no_inlines;
}

static char *find_missing_call(const struct analysis *analysis, const struct listing_part *part,
                               const struct listing_line *line, double least) {
    for (size_t i = 0; i < line->callees.count; i++) {
        const struct line_callee *callee = &line->callees.items[i];
        const struct row *row = rows_get(&analysis->rows, callee->row);
        const struct span word = source_word_of(row->function);
        bool is_renamed = false;
        for (size_t j = 0; j < analysis->aliases.count; j++)
            is_renamed |= analysis->aliases.items[j].row == callee->row;
        if ((row->origin == ORIGIN_OWN || row->origin == ORIGIN_LIBRARY) && word.length &&
            !is_renamed && (double)larger_side(callee->total) >= least &&
            lacks_call(part, line->number, callee->row, word))
            return string_format("line %d does not call %.*s", line->number, SPAN_QUOTE(word));
    }
    return NULL;
}

static char *find_faulty_line(const struct analysis *analysis, const struct listing_part *part) {
    const enum language language = language_of(part);
    double least = 0;
    for (size_t i = 0; i < part->lines.count; i++)
        least += LEAST_TELLING_SHARE * (double)larger_side(part->lines.items[i].total);
    char *fault = NULL;
    for (size_t i = 0; !fault && i < part->lines.count; i++) {
        const struct listing_line *line = &part->lines.items[i];
        /* A module is entered at its first line, whatever that holds. */
        if (line->number <= MAX(part->start_line, 1) || (double)larger_side(line->total) < least ||
            (size_t)line->number > part->file->lines.count)
            continue;
        const struct span code = code_at(part->file, line->number);
        if (is_without_code(code, language))
            fault = string_format("line %d has a cost, but is %s", line->number,
                                  code.length ? "a comment" : "blank");
        else if (has_exact_calls(analysis, part))
            fault = find_missing_call(analysis, part, line, least);
    }
    return fault;
}

/* A module's own code, which has no end, goes by a name in brackets. */
bool fit_has_inlined_script(const struct listing_part *part) {
    const bool is_module = part->start_line == 1 && span_starts_with(part->name, "(");
    return language_of(part) == LANGUAGE_JAVASCRIPT && !is_module && part->start_line &&
           (size_t)part->start_line <= part->file->lines.count &&
           source_is_past_end(part->file, part->start_line, VECTOR_LAST(part->lines).number);
}

char *fit_find_fault(const struct analysis *analysis, const struct listing_part *part) {
    const enum language language = language_of(part);
    /* These number inlined code by lines that are not the function's, nor always the file's. */
    const bool has_strays =
        (language == LANGUAGE_JVM && !is_java(part)) || language == LANGUAGE_JAVASCRIPT;
    const int32_t last = MAX(part->start_line, has_strays ? 0 : VECTOR_LAST(part->lines).number);
    if ((size_t)last > part->file->lines.count)
        return string_format("it ends before line %d", last);
    if (part->start_line && !may_start_function(part, language)) {
        const struct span word = source_word_of(part->name);
        return string_format("%.*s does not start at line %d",
                             SPAN_QUOTE(word.length ? word : SPAN("the function")),
                             part->start_line);
    }
    return language == LANGUAGE_JAVASCRIPT ? NULL : find_faulty_line(analysis, part);
}

bool fit_is_newer(const struct analysis *analysis, const struct listing_part *part) {
    int64_t recorded_ns = 0;
    for (size_t i = 0; i < analysis->run_set.runs.count; i++) {
        const struct run *run = &analysis->run_set.runs.items[i];
        if (run->side == part->shown)
            recorded_ns = MAX(recorded_ns, run->indexed->profile->meta.start_ns);
    }
    return recorded_ns > YEAR_2000_NS && part->file->changed_ns > recorded_ns;
}
