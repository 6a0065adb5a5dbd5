/* Curses decodes the sequences that terminfo lists, and hands over the bytes of any other as keys.
 * This takes those out again, and turns a bracketed paste into text. */
#pragma once

#include "ui/screen/event.h"

/* A zeroed one is ready. */
struct sequence_filter {
    enum {
        SEQUENCE_NONE,
        SEQUENCE_ESCAPE,       /* held until it is known what follows */
        SEQUENCE_AFTER_ESCAPE, /* that passed as a key, but the rest may only be late */
        SEQUENCE_LATE_START,   /* `opener` came then, and is held */
        SEQUENCE_CONTROL,      /* CSI or SS3, up to a final byte */
        SEQUENCE_STRING,       /* OSC, DCS, APC, PM or SOS, up to a terminator */
        SEQUENCE_STRING_END,
        SEQUENCE_TAIL, /* `count` more bytes */
    } state;
    uint32_t opener, number;
    size_t count; /* of bytes after the opener */
    bool escape_came_alone;
    bool is_pasting, has_pasted, owes_space;
    int64_t last_ns;
    event_vector events; /* for the caller to take */
};

/* `came_alone` if nothing had arrived behind the key, which tells Esc and a quick key from Alt. */
void sequence_filter_add(struct sequence_filter *filter, uint32_t key, bool came_alone,
                         int64_t now_ns);
/* There is no more input for now, so what was held back was a key. */
void sequence_filter_pause(struct sequence_filter *filter);
