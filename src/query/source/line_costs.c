#include "query/source/line_costs.h"

#include "query/sparse_walk.h"

enum tally_kind { TALLY_FUNCTION, TALLY_PART, TALLY_LINE, TALLY_CALL, TALLY_INLINED_CALL };

/* Tallies form a tree: a function has parts, a part has lines and a line has calls. */
struct tally_key {
    uint32_t kind;
    uint32_t parent; /* for a function, its side */
    uint32_t which;  /* the listing, the path, the line's number or the callee's row */
    int32_t start_line;
};

struct tally {
    uint32_t open_calls;
    int64_t self, total;
    uint32_t listing, part, line; /* indexes of where it is handed out */
    enum side side;
    const struct sighting *seen; /* of a part: its first frame's */
    bool has_estimates;          /* of a part */
    bool is_mixed;               /* of a part: it has frames of several functions */
};

struct counter {
    uint32_t *listing_plus_one; /* by row */
    struct intern_table keys;
    VECTOR(struct tally) tallies;
    struct intern_table path_ids;
    VECTOR(struct span) paths;

    bool has_recorded_calls;

    struct sparse_walk sparse;
    uint32_t *line_plus_one; /* by frame of the filtered run being walked */
    /* After 0, 1, 2... steps: one more than the tally of the innermost visible line, or 0. */
    id_vector innermost;
};

static const struct tally_key *key_of(const struct counter *counter, uint32_t tally) {
    return intern_get(&counter->keys, tally);
}

static uint32_t find_tally(struct counter *counter, struct tally_key key) {
    const uint32_t id = intern(&counter->keys, &key, sizeof key);
    if (id == counter->tallies.count)
        VECTOR_PUSH(counter->tallies, (struct tally){0});
    return id;
}

struct line_place {
    struct span path;
    int32_t line, start_line;
    const struct sighting *seen; /* NULL if the frame stands for an origin */
};

static struct line_place place_of(const struct filtered_run *filtered, uint32_t frame) {
    if (filtered_run_is_origin(filtered, frame))
        return (struct line_place){.path = SPAN("")};
    const struct functions *functions = filtered->frames.functions;
    const struct sighting *seen = functions_sighting(functions, filtered->frames.run, frame);
    const struct frame_place place =
        functions_place(functions, seen, profile_frame(filtered->profile, frame));
    const int32_t start_line = seen->has_packed_file && place.file
                                   ? seen->start_line
                                   : MAX(profile_frame(filtered->profile, frame)->start_line, 0);
    return (struct line_place){files_get(&functions->sightings.files, place.file)->recorded,
                               MAX(place.line, 0), start_line, seen};
}

/* One more than the tally of a frame's line; 0 if its row is not wanted. */
static uint32_t find_line(struct counter *counter, uint32_t frame, uint32_t row) {
    const struct filtered_run *filtered = counter->sparse.walk.filtered;
    const uint32_t listing_plus_one = counter->listing_plus_one[row];
    if (!listing_plus_one)
        return 0;
    uint32_t *known = &counter->line_plus_one[frame];
    if (*known)
        return *known;
    const struct line_place place = place_of(filtered, frame);
    const struct span path = place.path;
    const uint32_t path_id = intern(&counter->path_ids, path.data, path.length);
    if (path_id == counter->paths.count)
        VECTOR_PUSH(counter->paths, path);
    const uint32_t function = find_tally(
        counter, (struct tally_key){TALLY_FUNCTION, filtered->run->side, listing_plus_one - 1, 0});
    const uint32_t part =
        find_tally(counter, (struct tally_key){TALLY_PART, function, path_id, place.start_line});
    struct tally *tally = &counter->tallies.items[part];
    if (!tally->seen)
        tally->seen = place.seen;
    else if (place.seen && place.seen->function != tally->seen->function)
        tally->is_mixed = true;
    *known = 1 + find_tally(counter, (struct tally_key){TALLY_LINE, part, (uint32_t)place.line, 0});
    return *known;
}

static void pass(struct counter *counter, uint32_t id, bool entering, int64_t sum) {
    struct tally *tally = &counter->tallies.items[id];
    if (entering ? tally->open_calls++ == 0 : --tally->open_calls == 0)
        tally->total += entering ? -sum : sum;
}

/* `calling` is the innermost line above the step. Returns the same for what lies below it. */
static uint32_t visit(struct counter *counter, const struct walk_step *step, uint32_t calling,
                      bool entering, int64_t sum) {
    if (!step->row)
        return calling;
    if (calling) {
        const struct filtered_run *filtered = counter->sparse.walk.filtered;
        const enum tally_kind kind =
            filtered->frame_is_inlined[filtered->tree.nodes[step->node].frame] ? TALLY_INLINED_CALL
                                                                               : TALLY_CALL;
        pass(counter, find_tally(counter, (struct tally_key){kind, calling - 1, step->row, 0}),
             entering, sum);
    }
    const uint32_t line_plus_one =
        find_line(counter, counter->sparse.walk.filtered->tree.nodes[step->node].frame, step->row);
    if (line_plus_one) {
        const uint32_t part = key_of(counter, line_plus_one - 1)->parent;
        pass(counter, line_plus_one - 1, entering, sum);
        pass(counter, key_of(counter, part)->parent, entering, sum);
    }
    return line_plus_one;
}

static void walk_segment(struct counter *counter, const struct segment *segment) {
    struct walk *walk = &counter->sparse.walk;
    id_vector *innermost = &counter->innermost;
    sparse_walk_restart(&counter->sparse);
    for (uint32_t entry = segment->first; entry <= segment->end; entry++) {
        const uint32_t node = walk_target(walk, segment, entry);
        const int64_t sum = walk->filtered->sums[entry];
        for (struct walk_step step; walk_leave(walk, node, &step);) {
            innermost->count--;
            visit(counter, &step, VECTOR_LAST(*innermost), false, sum);
        }
        if (node == WALK_END)
            break;
        for (size_t i = sparse_walk_enter(&counter->sparse, node); i < walk->path.count; i++) {
            const uint32_t line =
                visit(counter, &walk->path.items[i], innermost->items[i], true, sum);
            VECTOR_PUSH(*innermost, line);
        }
        if (VECTOR_LAST(*innermost))
            counter->tallies.items[VECTOR_LAST(*innermost) - 1].self +=
                filtered_run_value(walk->filtered, entry);
    }
}

static void add_to_total(struct counter *counter, uint32_t tally, int64_t value) {
    counter->tallies.items[tally].total = call_sum(counter->tallies.items[tally].total, value);
}

static void add_recorded_call(struct counter *counter, const struct recorded_call *call) {
    const struct filtered_run *filtered = counter->sparse.walk.filtered;
    const uint32_t frame = call->site ? call->site : call->callee;
    const uint32_t line_plus_one = find_line(counter, frame, filtered->frame_rows[frame]);
    if (!line_plus_one)
        return;
    const uint32_t line = line_plus_one - 1;
    const uint32_t part = key_of(counter, line)->parent;
    const int64_t value = filtered_run_call_value(filtered, call);
    counter->tallies.items[part].has_estimates |= call->is_estimate;
    if (!call->site) {
        add_to_total(counter, key_of(counter, part)->parent, value);
        return;
    }
    add_to_total(counter, line, value);
    add_to_total(counter,
                 find_tally(counter, (struct tally_key){TALLY_CALL, line,
                                                        filtered->frame_rows[call->callee], 0}),
                 value);
}

static void add_recorded(struct counter *counter) {
    const struct filtered_run *filtered = counter->sparse.walk.filtered;
    for (uint32_t entry = 0; entry < filtered->count; entry++) {
        const uint32_t frame = filtered->tree.nodes[filtered->entries[entry].key].frame;
        const int64_t value = filtered_run_value(filtered, entry);
        const uint32_t line_plus_one =
            value ? find_line(counter, frame, filtered->frame_rows[frame]) : 0;
        if (!line_plus_one)
            continue;
        counter->tallies.items[line_plus_one - 1].self += value;
        add_to_total(counter, line_plus_one - 1, value);
    }
    for (size_t i = 0; i < filtered->profile->calls.count; i++)
        if (filtered->profile->calls.items[i].type == filtered->measure.type)
            add_recorded_call(counter, &filtered->profile->calls.items[i]);
    counter->has_recorded_calls = true;
}

static void walk_run(struct counter *counter, const struct filtered_run *filtered, uint32_t group) {
    counter->sparse.walk.filtered = filtered;
    counter->line_plus_one =
        allocate_zeroed(filtered_run_frame_count(filtered), sizeof *counter->line_plus_one);
    counter->sparse.wanted = counter->listing_plus_one;
    if (filtered->uses_recorded_calls)
        add_recorded(counter);
    size_t count = 0;
    const struct segment *segments = filtered_run_segments(filtered, group, &count);
    for (size_t i = 0; !filtered->uses_recorded_calls && i < count; i++)
        walk_segment(counter, &segments[i]);
    free(counter->line_plus_one);
}

static void name_part(const struct functions *functions, const struct tally *tally,
                      struct listing_part *part) {
    if (!tally->seen)
        return;
    part->is_own = functions->all.items[tally->seen->function].origin == ORIGIN_OWN;
    if (!tally->is_mixed) {
        part->function = tally->seen->function;
        part->name = intern_span(&functions->sightings.stems, tally->seen->stem);
    }
}

/* A tally's parent was made before it, and so has been handed out already. */
static void hand_out(struct counter *counter, const struct functions *functions, uint32_t id,
                     struct listing *listings) {
    const struct tally_key *key = key_of(counter, id);
    struct tally *tally = &counter->tallies.items[id];
    if (key->kind == TALLY_FUNCTION) {
        tally->listing = key->which;
        tally->side = key->parent;
        listings[tally->listing].total[tally->side] = tally->total;
        return;
    }
    const struct tally *parent = &counter->tallies.items[key->parent];
    const enum side side = parent->side;
    struct listing *listing = &listings[parent->listing];
    tally->listing = parent->listing;
    tally->side = side;
    if (counter->has_recorded_calls) /* those of a recursion overlap */
        tally->total = MIN(tally->total, listing->total[side]);
    if (key->kind == TALLY_PART) {
        tally->part = (uint32_t)listing->parts.count;
        VECTOR_PUSH(listing->parts,
                    (struct listing_part){.recorded_path = counter->paths.items[key->which],
                                          .start_line = key->start_line,
                                          .name = SPAN(""),
                                          .shown = side});
        name_part(functions, tally, &VECTOR_LAST(listing->parts));
        VECTOR_LAST(listing->parts).has_side[side] = true;
        if (tally->has_estimates)
            VECTOR_LAST(listing->parts).caution =
                string_copy("the totals of calls that lead back to this function are estimates");
        return;
    }
    struct listing_part *part = &listing->parts.items[parent->part];
    if (key->kind == TALLY_LINE) {
        tally->part = parent->part;
        tally->line = (uint32_t)part->lines.count;
        VECTOR_PUSH(part->lines, (struct listing_line){.number = (int32_t)key->which});
        VECTOR_LAST(part->lines).self[side] = tally->self;
        VECTOR_LAST(part->lines).total[side] = tally->total;
        listing->self[side] += tally->self;
    } else if (tally->total) {
        struct line_callee callee = {key->which, key->kind == TALLY_INLINED_CALL, {0}};
        callee.total[side] = tally->total;
        VECTOR_PUSH(part->lines.items[parent->line].callees, callee);
    }
}

/* Folding merges frames of one name whatever their lines. Rows and groups keep their ids. */
static const struct analysis *unfold(const struct analysis *analysis) {
    struct query query = analysis->query;
    struct error cannot_happen; /* the query held once already */
    query.fold_recursion = false;
    return analysis_new_reusing(&analysis->run_set, &query, analysis->names, &cannot_happen);
}

void line_costs_find(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                     size_t count, struct listing *listings) {
    const struct analysis *unfolded = analysis->query.fold_recursion ? unfold(analysis) : NULL;
    if (unfolded)
        analysis = unfolded;
    struct counter counter = {.listing_plus_one =
                                  allocate_zeroed(rows_count(&analysis->rows), sizeof(uint32_t))};
    for (uint32_t i = 0; i < count; i++) {
        listings[i] = (struct listing){.row = rows[i]};
        if (rows[i] != ROW_ALL)
            counter.listing_plus_one[rows[i]] = i + 1;
    }
    VECTOR_PUSH(counter.innermost, 0);
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        walk_run(&counter, &analysis->filtered_runs.items[i], group);
    for (uint32_t i = 0; i < counter.tallies.count; i++)
        hand_out(&counter, analysis->functions, i, listings);
    VECTOR_RELEASE(counter.innermost);
    VECTOR_RELEASE(counter.sparse.walk.path);
    VECTOR_RELEASE(counter.paths);
    VECTOR_RELEASE(counter.tallies);
    intern_release(&counter.path_ids);
    intern_release(&counter.keys);
    free(counter.listing_plus_one);
    analysis_free(unfolded);
}
