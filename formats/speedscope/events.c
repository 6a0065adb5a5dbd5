/* The events of an evented profile, from JSON to the stack that is open after each. No time passes
 * between events of one moment, so those may come in any order. */
#include "formats/speedscope/speedscope.h"

#include <inttypes.h>

struct event {
    bool opens;
    uint32_t frame;
    struct decimal at;
};

struct playback {
    struct speedscope *file;
    uint32_t node;
    size_t depth;
    size_t fresh; /* how many of the innermost frames were opened at this moment */

    /* Closes of this moment that came when their frame was not innermost. */
    struct intern_table early_frames;
    id_vector early_counts; /* by the same index */
    size_t early_total;
    struct error first_early;
};

static bool read_event(struct speedscope *file, struct event *event) {
    struct json_reader *json = file->json;
    bool has_type = false;
    bool has_frame = false;
    bool has_time = false;
    json_enter(json, JSON_OBJECT);
    for (struct span key, type; json_next_member(json, &key);) {
        if (span_is(key, "at")) {
            has_time = speedscope_read_number(file, &event->at);
        } else if (span_is(key, "frame")) {
            event->frame = speedscope_read_frame_index(json);
            has_frame = true;
        } else if (span_is(key, "type")) {
            json_expect(json, JSON_STRING, &type);
            event->opens = span_is(type, "O");
            has_type = event->opens || span_is(type, "C");
        } else {
            json_skip(json);
        }
    }
    if (!has_type || !has_frame || !has_time)
        json_fail(json, "an event needs \"at\", \"frame\", and a \"type\" of \"O\" or \"C\"");
    return json_ok(json);
}

static struct node innermost(const struct playback *playback) {
    return builder_profile(playback->file->reader->builder)->nodes.items[playback->node];
}

static void push(struct playback *playback, uint32_t frame) {
    speedscope_check_depth(playback->file, ++playback->depth);
    playback->node = builder_add_child(playback->file->reader->builder, playback->node, frame);
    playback->fresh++;
}

static uint32_t pop(struct playback *playback) {
    const struct node closed = innermost(playback);
    playback->node = closed.parent;
    playback->depth--;
    playback->fresh -= playback->fresh > 0;
    return closed.frame;
}

static uint32_t *early_count(struct playback *playback, uint32_t frame) {
    return id_vector_slot(&playback->early_counts,
                          intern(&playback->early_frames, &frame, sizeof frame));
}

static void close_frame(struct playback *playback, uint32_t frame) {
    if (playback->node && innermost(playback).frame == frame) {
        pop(playback);
        return;
    }
    ++*early_count(playback, frame);
    if (playback->early_total++)
        return;
    if (playback->node)
        error_format(&playback->first_early,
                     "frame %" PRIu32 " is closed while frame %" PRIu32 " is innermost", frame,
                     innermost(playback).frame);
    else
        error_format(&playback->first_early, "frame %" PRIu32 " is closed, but none is open",
                     frame);
}

static bool take_early_close(struct playback *playback, uint32_t frame) {
    uint32_t *count = early_count(playback, frame);
    if (!*count)
        return false;
    --*count;
    playback->early_total--;
    return true;
}

/* Plays the moment again with its closes first. */
static void end_moment(struct playback *playback, struct decimal at) {
    id_vector opened = {0};
    while (playback->early_total && playback->fresh)
        VECTOR_PUSH(opened, pop(playback));
    while (playback->early_total && playback->node &&
           take_early_close(playback, innermost(playback).frame))
        pop(playback);
    while (opened.count) {
        const uint32_t frame = opened.items[--opened.count];
        if (!take_early_close(playback, frame))
            push(playback, frame);
    }
    VECTOR_RELEASE(opened);
    playback->fresh = 0;
    if (playback->early_total)
        json_fail(playback->file->json, "at the time %s, %s", decimal_format(at).text,
                  playback->first_early.text);
}

void speedscope_read_events(struct speedscope *file, struct speedscope_part *part) {
    struct playback playback = {.file = file};
    json_enter(file->json, JSON_ARRAY);
    struct event next = {0};
    for (bool has_next = json_next_item(file->json) && read_event(file, &next); has_next;) {
        const struct event event = next;
        if (event.opens)
            push(&playback, event.frame);
        else
            close_frame(&playback, event.frame);
        has_next = json_next_item(file->json) && read_event(file, &next);
        if (!has_next || next.at.digits != event.at.digits || next.at.places != event.at.places)
            end_moment(&playback, event.at);
        spool_put(&part->stacks, playback.node);
        speedscope_put_number(part, event.at);
    }
    intern_release(&playback.early_frames);
    VECTOR_RELEASE(playback.early_counts);
}
