/* The names of perf's events, such as "cycles:ppp" and "cpu_core/cycles/P". */
#pragma once

#include "base/buffer.h"

/* Time off the CPU, as perf record --off-cpu calls it. */
#define PERF_OFF_CPU_EVENT "offcpu-time"

/* "cycles:ppp" is "cycles", but in "sched:sched_switch" the colon starts no modifiers. */
struct span perf_event_without_modifiers(struct span event);

/* Whether it is like "sched:sched_switch", whose samples may have arguments of any form. */
bool perf_event_is_tracepoint(struct span event);

/* The kind of core that counted the event, such as "cpu_atom"; empty if it names none. */
struct span perf_event_core(struct span event);

/* Adds the name that the event has on any core, whatever its modifiers. */
void perf_event_add_name(struct span event, struct buffer *name);
