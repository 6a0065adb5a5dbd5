/* Where a terminal does not bracket a paste, only its look tells it from keys. */
#pragma once

#include "ui/config/config.h"
#include "ui/screen/event.h"

/* Whether an event may be part of a word, and so what follows it should be looked at first. */
bool stray_text_may_include(const struct config *config, const struct event *event);

/* Of such events, that arrived together while no prompt was open. Moving, a held key and a few
 * commands are keys. A word is text: several different letters in a row, or some with a character
 * that is no key. */
bool stray_text_is_likely(const struct config *config, const struct event *events, size_t count);
