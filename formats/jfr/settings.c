#include "formats/jfr/settings.h"

#include "base/timestamp.h"
#include "base/units.h"

/* What async-profiler uses where it records an interval of 0. */
#define DEFAULT_CPU_NS (10 * NANOSECONDS_PER_MILLISECOND)
#define DEFAULT_WALL_NS (50 * NANOSECONDS_PER_MILLISECOND)

/* async-profiler's options, which only make sense together. */
struct agent_options {
    bool has_interval, has_wall;
    int64_t interval, wall;
};

struct jfr_limits {
    int64_t threshold_ns;
    uint32_t throttle; /* a string of the profile, such as "100/s" */
};

/* "20 ms" from the JDK, plain nanoseconds from async-profiler; 0 for anything else. */
static int64_t parse_period(struct span text) {
    struct decimal plain;
    int64_t period_ns = 0;
    if (decimal_parse(text, &plain) == DECIMAL_EXACT && !plain.places)
        period_ns = plain.digits;
    else if (!quantity_parse_as(text, UNIT_TIME, &period_ns))
        return 0;
    return MAX(period_ns, 0);
}

static void set_event(struct jfr_settings *settings, struct span event, struct builder *builder) {
    static const char *const clocks[] = {"", "cpu", "cpu-clock", "itimer", "ctimer", "wall"};
    *settings = (struct jfr_settings){.executions_are_wall = span_is(event, "wall"),
                                      .counts_other_event = true,
                                      .limited = settings->limited,
                                      .limits = settings->limits};
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        settings->counts_other_event &= !span_is(event, clocks[i]);
    if (settings->counts_other_event)
        builder_note(builder, NOTE_INFO, "async-profiler sampled the event %.*s",
                     SPAN_QUOTE(event));
}

static void apply(struct jfr_settings *settings, struct agent_options *options, struct span subject,
                  struct span name, struct span value) {
    const bool is_execution = span_is(subject, "jdk.ExecutionSample");
    if (is_execution && span_is(name, "period")) {
        settings->execution_ns = parse_period(value);
    } else if (span_is(subject, "jdk.NativeMethodSample") && span_is(name, "period")) {
        settings->native_ns = parse_period(value);
    } else if (is_execution && span_is(name, "interval")) {
        options->has_interval = true;
        options->interval = parse_period(value);
    } else if (is_execution && span_is(name, "wall")) {
        options->has_wall = true;
        options->wall = parse_period(value);
    }
}

static struct jfr_limits *limits_of(struct jfr_settings *settings, struct span event) {
    const uint32_t index = intern(&settings->limited, event.data, event.length);
    if (index == settings->limits.count)
        VECTOR_PUSH(settings->limits, (struct jfr_limits){0});
    return &settings->limits.items[index];
}

static void apply_options(struct jfr_settings *settings, const struct agent_options *options) {
    if (options->has_interval && !settings->counts_other_event)
        settings->execution_ns = options->interval ? options->interval : DEFAULT_CPU_NS;
    if (options->has_wall)
        settings->wall_ns = options->wall ? options->wall : DEFAULT_WALL_NS;
    else if (options->has_interval && settings->executions_are_wall)
        settings->wall_ns = options->interval ? options->interval : DEFAULT_WALL_NS;
}

void jfr_settings_update(struct jfr_settings *settings, const struct jfr_chunk *chunk,
                         struct builder *builder) {
    const struct jfr_values *values = &chunk->values;
    const struct jfr_type *type = jfr_type_named(&values->metadata, "jdk.ActiveSetting");
    struct agent_options options = {0};
    struct buffer name = {0};
    struct buffer value = {0};
    for (struct jfr_event event = {0}; type && jfr_next_event(chunk, &event);) {
        if (event.type_id != type->id)
            continue;
        const struct jfr_value setting = {.type = type, .at = event.body.at};
        const struct jfr_type *subject = jfr_type_of_id(
            &values->metadata, (uint64_t)jfr_integer(values, jfr_get(values, setting, "id")));
        buffer_clear(&name);
        buffer_clear(&value);
        jfr_add_text(values, jfr_get(values, setting, "name"), &name);
        jfr_add_text(values, jfr_get(values, setting, "value"), &value);
        if (span_is(buffer_span(&name), "event"))
            set_event(settings, buffer_span(&value), builder);
        else if (subject && span_is(buffer_span(&name), "threshold"))
            limits_of(settings, subject->name)->threshold_ns = parse_period(buffer_span(&value));
        else if (subject && span_is(buffer_span(&name), "throttle"))
            limits_of(settings, subject->name)->throttle =
                span_is(buffer_span(&value), "off")
                    ? 0
                    : builder_add_string(builder, buffer_span(&value));
        else if (subject)
            apply(settings, &options, subject->name, buffer_span(&name), buffer_span(&value));
    }
    apply_options(settings, &options);
    buffer_release(&name);
    buffer_release(&value);
}

void jfr_settings_note_limits(const struct jfr_settings *settings, struct span event,
                              struct builder *builder) {
    const uint32_t index = intern_find(&settings->limited, event.data, event.length);
    if (index == INTERN_NONE)
        return;
    const struct jfr_limits limits = settings->limits.items[index];
    if (limits.threshold_ns)
        builder_note(builder, NOTE_INFO, "%.*s events shorter than %s were not recorded",
                     SPAN_QUOTE(event),
                     quantity_format((double)limits.threshold_ns, "nanoseconds").text);
    if (limits.throttle)
        builder_note(builder, NOTE_INFO, "%.*s events beyond about %s were not recorded",
                     SPAN_QUOTE(event), builder_text(builder, limits.throttle));
}

void jfr_settings_release(struct jfr_settings *settings) {
    intern_release(&settings->limited);
    VECTOR_RELEASE(settings->limits);
}
