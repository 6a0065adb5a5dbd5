/* One profile of a speedscope file, from stacks and numbers to samples. Profiles of one family of
 * units share a sample type, which takes the finest of their units. */
#include "base/units.h"
#include "formats/speedscope/speedscope.h"

#include <inttypes.h>

/* A number in billionths of its unit, which holds any decimal and any sum of them. */
__extension__ typedef __int128 fine;
#define BILLION INT64_C(1000000000)

struct adding {
    struct reader *reader;
    uint32_t type, counter; /* `counter` is NO_TYPE unless entries are counted */
    uint32_t labels;
    int64_t factor;  /* from the part's unit to the type's */
    int64_t grain;   /* values are rounded to multiples of this many billionths */
    int64_t unit_ns; /* 0 unless samples have times */
};

static fine to_fine(struct decimal number) {
    return (fine)number.digits * power_of_ten(DECIMAL_MAX_PLACES - number.places);
}

static fine take_number(struct speedscope_part *part) {
    const int64_t digits = spool_take(&part->numbers);
    const unsigned places = (unsigned)spool_take(&part->numbers);
    return to_fine((struct decimal){digits, MIN(places, DECIMAL_MAX_PLACES)});
}

static bool fits(fine number) {
    return number >= -INT64_MAX && number <= INT64_MAX;
}

/* NO_TIME if the part has no times, or this one is centuries away. */
static int64_t to_ns(const struct adding *adding, fine time) {
    if (!adding->unit_ns || !fits(time / BILLION))
        return NO_TIME;
    const fine time_ns =
        time / BILLION * adding->unit_ns + time % BILLION * adding->unit_ns / BILLION;
    return fits(time_ns * 2) ? (int64_t)time_ns : NO_TIME;
}

static bool to_value(const struct adding *adding, fine weight, struct decimal *value) {
    if (weight % adding->grain) {
        builder_note(adding->reader->builder, NOTE_INFO, "times were rounded to picoseconds");
        weight += (weight < 0 ? -adding->grain : adding->grain) / 2;
        weight -= weight % adding->grain;
    }
    const bool overflows = __builtin_mul_overflow(weight, (fine)adding->factor, &weight);
    unsigned places = 0;
    for (int64_t rest = (int64_t)(weight % BILLION); rest; rest = rest * 10 % BILLION)
        places++;
    weight /= power_of_ten(DECIMAL_MAX_PLACES - places);
    *value = (struct decimal){(int64_t)weight, places};
    return (!overflows && fits(weight)) ||
           error_set(adding->reader->error, "overflow: a weight does not fit 64 bits");
}

static bool add_sample(const struct adding *adding, uint32_t stack, fine time, fine weight) {
    struct builder *builder = adding->reader->builder;
    struct decimal value;
    if (!to_value(adding, weight, &value) ||
        !builder_add_value(builder, stack, adding->labels, to_ns(adding, time), adding->type, value,
                           adding->reader->error))
        return false;
    /* The count belongs in the sample just added, not in one of its own. */
    if (adding->counter != NO_TYPE)
        builder_count_last_sample(builder, adding->counter);
    return true;
}

static bool add_sampled(struct speedscope *file, struct speedscope_part *part,
                        const struct adding *adding) {
    if (part->stacks.count * 2 != part->numbers.count)
        return error_set(file->reader->error,
                         "there are %" PRIu64 " samples but %" PRIu64 " weights",
                         part->stacks.count, part->numbers.count / 2);
    const bool has_times = part->saved_type && part->saved_times.count;
    if (has_times && part->saved_times.count != part->stacks.count)
        return error_set(file->reader->error, "there are %" PRIu64 " samples but %" PRIu64 " times",
                         part->stacks.count, part->saved_times.count);
    fine time = to_fine(part->start);
    fine previous = 0;
    for (uint64_t i = 0; i < part->stacks.count; i++) {
        const fine weight = take_number(part);
        if (has_times)
            time = (fine)spool_take(&part->saved_times) * BILLION;
        if (!add_sample(adding, (uint32_t)spool_take(&part->stacks), time, weight))
            return false;
        file->has_uneven_weights |= i && weight != previous;
        time += MAX(weight, 0);
        previous = weight;
    }
    if (adding->unit_ns && part->stacks.count && !has_times)
        builder_note(file->reader->builder, NOTE_INFO,
                     "the times of samples are their weights laid end to end");
    return true;
}

static bool add_evented(struct speedscope *file, struct speedscope_part *part,
                        const struct adding *adding) {
    uint32_t stack = 0;
    fine since = 0;
    file->has_uneven_weights = true;
    builder_set_timing(file->reader->builder, adding->type,
                       adding->unit_ns ? TIMING_LENGTH : TIMING_SAMPLED);
    for (uint64_t i = 0; i < part->stacks.count; i++) {
        const fine at = take_number(part);
        if (i && at < since)
            return error_set(file->reader->error,
                             "event %" PRIu64 " is earlier than the one before it", i + 1);
        if (stack && at > since && !add_sample(adding, stack, since, at - since))
            return false;
        stack = (uint32_t)spool_take(&part->stacks);
        since = at;
    }
    if (!stack)
        return true;
    if (file->reader->options->strict)
        return error_set(file->reader->error, "some frames are never closed");
    builder_note(file->reader->builder, NOTE_WARNING,
                 "some frames are never closed; they are taken to last until their profile ends");
    const fine end = to_fine(part->end);
    return !part->has_end || end <= since || add_sample(adding, stack, since, end - since);
}

/* Gives up decimal places before it multiplies, so that the total stays as small as it can. */
static bool refine_unit(struct reader *reader, uint32_t index, struct unit from, struct unit to) {
    unsigned places = builder_type(reader->builder, index)->places;
    int64_t factor = from.size / to.size;
    for (; places && factor % 10 == 0; factor /= 10)
        places--;
    builder_set_places(reader->builder, index, places);
    builder_set_unit(reader->builder, index, to.name);
    return builder_multiply_type(reader->builder, index, factor, reader->error);
}

static bool find_type(struct adding *adding, const char *name, const char *unit_name) {
    struct builder *builder = adding->reader->builder;
    const struct unit unit = unit_lookup(span_of(unit_name));
    adding->type = profile_find_type(builder_profile(builder), name);
    if (adding->type == NO_TYPE) {
        if (builder_profile(builder)->types.count >= LIMIT_SAMPLE_TYPES)
            return error_set(adding->reader->error,
                             "there are more sample types than the limit of %d",
                             LIMIT_SAMPLE_TYPES);
        adding->type = builder_add_type(builder, name, unit_name);
        if (!builder_metadata(builder)->default_type)
            builder_metadata(builder)->default_type = builder_type(builder, adding->type)->name;
    }
    const struct span known_name =
        builder_string(builder, builder_type(builder, adding->type)->unit);
    const struct unit known = unit_lookup(known_name);
    if (span_is(known_name, unit_name))
        return true;
    if (unit.family == UNIT_UNKNOWN || unit.family != known.family)
        return error_set(adding->reader->error, "%s is in \"%s\" here, but was in \"%s\"", name,
                         unit_name, known_name.data);
    adding->factor = MAX(unit.size / known.size, 1);
    return unit.size >= known.size || refine_unit(adding->reader, adding->type, known, unit);
}

/* For a profile that we did not write: its entries are single samples, in order of time. */
static bool describe_foreign(struct speedscope *file, struct adding *adding,
                             const struct speedscope_part *part) {
    struct builder *builder = adding->reader->builder;
    const struct span given = builder_string(builder, part->unit);
    const struct unit unit = unit_lookup(given);
    const bool is_plain = !given.length || span_is(given, "none") || span_is(given, "samples") ||
                          unit.family == UNIT_COUNT;
    if (!part->is_evented && part->stacks.count) {
        if (file->counter == NO_TYPE)
            file->counter = builder_add_type(builder, "samples", "count");
        adding->counter = file->counter;
    }
    if (part->name) {
        struct label label =
            builder_text_label(builder, "profile", builder_string(builder, part->name));
        adding->labels = builder_add_labels(builder, &label, 1);
    }
    if (is_plain)
        return find_type(adding, "weight", "");
    if (unit.family == UNIT_UNKNOWN)
        return find_type(adding, given.data, given.data);
    if (unit.family == UNIT_MEMORY)
        return find_type(adding, "bytes", unit.name);
    /* Digits below a picosecond are the noise of binary fractions, and would use up the 64 bits. */
    adding->grain = MAX(1000000 / unit.size, 1);
    adding->unit_ns = unit.size;
    const int64_t duration_ns = to_ns(adding, to_fine(part->end) - to_fine(part->start));
    builder_metadata(builder)->duration_ns =
        MAX(builder_metadata(builder)->duration_ns, duration_ns);
    return find_type(adding, "time", unit.name);
}

static bool describe_saved(struct adding *adding, const struct speedscope_part *part) {
    struct builder *builder = adding->reader->builder;
    if (part->saved_thread) {
        struct label label =
            builder_text_label(builder, "thread", builder_string(builder, part->saved_thread));
        adding->labels = builder_add_labels(builder, &label, 1);
    }
    adding->unit_ns = part->saved_times.count && !part->is_evented;
    return find_type(adding, builder_text(builder, part->saved_type),
                     builder_text(builder, part->saved_unit));
}

bool speedscope_add_part(struct speedscope *file, struct speedscope_part *part) {
    struct adding adding = {.reader = file->reader, .counter = NO_TYPE, .factor = 1, .grain = 1};
    if (!(part->saved_type ? describe_saved(&adding, part) : describe_foreign(file, &adding, part)))
        return false;
    return part->is_evented ? add_evented(file, part, &adding) : add_sampled(file, part, &adding);
}
