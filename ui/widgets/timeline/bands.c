#include "ui/widgets/timeline/bands.h"

#include "base/units.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/origins.h"

enum { LONGEST_NAME = 40, SHORTEST_NAME = 10, GOOD_NAME = 20 };

bool bands_have_colour(const struct session *session) {
    return session->config->theme.series.count > 0;
}

struct style band_style(const struct bands *bands, size_t band) {
    const struct session *session = bands->session;
    const struct palette *palette = &session->config->theme.series;
    if (!palette->count)
        return (struct style){0};
    if (band == BAND_MARKED)
        return (struct style){.foreground = session_style(session, ROLE_BAR_MATCH).background};
    if (band == BAND_OTHER)
        return (struct style){.foreground = session_style(session, ROLE_FAINT).foreground};
    if (bands->plots->choice.by == STACK_BY_ORIGIN && band <= ORIGIN_COUNT)
        return origin_style(session, (enum origin)(band - 1));
    return (struct style){.foreground = palette->colours[(band - 1) % palette->count]};
}

const char *band_fill(const struct bands *bands, size_t band) {
    static const char *const shades[BAND_COUNT] = {"█", "▓", "▒", "x", "o", "+", "*", "░"};
    return bands_have_colour(bands->session) ? "█" : shades[band];
}

const char *band_block(long eighths) {
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    return blocks[MIN(MAX(eighths, 1), 7) - 1];
}

size_t band_largest(const struct column *column) {
    size_t largest = 0;
    for (size_t band = 1; band < BAND_COUNT; band++)
        largest = column->bands[band] > column->bands[largest] ? band : largest;
    return largest;
}

static void add_band_name(const struct bands *bands, size_t band, int width, struct buffer *out) {
    const struct stacking *stacking = &bands->plots->stacking;
    if (stacking->rows[band])
        add_fitted_name(bands->session, stacking->rows[band], width, true, out);
    else if (band == BAND_MARKED)
        buffer_add_text(out, bands->marked_name);
    else if (band == BAND_OTHER)
        buffer_add_text(out, "other");
    else if (bands->plots->choice.by == STACK_BY_ORIGIN)
        buffer_add_text(out, origin_title((enum origin)(band - 1)));
    else
        buffer_add_text(out, stacking->names[band]);
}

static const char *choice_name(const struct plots *plots) {
    const char *const names[] = {plots->of_runs[0].whole->analysis->query.group_by, "function",
                                 "origin", plots->choice.key};
    return names[plots->choice.by];
}

struct legend {
    const struct bands *bands;
    const struct column *sums;
    bool has_shares;
    int name_width;
};

/* Returns the rows that it needs, which may be more than there are. */
static int flow_keys(const struct legend *legend, struct area area) {
    const struct bands *bands = legend->bands;
    struct buffer name = {0};
    int x = 0;
    int y = 0;
    for (size_t band = 0; band < BAND_COUNT; band++) {
        if (legend->sums->bands[band] <= 0)
            continue;
        const struct short_text share =
            percent_format(legend->sums->bands[band], column_total(legend->sums));
        buffer_clear(&name);
        add_band_name(bands, band, legend->name_width, &name);
        const int name_width = MIN(columns_of(buffer_span(&name)), legend->name_width);
        const int width = 2 + name_width + (legend->has_shares ? (int)strlen(share.text) + 1 : 0);
        if (x && x + width > area.width) {
            x = 0;
            y++;
        }
        struct area key = area_part(area, x, y, width, 1);
        area_printf(&key, band_style(bands, band), "%s ",
                    bands_have_colour(bands->session) ? "■" : band_fill(bands, band));
        area_write((struct area[]){area_take_left(&key, name_width)}, (struct style){0},
                   buffer_span(&name));
        area_printf(&key, (struct style){.attributes = ATTRIBUTE_BOLD}, " %s", share.text);
        x += width + 2 + (area.canvas->width >= 100);
    }
    buffer_release(&name);
    return y + 1;
}

void bands_draw_legend(const struct bands *bands, const struct column *sums, bool has_shares,
                       struct area *area, int indent, int most_rows) {
    struct legend legend = {bands, sums, has_shares, LONGEST_NAME};
    struct area row = area_part(*area, indent, 0, area->width - indent - 1, 1);
    area_printf(&row, session_style(bands->session, ROLE_FAINT), " by %s  ",
                choice_name(bands->plots));
    const struct area no_rows = area_part(row, 0, 0, row.width, 0);
    while (flow_keys(&legend, no_rows) > 1 && legend.name_width > GOOD_NAME)
        legend.name_width -= 4;
    if (flow_keys(&legend, no_rows) > 1)
        legend.name_width = LONGEST_NAME;
    while (flow_keys(&legend, no_rows) > most_rows && legend.name_width > SHORTEST_NAME) {
        legend.has_shares &= legend.name_width > GOOD_NAME - 4;
        legend.name_width -= 2;
    }
    const struct area rows = area_take_top(area, MIN(flow_keys(&legend, no_rows), most_rows));
    flow_keys(&legend, area_part(rows, row.x - rows.x, 0, row.width, rows.height));
}
