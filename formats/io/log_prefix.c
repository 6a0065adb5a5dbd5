#include "formats/io/log_prefix.h"

enum { MOST_TITLE_LINES = 2, MARK_TIME = 't', MARK_NAME = 'n' };

struct unprefixed_stream {
    struct stream stream;
    struct input *log;
    struct log_prefix prefix;
    struct buffer first_writer, writer;
    struct buffer lines;
    size_t given; /* bytes of `lines` */
};

static bool has_clock(struct span word) {
    for (size_t i = 1; i + 2 < word.length; i++)
        if (word.data[i] == ':' && is_digit(word.data[i - 1]) && is_digit(word.data[i + 1]) &&
            is_digit(word.data[i + 2]))
            return true;
    return false;
}

static bool is_month(struct span word) {
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    for (size_t i = 0; i < sizeof months - 1; i += 3)
        if (span_equals(word, (struct span){months + i, 3}))
            return true;
    return false;
}

static bool has_byte(struct span word, bool (*is_wanted)(char)) {
    for (size_t i = 0; i < word.length; i++)
        if (is_wanted(word.data[i]))
            return true;
    return false;
}

/* A name that ends in punctuation, as "app[7]:" does, is marked by that. */
static char mark_of(struct span word) {
    const char last = word.data[word.length - 1];
    if (has_clock(word) || is_month(word) ||
        (has_byte(word, is_digit) && !has_byte(word, is_letter)))
        return MARK_TIME;
    return is_letter(last) || is_digit(last) ? MARK_NAME : last;
}

struct log_prefix log_prefix_learn(struct span sample) {
    struct log_prefix prefix = {0};
    for (struct span word; (word = span_take_word(&sample)).length;) {
        if (prefix.words == LOG_PREFIX_MOST_WORDS)
            return (struct log_prefix){0};
        prefix.marks[prefix.words++] = mark_of(word);
    }
    return prefix;
}

bool log_prefix_take(const struct log_prefix *prefix, struct span *line, struct buffer *writer) {
    struct span rest = *line;
    buffer_clear(writer);
    for (size_t i = 0; i < prefix->words; i++) {
        const struct span word = span_take_word(&rest);
        if (!word.length || mark_of(word) != prefix->marks[i])
            return false;
        if (prefix->marks[i] != MARK_TIME && has_byte(word, is_letter)) {
            buffer_separate(writer, " ");
            buffer_add(writer, span_head(word, word.length - span_ends_with(word, ":")));
        }
    }
    if (!prefix->words)
        return false;
    *line = span_from(rest, span_starts_with(rest, " "));
    return true;
}

static bool is_iso_time(struct span word) {
    return word.length >= sizeof "2026-03-04T10:11:12" - 1 && is_digit(word.data[0]) &&
           word.data[4] == '-' && word.data[10] == 'T' && has_clock(word);
}

/* Quotation marks, then the forms of kubectl, Docker Compose, CRI, the journal and syslog. */
static struct log_prefix find_well_known(struct span line) {
    struct span words[LOG_PREFIX_MOST_WORDS + 5];
    struct span rest = line;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = span_take_word(&rest);
    size_t at = 0;
    while (at < 4 && (span_is(words[at], ">") || span_is(words[at], ">>")))
        at++;
    at += span_starts_with(words[at], "[pod/") ? 1 : span_is(words[at + 1], "|") ? 2 : 0;
    if (is_month(words[at]) && has_clock(words[at + 2]) && span_ends_with(words[at + 4], ":")) {
        at += 5;
    } else if (is_iso_time(words[at])) {
        const bool is_cri = span_is(words[at + 1], "stdout") || span_is(words[at + 1], "stderr");
        at += is_cri || span_ends_with(words[at + 2], "]:") ? 3 : 1;
    }
    if (!at)
        return (struct log_prefix){0};
    const struct span last = words[at - 1];
    const size_t length = (size_t)(last.data + last.length - line.data);
    /* After a tab comes a column of a table. */
    return span_starts_with(span_from(line, length), "\t")
               ? (struct log_prefix){0}
               : log_prefix_learn(span_head(line, length));
}

/* Takes lines off `*head` up to and with the first that has a prefix. */
static struct log_prefix find_first(struct span *head, struct buffer *writer) {
    for (size_t titles = 0; titles <= MOST_TITLE_LINES && head->length; titles++) {
        struct span line = span_take_until(head, '\n');
        const struct log_prefix prefix = find_well_known(line);
        if (log_prefix_take(&prefix, &line, writer))
            return prefix;
    }
    return (struct log_prefix){0};
}

enum log_writers log_writers_of(struct span head) {
    struct buffer first_writer = {0};
    struct buffer writer = {0};
    head = span_head(head, span_find_last(head, '\n'));
    const struct log_prefix prefix = find_first(&head, &first_writer);
    enum log_writers writers = prefix.words && head.length ? ONE_WRITER : NO_LOG;
    while (writers != NO_LOG && head.length) {
        struct span line = span_take_until(&head, '\n');
        if (!span_trim(line).length)
            continue;
        if (!log_prefix_take(&prefix, &line, &writer))
            writers = NO_LOG;
        else if (!span_equals(buffer_span(&writer), buffer_span(&first_writer)))
            writers = SEVERAL_WRITERS;
    }
    buffer_release(&first_writer);
    buffer_release(&writer);
    return writers;
}

/* Another writer's line keeps its prefix, so that the reader skips it. */
static void add_line(struct unprefixed_stream *self, struct span line) {
    struct span text = line;
    if (!log_prefix_take(&self->prefix, &text, &self->writer) ||
        !span_equals(buffer_span(&self->writer), buffer_span(&self->first_writer)))
        text = line;
    for (size_t tab = 0; (tab = span_find_text(text, SYSLOG_TAB)) != SPAN_NOT_FOUND;) {
        buffer_add(&self->lines, span_head(text, tab));
        buffer_add_byte(&self->lines, '\t');
        text = span_from(text, tab + strlen(SYSLOG_TAB));
    }
    buffer_add(&self->lines, text);
    if (!self->log->lacks_line_end)
        buffer_add_byte(&self->lines, '\n');
}

static ssize_t read_unprefixed(struct stream *stream, char *bytes, size_t capacity,
                               struct error *error) {
    struct unprefixed_stream *self = (struct unprefixed_stream *)stream;
    struct span line;
    if (self->given == self->lines.length) {
        buffer_clear(&self->lines);
        self->given = 0;
        for (bool has_line = input_line(self->log, &line); has_line;
             has_line = input_buffered_line(self->log, &line))
            add_line(self, line);
    }
    const struct span taken =
        span_head(span_from(buffer_span(&self->lines), self->given), capacity);
    if (!taken.length && self->log->failed) {
        *error = self->log->failure;
        return -1;
    }
    memcpy(bytes, taken.data, taken.length);
    self->given += taken.length;
    return (ssize_t)taken.length;
}

static void free_unprefixed(struct stream *stream) {
    struct unprefixed_stream *self = (struct unprefixed_stream *)stream;
    input_free(self->log);
    buffer_release(&self->first_writer);
    buffer_release(&self->writer);
    buffer_release(&self->lines);
    free(self);
}

struct stream *unprefixed_stream_new(struct input *log) {
    struct unprefixed_stream *self = allocate(1, sizeof *self);
    struct span head = log->unread;
    *self = (struct unprefixed_stream){.stream = {.read = read_unprefixed, .free = free_unprefixed},
                                       .log = log};
    self->prefix = find_first(&head, &self->first_writer);
    return &self->stream;
}
