/* From the JVM's names of classes, such as "java/util/Map$Entry" or "[[I", to those people use. */
#pragma once

#include "base/buffer.h"

/* Appends "java.util.Map$Entry" or "int[][]". The numbers that make a lambda's or another hidden
 * class's name unique are left out, since they differ from run to run. */
void java_add_class_name(struct buffer *out, struct span internal);
/* Appends the file that by convention holds the class, "java/util/Map.java", unless it is hidden.
 */
void java_add_source_file(struct buffer *out, struct span internal);
/* Appends "(int, String[])" for the descriptor "(I[Ljava/lang/String;)V" of a method of `class`.
 * Types keep their package unless it is the class's own or one of the JDK's commonest, so that two
 * lists read alike only if they are. False, after appending anything, if it is no descriptor. */
bool java_add_parameters(struct buffer *out, struct span descriptor, struct span class);
