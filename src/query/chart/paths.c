#include "query/chart/paths.h"

#include "base/key_table.h"
#include "query/walk.h"

struct merging {
    VECTOR(struct node) nodes; /* `frame` holds a row */
    struct key_table children;
    id_vector open; /* the merged node after 0, 1, 2... steps of the walk */
};

static uint32_t child_of(struct merging *merging, uint32_t parent, uint32_t row) {
    uint32_t *child = key_table_pair(&merging->children, parent, row);
    if (*child == KEY_TABLE_NEW) {
        *child = (uint32_t)merging->nodes.count;
        VECTOR_PUSH(merging->nodes, (struct node){parent, row, 0});
    }
    return *child;
}

static void merge_segment(struct merging *merging, const struct filtered_run *filtered,
                          const struct segment *segment, uint32_t *of_entry) {
    struct walk walk = {.filtered = filtered};
    const uint32_t root = segment->is_cut ? child_of(merging, 0, ROW_TRUNCATED) : 0;
    merging->open.count = 0;
    VECTOR_PUSH(merging->open, root);
    for (uint32_t entry = segment->first; entry < segment->end; entry++) {
        const uint32_t node = filtered->entries[entry].key;
        for (struct walk_step step; walk_leave(&walk, node, &step);)
            merging->open.count--;
        for (size_t i = walk_enter(&walk, node); i < walk.path.count; i++) {
            const uint32_t row = walk.path.items[i].row;
            const uint32_t above = VECTOR_LAST(merging->open);
            const uint32_t merged = row ? child_of(merging, above, row) : above;
            VECTOR_PUSH(merging->open, merged);
        }
        const uint32_t leaf = VECTOR_LAST(merging->open);
        of_entry[entry] = leaf ? leaf : child_of(merging, 0, ROW_NO_STACK);
    }
    VECTOR_RELEASE(walk.path);
}

static uint32_t *translate_rows(const struct rows *from, const struct rows *to) {
    uint32_t *ids = allocate(rows_count(from), sizeof *ids);
    for (uint32_t i = 0; i < rows_count(from); i++) {
        const struct row *row = rows_get(from, i);
        const uint32_t found = from == to ? i : rows_find(to, row->role, row->name);
        ids[i] = found == INTERN_NONE ? ROW_NO_STACK : found;
    }
    return ids;
}

struct chart_path *chart_paths_new(const struct analysis *source,
                                   const struct filtered_run *filtered, const struct rows *rows,
                                   uint32_t **path_of_entry) {
    struct merging merging = {0};
    uint32_t *of_entry = allocate_zeroed(filtered->count, sizeof *of_entry);
    VECTOR_PUSH(merging.nodes, (struct node){0});
    for (size_t i = 0; i < filtered->segments.count; i++)
        merge_segment(&merging, filtered, &filtered->segments.items[i], of_entry);
    key_table_release(&merging.children);
    VECTOR_RELEASE(merging.open);

    const struct preorder_tree tree =
        preorder_tree_build(merging.nodes.items, merging.nodes.count, NULL);
    for (uint32_t i = 0; i < filtered->count; i++)
        of_entry[i] = merging.nodes.items[of_entry[i]].frame;
    VECTOR_RELEASE(merging.nodes);
    uint32_t *row_ids = translate_rows(&source->rows, rows);
    struct chart_path *paths = allocate(tree.count, sizeof *paths);
    paths[0] = (struct chart_path){.end = tree.count};
    for (uint32_t i = 1; i < tree.count; i++) {
        const struct node node = tree.nodes[i];
        paths[i] = (struct chart_path){row_ids[node.frame], node.parent, node.end,
                                       paths[node.parent].depth + 1};
    }
    free(row_ids);
    free((void *)tree.nodes);
    *path_of_entry = of_entry;
    return paths;
}
