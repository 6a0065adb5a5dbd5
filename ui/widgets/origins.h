/* What each origin looks like, and is called on screen. */
#pragma once

#include "ui/state/session.h"

/* The role of its bars in a flame graph. */
enum role origin_role(enum origin origin);
/* The colour of those bars as a foreground, for meters and the legend. */
struct style origin_style(const struct session *session, enum origin origin);
/* "your code", "libraries"... */
const char *origin_title(enum origin origin);
