#include "ui/state/scene.h"

#include "base/thread.h"
#include "query/results/health.h"

/* Smaller flaws are left to the Info view. */
#define LEAST_SHARE_OF_CONCERN 0.001

static void open_visible_calls(struct calltree *tree, struct needs needs) {
    const struct call root = calltree_get(tree, CALL_ROOT);
    const int64_t least = call_size(&root) / MAX(needs.width, 1);
    for (uint32_t id = CALL_ROOT; id != NO_CALL;) {
        const struct call call = calltree_get(tree, id);
        id = call_size(&call) >= least && (int)call.depth < needs.height ? calltree_next(tree, id)
                                                                         : calltree_skip(tree, id);
    }
}

static void add_comparison(struct scene *scene) {
    scene->comparison = comparison_new(scene->analysis, scene->question.scale);
    scene->culprits = culprits_find(scene->comparison);
    string_vector warnings = comparison_warnings(scene->comparison);
    for (size_t i = 0; i < scene->concerns.count; i++)
        VECTOR_PUSH(warnings, scene->concerns.items[i]);
    VECTOR_RELEASE(scene->concerns);
    scene->concerns = warnings;
}

/* Groups come largest first, so the first and fourth weigh about as much as the two between. */
static void fill_tables(void *context, unsigned half) {
    struct scene *scene = context;
    for (size_t place = 0; place < scene->tables.count; place++)
        if ((place + 1) / 2 % 2 == half)
            scene_table(scene, place);
}

struct scene *scene_new(const struct subject *loaded, const struct question *question,
                        struct needs needs, struct error *error) {
    struct subject subject = question_subject(question, loaded);
    struct analysis *analysis = analysis_new(&subject, &question->query, error);
    subject_release(&subject);
    if (analysis && analysis->is_comparison && !scale_check(question->scale, analysis, error)) {
        analysis_free(analysis);
        return NULL;
    }
    if (!analysis)
        return NULL;
    struct scene *scene = allocate_zeroed(1, sizeof *scene);
    scene->question = question_copy(question);
    scene->analysis = analysis;
    scene->tree = calltree_new(analysis, question->is_inverted);
    scene->concerns = health_concerns(analysis, LEAST_SHARE_OF_CONCERN);
    if (analysis->is_comparison)
        add_comparison(scene);
    if (needs.parts & NEED_CALLS)
        open_visible_calls(scene->tree, needs);
    if (needs.parts & NEED_TABLES) {
        while (scene->tables.count < MIN(scene_groups(scene)->count, GROUPS_OPEN_AT_FIRST))
            VECTOR_PUSH(scene->tables, NULL);
        thread_share(fill_tables, scene);
    }
    if (needs.parts & NEED_LABELS)
        scene_labels(scene);
    if (needs.parts & NEED_TIMELINE)
        scene_timeline(scene, needs.width);
    return scene;
}

void scene_free(struct scene *scene) {
    if (!scene)
        return;
    for (size_t i = 0; i < scene->tables.count; i++) {
        struct table *table = scene->tables.items[i];
        if (!table)
            continue;
        totals_release(&table->totals);
        if (table->comparison && table->comparison != scene->comparison)
            comparison_free(table->comparison);
        free(table);
    }
    if (scene->labels)
        label_totals_release(scene->labels);
    if (scene->comparison)
        comparison_free(scene->comparison);
    free(scene->labels);
    timeline_free(scene->timeline);
    VECTOR_RELEASE(scene->tables);
    VECTOR_RELEASE(scene->groups);
    culprits_release(&scene->culprits);
    string_vector_release(&scene->concerns);
    calltree_free(scene->tree);
    analysis_free(scene->analysis);
    question_release(&scene->question);
    free(scene);
}

const group_totals *scene_groups(struct scene *scene) {
    if (!scene->groups.items)
        scene->groups = group_totals_new(scene->analysis);
    return &scene->groups;
}

struct table *scene_table(struct scene *scene, size_t place) {
    while (scene->tables.count <= place)
        VECTOR_PUSH(scene->tables, NULL);
    if (scene->tables.items[place])
        return scene->tables.items[place];
    const uint32_t group = scene_groups(scene)->items[place].group;
    struct table *table = scene->tables.items[place] = allocate_zeroed(1, sizeof *table);
    table->totals.analysis = scene->analysis;
    if (!scene->comparison)
        totals_fill(&table->totals, group);
    else
        table->comparison = scene->analysis->query.group_by
                                ? comparison_of_group(scene->comparison, group)
                                : scene->comparison;
    return table;
}

const struct label_totals *scene_labels(struct scene *scene) {
    if (!scene->labels) {
        scene->labels = allocate(1, sizeof *scene->labels);
        *scene->labels = label_totals_new(scene->analysis);
    }
    return scene->labels;
}

struct timeline *scene_timeline(struct scene *scene, int width) {
    if (scene->timeline_width != width) {
        timeline_free(scene->timeline);
        scene->timeline_width = width;
        scene->timeline =
            timeline_new(&scene->analysis->subject, &scene->analysis->query,
                         (size_t)MAX(width - TIMELINE_AXIS_WIDTH - 1, 1), &scene->timeline_failure);
    }
    return scene->timeline;
}
