#include "ui/widgets/flame/colours.h"

#include "base/hash.h"
#include "base/units.h"
#include "names/origin/package.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/origins.h"

#include <math.h>

#define SWATCH "■"
enum { WHITE = COLOUR_RGB | 0xffffff, BLACK = COLOUR_RGB, HEAT_STEPS = 4, LONGEST_PACKAGE = 24 };

static int compare_packages(const void *left, const void *right) {
    const struct package_share *a = left;
    const struct package_share *b = right;
    return a->size != b->size ? COMPARE(b->size, a->size) : strcmp(a->name, b->name);
}

static char *package_name(const struct row *row) {
    struct buffer name = {0};
    package_add(&name, &(struct code){row->function, row->file, row->binary,
                                      language_of_file(row->file), row->kind});
    if (!name.length)
        buffer_add(&name, row->name);
    return buffer_detach(&name);
}

package_shares package_shares_find(const struct answer *answer) {
    const struct rows *rows = &answer->analysis->rows;
    package_shares packages = {0};
    struct intern_table families = {0};
    for (uint32_t row = 0; row < rows_count(rows); row++) {
        if (!answer->hot_spots.self_sizes[row])
            continue;
        const uint64_t family = row_family(rows_get(rows, row));
        const uint32_t id = intern(&families, &family, sizeof family);
        while (id >= packages.count)
            VECTOR_PUSH(packages,
                        (struct package_share){family, package_name(rows_get(rows, row)), 0});
        packages.items[id].size += answer->hot_spots.self_sizes[row];
    }
    intern_release(&families);
    VECTOR_SORT(packages, compare_packages);
    while (packages.count > PALETTE_SIZE)
        free(packages.items[--packages.count].name);
    return packages;
}

void package_shares_release(package_shares *packages) {
    for (size_t i = 0; i < packages->count; i++)
        free(packages->items[i].name);
    VECTOR_RELEASE(*packages);
}

static size_t coloured_packages(const struct session *session, const package_shares *packages) {
    return MIN(packages->count, session->config->theme.bars.count);
}

static struct style package_style(const struct session *session, size_t rank) {
    return style_over(session_style(session, ROLE_BAR),
                      (struct style){.background = session->config->theme.bars.colours[rank]});
}

/* Frames that the producer tells apart and no origin does; ROLE_BAR for the others. */
static enum role role_of_kind(enum frame_kind kind) {
    return kind == FRAME_GPU          ? ROLE_BAR_GPU
           : kind == FRAME_THREAD     ? ROLE_BAR_THREAD
           : kind == FRAME_DERIVATION ? ROLE_BAR_DERIVATION
                                      : ROLE_BAR;
}

static struct style style_by_package(const struct session *session, const package_shares *packages,
                                     const struct row *row) {
    const uint64_t family = row_family(row);
    for (size_t rank = 0; rank < coloured_packages(session, packages); rank++)
        if (packages->items[rank].family == family)
            return package_style(session, rank);
    return session_style(session, row->kind == FRAME_JIT       ? ROLE_BAR_JIT
                                  : row->kind == FRAME_BUILTIN ? ROLE_BAR_BUILTIN
                                                               : ROLE_BAR_RUNTIME);
}

/* By the root of the share, as most functions have little. */
static struct style style_by_heat(const struct session *session, double share) {
    const struct style cold = session_style(session, ROLE_BAR_RUNTIME);
    struct style hot = session_style(session, ROLE_BAR_HOT);
    const double heat = sqrt(share);
    if (!(hot.background & cold.background & COLOUR_RGB))
        return heat >= 0.5 ? hot : cold;
    hot.background = colour_blend(cold.background, hot.background, heat);
    return hot;
}

/* The deeper the colour, the larger the ratio. */
static struct style style_by_change(const struct session *session, const struct call *call) {
    const struct change change =
        comparison_change(session->answer->comparison, call->row, call->total);
    const struct style quiet = session_style(session, ROLE_BAR_QUIET);
    const enum role role = change_role(&change);
    if (role == ROLE_FAINT)
        return quiet;
    struct style style =
        session_style(session, role == ROLE_GREW ? ROLE_BAR_GREW : ROLE_BAR_SHRANK);
    const double relative = fabs(change_amount(&change)) /
                            MAX(fabs(change.value[SIDE_BASE]), fabs(change.value[SIDE_NEW]));
    const double fading = 0.7 * (1 - MIN(relative * 1.4, 1));
    if (fading > 0.35 && style.background & quiet.background & COLOUR_RGB)
        style.foreground = quiet.foreground;
    style.background = colour_blend(style.background, quiet.background, fading);
    return style;
}

/* Functions of one colour differ a little in shade, which tells a caller from its callee. */
static struct style shade(struct style style, const struct row *row) {
    const uint64_t step = XXH3_64bits(row->name.data, row->name.length) % 5;
    style.background = colour_blend(style.background, step % 2 ? BLACK : WHITE,
                                    (double)step * (step % 2 ? 0.025 : 0.035));
    return style;
}

struct style flame_row_style(const struct session *session, const package_shares *packages,
                             uint32_t id) {
    const struct hot_spots *spots = &session->answer->hot_spots;
    const struct row *row = rows_get(&session->answer->analysis->rows, id);
    if (row->role != ROW_FRAME)
        return session_style(session, row->role == ROW_GROUP ? ROLE_BAR_GROUP : ROLE_BAR_QUIET);
    if (session->display.colouring == COLOUR_BY_SELF)
        return style_by_heat(session,
                             (double)spots->self_sizes[id] / (double)MAX(spots->largest_self, 1));
    if (role_of_kind(row->kind) != ROLE_BAR)
        return shade(session_style(session, role_of_kind(row->kind)), row);
    return shade(session->display.colouring == COLOUR_BY_PACKAGE
                     ? style_by_package(session, packages, row)
                     : session_style(session, origin_role(row->origin)),
                 row);
}

struct style flame_call_style(const struct session *session, const package_shares *packages,
                              const struct call *call) {
    return session->answer->comparison &&
                   rows_get(&session->answer->analysis->rows, call->row)->role != ROW_ROOT
               ? style_by_change(session, call)
               : flame_row_style(session, packages, call->row);
}

struct style flame_ink(struct style bar) {
    const bool is_reversed = bar.attributes & ATTRIBUTE_REVERSE || !bar.background;
    return (struct style){is_reversed ? bar.foreground : bar.background,
                          .attributes = bar.attributes & ATTRIBUTE_DIM};
}

/* Where bars have no colour, the words are set like them. False if it does not fit. */
static bool draw_marked_key(struct area *row, struct style bar, const char *mark, const char *title,
                            const char *share) {
    if (columns_of(span_of(title)) + (int)strlen(share) + 4 > row->width)
        return false;
    area_take_left(row, 1);
    if (bar.background || strcmp(mark, SWATCH) != 0)
        area_printf(row, flame_ink(bar), "%s ", mark);
    area_write(row, bar.background ? (struct style){0} : bar, span_of(title));
    area_printf(row, (struct style){.attributes = ATTRIBUTE_BOLD}, "%s%s", *share ? " " : "",
                share);
    area_take_left(row, row->canvas->width >= 100 ? 2 : 1);
    return true;
}

static bool draw_key(struct area *row, struct style bar, const char *title, const char *share) {
    return draw_marked_key(row, bar, SWATCH, title, share);
}

static struct short_text share_of(const struct session *session, int64_t size) {
    return percent_format((double)size, (double)share_base(session, SIDE_BASE));
}

static void draw_change_keys(const struct session *session, struct area *row) {
    const bool is_testable = session->answer->comparison->noise.is_testable;
    draw_marked_key(row, session_style(session, ROLE_BAR_GREW), "▲", "grew", "");
    draw_marked_key(row, session_style(session, ROLE_BAR_SHRANK), "▼", "shrank", "");
    draw_key(row, session_style(session, ROLE_BAR_QUIET), is_testable ? "within noise" : "same",
             "");
    area_printf(row, session_style(session, ROLE_FAINT), " %s",
                !is_testable && !session->answer->comparison->noise.is_exact
                    ? "no test for noise was possible"
                : session_shows_two_sides(session) ? "by total, with callees"
                                                   : "width is before + after");
}

static void draw_heat_keys(const struct session *session, struct area *row) {
    const int64_t largest = session->answer->hot_spots.largest_self;
    for (int step = 0; step <= HEAT_STEPS; step++) {
        const double share = pow((double)step / HEAT_STEPS, 2);
        draw_key(row, style_by_heat(session, share),
                 share_of(session, llround(share * (double)largest)).text, "");
    }
}

static void draw_package_keys(const struct session *session, const package_shares *packages,
                              struct area *row) {
    for (size_t rank = 0; rank < packages->count; rank++) {
        const struct package_share *package = &packages->items[rank];
        const struct span name = span_of(package->name);
        const bool has_colour = rank < coloured_packages(session, packages);
        if ((!has_colour && session->config->theme.bars.count) ||
            !draw_key(row, has_colour ? package_style(session, rank) : (struct style){0},
                      (name.length > LONGEST_PACKAGE ? span_basename(name) : name).data,
                      share_of(session, package->size).text))
            break;
    }
}

void flame_draw_legend(const struct session *session, const package_shares *packages,
                       struct area row) {
    const int64_t *by_origin = session->answer->hot_spots.by_origin;
    if (session_search(session) && session_search(session)->match_count) {
        draw_key(&row, session_style(session, ROLE_BAR_MATCH), "a match", "");
        draw_marked_key(&row, session_style(session, ROLE_BAR_MATCH), "▓",
                        "narrow calls that hold one", "");
        return;
    }
    if (session->answer->comparison) {
        draw_change_keys(session, &row);
        return;
    }
    if (session->display.colouring == COLOUR_BY_SELF)
        draw_heat_keys(session, &row);
    else if (session->display.colouring == COLOUR_BY_PACKAGE)
        draw_package_keys(session, packages, &row);
    for (enum origin origin = ORIGIN_OWN; origin < ORIGIN_COUNT; origin++)
        if (session->display.colouring == COLOUR_BY_ORIGIN &&
            (by_origin[origin] || origin == ORIGIN_OWN))
            draw_key(&row, session_style(session, origin_role(origin)), origin_title(origin),
                     share_of(session, by_origin[origin]).text);
    char *remark = string_format(" self cost, of %s", share_base_name(session));
    if ((int)strlen(remark) <= row.width)
        area_write(&row, session_style(session, ROLE_FAINT), span_of(remark));
    free(remark);
}
