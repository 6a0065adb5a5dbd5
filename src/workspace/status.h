#pragma once

#include "base/decimal.h"
#include "formats/io/load_monitor.h"

/* How a load is going, such as "read 12MB of 30MB" or "recording, 7s left". */
struct short_text status_of_load(const struct load_monitor *monitor);
