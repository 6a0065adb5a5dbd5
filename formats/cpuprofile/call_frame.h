/* The members that describe a function in a V8 profile, and the frame made of them. */
#pragma once

#include "formats/common/json/reader.h"
#include "model/builder.h"

/* Strings are the profile's. Start with {0}. */
struct call_frame {
    uint32_t name, url, script;
    int32_t line, column; /* from 1; 0 if unknown */
};

/* Takes the value of a member, skipping any that says nothing of the function. `first_line` is the
 * number that the file gives to a first line or column. */
void call_frame_read_member(struct call_frame *call, struct span key, int first_line,
                            struct json_reader *json, struct builder *builder);

/* The function's frame, at its declaration. It has no name for "(root)", which is no function. */
struct frame call_frame_describe(const struct call_frame *call, struct builder *builder);
