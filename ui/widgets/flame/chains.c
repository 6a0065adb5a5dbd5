#include "ui/widgets/flame/chains.h"

#include "base/hash.h"

/* Opening a call costs as much as it has members, and one row must not cost a whole profile. */
enum { MOST_MEMBERS_OPENED = 4096 };
#define MOST_SHARE_LOST 0.03

static const struct row *row_of(const struct calltree *tree, uint32_t call) {
    return rows_get(&tree->analysis->rows, tree->calls.items[call].row);
}

/* Libraries and the runtime call each other freely. */
static enum origin layer_of(const struct row *row) {
    return row->origin == ORIGIN_RUNTIME ? ORIGIN_LIBRARY : row->origin;
}

static bool keeps_size(const struct call *head, const struct call *call, double most_lost) {
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if ((double)(head->size[side] - call->size[side]) >
            MIN(most_lost, MOST_SHARE_LOST * (double)head->size[side]))
            return false;
    return true;
}

struct chain chain_find(struct calltree *tree, uint32_t head, double most_lost) {
    const struct call first = calltree_get(tree, head);
    uint32_t last_own = row_of(tree, head)->origin == ORIGIN_OWN ? head : NO_CALL;
    uint32_t last_alike = head;
    size_t members = first.member_count;
    for (uint32_t id = head;
         row_of(tree, id)->role == ROW_FRAME && members < MOST_MEMBERS_OPENED;) {
        const struct call call = calltree_open(tree, id);
        const uint32_t next = call.first_child;
        if (!call.child_count || row_of(tree, next)->role != ROW_FRAME ||
            !keeps_size(&first, &tree->calls.items[next], most_lost))
            break;
        if (row_of(tree, next)->origin == ORIGIN_OWN && (!tree->is_inverted || last_own != NO_CALL))
            last_own = next;
        if (last_alike == id && layer_of(row_of(tree, next)) == layer_of(row_of(tree, head)))
            last_alike = next;
        members += tree->calls.items[next].member_count;
        id = next;
    }
    return (struct chain){head, last_own == NO_CALL ? last_alike : last_own};
}

uint32_t chain_face(const struct calltree *tree, struct chain chain) {
    return !tree->is_inverted && row_of(tree, chain.end)->origin == ORIGIN_OWN ? chain.end
                                                                               : chain.head;
}

bool chain_holds(const struct calltree *tree, struct chain chain, uint32_t call) {
    const uint32_t depth = calltree_get(tree, call).depth;
    return depth >= calltree_get(tree, chain.head).depth &&
           calltree_ancestor(tree, chain.end, depth) == call;
}

static uint64_t key_of(const struct calltree *tree, struct chain chain) {
    const struct span head = row_of(tree, chain.head)->name;
    const struct span end = row_of(tree, chain.end)->name;
    return XXH3_64bits_withSeed(end.data, end.length, XXH3_64bits(head.data, head.length));
}

bool chain_is_toggled(const struct toggled_chains *toggled, const struct calltree *tree,
                      struct chain chain) {
    if (!toggled->flags.count)
        return false;
    const uint64_t key = key_of(tree, chain);
    const uint32_t id = intern_find(&toggled->keys, &key, sizeof key);
    return id != INTERN_NONE && toggled->flags.items[id];
}

void chain_toggle(struct toggled_chains *toggled, const struct calltree *tree, struct chain chain) {
    const uint64_t key = key_of(tree, chain);
    *id_vector_slot(&toggled->flags, intern(&toggled->keys, &key, sizeof key)) ^= 1;
}

void toggled_chains_release(struct toggled_chains *toggled) {
    intern_release(&toggled->keys);
    VECTOR_RELEASE(toggled->flags);
}
