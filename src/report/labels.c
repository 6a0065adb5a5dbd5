#include "report/labels.h"

#include "query/results/label_totals.h"
#include "report/records.h"

static void print_value(const struct report *report, struct span text, int64_t total) {
    fprintf(report->out, "%9s %6s  ", report_value(report, total).text,
            report_share(report, total).text);
    report_print_name(report, text, "");
}

static void print_key(const struct report *report, const struct key_totals *key) {
    const label_total_vector *values = key_totals_shown(key);
    struct buffer text = {0};
    buffer_add(&text, key->key);
    buffer_printf(&text, ": %zu value%s, covering %s", key->values.count,
                  key->values.count == 1 ? "" : "s",
                  report_share(report, key->covered[SIDE_BASE]).text);
    report_print_name(report, buffer_span(&text),
                      report->is_relative ? " of what is kept" : " of all");
    for (size_t i = 0; i < MIN(values->count, report->limit); i++) {
        buffer_clear(&text);
        label_total_add_text(key, &values->items[i], &text);
        print_value(report, buffer_span(&text), values->items[i].total[SIDE_BASE]);
    }
    if (values->count > report->limit)
        fprintf(report->out, "%18s(%zu more; -n 0 shows all)\n", "", values->count - report->limit);
    if (key->without[SIDE_BASE])
        print_value(report, SPAN("(without this label)"), key->without[SIDE_BASE]);
    buffer_release(&text);
}

/* `value` is NULL for the samples without the key. TSV repeats the key on each row. */
static void write_value(const struct report *report, struct records *records,
                        const struct key_totals *key, const struct label_total *value) {
    if (!records->json)
        records_text(records, key->key);
    if (!value)
        records_null(records);
    else if (value->is_number)
        records_integer(records, value->number);
    else
        records_text(records, value->text);
    records_decimal(records, analysis_decimal(report->analysis,
                                              (value ? value->total : key->without)[SIDE_BASE]));
}

static void write_values(const struct report *report, struct records *records,
                         const struct key_totals *key) {
    for (size_t i = 0; i < MIN(key->values.count, report->limit); i++)
        write_value(report, records, key, &key->values.items[i]);
    if (key->without[SIDE_BASE])
        write_value(report, records, key, NULL);
}

static const char *const keys[] = {"key", "value", "total"};

static void write_json(const struct report *report, const struct label_totals *totals) {
    struct json_writer json;
    report_open_json(report, &json);
    json_open_array(&json, "keys");
    for (size_t i = 0; i < totals->keys.count; i++) {
        const struct key_totals *key = &totals->keys.items[i];
        json_open_object(&json, NULL);
        json_write_span(&json, "key", key->key);
        json_write_text(&json, "unit", key->unit);
        json_write_decimal(&json, "total",
                           analysis_decimal(report->analysis, key->covered[SIDE_BASE]));
        struct records records =
            records_begin(report->out, &json, "values", keys + 1, COUNT_OF(keys) - 1);
        write_values(report, &records, key);
        records_end(&records);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
}

void report_labels(const struct report *report) {
    struct label_totals totals = label_totals_new(report->analysis);
    if (report->format == REPORT_JSON) {
        write_json(report, &totals);
    } else if (report->format == REPORT_TSV) {
        struct records records = records_begin(report->out, NULL, NULL, keys, COUNT_OF(keys));
        for (size_t i = 0; i < totals.keys.count; i++)
            write_values(report, &records, &totals.keys.items[i]);
        records_end(&records);
    } else {
        report_print_heading(report);
        if (!totals.keys.count)
            fputs("No sample here has labels.\n", report->out);
        for (size_t i = 0; i < totals.keys.count; i++) {
            if (i)
                putc('\n', report->out);
            print_key(report, &totals.keys.items[i]);
        }
    }
    label_totals_release(&totals);
}
