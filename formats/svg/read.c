/* Flame graphs as flamegraph.pl, inferno and profview draw them. A bar is a title, then a shape:
 *
 *     <g><title>parse (1,234 samples, 5.67%)</title><rect x="10.0" y="133" width="66.9"/></g>
 */
#include "base/system/dynamic_library.h"
#include "base/units.h"
#include "formats/svg/bars.h"

#include <expat.h>

enum { PARSED_BYTES = 1 << 20 };

/* clang-format off */
#define EXPAT_FUNCTIONS(X) \
    X(XML_ParserCreate) X(XML_ParserFree) X(XML_SetUserData) X(XML_SetElementHandler) \
    X(XML_SetCharacterDataHandler) X(XML_Parse) X(XML_GetErrorCode) X(XML_ErrorString) \
    X(XML_GetCurrentLineNumber)
/* clang-format on */
#define EXPAT_SYMBOL(function) DYNAMIC_SYMBOL(struct expat, function),

struct expat {
    EXPAT_FUNCTIONS(DYNAMIC_MEMBER)
};

struct drawing {
    struct reader *reader;
    struct buffer title;
    struct buffer stated_value; /* in profview's own, whose titles are rounded */
    bool is_in_title;
    uint32_t type, unit;
    bool is_differential;
    uint64_t unreadable;
    bar_vector bars;
};

static enum confidence sniff_svg(struct span head, bool is_whole) {
    static const char *const signs[] = {"%)</title>", "%)')", "id=\"details\"", "data-label=\"all"};
    (void)is_whole;
    const size_t start = span_find_text(head, "<svg");
    if (start == SPAN_NOT_FOUND || span_find(span_head(head, 64), '<') == SPAN_NOT_FOUND ||
        span_find_text(span_head(head, start), "<html") != SPAN_NOT_FOUND)
        return CONFIDENCE_NONE;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_find_text(head, signs[i]) != SPAN_NOT_FOUND)
            return CONFIDENCE_CERTAIN;
    return CONFIDENCE_NONE;
}

static struct span attribute(const char **attributes, const char *name) {
    while (*attributes && strcmp(*attributes, name) != 0)
        attributes += 2;
    return span_of(*attributes ? attributes[1] : "");
}

static bool parse_value(struct span text, struct decimal *value) {
    char digits[64];
    size_t length = 0;
    for (size_t i = 0; i < text.length && length < sizeof digits; i++)
        if (text.data[i] != ',')
            digits[length++] = text.data[i];
    return length < sizeof digits &&
           decimal_parse((struct span){digits, length}, value) <= DECIMAL_ROUNDED &&
           value->digits >= 0;
}

/* "NAME (1,234 samples, 5.67%)", with "; +1.20%" before the bracket in a differential graph. */
static bool parse_title(struct drawing *drawing, struct span title, struct bar *bar) {
    struct builder *builder = drawing->reader->builder;
    struct span name = title;
    struct span figures = SPAN("");
    do {
        const size_t open = span_find_last(name, '(');
        if (open == SPAN_NOT_FOUND)
            return false;
        figures = span_from(title, open + 1);
        name = span_head(name, open);
    } while (!parse_value(span_take_word(&figures), &bar->value));
    drawing->is_differential |= span_find(figures, ';') != SPAN_NOT_FOUND;
    drawing->unit = builder_add_string(builder, span_trim(span_take_until(&figures, ',')));
    bar->name = builder_add_string(builder, span_trim(name));
    return true;
}

/* A percentage serves as well as pixels, as long as all bars have the same. */
static bool parse_length(struct span text, double *length) {
    struct decimal value;
    text.length -= span_ends_with(text, "%");
    if (decimal_parse(text, &value) > DECIMAL_ROUNDED)
        return false;
    *length = decimal_to_double(value);
    return true;
}

static void take_shape(struct drawing *drawing, const char **attributes) {
    struct span title = buffer_span(&drawing->title);
    struct bar bar = {0};
    bool ok = true;
    if (drawing->stated_value.length) {
        bar.name = builder_add_string(drawing->reader->builder, span_take_until(&title, '\n'));
        ok = parse_value(buffer_span(&drawing->stated_value), &bar.value);
    } else if (span_ends_with(title, "%)") && !drawing->type) {
        ok = parse_title(drawing, title, &bar);
    } else {
        return;
    }
    const bool is_exact = attribute(attributes, "fg:w").length;
    if (ok && parse_length(attribute(attributes, is_exact ? "fg:x" : "x"), &bar.x) &&
        parse_length(attribute(attributes, is_exact ? "fg:w" : "width"), &bar.width) &&
        parse_length(attribute(attributes, "y"), &bar.y))
        VECTOR_PUSH(drawing->bars, bar);
    else
        drawing->unreadable++;
    buffer_clear(&drawing->title);
    buffer_clear(&drawing->stated_value);
}

static void open_element(void *context, const char *name, const char **attributes) {
    struct drawing *drawing = context;
    struct builder *builder = drawing->reader->builder;
    /* Before flamegraph.pl had titles, the same text was in a call of its script. */
    struct span handler = attribute(attributes, "onmouseover");
    drawing->is_in_title = strcmp(name, "title") == 0;
    if (drawing->is_in_title || handler.length)
        buffer_clear(&drawing->title);
    if (span_take_prefix(&handler, "s('") && span_ends_with(handler, "')"))
        buffer_add(&drawing->title, span_head(handler, handler.length - 2));
    if (strcmp(name, "g") == 0) {
        buffer_clear(&drawing->stated_value);
        buffer_add(&drawing->stated_value, attribute(attributes, "data-value"));
    }
    if (attribute(attributes, "data-type").length) {
        drawing->type = builder_add_string(builder, attribute(attributes, "data-type"));
        drawing->unit = builder_add_string(builder, attribute(attributes, "data-unit"));
    }
    if (strcmp(name, "rect") == 0)
        take_shape(drawing, attributes);
}

static void close_element(void *context, const char *name) {
    struct drawing *drawing = context;
    drawing->is_in_title = false;
    if (strcmp(name, "title") != 0)
        buffer_clear(&drawing->title);
}

static void take_text(void *context, const char *text, int length) {
    struct drawing *drawing = context;
    if (drawing->is_in_title)
        buffer_add(&drawing->title, (struct span){text, (size_t)length});
}

static bool parse(struct drawing *drawing, const struct expat *expat) {
    struct input *input = drawing->reader->input;
    /* Whatever it declares: other encodings have been converted by now. */
    XML_Parser parser = expat->XML_ParserCreate("UTF-8");
    if (!parser)
        memory_exhausted();
    expat->XML_SetUserData(parser, drawing);
    expat->XML_SetElementHandler(parser, open_element, close_element);
    expat->XML_SetCharacterDataHandler(parser, take_text);
    unsigned long lines_before = 0;
    for (; input_need(input, 1) && input->unread.data[0] != '<'; input_consume(input, 1))
        lines_before += input->unread.data[0] == '\n';
    bool ok = true;
    for (bool has_more = true; ok && has_more;) {
        has_more = input_need(input, 1);
        const struct span part = span_head(input->unread, PARSED_BYTES);
        ok = expat->XML_Parse(parser, part.data, (int)part.length, !has_more) == XML_STATUS_OK ||
             error_set(drawing->reader->error, "line %lu: %s%s",
                       lines_before + expat->XML_GetCurrentLineNumber(parser),
                       has_more ? "this is not valid XML: " : "the input is cut short: ",
                       expat->XML_ErrorString(expat->XML_GetErrorCode(parser)));
        input_consume(input, part.length);
    }
    expat->XML_ParserFree(parser);
    return ok;
}

/* The word after the values is whatever the user chose to call them. */
static void add_type(const struct drawing *drawing) {
    struct builder *builder = drawing->reader->builder;
    const char *word = builder_text(builder, drawing->unit);
    const struct unit unit = unit_lookup(span_of(word));
    const char *name = drawing->type                ? builder_text(builder, drawing->type)
                       : unit.family == UNIT_TIME   ? "time"
                       : unit.family == UNIT_MEMORY ? "bytes"
                                                    : word;
    if (strcmp(name, "samples") == 0)
        builder_add_counter(builder, name);
    else
        builder_add_type(builder, name, drawing->type ? word : unit.name ? unit.name : "count");
}

static bool conclude(struct drawing *drawing) {
    struct reader *reader = drawing->reader;
    if (!drawing->bars.count)
        return error_set(reader->error,
                         "this flame graph has no bars with values, like \"main (12 samples, "
                         "5%%)\"; open the profile that it was drawn from");
    if (drawing->unreadable &&
        !reader_damaged(reader, "the input is damaged: %llu bars lack a value or a place",
                        (unsigned long long)drawing->unreadable))
        return false;
    builder_note(reader->builder, NOTE_INFO,
                 "read from a picture: the cost of bars too narrow to draw is their callers'");
    if (drawing->is_differential)
        builder_note(reader->builder, NOTE_WARNING,
                     "this graph shows a difference; these are the values of its new side");
    add_type(drawing);
    return bars_add_samples(reader, &drawing->bars);
}

static bool read_svg(struct reader *reader) {
    static const struct dynamic_symbol symbols[] = {EXPAT_FUNCTIONS(EXPAT_SYMBOL)};
    static const struct dynamic_library library = {"libexpat.so.1", "libexpat1", symbols,
                                                   COUNT_OF(symbols)};
    struct expat expat;
    struct drawing drawing = {.reader = reader};
    const bool ok = dynamic_library_load(&library, &expat, reader->error) &&
                    parse(&drawing, &expat) && conclude(&drawing);
    buffer_release(&drawing.title);
    buffer_release(&drawing.stated_value);
    VECTOR_RELEASE(drawing.bars);
    return ok;
}

const struct format format_svg = {
    .name = "svg",
    .summary = "a flame graph of flamegraph.pl, inferno or profview",
    .sniff = sniff_svg,
    .read = read_svg,
};
