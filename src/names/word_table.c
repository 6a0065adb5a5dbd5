#include "names/word_table.h"

#include "base/vector.h"

#include <limits.h>

/* A trie. Node 0 is the root, so 0 also means that there is no such node. The root's children are
 * many, so it has one for every byte, from node 1 on. */
struct word_node {
    uint32_t child, sibling;
    char byte;
    uint8_t if_whole, if_prefix; /* verdicts */
};
typedef VECTOR(struct word_node) word_node_vector;

static uint32_t find_child(const struct word_node *nodes, uint32_t node, char byte) {
    if (!node)
        return 1U + (unsigned char)byte;
    uint32_t child = nodes[node].child;
    while (child && nodes[child].byte != byte)
        child = nodes[child].sibling;
    return child;
}

static void add_word(word_node_vector *nodes, struct span word, int verdict) {
    const bool is_prefix = span_ends_with(word, "*");
    uint32_t node = 0;
    for (size_t i = 0; i + is_prefix < word.length; i++) {
        const char byte = (char)(word.data[i] == '~' ? ' ' : word.data[i]);
        if (!find_child(nodes->items, node, byte)) {
            const struct word_node added = {.sibling = nodes->items[node].child, .byte = byte};
            nodes->items[node].child = (uint32_t)nodes->count;
            VECTOR_PUSH(*nodes, added);
        }
        node = find_child(nodes->items, node, byte);
    }
    *(is_prefix ? &nodes->items[node].if_prefix : &nodes->items[node].if_whole) = (uint8_t)verdict;
}

static const struct word_node *index_of(struct word_table *table) {
    const struct word_node *index = atomic_load(&table->index);
    if (index)
        return index;
    word_node_vector nodes = {0};
    while (nodes.count < 1 + UCHAR_MAX + 1)
        VECTOR_PUSH(nodes, (struct word_node){0});
    for (size_t i = 0; i < table->count; i++)
        for (struct span rest = span_of(table->rules[i].words); rest.length;)
            add_word(&nodes, span_take_word(&rest), table->rules[i].verdict);
    if (atomic_compare_exchange_strong(&table->index, &index, nodes.items))
        return nodes.items;
    VECTOR_RELEASE(nodes); /* another thread was first */
    return index;
}

int word_table_find(struct word_table *table, struct span text) {
    const struct word_node *nodes = index_of(table);
    int verdict = 0;
    uint32_t node = 0;
    for (size_t i = 0; i < text.length; i++) {
        node = find_child(nodes, node, text.data[i]);
        if (!node)
            return verdict;
        verdict = nodes[node].if_prefix ? nodes[node].if_prefix : verdict;
    }
    return nodes[node].if_whole ? nodes[node].if_whole : verdict;
}
