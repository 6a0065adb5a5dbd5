/* One request of OTLP, as protobuf that is held whole: its tables follow its samples. */
#pragma once

#include "formats/otlp/schema.h"
#include "formats/reader.h"

enum { LIMIT_OTLP_REQUEST_BYTES = 1 << 30 };

/* Adds its samples to those of the requests before. Fails without saying where. */
bool otlp_add_request(struct reader *reader, struct span request, const struct otlp_schema *schema);
/* Once all have been added. */
bool otlp_conclude(struct reader *reader);
