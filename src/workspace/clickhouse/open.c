#include "base/timestamp.h"
#include "workspace/clickhouse/result_stream.h"
#include "workspace/clickhouse/sql.h"
#include "workspace/http/http_stream.h"
#include "workspace/http/url.h"

/* The server is silent until it has summed every row. */
enum { DEFAULT_TIMEOUT_S = 300 };

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static struct builder *run_query(const char *server, struct span sql,
                                 const struct load_options *options, struct load_monitor *monitor,
                                 struct error *error) {
    /* ClickHouse allows a GET to change nothing. */
    struct buffer url = {0};
    buffer_printf(&url, "%s/?query=", server);
    url_encode(&url, sql);
    struct http_request request = {.url = buffer_text(&url),
                                   .user = variable("CLICKHOUSE_USER"),
                                   .password = variable("CLICKHOUSE_PASSWORD"),
                                   .timeout_ns = DEFAULT_TIMEOUT_S * NANOSECONDS_PER_SECOND};
    if (request.password && !request.user)
        request.user = "default";
    struct stream *body = http_request_configure(&request, options, error)
                              ? http_stream_open(&request, monitor, error)
                              : NULL;
    buffer_release(&url);
    struct read_options read = options->read;
    read.format = "deepflow";
    return body ? registry_read(result_stream_new(body), &read, monitor, error) : NULL;
}

static struct builder *open_clickhouse(const char *input, const struct load_options *options,
                                       struct load_monitor *monitor, struct error *error) {
    struct criteria criteria;
    struct buffer sql = {0};
    struct builder *builder = NULL;
    if (criteria_parse(&criteria, input, error) &&
        sql_write_query(&sql, &criteria, options->since, options->until, error))
        builder = run_query(criteria.server, buffer_span(&sql), options, monitor, error);
    if (builder && !builder_profile(builder)->samples.count)
        builder_note(builder, NOTE_WARNING, "no row of the table matches");
    else if (builder && criteria.step_s != 1)
        builder_note(builder, NOTE_INFO,
                     "ClickHouse gathered times into steps; step=1s in the URL keeps them exact");
    criteria_release(&criteria);
    buffer_release(&sql);
    return builder;
}

const struct opener opener_clickhouse = {.claims = criteria_is_url,
                                         .open = open_clickhouse,
                                         .format = "deepflow",
                                         .filters_by_time = true};
