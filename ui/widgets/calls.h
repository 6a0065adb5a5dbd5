/* Ways to move through the call tree that the flame graph and the tree share. */
#pragma once

#include "ui/state/session.h"

/* Selects the call that the action leads to from the selected one. False for other actions. */
bool calls_act(struct session *session, enum action action);
