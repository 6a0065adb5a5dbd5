/* What one request of OTLP adds to a profile. */
#pragma once

#include "formats/otlp/outline.h"
#include "formats/reader.h"

/* Adds its samples to those of the requests before. Fails without saying where. */
bool otlp_add_request(struct reader *reader, struct otlp_outline *outline,
                      const struct otlp_schema *schema);
/* Once all have been added. */
bool otlp_conclude(struct reader *reader);
