/* A series with one sample for each stack, which answers any question that does not go into time.
 *
 * A level holds the last snapshot's reading, and other types their sum over all. Its `fuller` makes
 * the series itself. */
#pragma once

#include "model/history/history.h"

/* `sum` is the builder that the history took its pages from. */
struct builder *overview_new(const struct history *history, const struct profile *sum);
