/* A flame graph that needs no other file, with the root on top; of a comparison, in red and blue.
 */
#include "base/text.h"
#include "formats/writer.h"

#include "base/units.h"
#include "formats/svg/colours.h"
#include "formats/svg/layout.h"
#include "formats/svg/page.h"
#include "query/compare/verdict_text.h"
#include "query/results/facts.h"

struct picture {
    FILE *out;
    bool can_be_read; /* as a profile */
    const struct analysis *analysis;
    struct calltree *tree;
    const struct short_names *short_names;
    const struct verdict *verdict;       /* NULL for a lone profile */
    const struct comparison *comparison; /* the verdict's */
    unsigned top;                        /* of the first row of bars */
    struct buffer label, detail;
};

/* The title, the query, what the bars mean, and the warnings of a comparison. */
static string_vector heading_lines(const struct picture *picture) {
    const struct analysis *analysis = picture->analysis;
    const struct comparison *comparison = picture->comparison;
    string_vector lines = {0};
    struct buffer line = {0};
    for (enum side side = SIDE_BASE; side < (comparison ? SIDE_COUNT : 1); side++) {
        buffer_add_text(&line, !comparison ? "" : side == SIDE_BASE ? "Base: " : "; new: ");
        run_set_add_side_name(&analysis->run_set, side, &line);
        buffer_add_text(&line, ", ");
        if (comparison)
            buffer_printf(&line, "%s %s", analysis->type.name,
                          comparison_format(comparison, comparison->whole.value[side]).text);
        else
            facts_add_total(analysis, &line);
    }
    VECTOR_PUSH(lines, buffer_detach(&line));
    if (comparison) {
        verdict_add_headline(picture->verdict, picture->short_names, &line);
        VECTOR_PUSH(lines, buffer_detach(&line));
    }
    if (comparison)
        buffer_printf(&line,
                      "Scale: %s. Width is base plus new; colour is the change of the total. ",
                      scale_title(comparison->scale));
    if (picture->tree->is_inverted)
        buffer_add_text(&line, "Inverted: callers are below. ");
    buffer_add_text(&line, "Click a bar to zoom.");
    VECTOR_PUSH(lines, buffer_detach(&line));
    query_add_flags(&analysis->query, &line);
    if (line.length)
        VECTOR_PUSH(lines, string_format("Query:%s", buffer_text(&line)));
    buffer_clear(&line);
    if (analysis_explain_emptiness(analysis, &line))
        VECTOR_PUSH(lines, string_format("Nothing to draw: %s", buffer_text(&line)));
    buffer_release(&line);
    string_vector warnings = comparison ? comparison_warnings(comparison) : (string_vector){0};
    for (size_t i = 0; i < warnings.count; i++)
        VECTOR_PUSH(lines, string_format("Warning: %s", warnings.items[i]));
    string_vector_release(&warnings);
    return lines;
}

static void draw_legend(const struct picture *picture, unsigned y) {
    const struct {
        uint32_t colour;
        const char *text;
    } keys[] = {
        {colour_of_strength(1), "+ new"},
        {colour_of_strength(0.4), "+ grew"},
        {COLOUR_NEUTRAL, picture->comparison->noise.is_testable ? "within noise" : "unchanged"},
        {colour_of_strength(-0.4), "- shrank"},
        {colour_of_strength(-1), "- gone"},
    };
    enum { KEY_WIDTH = 100 };
    for (unsigned i = 0, x = PAGE_MARGIN; i < COUNT_OF(keys); i++, x += KEY_WIDTH + 2)
        fprintf(picture->out,
                "<rect x=\"%u\" y=\"%u\" width=\"%d\" height=\"%d\" rx=\"2\" fill=\"#%06x\"/>"
                "<text x=\"%u\" y=\"%u\">%s</text>\n",
                x, y, KEY_WIDTH, PAGE_ROW - 1, keys[i].colour, x + 2 * PAGE_PADDING,
                y + PAGE_TEXT_DROP, keys[i].text);
}

static void add_short_name(struct picture *picture, const struct call *call) {
    const struct row *row = rows_get(&picture->analysis->rows, call->row);
    if (picture->analysis->query.raw_names || row->role != ROW_FRAME)
        buffer_add(&picture->label, row->name);
    else
        short_names_add_fitted(picture->short_names, call->row,
                               (struct name_fit){SIZE_MAX, "", false}, &picture->label);
    if (call->repeats > 1)
        buffer_printf(&picture->label, " x%u", call->repeats);
}

static void describe_call(struct picture *picture, const struct call *call) {
    const struct analysis *analysis = picture->analysis;
    const struct short_text total = analysis_format(analysis, (double)call->total[SIDE_BASE]);
    add_short_name(picture, call);
    buffer_printf(&picture->label, " %s", total.text);
    buffer_printf(
        &picture->detail, "total %s, %s of all; self %s%s", total.text,
        percent_format((double)call->total[SIDE_BASE], (double)analysis->whole[SIDE_BASE]).text,
        analysis_format(analysis, (double)call->self[SIDE_BASE]).text,
        call->is_inlined ? "; inlined" : "");
}

static void add_change(struct picture *picture, const char *title, const struct change *change) {
    const struct comparison *comparison = picture->comparison;
    buffer_separate(&picture->detail, "; ");
    buffer_printf(&picture->detail, "%s %s to %s", title,
                  comparison_format(comparison, change->value[SIDE_BASE]).text,
                  comparison_format(comparison, change->value[SIDE_NEW]).text);
    if (change_amount(change) != 0)
        buffer_printf(&picture->detail, " (%s, %s%s)",
                      comparison_format_change(comparison, change_amount(change)).text,
                      change_format_ratio(change).text, change_noise_remark(change));
}

static struct change describe_change(struct picture *picture, const struct call *call) {
    const struct comparison *comparison = picture->comparison;
    const struct change total = comparison_change(comparison, call->row, call->total);
    const struct change self = comparison_change(comparison, call->row, call->self);
    const bool stands_out = change_stands_out(&total);
    if (stands_out)
        buffer_add_text(&picture->label, change_amount(&total) > 0 ? "+ " : "- ");
    add_short_name(picture, call);
    if (stands_out)
        buffer_printf(&picture->label, " %s %s",
                      comparison_format_change(comparison, change_amount(&total)).text,
                      change_format_ratio(&total).text);
    add_change(picture, "total", &total);
    add_change(picture, "self", &self);
    return total;
}

/* For reading the picture back, as its text is rounded. */
static void print_value(const struct picture *picture, const struct call *call) {
    const struct analysis *analysis = picture->analysis;
    fprintf(picture->out, " data-value=\"%s\"",
            decimal_format(analysis_decimal(analysis, call->total[SIDE_BASE])).text);
    if (call->depth)
        return;
    fputs(" data-type=\"", picture->out);
    text_print_xml(picture->out, span_of(*analysis->type.name ? analysis->type.name : "weight"));
    fputs("\" data-unit=\"", picture->out);
    text_print_xml(picture->out, span_of(analysis->type.unit));
    putc('"', picture->out);
}

static void draw_box(struct picture *picture, const struct box *box) {
    const struct call call = calltree_get(picture->tree, box->call);
    const struct row *row = rows_get(&picture->analysis->rows, call.row);
    uint32_t colour = COLOUR_NEUTRAL;
    buffer_clear(&picture->label);
    buffer_clear(&picture->detail);
    if (box->merged) {
        buffer_printf(&picture->label, "%u more", box->merged);
        buffer_printf(&picture->detail, "too narrow or too deep to draw; %s of the full width",
                      percent_format(box->width, 1).text);
    } else if (picture->comparison) {
        const struct change total = describe_change(picture, &call);
        colour = colour_of_change(&total);
    } else {
        describe_call(picture, &call);
        colour = colour_of_row(row);
    }
    FILE *out = picture->out;
    const double x = PAGE_MARGIN + box->x * PAGE_GRAPH_WIDTH;
    const double width = box->width * PAGE_GRAPH_WIDTH;
    const unsigned y = picture->top + box->depth * PAGE_ROW;
    fputs(picture->comparison && colour == COLOUR_NEUTRAL ? "<g class=\"noise\"" : "<g", out);
    if (picture->can_be_read && !box->merged)
        print_value(picture, &call);
    fputs(" data-label=\"", out);
    text_print_xml(out, buffer_span(&picture->label));
    fputs("\"><title>", out);
    text_print_xml(out, box->merged ? buffer_span(&picture->label) : row->name);
    putc('\n', out);
    text_print_xml(out, buffer_span(&picture->detail));
    fprintf(out,
            "</title><rect x=\"%.4f\" y=\"%u\" width=\"%.4f\" height=\"%d\" rx=\"2\" "
            "fill=\"#%06x\"/><text x=\"%.1f\" y=\"%u\">",
            x, y, width, PAGE_ROW - 1, colour, x + PAGE_PADDING, y + PAGE_TEXT_DROP);
    page_print_fitted(out, buffer_span(&picture->label), width);
    fputs("</text></g>\n", out);
}

static void draw(struct picture *picture, const box_vector *boxes) {
    FILE *out = picture->out;
    string_vector lines = heading_lines(picture);
    const unsigned legend_y = PAGE_MARGIN + (unsigned)lines.count * PAGE_ROW + PAGE_PADDING;
    picture->top = legend_y + PAGE_ROW + (picture->comparison ? PAGE_ROW + PAGE_PADDING : 0);
    page_open(out, picture->top + (VECTOR_LAST(*boxes).depth + 1) * PAGE_ROW + PAGE_MARGIN);
    for (unsigned i = 0; i < lines.count; i++) {
        fprintf(out, "<text class=\"%s\" x=\"%d\" y=\"%u\">", i ? "note" : "heading", PAGE_MARGIN,
                PAGE_MARGIN + i * PAGE_ROW + PAGE_TEXT_DROP);
        page_print_fitted(out, span_of(lines.items[i]), PAGE_GRAPH_WIDTH);
        fputs("</text>\n", out);
    }
    string_vector_release(&lines);
    if (picture->comparison)
        draw_legend(picture, legend_y);
    fputs("<g id=\"bars\" stroke=\"#fff\" stroke-width=\".4\">\n", out);
    for (size_t i = 0; i < boxes->count && !ferror(out); i++)
        draw_box(picture, &boxes->items[i]);
    fputs("</g>\n", out);
    page_close(out, picture->top - 2 * PAGE_PADDING);
}

static bool write_svg(const struct write_request *request) {
    const struct analysis *analysis = request->analysis;
    const struct verdict *verdict =
        analysis->is_comparison ? verdict_new(analysis, request->scale) : NULL;
    struct picture picture = {
        .out = request->out,
        .analysis = analysis,
        .tree = calltree_new(analysis, request->is_inverted),
        .short_names = rows_shorten(&analysis->rows, NULL),
        .can_be_read =
            !verdict && !request->is_inverted &&
            analysis->filtered_runs.items[0].sums == analysis->filtered_runs.items[0].sizes,
        .verdict = verdict,
        .comparison = verdict ? verdict->comparison : NULL,
    };
    box_vector boxes = layout_boxes(picture.tree, picture.comparison ? picture.comparison->factors
                                                                     : (double[SIDE_COUNT]){1, 0});
    draw(&picture, &boxes);
    VECTOR_RELEASE(boxes);
    buffer_release(&picture.label);
    buffer_release(&picture.detail);
    verdict_free(verdict);
    short_names_release(picture.short_names);
    calltree_free(picture.tree);
    return true;
}

const struct writer writer_svg = {
    .name = "svg",
    .summary = "a flame graph for a browser",
    .extensions = {".svg"},
    .writes_comparisons = true,
    .is_picture = true,
    .write = write_svg,
};
