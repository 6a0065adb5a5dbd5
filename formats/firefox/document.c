#include "formats/firefox/document.h"

#include "formats/firefox/markers.h"

struct parser {
    struct document *document;
    struct json_reader *json;
};

/* Ids may be numbers or strings. */
static uint32_t read_text(const struct parser *parser) {
    struct json_reader *json = parser->json;
    struct span text = SPAN("");
    if (!json_take_null(json))
        json_expect(json, json_peek(json) == JSON_NUMBER ? JSON_NUMBER : JSON_STRING, &text);
    return intern(&parser->document->strings, text.data, text.length);
}

/* Whether an array follows, and not null. */
static bool enter_list(struct json_reader *json) {
    return !json_take_null(json) && json_enter(json, JSON_ARRAY);
}

/* Takes an object, and gives the text of one member. */
static uint32_t read_text_member(const struct parser *parser, const char *name) {
    uint32_t text = 0;
    if (json_take_null(parser->json))
        return 0;
    json_enter(parser->json, JSON_OBJECT);
    for (struct span key; json_next_member(parser->json, &key);) {
        if (span_is(key, name))
            text = read_text(parser);
        else
            json_skip(parser->json);
    }
    return text;
}

static int64_t read_milliseconds(struct json_reader *json, const char *name) {
    const struct cell cell = cell_read(json);
    int64_t time_ns = 0;
    if (cell.kind != CELL_NULL && !cell_scale(cell, CELL_MAX_PLACES, &time_ns))
        json_fail(json, "meta.%s is not a number of milliseconds that fits 64 bits", name);
    return time_ns;
}

static void read_meta(const struct parser *parser, struct meta *meta) {
    struct json_reader *json = parser->json;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        meta->is_firefox |= span_is(key, "toolkit") || span_is(key, "appBuildID");
        if (span_is(key, "interval"))
            meta->interval_ns = read_milliseconds(json, "interval");
        else if (span_is(key, "startTime"))
            meta->start_ns = read_milliseconds(json, "startTime");
        else if (span_is(key, "preprocessedProfileVersion"))
            json_read_integer(json, &meta->version);
        else if (span_is(key, "product"))
            meta->product = read_text(parser);
        else if (span_is(key, "sampleUnits"))
            meta->cpu_unit = read_text_member(parser, "threadCPUDelta");
        else if (!span_is(key, "categories"))
            json_skip(json);
        else if (enter_list(json))
            while (json_next_item(json))
                VECTOR_PUSH(meta->categories, read_text_member(parser, "name"));
    }
    meta->is_read = json_ok(json);
}

static uint64_t read_address(struct json_reader *json) {
    const int64_t address = cell_index(cell_read(json));
    return address == INDEX_NONE || address == INDEX_BAD ? 0 : (uint64_t)address;
}

static struct library read_library(const struct parser *parser) {
    struct json_reader *json = parser->json;
    struct library library = {0};
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        if (span_is(key, "name"))
            library.name = read_text(parser);
        else if (span_is(key, "path"))
            library.path = read_text(parser);
        else if (span_is(key, "codeId"))
            library.code_id = read_text(parser);
        else if (span_is(key, "breakpadId"))
            library.breakpad_id = read_text(parser);
        else if (span_is(key, "start"))
            library.start = read_address(json);
        else if (span_is(key, "end"))
            library.end = read_address(json);
        else if (span_is(key, "offset"))
            library.offset = read_address(json);
        else
            json_skip(json);
    }
    return library;
}

static void refuse_text(struct json_reader *json, const char *what) {
    if (json_peek(json) == JSON_STRING)
        json_fail(json,
                  "%s is JSON inside a string, as before version 5 of the raw format; load the "
                  "file in the Firefox Profiler, and download it again",
                  what);
}

static void read_libraries(const struct parser *parser, library_vector *libraries) {
    refuse_text(parser->json, "\"libs\"");
    if (enter_list(parser->json))
        while (json_next_item(parser->json))
            VECTOR_PUSH(*libraries, read_library(parser));
}

static void read_code_member(const struct parser *parser, struct span key,
                             struct code_tables *code) {
    static const char *const names[CODE_TABLE_COUNT] = {"stackTable", "frameTable", "funcTable",
                                                        "resourceTable", "sources"};
    for (size_t i = 0; i < CODE_TABLE_COUNT; i++) {
        if (span_is(key, names[i])) {
            table_read(&code->tables[i], parser->json);
            return;
        }
    }
    if (span_is(key, "libs"))
        read_libraries(parser, &code->libraries);
    else if (!span_is(key, "stringArray") && !span_is(key, "stringTable"))
        json_skip(parser->json);
    else if (enter_list(parser->json))
        while (json_next_item(parser->json))
            VECTOR_PUSH(code->strings, read_text(parser));
}

static void read_thread_member(const struct parser *parser, struct span key,
                               struct thread *thread) {
    if (span_is(key, "name"))
        thread->name = read_text(parser);
    else if (span_is(key, "processName"))
        thread->process_name = read_text(parser);
    else if (span_is(key, "tid"))
        thread->tid = read_text(parser);
    else if (span_is(key, "pid"))
        thread->pid = read_text(parser);
    else if (span_is(key, "samples"))
        table_read(&thread->events[TABLE_SAMPLES], parser->json);
    else if (span_is(key, "jsAllocations"))
        table_read(&thread->events[TABLE_JS_ALLOCATIONS], parser->json);
    else if (span_is(key, "nativeAllocations"))
        table_read(&thread->events[TABLE_ALLOCATIONS], parser->json);
    else if (span_is(key, "markers"))
        parser->document->markers +=
            markers_read(parser->json, &thread->events[TABLE_JS_ALLOCATIONS],
                         &thread->events[TABLE_ALLOCATIONS]);
    else
        read_code_member(parser, key, &thread->code);
}

static void read_threads(const struct parser *parser, size_t process) {
    struct json_reader *json = parser->json;
    parser->document->has_threads = json_enter(json, JSON_ARRAY);
    for (size_t number = 0; json_next_item(json); number++) {
        struct thread thread = {.number = number, .process = process};
        refuse_text(json, "a child process");
        json_enter(json, JSON_OBJECT);
        for (struct span key; json_next_member(json, &key);)
            read_thread_member(parser, key, &thread);
        size_t columns = 0;
        for (size_t i = 0; i < EVENT_TABLE_COUNT; i++)
            columns += thread.events[i].columns.count;
        if (columns && json_ok(json))
            VECTOR_PUSH(parser->document->threads, thread);
        else
            thread_release(&thread);
    }
}

static void read_process_member(const struct parser *parser, struct span key, size_t index) {
    struct json_reader *json = parser->json;
    struct process *process = &parser->document->processes.items[index];
    if (span_is(key, "meta")) {
        read_meta(parser, &process->meta);
    } else if (span_is(key, "libs")) {
        read_libraries(parser, &process->shared.libraries);
    } else if (span_is(key, "threads")) {
        read_threads(parser, index);
    } else if (span_is(key, "shared")) {
        json_enter(json, JSON_OBJECT);
        while (json_next_member(json, &key))
            read_code_member(parser, key, &process->shared);
    } else if (!span_is(key, "counters") || json_peek(json) != JSON_ARRAY) {
        json_skip(json);
    } else {
        for (json_enter(json, JSON_ARRAY); json_next_item(json); json_skip(json))
            parser->document->counters++;
    }
}

static size_t enter_process(const struct parser *parser, size_t parent, bool is_listed) {
    json_enter(parser->json, JSON_OBJECT);
    VECTOR_PUSH(parser->document->processes,
                (struct process){.parent = parent, .is_listed = is_listed});
    return parser->document->processes.count - 1;
}

/* The process to go on with, inside the parent's list of them. */
static size_t next_process(const struct parser *parser, size_t parent) {
    return json_next_item(parser->json) ? enter_process(parser, parent, true) : parent;
}

bool document_read(struct document *document, struct json_reader *json) {
    const struct parser parser = {document, json};
    intern(&document->strings, "", 0);
    for (size_t current = enter_process(&parser, 0, false); json_ok(json);) {
        const struct process *process = &document->processes.items[current];
        struct span key;
        if (!json_next_member(json, &key)) {
            if (!current)
                break;
            current = process->is_listed ? next_process(&parser, process->parent) : process->parent;
        } else if (span_is(key, "processes")) {
            current = enter_list(json) ? next_process(&parser, current) : current;
        } else if (!current && span_is(key, "profile")) {
            current = enter_process(&parser, current, false);
        } else {
            read_process_member(&parser, key, current);
        }
    }
    return json_expect(json, JSON_END, NULL);
}

static void release_code(struct code_tables *code) {
    for (size_t i = 0; i < CODE_TABLE_COUNT; i++)
        table_release(&code->tables[i]);
    VECTOR_RELEASE(code->strings);
    VECTOR_RELEASE(code->libraries);
}

void thread_release(struct thread *thread) {
    for (size_t i = 0; i < EVENT_TABLE_COUNT; i++)
        table_release(&thread->events[i]);
    release_code(&thread->code);
}

void document_release(struct document *document) {
    for (size_t i = 0; i < document->threads.count; i++)
        thread_release(&document->threads.items[i]);
    for (size_t i = 0; i < document->processes.count; i++) {
        release_code(&document->processes.items[i].shared);
        VECTOR_RELEASE(document->processes.items[i].meta.categories);
    }
    VECTOR_RELEASE(document->threads);
    VECTOR_RELEASE(document->processes);
    intern_release(&document->strings);
}
