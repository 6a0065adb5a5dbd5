#include "ui/screen/sequences.h"

#include "base/text.h"
#include "base/timestamp.h"

enum { PASTE_START = 200, PASTE_END = 201, BELL = '\a', OLD_MOUSE_BYTES = 3 };

/* How long the rest may take. A bare opener gets less, as Alt with that key looks the same. */
enum { OPENER_WAIT_MS = 400, SEQUENCE_WAIT_MS = 1000, PASTE_WAIT_MS = 3000 };

static bool is_one_of(uint32_t key, const char *characters) {
    return key && key < 0x80 && strchr(characters, (int)key);
}

static bool is_character(uint32_t key) {
    return key < KEY_CODE_UP && text_is_safe(key);
}

static void emit(struct sequence_filter *filter, enum event_kind kind, uint32_t key) {
    VECTOR_PUSH(filter->events, (struct event){.kind = kind, .key = key});
}

/* In a paste, each run of controls between characters is one space. */
static void pass(struct sequence_filter *filter, uint32_t key) {
    filter->state = SEQUENCE_NONE;
    if (!filter->is_pasting) {
        emit(filter, EVENT_KEY, key);
        return;
    }
    if (is_character(key) && filter->owes_space)
        emit(filter, EVENT_PASTE, ' ');
    if (is_character(key))
        emit(filter, EVENT_PASTE, key);
    filter->has_pasted |= is_character(key);
    filter->owes_space = filter->has_pasted && !is_character(key);
}

static void end_paste(struct sequence_filter *filter) {
    if (filter->has_pasted)
        emit(filter, EVENT_PASTE, PASTE_ENDS);
    filter->is_pasting = filter->has_pasted = filter->owes_space = false;
}

static void begin(struct sequence_filter *filter, uint32_t opener) {
    filter->state = is_one_of(opener, "[O") ? SEQUENCE_CONTROL : SEQUENCE_STRING;
    filter->opener = opener;
    filter->number = 0;
    filter->count = 0;
}

static void add_plain(struct sequence_filter *filter, uint32_t key) {
    if (key == KEY_CODE_ESCAPE)
        filter->state = SEQUENCE_ESCAPE;
    else
        pass(filter, key);
}

/* Esc and a key that arrive together are that key with Alt. Scripts and quick fingers send the
 * same, so those keys that only open a view or a prompt are let through. */
static void add_after_escape(struct sequence_filter *filter, uint32_t key) {
    if (is_one_of(key, filter->escape_came_alone ? "[O]" : "[O]PX^_")) {
        begin(filter, key);
    } else if (filter->is_pasting || filter->escape_came_alone ||
               is_one_of(key, "\033\003123456789:/?")) {
        pass(filter, KEY_CODE_ESCAPE);
        add_plain(filter, key);
    } else {
        filter->state = is_one_of(key, "()#%") ? SEQUENCE_TAIL : SEQUENCE_NONE;
        filter->count = 1;
    }
}

static void add_to_control(struct sequence_filter *filter, uint32_t key) {
    const bool is_first = !filter->count++ && filter->opener == '[';
    if (key < ' ' || key > '~') {
        filter->state = SEQUENCE_NONE;
        add_plain(filter, key);
    } else if (key < '@') {
        filter->number =
            is_digit((char)key) ? MIN(filter->number * 10 + key - '0', UINT16_MAX) : UINT16_MAX;
    } else if (is_first && is_one_of(key, "M[")) {
        /* The old form of a click, and a function key of the Linux console. */
        filter->state = SEQUENCE_TAIL;
        filter->count = key == 'M' ? OLD_MOUSE_BYTES : 1;
    } else {
        filter->state = SEQUENCE_NONE;
        filter->is_pasting |= key == '~' && filter->number == PASTE_START;
        if (key == '~' && filter->number == PASTE_END)
            end_paste(filter);
    }
}

static void add_to_string(struct sequence_filter *filter, uint32_t key) {
    filter->count++;
    if (key == KEY_CODE_ESCAPE)
        filter->state = SEQUENCE_STRING_END;
    else if (key == BELL)
        filter->state = SEQUENCE_NONE;
    else if (key == CONTROL('c'))
        pass(filter, key);
}

/* `[` and the others are keys too, so it takes the start of a known reply to believe them. */
static bool continues_reply(uint32_t opener, uint32_t key) {
    return is_one_of(key, opener == '['   ? "0123456789?<>=ABCDIO"
                          : opener == ']' ? "0123456789"
                          : opener == 'P' ? "01>!"
                                          : "G");
}

static void add(struct sequence_filter *filter, uint32_t key) {
    if (filter->state == SEQUENCE_LATE_START && continues_reply(filter->opener, key))
        begin(filter, filter->opener);
    else if (filter->state == SEQUENCE_LATE_START)
        pass(filter, filter->opener);

    if (filter->state == SEQUENCE_AFTER_ESCAPE && is_one_of(key, "[]P_")) {
        filter->state = SEQUENCE_LATE_START;
        filter->opener = key;
    } else if (filter->state == SEQUENCE_STRING_END && key == '\\') {
        filter->state = SEQUENCE_NONE;
    } else if (filter->state == SEQUENCE_ESCAPE || filter->state == SEQUENCE_STRING_END) {
        add_after_escape(filter, key);
    } else if (filter->state == SEQUENCE_CONTROL) {
        add_to_control(filter, key);
    } else if (filter->state == SEQUENCE_STRING) {
        add_to_string(filter, key);
    } else if (filter->state == SEQUENCE_TAIL && key >= ' ') {
        filter->state = --filter->count ? SEQUENCE_TAIL : SEQUENCE_NONE;
    } else {
        add_plain(filter, key);
    }
}

void sequence_filter_add(struct sequence_filter *filter, uint32_t key, bool came_alone,
                         int64_t now_ns) {
    const int64_t waited_ms = (now_ns - filter->last_ns) / NANOSECONDS_PER_MILLISECOND;
    const bool is_bare = filter->state == SEQUENCE_AFTER_ESCAPE || !filter->count;
    const bool holds_key = filter->state == SEQUENCE_LATE_START ||
                           (filter->state == SEQUENCE_ESCAPE && !filter->is_pasting);
    if (!holds_key && waited_ms > (filter->is_pasting ? PASTE_WAIT_MS
                                   : is_bare          ? OPENER_WAIT_MS
                                                      : SEQUENCE_WAIT_MS)) {
        filter->state = SEQUENCE_NONE;
        end_paste(filter);
    }
    filter->last_ns = now_ns;
    add(filter, key);
    filter->escape_came_alone = key == KEY_CODE_ESCAPE && came_alone;
}

void sequence_filter_pause(struct sequence_filter *filter) {
    if (filter->state == SEQUENCE_LATE_START) {
        pass(filter, filter->opener);
    } else if (filter->state == SEQUENCE_ESCAPE && !filter->is_pasting) {
        pass(filter, KEY_CODE_ESCAPE);
        filter->state = SEQUENCE_AFTER_ESCAPE;
    }
}
