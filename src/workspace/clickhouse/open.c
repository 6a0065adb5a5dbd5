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

/* DeepFlow's own deployments set this to 1, and an outage then gives small numbers and no error. */
#define SKIP_SHARDS "skip_unavailable_shards"
#define CODE_READ_ONLY "Code: 164"
#define CODE_CONSTRAINED "Code: 452"
#define CODE_NO_CONNECTION "Code: 279"

struct asking {
    const struct criteria *criteria;
    struct span sql;
    const struct load_options *options;
    struct load_monitor *monitor;
    struct error *error;
};

/* `settings` are parameters of the URL, each followed by "&". */
static struct stream *send_query(const struct asking *asking, const char *settings,
                                 struct span sql) {
    /* ClickHouse allows a GET to change nothing. */
    struct buffer url = {0};
    buffer_printf(&url, "%s/?%squery=", asking->criteria->server, settings);
    url_encode(&url, sql);
    struct http_request request = {.url = buffer_text(&url),
                                   .user = variable("CLICKHOUSE_USER"),
                                   .password = variable("CLICKHOUSE_PASSWORD"),
                                   .timeout_ns = DEFAULT_TIMEOUT_S * NANOSECONDS_PER_SECOND};
    if (request.password && !request.user)
        request.user = "default";
    struct stream *body = http_request_configure(&request, asking->options, asking->error)
                              ? http_stream_open(&request, asking->monitor, asking->error)
                              : NULL;
    buffer_release(&url);
    return body;
}

static struct builder *read_rows(const struct asking *asking, const char *settings) {
    struct stream *body = send_query(asking, settings, asking->sql);
    struct read_options read = asking->options->read;
    read.format = "deepflow";
    return body ? registry_read(result_stream_new(body), &read, asking->monitor, asking->error)
                : NULL;
}

static bool is_known_not_to_skip(const struct asking *asking) {
    struct stream *body = send_query(
        asking, "", SPAN("SELECT value FROM system.settings WHERE name = '" SKIP_SHARDS "'"));
    char value = '1';
    if (body) {
        body->read(body, &value, 1, asking->error);
        body->free(body);
    }
    return value == '0';
}

/* For a user with readonly=1, who may change no setting, or with a constraint on this one. */
static struct builder *read_rows_as_set(const struct asking *asking) {
    struct builder *builder = read_rows(asking, "");
    if (builder && !is_known_not_to_skip(asking))
        builder_note(builder, NOTE_WARNING,
                     "may be partial: shards that are down are left out unseen, as this user "
                     "cannot turn " SKIP_SHARDS " off; readonly=2 allows it");
    return builder;
}

/* The server's log of its tries names each address as "(HOST:PORT". */
static char *name_lost_shard(const char *failure) {
    for (const char *at = strstr(failure, CODE_NO_CONNECTION); (at = strchr(at, '(')); at++) {
        const struct span address = {at + 1, strcspn(at + 1, " ,()")};
        if (span_find(address, ':') != SPAN_NOT_FOUND && is_digit(at[address.length]))
            return string_format("the shard at %.*s", SPAN_QUOTE(address));
    }
    return string_copy("a shard");
}

static struct builder *read_remaining_shards(const struct asking *asking) {
    char *shard = name_lost_shard(asking->error->text);
    struct builder *builder =
        asking->criteria->allows_partial ? read_rows(asking, SKIP_SHARDS "=1&") : NULL;
    if (builder)
        builder_note(builder, NOTE_WARNING,
                     "partial answer: %s is down, and every shard that is down is left out", shard);
    else if (!asking->criteria->allows_partial)
        error_prepend(asking->error, "%s is down; partial=1 in the URL reads the others", shard);
    free(shard);
    return builder;
}

static struct builder *read_all_shards(const struct asking *asking) {
    struct builder *builder = read_rows(asking, SKIP_SHARDS "=0&");
    if (!builder && (strstr(asking->error->text, CODE_READ_ONLY) ||
                     strstr(asking->error->text, CODE_CONSTRAINED)))
        builder = read_rows_as_set(asking);
    if (!builder && strstr(asking->error->text, CODE_NO_CONNECTION))
        builder = read_remaining_shards(asking);
    return builder;
}

static struct builder *open_clickhouse(const char *input, const struct load_options *options,
                                       struct load_monitor *monitor, struct error *error) {
    struct criteria criteria;
    struct buffer sql = {0};
    struct builder *builder = NULL;
    if (criteria_parse(&criteria, input, error) &&
        sql_write_query(&sql, &criteria, options->since, options->until, error))
        builder = read_all_shards(
            &(struct asking){&criteria, buffer_span(&sql), options, monitor, error});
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
