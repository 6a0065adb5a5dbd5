#include "base/paths/table.h"

/* The first paths of a trail are filed too, so that a short order leaves no node to be made again.
 */
enum { FILED_PATHS = 4096 };

/* One route of a plan. */
struct journey {
    const struct path_syntax *syntax;
    void *context;
    const struct span *path;
    const struct path_route *route;
    const struct path_step *steps;
};

static inline struct journey next_journey(const struct path_syntax *syntax, void *context,
                                          struct path_plan *plan) {
    const struct journey journey = {syntax, context, &plan->paths[plan->routes_followed],
                                    &plan->routes.items[plan->routes_followed],
                                    plan->steps.items + plan->steps_followed};
    plan->steps_followed += plan->routes.items[plan->routes_followed++].step_count;
    return journey;
}

static inline uint32_t number_of(const struct journey *journey, size_t step) {
    if (journey->steps[step].number != PATH_STEP_UNKNOWN)
        return journey->steps[step].number;
    return journey->syntax->learn(
        journey->context, span_from(span_head(*journey->path, journey->steps[step].end),
                                    step ? journey->steps[step - 1].end : journey->route->start));
}

static uint32_t follow_prefixes(struct key_table *table, const struct path_syntax *syntax,
                                void *context, struct path_plan *plan) {
    if (!plan->routes_followed)
        key_table_enter(table, plan->prefixes.items, plan->prefixes.count);
    const size_t first = plan->steps_followed;
    const struct journey journey = next_journey(syntax, context, plan);
    uint32_t node = journey.route->known_node;
    for (size_t i = 0; i < journey.route->step_count; i++) {
        uint32_t *filed = &table->entries[plan->prefixes.items[first + i].value].value;
        if (*filed == KEY_TABLE_NEW)
            *filed = syntax->extend(context, node, number_of(&journey, i));
        node = *filed;
    }
    return node;
}

/* False if the path is out of order, which shows before any node is made. */
static bool follow_trail(struct path_table *table, const struct journey *journey, uint32_t *node) {
    const bool is_filed = table->ordered_paths++ < FILED_PATHS;
    if (is_filed)
        path_plan_key_prefixes(&table->keys, *journey->path, journey->steps,
                               journey->route->step_count);
    *node = path_trail_back_to(&table->trail, journey->route->start);
    for (size_t i = 0; i < journey->route->step_count; i++) {
        const uint32_t number = number_of(journey, i);
        uint32_t *next =
            path_trail_take(&table->trail, (struct path_step){number, journey->steps[i].end});
        if (!next)
            return false;
        if (*next == PATH_TRAIL_NEW)
            *next = journey->syntax->extend(journey->context, *node, number);
        *node = *next;
        if (is_filed)
            *key_table_claim(&table->prefixes, table->keys.prefixes.items[i]) = *node;
    }
    return true;
}

void path_table_plan(const struct path_table *table, const struct path_syntax *syntax,
                     const void *context, const struct span *paths, size_t count,
                     struct path_plan *plan) {
    const bool has_trail = syntax->begins_step && !table->is_out_of_order;
    path_plan_make(plan, has_trail ? NULL : &table->prefixes, syntax, context, paths, count);
}

uint32_t path_table_follow(struct path_table *table, const struct path_syntax *syntax,
                           void *context, struct path_plan *plan) {
    if (!plan->is_for_trail)
        return follow_prefixes(&table->prefixes, syntax, context, plan);
    struct journey journey = next_journey(syntax, context, plan);
    const struct span *path = journey.path;
    uint32_t node = 0;
    if (!table->is_out_of_order) {
        /* Some other path has come between this and the one before. */
        if (journey.route->start && table->last_route != journey.route - 1) {
            path_table_plan(table, syntax, context, path, 1, &table->new_plan);
            journey = next_journey(syntax, context, &table->new_plan);
        }
        table->is_out_of_order = !follow_trail(table, &journey, &node);
        table->last_route = &plan->routes.items[plan->routes_followed - 1];
    }
    if (!table->is_out_of_order)
        return node;
    path_table_plan(table, syntax, context, path, 1, &table->new_plan);
    return follow_prefixes(&table->prefixes, syntax, context, &table->new_plan);
}

void path_table_resolve(struct path_table *table, const struct path_syntax *syntax, void *context,
                        const struct span *paths, size_t count, uint32_t *nodes) {
    path_table_plan(table, syntax, context, paths, count, &table->plan);
    for (size_t i = 0; i < count; i++)
        nodes[i] = path_table_follow(table, syntax, context, &table->plan);
}

void path_table_release(struct path_table *table) {
    key_table_release(&table->prefixes);
    path_trail_release(&table->trail);
    path_plan_release(&table->plan);
    path_plan_release(&table->new_plan);
    path_plan_release(&table->keys);
    *table = (struct path_table){0};
}
