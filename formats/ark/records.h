/* The records of an .aspt file. They are raw C structs, in a layout that the file does not name. */
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "formats/ark/labels.h"

enum { ARK_DEEPEST_STACK = 100, ARK_LONGEST_PATH = 4096 };
/* Module keys that stand for no module. */
enum { ARK_BRIDGE_KEY = 1, ARK_DYNAMIC_KEY = 2 };

struct ark_layout {
    unsigned pointer_size, frame_size;
};

/* Reads a name such as "8x24". */
bool ark_layout_parse(const char *name, struct ark_layout *layout, struct error *error);

struct ark_record {
    size_t size;
    bool is_module;

    uint64_t key;
    uint32_t checksum;
    struct span path;

    uint32_t thread;
    enum ark_status status;
    size_t depth;
    struct span frames; /* leaf first; of a cut record, as much as there is */
};

enum ark_result { ARK_WHOLE, ARK_CUT, ARK_INVALID };
enum ark_result ark_record_parse(struct span bytes, struct ark_layout layout,
                                 struct ark_record *record);

struct ark_frame {
    uint64_t offset, key;
};
struct ark_frame ark_record_frame(const struct ark_record *record, struct ark_layout layout,
                                  size_t index);

/* How well a layout explains the start of a file. */
struct ark_fit {
    struct ark_layout layout;
    size_t reach; /* up to the first invalid record */
    size_t modules, samples, frames;
    size_t known_frames; /* whose module key is declared, or one of the two above */
    size_t zero_offsets; /* where no method can be */
    bool ends_cleanly;
    struct ark_layout rival; /* one that fits as well and reads otherwise; else zeroes */
};

/* The best of the six layouts. */
struct ark_fit ark_detect_layout(struct span head, bool is_whole);
