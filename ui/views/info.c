/* What the profile is, and how far it can be trusted. */
#include "query/results/facts.h"
#include "ui/widgets/list.h"

enum { TOPIC_WIDTH = 12 };

struct info {
    struct list list;
    const fact_vector *facts;
};

static void add_comparison_facts(const struct answer *answer, fact_vector *facts) {
    const struct analysis *analysis = answer->analysis;
    string_vector warnings = comparison_warnings(answer->comparison);
    for (size_t i = 0; i < warnings.count; i++)
        VECTOR_PUSH(*facts, (struct fact){"Caution", warnings.items[i]});
    VECTOR_RELEASE(warnings);
    for (size_t i = 0; i < analysis->aliases.count; i++) {
        const struct alias *alias = &analysis->aliases.items[i];
        VECTOR_PUSH(*facts,
                    (struct fact){alias->is_renamed ? "Renamed" : "Lined up",
                                  string_format("%s → %s", alias->name.data,
                                                rows_get(&analysis->rows, alias->row)->name.data)});
    }
}

static void prepare_info(const struct view_input *input, void *prepared) {
    fact_vector *facts = prepared;
    *facts = facts_new(input->answer->analysis);
    if (input->answer->comparison)
        add_comparison_facts(input->answer, facts);
}

static bool show_info(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)session, (void)is_entering;
    struct info *info = state;
    info->facts = prepared;
    list_set_count(&info->list, info->facts->count);
    return true;
}

static void release_prepared_info(void *prepared) {
    facts_release(prepared);
}

static void draw_info_line(const struct pen *pen, void *state, size_t line, struct area row) {
    const struct fact *fact = &((struct info *)state)->facts->items[line];
    const bool is_warning =
        strcmp(fact->topic, "Warnings") == 0 || strcmp(fact->topic, "Caution") == 0;
    struct area topic = area_take_left(&row, TOPIC_WIDTH);
    if (!line || strcmp(fact->topic, fact[-1].topic) != 0)
        area_printf(&topic, pen_style(pen, is_warning ? ROLE_WARNING : ROLE_ACCENT), " %s",
                    fact->topic);
    area_write(&row,
               pen_style(pen, pen->is_match                      ? ROLE_MATCH
                              : strcmp(fact->topic, "File") == 0 ? ROLE_TITLE
                                                                 : ROLE_TEXT),
               span_of(fact->text));
}

static void info_text_at(const struct session *session, const void *state, size_t line,
                         struct buffer *text) {
    (void)session;
    buffer_add_text(text, ((const struct info *)state)->facts->items[line].text);
}

static void describe_info(struct session *session, void *state, struct detail *detail) {
    const struct info *info = state;
    info_text_at(session, info, info->list.cursor, &detail->name);
}

const struct view view_info = {
    .name = "info",
    .title = "Info",
    .key = '8',
    .hints = {{"type", "type"}, {"search", "search"}, {"copy", "command line"}, {"save", "save"}},
    .works_when_empty = true,
    .state_size = sizeof(struct info),
    .prepared_size = sizeof(fact_vector),
    .prepare = prepare_info,
    .show = show_info,
    .release_prepared = release_prepared_info,
    .describe = describe_info,
    .list = &(const struct list_ops){.draw_line = draw_info_line, .text_at = info_text_at},
};
