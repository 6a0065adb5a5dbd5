/* A folder that is watched, until its task is cancelled. */
#pragma once

#include "workspace/live/snapshots.h"

/* Loads the files of a folder, and keeps up as files are closed after writing, moved or removed. */
bool folder_follow(const struct snapshot_source *source, bool is_series, struct error *error);
