/* Laying a tree out, against a plain walk from its root. */
#include "base/pool.h"
#include "model/preorder_tree.h"
#include "tests/support/harness.h"

enum { FRAMES = 50, LONGEST_ROW = 3, WAVE_NODES = 1 << 17 };

struct walk {
    const struct node *old;
    const struct frame_expansion *expansion;
    uint32_t *first_child, *next_sibling, *new_ids; /* by old node */
    VECTOR(struct node) nodes;
};

/* The last node of the row, or else its parent. */
static uint32_t add_row(struct walk *walk, uint32_t parent, uint32_t frame) {
    const struct frame_expansion *expansion = walk->expansion;
    const struct frame_range range =
        expansion ? expansion->ranges[frame] : (struct frame_range){.count = 1};
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        VECTOR_PUSH(walk->nodes,
                    (struct node){parent, expansion ? expansion->frames[i] : frame, 0});
        parent = (uint32_t)walk->nodes.count - 1;
    }
    return parent;
}

static void walk_from_root(struct walk *walk, uint32_t count) {
    for (uint32_t i = count - 1; i > 0; i--) {
        walk->next_sibling[i] = walk->first_child[walk->old[i].parent];
        walk->first_child[walk->old[i].parent] = i;
    }
    VECTOR_PUSH(walk->nodes, (struct node){0});
    for (uint32_t at = walk->first_child[0]; at;) {
        walk->new_ids[at] = add_row(walk, walk->new_ids[walk->old[at].parent], walk->old[at].frame);
        uint32_t next = walk->first_child[at];
        for (; at && !next; at = walk->old[at].parent)
            next = walk->next_sibling[at];
        at = next;
    }
    for (size_t i = walk->nodes.count; i--;) {
        struct node *node = &walk->nodes.items[i];
        node->end = MAX(node->end, (uint32_t)i + 1);
        walk->nodes.items[node->parent].end = MAX(walk->nodes.items[node->parent].end, node->end);
    }
}

static void assert_laid_out_as_walked(uint32_t count, const struct frame_expansion *expansion) {
    uint64_t seed = count;
    struct node *old = allocate_zeroed(count, sizeof *old);
    for (uint32_t i = 1; i < count; i++) {
        old[i].parent = random_next(&seed) % 3 ? i - 1 : (uint32_t)(random_next(&seed) % i);
        old[i].frame = (uint32_t)(random_next(&seed) % FRAMES);
    }
    struct walk walk = {old, expansion, .first_child = allocate_zeroed(count, sizeof(uint32_t)),
                        .next_sibling = allocate_zeroed(count, sizeof(uint32_t)),
                        .new_ids = allocate_zeroed(count, sizeof(uint32_t))};
    walk_from_root(&walk, count);

    const struct preorder_tree tree = preorder_tree_build(old, count, expansion);
    assert_int_equal(tree.count, walk.nodes.count);
    assert_true(memcmp(tree.nodes, walk.nodes.items, tree.count * sizeof *tree.nodes) == 0);
    uint32_t same = 0;
    while (same < count && old[same].frame == walk.new_ids[same])
        same++;
    assert_int_equal(same, count);

    free((void *)tree.nodes);
    VECTOR_RELEASE(walk.nodes);
    free(walk.first_child);
    free(walk.next_sibling);
    free(walk.new_ids);
    free(old);
}

static void assert_every_size(const struct frame_expansion *expansion) {
    /* Nodes are placed in waves, and the root is in none. */
    static const uint32_t counts[] = {
        1, 2, 300, WAVE_NODES, WAVE_NODES + 1, WAVE_NODES + 2, 2 * WAVE_NODES + 9000};
    pool_set_threads(3);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_laid_out_as_walked(counts[i], expansion);
}

static void assert_rows_of_at_least(uint32_t shortest) {
    struct frame_range ranges[FRAMES];
    uint32_t frames[FRAMES + LONGEST_ROW];
    for (uint32_t i = 0; i < COUNT_OF(frames); i++)
        frames[i] = 1000 + i;
    for (uint32_t i = 0; i < FRAMES; i++)
        ranges[i] = (struct frame_range){i, shortest + i % (LONGEST_ROW + 1 - shortest)};
    assert_every_size(&(struct frame_expansion){ranges, FRAMES, .frames = frames});
}

TEST(nodes_are_put_in_preorder_and_siblings_keep_their_order) {
    assert_every_size(NULL);
}

TEST(each_node_becomes_the_row_of_its_frame) {
    assert_rows_of_at_least(1);
}

TEST(the_children_of_an_empty_row_take_its_place) {
    assert_rows_of_at_least(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_are_put_in_preorder_and_siblings_keep_their_order),
        cmocka_unit_test(each_node_becomes_the_row_of_its_frame),
        cmocka_unit_test(the_children_of_an_empty_row_take_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
