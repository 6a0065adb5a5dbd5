#include "report/chart.h"

#include "base/text.h"
#include "base/units.h"
#include "query/chart/columns.h"
#include "report/records.h"

enum { LEAST_CUT_NAME_WIDTH = 7, MOST_ROWS = 200 };

struct printing {
    const struct report *report;
    const struct chart *chart;
    const struct short_names *short_names; /* NULL if names are raw */
    struct scale_of_time scale;
};

static void add_repeated(struct buffer *line, char byte, int count) {
    while (count-- > 0)
        buffer_add_byte(line, byte);
}

/* Appends nothing if it would not be readable. */
static void add_name(const struct printing *printing, uint32_t id, int room, struct buffer *out) {
    const struct row *row = rows_get(&printing->chart->analysis->rows, id);
    struct buffer safe = {0};
    struct buffer name = {0};
    if (printing->short_names && row->role == ROW_FRAME)
        short_names_add_fitted(printing->short_names, id,
                               (struct name_fit){(size_t)MAX(room, 1), "~", true}, &name);
    else
        buffer_add(&name, row->name);
    text_add_safe(&safe, buffer_span(&name));
    buffer_release(&name);
    if (room > 0 && text_width(buffer_span(&safe)) <= (size_t)room &&
        (room >= LEAST_CUT_NAME_WIDTH || !strchr(buffer_text(&safe), '~'))) {
        buffer_add(out, buffer_span(&safe));
    } else if (room >= LEAST_CUT_NAME_WIDTH) {
        buffer_add(out, text_head_within(buffer_span(&safe), (size_t)room - 1));
        buffer_add_byte(out, '~');
    }
    buffer_release(&safe);
}

/* "[name 1.20s----]", or "::name::::" for many short calls. */
static void add_bar(const struct printing *printing, const struct timed_bar *bar,
                    struct buffer *line) {
    const struct chart *chart = printing->chart;
    const int room = bar->width - 2;
    if (room < 0) {
        buffer_add_byte(line, bar->is_narrow ? ':' : '|');
        return;
    }
    struct buffer label = {0};
    add_name(printing, chart->paths[bar->call.path].row, room, &label);
    const struct short_text length =
        quantity_format((double)interval_length(timed_call_time(chart, bar->call)), "ns");
    if (label.length && !bar->is_narrow &&
        text_width(buffer_span(&label)) + 1 + strlen(length.text) <= (size_t)room)
        buffer_printf(&label, " %s", length.text);
    if (label.length && text_width(buffer_span(&label)) < (size_t)room)
        buffer_add_byte(&label, ' ');
    buffer_add_byte(line, bar->is_narrow ? ':' : '[');
    buffer_add(line, buffer_span(&label));
    add_repeated(line, bar->is_narrow ? ':' : '-', room - (int)text_width(buffer_span(&label)));
    buffer_add_byte(line, bar->is_narrow ? ':' : ']');
    buffer_release(&label);
}

static void print_axis(const struct printing *printing) {
    tick_vector ticks = columns_find_ticks(printing->scale);
    int used = 0;
    for (size_t i = 0; i < ticks.count; i++)
        used += fprintf(printing->report->out, "%*s|%s", MAX(ticks.items[i].x - used, 0), "",
                        ticks.items[i].label.text);
    fputc('\n', printing->report->out);
    VECTOR_RELEASE(ticks);
}

static void print_track(const struct printing *printing, const struct track *track) {
    const struct chart *chart = printing->chart;
    FILE *out = printing->report->out;
    const char *process = chart->threads.processes.count > 1
                              ? chart->threads.processes.items[track->thread->process].name
                              : "";
    fputc('\n', out);
    text_print_safe(out, span_of(track->thread->name));
    fputs(*process ? ", of " : "", out);
    text_print_safe(out, span_of(process));
    fprintf(out, ": %s, %s of the time\n", quantity_format((double)track->busy_ns, "ns").text,
            percent_format((double)track->busy_ns, (double)interval_length(chart->time)).text);
    print_axis(printing);

    struct column_pieces *columns = allocate((size_t)printing->scale.columns, sizeof *columns);
    columns_find_pieces(chart, track, printing->scale, columns);
    timed_bars bars = columns_find_bars(chart, printing->scale, columns, 0, MOST_ROWS);
    struct {
        struct buffer text;
        int used;
    } lines[MOST_ROWS] = {0};
    for (size_t i = 0; i < bars.count; i++) {
        const struct timed_bar *bar = &bars.items[i];
        const uint32_t y = chart->paths[bar->call.path].depth - 1;
        add_repeated(&lines[y].text, ' ', bar->x - lines[y].used);
        add_bar(printing, bar, &lines[y].text);
        lines[y].used = bar->x + bar->width;
    }
    for (size_t y = 0; y < MOST_ROWS && lines[y].used; y++) {
        fprintf(out, "%s\n", buffer_text(&lines[y].text));
        buffer_release(&lines[y].text);
    }
    if (track->depth > MOST_ROWS)
        fprintf(out, "(calls deeper than %d left out; --format json has all)\n", MOST_ROWS);
    VECTOR_RELEASE(bars);
    free(columns);
}

static void print_text(const struct report *report, const struct chart *chart, int width) {
    const struct analysis *analysis = chart->analysis;
    const struct printing printing = {
        report, chart, analysis->query.raw_names ? NULL : rows_shorten(&analysis->rows, NULL),
        .scale = {chart->time, width}};
    struct buffer text = {0};
    report_print_heading(report);
    interval_add_text(chart->time, &text);
    buffer_printf(&text, ", %s a column; \":\" is calls too short to draw",
                  quantity_format((double)interval_length(chart->time) / width, "ns").text);
    fprintf(report->out, "%s\n", buffer_text(&text));
    for (size_t i = 0; i < MIN(chart->tracks.count, report->limit) && !ferror(report->out); i++)
        print_track(&printing, &chart->tracks.items[i]);
    if (chart->tracks.count > report->limit)
        fprintf(report->out, "\n(%zu less busy threads left out; -n 0 shows all)\n",
                chart->tracks.count - report->limit);
    buffer_release(&text);
    short_names_release(printing.short_names);
}

struct listing_of_calls {
    const struct chart *chart;
    const struct thread *thread;
    struct records records;
};

static bool write_call(void *context, struct timed_call call) {
    struct listing_of_calls *listing = context;
    const struct chart *chart = listing->chart;
    const struct interval time = timed_call_time(chart, call);
    struct records *records = &listing->records;
    if (!records->json)
        records_text(records, span_of(listing->thread->name));
    records_text(records, rows_get(&chart->analysis->rows, chart->paths[call.path].row)->name);
    records_integer(records, chart->paths[call.path].depth - 1);
    records_integer(records, time.start_ns);
    records_integer(records, time.end_ns);
    return !ferror(records->out);
}

static const char *const keys[] = {"thread", "name", "depth", "start", "end"};

static void write_json(const struct report *report, const struct chart *chart) {
    struct json_writer json = {.out = report->out};
    json_open_object(&json, NULL);
    json_write_text(&json, "unit", "nanoseconds");
    json_write_text(&json, "type", chart->analysis->type.name);
    json_write_integer(&json, "start", chart->time.start_ns);
    json_write_integer(&json, "end", chart->time.end_ns);
    json_write_bool(&json, "exact", chart->lengths.is_exact);
    json_open_array(&json, "threads");
    for (size_t i = 0; i < MIN(chart->tracks.count, report->limit); i++) {
        const struct track *track = &chart->tracks.items[i];
        json_open_object(&json, NULL);
        json_write_text(&json, "name", track->thread->name);
        json_write_text(&json, "id", track->thread->id);
        json_write_text(&json, "process",
                        chart->threads.processes.items[track->thread->process].name);
        json_write_integer(&json, "busy", track->busy_ns);
        struct listing_of_calls listing = {
            chart, track->thread,
            records_begin(report->out, &json, "spans", keys + 1, COUNT_OF(keys) - 1)};
        timed_calls_visit(chart, track, write_call, &listing);
        records_end(&listing.records);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
}

static void write_tsv(const struct report *report, const struct chart *chart) {
    struct listing_of_calls listing = {
        .chart = chart, .records = records_begin(report->out, NULL, NULL, keys, COUNT_OF(keys))};
    for (size_t i = 0; i < MIN(chart->tracks.count, report->limit); i++) {
        listing.thread = chart->tracks.items[i].thread;
        timed_calls_visit(chart, &chart->tracks.items[i], write_call, &listing);
    }
    records_end(&listing.records);
}

void report_chart(const struct report *report, const struct chart *chart, int width) {
    if (report->format == REPORT_JSON)
        write_json(report, chart);
    else if (report->format == REPORT_TSV)
        write_tsv(report, chart);
    else
        print_text(report, chart, width);
}
