/* Go's mutex and block profiles as text, and the "contentionz" profiles that they were modelled on.
 */
#pragma once

#include "formats/reader.h"

bool contention_starts(struct span first_line);
/* Reads the profile that starts with this line. */
bool contention_read(struct reader *reader, struct span first_line);
