/* Reading a speedscope file. Its frames may come after its profiles, so until the end a node holds
 * the file's index of its frame in place of the frame. */
#pragma once

#include "formats/common/json/reader.h"
#include "formats/common/spool.h"
#include "formats/reader.h"

#define SPEEDSCOPE_SCHEMA "https://www.speedscope.app/file-format-schema.json"
/* Our own member of a profile: {"type", "unit", "thread", "times"}, for which the schema has no
 * place. */
#define SPEEDSCOPE_EXTENSION "profview"

struct speedscope {
    struct reader *reader;
    struct json_reader *json;
    id_vector frames; /* by index in the file */
    uint32_t counter; /* the type that counts entries, or NO_TYPE */
    bool has_uneven_weights;
    bool may_be_dotnet; /* it has events, or names that exporter */
};

/* One entry of "profiles". Its strings are the profile's. */
struct speedscope_part {
    uint32_t name, unit;
    uint32_t saved_type, saved_unit, saved_thread; /* from the extension */
    struct spool saved_times;                      /* in nanoseconds, by sample; may be empty */
    bool is_evented, has_end;
    struct decimal start, end;
    struct spool stacks;  /* the node of each sample, or after each event */
    struct spool numbers; /* digits and places of each weight, or of each event's time */
};

/* A string member that may be null, as a string of the profile. */
uint32_t speedscope_read_text(struct speedscope *file);
/* These fail the JSON reader where they fail. */
bool speedscope_read_number(struct speedscope *file, struct decimal *number);
uint32_t speedscope_read_frame_index(struct json_reader *json);
bool speedscope_check_depth(struct speedscope *file, size_t depth);

void speedscope_put_number(struct speedscope_part *part, struct decimal number);
/* Takes the value of "events". */
void speedscope_read_events(struct speedscope *file, struct speedscope_part *part);
/* Takes one entry of "profiles" and adds its samples. */
bool speedscope_read_part(struct speedscope *file);
/* False, with an error that gives no place, if the part makes no sense. */
bool speedscope_add_part(struct speedscope *file, struct speedscope_part *part);
/* Gives nodes their frames if the file has dotnet-trace's markers. Else false, and nothing changes.
 */
bool speedscope_resolve_dotnet_frames(struct speedscope *file);
