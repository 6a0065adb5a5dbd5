/* The call tree of a reply from DeepFlow's querier, whose nodes come in any order. */
#pragma once

#include "formats/reader.h"

#define API_NO_PARENT (-1)

struct api_node {
    int64_t parent; /* an index, not yet checked */
    int64_t self, total;
    uint32_t name; /* a string of the profile */
    enum frame_kind kind;
};

typedef VECTOR(struct api_node) api_tree;

/* A node without a parent is no frame: it names the service, which becomes a label. */
bool api_tree_add_to_profile(const api_tree *tree, struct reader *reader);
