#include "model/calls.h"

void calls_remove_type(call_vector *calls, uint32_t type) {
    size_t kept = 0;
    for (size_t i = 0; i < calls->count; i++) {
        struct recorded_call call = calls->items[i];
        if (call.type == type)
            continue;
        call.type -= call.type > type && call.type != CALL_COUNT;
        calls->items[kept++] = call;
    }
    calls->count = kept;
}

void calls_multiply_type(call_vector *calls, uint32_t type, int64_t factor) {
    for (size_t i = 0; i < calls->count; i++)
        if (calls->items[i].type == type)
            calls->items[i].value = call_product(calls->items[i].value, factor);
}
