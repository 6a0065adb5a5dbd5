#include "report/info.h"

#include "model/series.h"
#include "model/type_kind.h"
#include "query/filter/label_filter.h"
#include "query/results/facts.h"
#include "query/results/health.h"
#include "report/records.h"

static void write_types(struct json_writer *json, const struct profile *profile) {
    static const char *const keys[] = {"name", "unit", "total", "default", "gauge", "kind"};
    struct records records = records_begin(json->out, json, "types", keys, COUNT_OF(keys));
    for (uint32_t i = 0; i < profile->types.count; i++) {
        const struct sample_type *type = &profile->types.items[i];
        records_text(&records, profile_string(profile, type->name));
        records_text(&records, profile_string(profile, type->unit));
        records_decimal(&records, (struct decimal){type->total, type->places});
        records_bool(&records, i == profile_default_type(profile));
        records_bool(&records, type->is_gauge);
        records_text(&records, span_of(type_kind_names[type_kind_of(profile, i)]));
    }
    records_end(&records);
}

static void write_health(struct json_writer *json, const struct filtered_run *filtered) {
    static const char *const keys[] = {"path", "total", "flat"};
    const unsigned places = filtered->profile->types.items[filtered->measure.type].places;
    struct health health = health_new(filtered);
    json_open_object(json, "health");
    json_write_decimal(json, "cut", (struct decimal){health.cut, places});
    json_write_integer(json, "depth_cap", health.depth_cap);
    json_write_decimal(json, "unsymbolized", (struct decimal){health.unsymbolized, places});
    json_write_decimal(json, "nameless", (struct decimal){health.nameless, places});
    json_write_decimal(json, "shallow", (struct decimal){health.shallow, places});
    json_write_decimal(json, "empty", (struct decimal){health.empty, places});
    json_write_integer(json, "skipped_lines", (int64_t)filtered->profile->meta.skipped_lines);
    struct records records =
        records_begin(json->out, json, "missing_binaries", keys, COUNT_OF(keys));
    for (size_t i = 0; i < health.missing.count; i++) {
        records_text(&records, health.missing.items[i].path);
        records_decimal(&records, (struct decimal){health.missing.items[i].weight, places});
        records_decimal(&records, (struct decimal){health.missing.items[i].self, places});
    }
    records_end(&records);
    json_close_object(json);
    health_release(&health);
}

static void write_notes(struct json_writer *json, const char *key, const struct profile *profile,
                        enum note_kind kind) {
    json_open_array(json, key);
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == kind)
            json_write_span(json, NULL, profile_string(profile, profile->notes.items[i].text));
    json_close_array(json);
}

static void write_json(const struct report *report) {
    const struct filtered_run *filtered = &report->analysis->filtered_runs.items[0];
    const struct profile *profile = filtered->profile;
    struct json_writer json;
    report_open_json(report, &json);
    json_write_span(&json, "name", profile_string(profile, profile->meta.name));
    json_write_span(&json, "format", profile_string(profile, profile->meta.format));
    json_write_integer(&json, "time_ns", profile->meta.start_ns);
    json_write_integer(&json, "duration_ns", profile->meta.duration_ns);
    json_write_integer(&json, "period", profile->meta.period);
    json_write_span(&json, "period_unit", profile_string(profile, profile->meta.period_unit));
    json_write_integer(&json, "snapshots", (int64_t)profile->snapshots.count);
    json_write_integer(&json, "restarts", (int64_t)series_count_restarts(profile));
    write_types(&json, profile);
    struct intern_table keys = {0};
    label_keys_collect(profile, &keys);
    json_open_array(&json, "labels");
    for (uint32_t i = 0; i < intern_count(&keys); i++)
        json_write_span(&json, NULL, intern_span(&keys, i));
    json_close_array(&json);
    intern_release(&keys);
    write_health(&json, filtered);
    write_notes(&json, "warnings", profile, NOTE_WARNING);
    write_notes(&json, "notes", profile, NOTE_INFO);
    write_notes(&json, "comments", profile, NOTE_COMMENT);
    json_close_object(&json);
}

void report_info(const struct report *report) {
    static const char *const keys[] = {"topic", "text"};
    if (report->format == REPORT_JSON) {
        write_json(report);
        return;
    }
    fact_vector facts = facts_new(report->analysis);
    struct records records = {0};
    if (report->format == REPORT_TSV)
        records = records_begin(report->out, NULL, NULL, keys, COUNT_OF(keys));
    for (size_t i = 0; i < facts.count; i++) {
        const struct fact *fact = &facts.items[i];
        if (report->format == REPORT_TSV) {
            records_text(&records, span_of(fact->topic));
            records_text(&records, span_of(fact->text));
        } else {
            fprintf(report->out, "%-10s",
                    i && strcmp(fact->topic, fact[-1].topic) == 0 ? "" : fact->topic);
            report_print_name(report, span_of(fact->text), "");
        }
    }
    records_end(&records);
    facts_release(&facts);
}
