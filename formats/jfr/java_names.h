/* From the JVM's names of classes, such as "java/util/Map$Entry" or "[[I", to those people use. */
#pragma once

#include "base/buffer.h"

/* Appends "java.util.Map$Entry" or "int[][]". The numbers that make a lambda's or another hidden
 * class's name unique are left out, since they differ from run to run. */
void java_add_class_name(struct buffer *out, struct span internal);
/* Appends the file that by convention holds the class, "java/util/Map.java", unless it is hidden.
 */
void java_add_source_file(struct buffer *out, struct span internal);
