/* What the machine that profview runs on can say of a recording made on it. */
#pragma once

#include "base/buffer.h"
#include "model/profile.h"

/* Appends one of the kernel's own files, which state no size. False if it cannot be read. */
bool host_read(const char *path, struct buffer *contents);

/* Whether the recording's kernel is the running one: by build id, or without one by release. */
bool host_runs_kernel(const struct profile *profile, struct span build_id);
/* In hex; empty if the kernel does not say. The caller frees it. */
char *host_kernel_build_id(void);
/* Since the epoch. */
int64_t host_boot_ns(void);

/* The image of this process's vDSO; empty if it has none. */
struct span host_vdso(void);

/* The folder of perf's copies of binaries; NULL if there is none. The caller frees it. */
char *host_perf_cache(void);

/* False if the mapping records an inode, and the open file is another. */
bool host_is_mapped_file(int descriptor, const struct mapping *mapping);
