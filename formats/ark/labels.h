/* The labels that ArkCompiler's binary and text profiles share. */
#pragma once

#include "model/builder.h"

enum ark_status { ARK_UNDECLARED, ARK_RUNNING, ARK_SUSPENDED };
const char *ark_status_name(enum ark_status status);

/* Either may be empty, and is then left out. */
uint32_t ark_add_labels(struct builder *builder, struct span thread, struct span status);
