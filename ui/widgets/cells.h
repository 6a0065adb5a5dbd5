/* Costs and names as every view writes them. */
#pragma once

#include "ui/widgets/list.h"

/* What percentages are of, and its name: "all" or "kept". */
int64_t share_base(const struct session *session, enum side side);
const char *share_base_name(const struct session *session);

/* A cost takes "1.21s 20.1%", or in a comparison "total: before after change ratio". */
enum { PLAIN_COST_WIDTH = 16 };
int cost_width(const struct session *session);
void draw_cost_heading(struct session *session, struct area *row, const char *title,
                       bool is_sorted);
enum ranking { RANKED_NOT, RANKED_BY_AMOUNT, RANKED_BY_RATIO };
void draw_ranked_heading(struct session *session, struct area *row, const char *title,
                         enum ranking ranking);
void draw_cost(const struct pen *pen, struct area *row, uint32_t about,
               const int64_t raw[SIDE_COUNT]);
void draw_change(const struct pen *pen, struct area *row, const struct change *change);
/* A bar for the cost as a share of `largest`, if the row is wide enough to spare the room. */
void draw_meter(const struct pen *pen, struct area *row, const int64_t raw[SIDE_COUNT],
                int64_t largest);
/* Leaves the same room in a heading. */
void skip_meter(const struct session *session, struct area *row);

/* A formatted value for a column, which has no room for "/op" or for millions in full. The
 * comparison may be NULL. */
struct short_text cell_of(const struct comparison *comparison, struct short_text text);

enum role change_role(const struct change *change);

/* Appends a name as the user wants it shown: short or full. */
void add_display_name(const struct session *session, const struct row *row, struct buffer *out);
/* The same for a place of limited width, which keeps what tells the name from others. */
void add_fitted_name(const struct session *session, const struct row *row, int width,
                     bool drops_qualifiers, struct buffer *out);
/* The name, marked if it matches the search, then `marks`, then its file if there is room. */
void draw_row_name(const struct pen *pen, struct area *row, uint32_t id, const char *marks);
/* The same for marks that the figures would mislead without, to which the name gives way. */
void draw_marked_name(const struct pen *pen, struct area row, uint32_t id, const char *marks);

/* Appends "total 760ms 12.6% of all", or the change. */
void describe_cost(const struct session *session, const char *title, uint32_t about,
                   const int64_t raw[SIDE_COUNT], struct buffer *out);
void describe_row(const struct session *session, uint32_t id, struct detail *detail);
void describe_call(const struct session *session, uint32_t id, struct detail *detail);
