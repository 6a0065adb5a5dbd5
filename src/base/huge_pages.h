/* Huge pages spare the big arrays most of their page faults and TLB misses. But a virtual machine
 * may hand its free ones back to its host, and a new one then costs several times as much as the
 * small pages that it stands for. So they are used for as long as they prove cheap. */
#pragma once

#include <stddef.h>

/* For a block from malloc that has just grown from `held_bytes`, or is new. */
void huge_pages_offer(void *block, size_t held_bytes, size_t bytes);
