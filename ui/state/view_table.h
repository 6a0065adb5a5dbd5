/* The views, in the order of their tabs. Row NAME is `view_NAME`, of ui/views/NAME.c. */
#pragma once

// clang-format off
#define EACH_VIEW(ROW) \
    ROW(flame)         \
    ROW(top)           \
    ROW(tree)          \
    ROW(callers)       \
    ROW(labels)        \
    ROW(timeline)      \
    ROW(source)        \
    ROW(asm)           \
    ROW(info)          \
    ROW(checks)        \
    ROW(chart)         \
    ROW(help)
// clang-format on

#define DECLARE_VIEW(name) extern const struct view view_##name;
EACH_VIEW(DECLARE_VIEW)

#define COUNT_VIEW(name) COUNTED_VIEW_##name,
enum { EACH_VIEW(COUNT_VIEW) VIEW_COUNT };
