/* What the text of a Java, Kotlin, Scala or Groovy file says of itself. */
#pragma once

#include "base/buffer.h"

/* Appends its package as folders, "com/example"; nothing for the default package. */
void jvm_add_package(struct buffer *out, struct span text);
/* Whether it declares a class, or the like, of that name at the left margin. */
bool jvm_declares(struct span text, struct span name);
