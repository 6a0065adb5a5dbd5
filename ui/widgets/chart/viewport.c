#include "ui/widgets/chart/viewport.h"

enum { MARGIN_PART = 16 };

static bool is_same(struct interval a, struct interval b) {
    return a.start_ns == b.start_ns && a.end_ns == b.end_ns;
}

/* False if that is on show already. */
static bool show(struct viewport *viewport, int64_t start_ns, int64_t length_ns) {
    const struct interval whole = viewport->whole;
    const struct interval before = viewport->shown;
    length_ns = MAX(MIN(length_ns, interval_length(whole)), 1);
    start_ns = MAX(MIN(start_ns, whole.end_ns - length_ns), whole.start_ns);
    viewport->shown = (struct interval){start_ns, start_ns + length_ns};
    return !is_same(before, viewport->shown);
}

bool viewport_is_zoomed(const struct viewport *viewport) {
    return !is_same(viewport->whole, viewport->shown);
}

void viewport_fit(struct viewport *viewport, struct interval whole) {
    const struct interval shown = viewport->shown;
    const bool keeps_zoom = viewport_is_zoomed(viewport) && shown.start_ns < whole.end_ns &&
                            shown.end_ns > whole.start_ns;
    viewport->whole = whole;
    show(viewport, shown.start_ns, interval_length(keeps_zoom ? shown : whole));
    if (!viewport_is_zoomed(viewport))
        viewport->earlier.count = 0;
}

void viewport_release(struct viewport *viewport) {
    VECTOR_RELEASE(viewport->earlier);
}

bool viewport_scale(struct viewport *viewport, int64_t length_ns, int64_t about_ns) {
    const struct interval shown = viewport->shown;
    const double place = (double)(about_ns - shown.start_ns) / (double)interval_length(shown);
    length_ns = MIN(length_ns, interval_length(viewport->whole));
    return length_ns != interval_length(shown) &&
           show(viewport, about_ns - (int64_t)(place * (double)length_ns), length_ns);
}

void viewport_pan(struct viewport *viewport, int64_t by_ns) {
    show(viewport, viewport->shown.start_ns + by_ns, interval_length(viewport->shown));
}

static bool show_around(struct viewport *viewport, struct interval time, int64_t length_ns) {
    return show(viewport, time.start_ns + (interval_length(time) - length_ns) / 2, length_ns);
}

bool viewport_zoom_to(struct viewport *viewport, struct interval time, int64_t least_ns) {
    const struct interval before = viewport->shown;
    const int64_t length_ns = interval_length(time) + interval_length(time) / MARGIN_PART;
    if (!show_around(viewport, time, MAX(length_ns, least_ns)))
        return false;
    VECTOR_PUSH(viewport->earlier, before);
    return true;
}

bool viewport_go_back(struct viewport *viewport) {
    while (viewport->earlier.count) {
        const struct interval time = viewport->earlier.items[--viewport->earlier.count];
        if (show(viewport, time.start_ns, interval_length(time)))
            return true;
    }
    return show(viewport, viewport->whole.start_ns, interval_length(viewport->whole));
}

static bool shows_any(const struct viewport *viewport, struct interval time) {
    return time.start_ns < viewport->shown.end_ns &&
           MAX(time.end_ns, time.start_ns + 1) > viewport->shown.start_ns;
}

void viewport_reveal(struct viewport *viewport, struct interval time) {
    const int64_t length_ns = interval_length(viewport->shown);
    if (shows_any(viewport, time))
        return;
    /* Of a long call, the nearer end. */
    if (time.start_ns >= viewport->shown.end_ns)
        time.end_ns = MIN(time.end_ns, time.start_ns + length_ns / 2);
    else
        time.start_ns = MAX(time.start_ns, time.end_ns - length_ns / 2);
    show_around(viewport, time, length_ns);
}

int64_t viewport_middle_of(const struct viewport *viewport, struct interval time) {
    struct interval part = viewport->shown;
    if (shows_any(viewport, time))
        part = (struct interval){MAX(part.start_ns, time.start_ns), MIN(part.end_ns, time.end_ns)};
    return part.start_ns + interval_length(part) / 2;
}
