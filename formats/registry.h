/* Turns bytes of any known format, however wrapped, into a profile that can still be changed. */
#pragma once

#include "formats/io/load_monitor.h"
#include "formats/reader.h"

/* Ends with NULL. */
extern const struct format *const all_formats[];

/* Takes over the stream. NULL on failure; the error does not name the input. */
struct builder *registry_read(struct stream *stream, const struct read_options *options,
                              struct load_monitor *monitor, struct error *error);
