/* Takes one entry out of a zip archive that is held in memory. Safe on any bytes. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

bool zip_is_archive(struct span bytes);

/* Appends a stored or deflated entry of at most `max_bytes`. Zip64 and encryption are refused. The
 * entry's CRC is not looked at. */
bool zip_extract(struct span archive, struct span name, uint32_t max_bytes, struct buffer *out,
                 struct error *error);
