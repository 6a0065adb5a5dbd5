#include "report/check.h"

#include "base/text.h"
#include "base/units.h"

/* Longer stacks lose their middle, except in JSON. */
enum { ROOT_FRAMES_SHOWN = 4, LEAF_FRAMES_SHOWN = 20 };

static void add_title(const struct assertion *assertion, struct buffer *out) {
    buffer_printf(out, "%s%s%s", assertion->type, *assertion->type ? " " : "",
                  assertion_kind_name(assertion->kind));
    if (*assertion->pattern)
        buffer_printf(out, " %s", assertion->pattern);
    if (*assertion->labels)
        buffer_printf(out, " [%s]", assertion->labels);
}

static void add_frames(const string_vector *frames, struct buffer *out) {
    if (!frames->count)
        buffer_add_text(out, "[no stack]");
    for (size_t i = 0; i < frames->count; i++) {
        if (i == ROOT_FRAMES_SHOWN && frames->count > i + 1 + LEAF_FRAMES_SHOWN) {
            buffer_printf(out, ";[%zu more]", frames->count - i - LEAF_FRAMES_SHOWN);
            i = frames->count - LEAF_FRAMES_SHOWN;
        }
        buffer_printf(out, "%s%s", i ? ";" : "", frames->items[i]);
    }
}

/* The lines that explain a failure. */
static string_vector explain(const struct check_result *result) {
    const struct evidence *evidence = &result->evidence;
    string_vector lines = {0};
    VECTOR_PUSH(lines, string_format("expected  %s", result->assertion.expected));
    VECTOR_PUSH(lines, string_format("actual    %s", result->assertion.actual));
    if (evidence->stacks.count)
        VECTOR_PUSH(lines, string_format(
                               "%s%s (%zu of %zu):",
                               evidence->kind == EVIDENCE_MATCHING ? "" : "nothing matches; ",
                               evidence_title(evidence), evidence->stacks.count, evidence->count));
    for (size_t i = 0; i < evidence->stacks.count; i++) {
        const struct evidence_stack *stack = &evidence->stacks.items[i];
        struct buffer line = {0};
        buffer_printf(
            &line, "%9s  ",
            quantity_format(decimal_to_double(stack->weight), result->assertion.unit).text);
        add_frames(&stack->frames, &line);
        if (*stack->labels)
            buffer_printf(&line, " [%s]", stack->labels);
        VECTOR_PUSH(lines, buffer_detach(&line));
    }
    return lines;
}

static void print_line(FILE *out, const char *indent, const char *text) {
    fputs(indent, out);
    text_print_safe(out, span_of(text));
    putc('\n', out);
}

static void print_result(const struct check_result *result, FILE *out) {
    static const char *const marks[] = {[CHECK_PASSED] = "  ok       ",
                                        [CHECK_FAILED] = "  FAIL     ",
                                        [CHECK_ALLOWED] = "  allowed  "};
    struct buffer title = {0};
    add_title(&result->assertion, &title);
    if (result->status == CHECK_PASSED)
        buffer_printf(&title, ": %s", result->assertion.actual);
    print_line(out, marks[result->status], buffer_text(&title));
    buffer_release(&title);
    if (result->status == CHECK_PASSED)
        return;
    string_vector lines = explain(result);
    for (size_t i = 0; i < lines.count; i++)
        print_line(out, "           ", lines.items[i]);
    string_vector_release(&lines);
}

static void print_text(const struct check_results *results, FILE *out) {
    for (size_t i = 0; i < results->all.count; i++) {
        const struct check_result *result = &results->all.items[i];
        if (!i || result->file != result[-1].file)
            print_line(out, i ? "\n" : "", result->file);
        print_result(result, out);
    }
    if (!results->expectations->groups.count)
        print_line(out, "The expectations are empty: ", results->expectations->note);
    fprintf(out, "\n%s: %zu passed, %zu failed", results->counts[CHECK_FAILED] ? "FAIL" : "PASS",
            results->counts[CHECK_PASSED], results->counts[CHECK_FAILED]);
    if (results->counts[CHECK_ALLOWED])
        fprintf(out, ", %zu allowed to fail on a first profile", results->counts[CHECK_ALLOWED]);
    fprintf(out, ", in %zu file%s\n", results->profile_count,
            results->profile_count == 1 ? "" : "s");
}

static void write_texts(struct json_writer *json, const char *key, const string_vector *texts) {
    json_open_array(json, key);
    for (size_t i = 0; i < texts->count; i++)
        json_write_text(json, NULL, texts->items[i]);
    json_close_array(json);
}

static void write_labels(struct json_writer *json, const struct expected_stack *stack) {
    json_open_array(json, "labels");
    for (size_t i = 0; stack && i < stack->labels.count; i++) {
        const struct expected_label *label = &stack->labels.items[i];
        json_open_object(json, NULL);
        json_write_text(json, "key", label->key);
        if (label->pattern)
            json_write_text(json, "values_regex", label->pattern);
        else
            write_texts(json, "values", &label->values);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_evidence(struct json_writer *json, const struct evidence *evidence) {
    static const char *const kinds[] = {[EVIDENCE_MATCHING] = "matching",
                                        [EVIDENCE_OTHER_LABELS] = "other_labels",
                                        [EVIDENCE_NEAREST] = "nearest"};
    json_write_text(json, "stacks_kind", evidence->stacks.count ? kinds[evidence->kind] : NULL);
    json_open_array(json, "stacks");
    for (size_t i = 0; i < evidence->stacks.count; i++) {
        json_open_object(json, NULL);
        write_texts(json, "frames", &evidence->stacks.items[i].frames);
        json_write_decimal(json, "value", evidence->stacks.items[i].weight);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_significance(struct json_writer *json, const struct check_result *result) {
    static const char *const statuses[] = {
        [CHECK_PASSED] = "passed", [CHECK_FAILED] = "failed", [CHECK_ALLOWED] = "allowed"};
    const struct assertion *assertion = &result->assertion;
    json_open_object(json, NULL);
    json_write_text(json, "file", result->file);
    json_write_text(json, "status", statuses[result->status]);
    json_write_text(json, "kind", assertion_kind_name(assertion->kind));
    json_write_text(json, "type", assertion->group ? assertion->type : NULL);
    json_write_text(json, "pattern", assertion->stack ? assertion->pattern : NULL);
    write_labels(json, assertion->stack);
    if (assertion->kind <= ASSERT_SUM) {
        json_write_double(json, "expected", assertion->target);
        json_write_decimal(json, "actual", assertion->measured);
        json_write_integer(json, "margin", assertion->margin);
        json_write_double(json, "error", assertion->error);
        json_write_decimal(json, "matched", assertion->matched);
        json_write_decimal(json, "total", assertion->total);
        json_write_text(json, "unit", assertion->unit);
    }
    char *message = string_format("expected %s, actual %s", assertion->expected, assertion->actual);
    json_write_text(json, "message", message);
    free(message);
    write_evidence(json, &result->evidence);
    json_close_object(json);
}

static void print_json(const struct check_results *results, FILE *out) {
    struct json_writer json = {.out = out};
    json_open_object(&json, NULL);
    json_write_text(&json, "test_name", results->expectations->name);
    json_write_bool(&json, "passed", !results->counts[CHECK_FAILED]);
    json_write_integer(&json, "files", (int64_t)results->profile_count);
    json_write_integer(&json, "failures", (int64_t)results->counts[CHECK_FAILED]);
    json_open_array(&json, "assertions");
    for (size_t i = 0; i < results->all.count; i++)
        write_significance(&json, &results->all.items[i]);
    json_close_array(&json);
    json_close_object(&json);
}

static void print_xml(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    text_print_xml(out, span_of(text));
    fputs(after, out);
}

static void print_test_case(const struct check_result *result, FILE *out) {
    struct buffer title = {0};
    add_title(&result->assertion, &title);
    print_xml(out, "    <testcase classname=\"", result->file, "\"");
    print_xml(out, " name=\"", buffer_text(&title), result->status ? "\">\n" : "\"/>\n");
    buffer_release(&title);
    if (result->status == CHECK_PASSED)
        return;
    const char *element = result->status == CHECK_FAILED ? "failure" : "skipped";
    fprintf(out, "      <%s message=\"", element);
    print_xml(out, "expected ", result->assertion.expected, "");
    print_xml(out, ", actual ", result->assertion.actual, "\">");
    string_vector lines = explain(result);
    for (size_t i = 0; i < lines.count; i++)
        print_xml(out, "", lines.items[i], "\n");
    string_vector_release(&lines);
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

static void print_junit(const struct check_results *results, FILE *out) {
    const char *name = results->expectations->name;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", out);
    print_xml(out, "  <testsuite name=\"", name ? name : "profview check", "\"");
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
            results->all.count, results->counts[CHECK_FAILED], results->counts[CHECK_ALLOWED]);
    for (size_t i = 0; i < results->all.count; i++)
        print_test_case(&results->all.items[i], out);
    fputs("  </testsuite>\n</testsuites>\n", out);
}

void report_check(const struct check_results *results, enum report_format format, FILE *out) {
    if (format == REPORT_JSON)
        print_json(results, out);
    else if (format == REPORT_JUNIT)
        print_junit(results, out);
    else
        print_text(results, out);
}

/* People prune and edit these, so each entry has a line of its own. */
static void print_entry(const struct expected_stack *stack, int64_t group_margin, FILE *out) {
    struct json_writer json = {.out = out, .depth = 3};
    json_open_object(&json, NULL);
    json_write_text(&json, "regular_expression", stack->pattern);
    if (stack->has_percent)
        json_write_integer(&json, "percent", stack->percent);
    if (stack->has_value)
        json_write_integer(&json, "value", stack->value);
    if (stack->margin != group_margin)
        json_write_integer(&json, "error_margin", stack->margin);
    if (stack->labels.count)
        write_labels(&json, stack);
    json_close_object(&json);
}

void report_captured(const struct expectations *expectations, FILE *out) {
    struct json_writer json = {.out = out};
    json_open_object(&json, NULL);
    json_write_text(&json, "test_name", expectations->name);
    json_write_bool(&json, "scale_by_duration", expectations->scale_by_duration);
    json_open_array(&json, "stacks");
    for (size_t i = 0; i < expectations->groups.count; i++) {
        const struct expected_group *group = &expectations->groups.items[i];
        json_open_object(&json, NULL);
        json_write_text(&json, "profile-type", group->type);
        json_write_integer(&json, "error-margin", group->margin);
        json_open_array(&json, "stack-content");
        for (size_t j = 0; j < group->stacks.count; j++) {
            fputs(j ? ",\n    " : "\n    ", out);
            print_entry(&group->stacks.items[j], group->margin, out);
        }
        fputs("\n  ", out);
        json_close_array(&json);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
}
