/* A history as it was at one moment, from which its series can be laid out whole or in parts. */
#pragma once

#include "model/history/history.h"

/* `nodes` are the overview's, by row. Its one reference is for the overview. */
struct fuller_profile *edition_new(const struct history *history, const struct profile *sum,
                                   const uint32_t *nodes);
