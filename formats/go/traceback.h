/* Go's tracebacks, from debug=2, runtime.Stack, SIGQUIT or a panic:
 *
 *     goroutine 22 [sleep, 3 minutes]:
 *     time.Sleep(0x3b9aca00)
 *         /go/src/runtime/time.go:188 +0xbf
 *     created by main.main in goroutine 1
 *         /src/main.go:185 +0x35
 */
#pragma once

#include "formats/common/legacy/go_labels.h"
#include "formats/reader.h"

enum traceback_place {
    OUTSIDE,
    IN_GOROUTINE,
    IN_OTHER_STACK, /* a scheduler's, or that of a goroutine's creator or ancestor */
};

/* What one writer has printed so far. Start with {.reader, .writer}. */
struct traceback {
    struct reader *reader;
    uint32_t writer; /* a string; 0 if the lines do not say */
    enum traceback_place place;
    bool is_open;
    bool awaits_location;
    uint64_t id;
    id_vector frames; /* leaf first */
    label_vector labels;
    struct intern_table ids;
    /* Of the goroutines other than the main one, whether any was given a creator, or none. */
    bool has_creators, has_orphans;
};

/* Each of these takes a trimmed line. */
bool traceback_parse_header(struct span line, uint64_t *id, struct span *status);
/* The function of "pkg.(*T).M(0x1, {0x2, 0x3})"; empty if the line is no call. */
struct span traceback_called_function(struct span line);
bool traceback_take_line(struct traceback *traceback, struct span line);

/* Adds the last goroutine, at the end of the input. */
bool traceback_finish(struct traceback *traceback);
void traceback_release(struct traceback *traceback);
