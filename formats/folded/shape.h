/* Tells a stack from the other text that may stand before a number. */
#pragma once

#include "base/span.h"

enum shape {
    SHAPE_CALLS,  /* frames joined as programs join them: main;work */
    SHAPE_NAME,   /* one frame, or several with blanks between; weaker evidence */
    SHAPE_RECORD, /* a line of a log, a row of a table, a sentence */
};

/* `separator` stood before the weight, as for folded_line_parse. */
enum shape shape_of(struct span stack, char separator);

/* Whether the text is several words, without the brackets and the like of names in code. */
bool shape_is_phrase(struct span text);
