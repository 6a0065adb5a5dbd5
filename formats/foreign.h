/* Says what a file is when it is not a profile that can be read, and what to do about it. */
#pragma once

#include "base/error.h"
#include "base/span.h"

/* True, with the explanation, if `head` starts a known kind of file. */
bool foreign_explain(struct span head, struct error *explanation);
/* The same for only the few kinds that a reader may think likely to be its own. */
bool foreign_explain_lookalike(struct span head, struct error *explanation);
/* The explanation for any other file. */
void foreign_explain_unknown(struct span head, struct error *explanation);
