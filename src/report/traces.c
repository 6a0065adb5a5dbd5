#include "report/traces.h"

#include "query/filter/label_filter.h"
#include "query/results/stacks.h"
#include "report/records.h"

struct traces {
    const struct report *report;
    const struct profile *profile;
    struct whole_stacks stacks;
    VECTOR(struct span) names; /* of the stack in hand, leaf first */
    struct buffer labels;
};

static void describe(struct traces *traces, const struct whole_stack *stack) {
    const struct rows *rows = &traces->report->analysis->rows;
    const struct stack_step *steps = traces->stacks.steps.items;
    const struct label_set set = profile_labels(traces->profile, stack->labels);
    traces->names.count = 0;
    for (uint32_t step = stack->leaf; step; step = steps[step].caller)
        VECTOR_PUSH(traces->names, rows_get(rows, steps[step].row)->name);
    if (!stack->leaf)
        VECTOR_PUSH(traces->names, rows_get(rows, ROW_NO_STACK)->name);
    buffer_clear(&traces->labels);
    for (size_t i = 0; i < set.count; i++) {
        struct short_text storage;
        buffer_separate(&traces->labels, ", ");
        buffer_add(&traces->labels, profile_string(traces->profile, set.items[i].key));
        buffer_add_byte(&traces->labels, '=');
        buffer_add(&traces->labels, label_value(traces->profile, &set.items[i], &storage));
    }
}

static void print_stack(const struct traces *traces, int64_t value) {
    const struct report *report = traces->report;
    for (size_t i = 0; i < traces->names.count; i++) {
        fprintf(report->out, "%9s %6s  ", i ? "" : report_value(report, value).text,
                i ? "" : report_share(report, value).text);
        report_print_name(report, traces->names.items[i], "");
    }
    if (traces->labels.length) {
        fprintf(report->out, "%16s  ", "labels:");
        report_print_name(report, buffer_span(&traces->labels), "");
    }
    putc('\n', report->out);
}

static void write_row(const struct traces *traces, int64_t value, struct records *records) {
    struct buffer stack = {0};
    for (size_t i = traces->names.count; i--;) {
        buffer_separate(&stack, ";");
        buffer_add(&stack, traces->names.items[i]);
    }
    records_decimal(records, analysis_decimal(traces->report->analysis, value));
    records_text(records, buffer_span(&stack));
    records_text(records, buffer_span(&traces->labels));
    buffer_release(&stack);
}

static void write_object(const struct traces *traces, const struct whole_stack *stack,
                         struct json_writer *json) {
    const struct label_set set = profile_labels(traces->profile, stack->labels);
    json_open_object(json, NULL);
    json_write_decimal(json, "value", analysis_decimal(traces->report->analysis, stack->value));
    json_open_array(json, "stack");
    for (size_t i = traces->names.count; i--;)
        json_write_span(json, NULL, traces->names.items[i]);
    json_close_array(json);
    json_open_array(json, "labels");
    for (size_t i = 0; i < set.count; i++) {
        struct short_text storage;
        json_open_object(json, NULL);
        json_write_span(json, "key", profile_string(traces->profile, set.items[i].key));
        json_write_span(json, "value", label_value(traces->profile, &set.items[i], &storage));
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

void report_traces(const struct report *report) {
    static const char *const keys[] = {"value", "stack", "labels"};
    struct traces traces = {report, report->analysis->filtered_runs.items[0].profile,
                            .stacks = whole_stacks_find(report->analysis)};
    const size_t count = MIN(traces.stacks.all.count, report->limit);
    struct json_writer json;
    struct records records = {0};
    if (report->format == REPORT_JSON) {
        report_open_json(report, &json);
        json_open_array(&json, "rows");
    } else if (report->format == REPORT_TSV) {
        records = records_begin(report->out, NULL, "rows", keys, COUNT_OF(keys));
    } else {
        report_print_heading(report);
    }
    for (size_t i = 0; i < count && !ferror(report->out); i++) {
        const struct whole_stack *stack = &traces.stacks.all.items[i];
        describe(&traces, stack);
        if (report->format == REPORT_JSON)
            write_object(&traces, stack, &json);
        else if (report->format == REPORT_TSV)
            write_row(&traces, stack->value, &records);
        else
            print_stack(&traces, stack->value);
    }
    if (report->format == REPORT_TEXT && count < traces.stacks.all.count)
        fprintf(report->out, "(%zu more stacks; -n 0 shows all)\n",
                traces.stacks.all.count - count);
    if (report->format == REPORT_JSON) {
        json_close_array(&json);
        json_close_object(&json);
    }
    records_end(&records);
    whole_stacks_release(&traces.stacks);
    VECTOR_RELEASE(traces.names);
    buffer_release(&traces.labels);
}
