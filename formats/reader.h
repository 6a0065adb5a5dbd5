/* What a format is to the registry. formats/NAME/read.c defines `format_NAME`, read_KIND.c beside
 * it `format_NAME_KIND`, and the build lists them. Readers never print or exit: they say what was
 * wrong and where, and the caller adds the file's name. */
#pragma once

#include "formats/io/input.h"
#include "formats/io/load_monitor.h"
#include "model/builder.h"
#include "model/limits.h"

/* What a recording of perf needs besides its own bytes. Any of it may be absent. */
struct perf_surroundings {
    struct unwinder *unwinder;
    string_vector parts;  /* the paths of data.0, data.1... */
    const char *kallsyms; /* the path of the copy that perf record --kcore saved */
    int64_t written_ns;   /* the time of its file */
    /* If set, a recording with something that only perf decodes fails, and this says what it is. */
    const char **undecoded;
};

struct read_options {
    const char *format; /* NULL to recognise it by content */
    bool strict;        /* a line that would be skipped is an error */
    bool strip_offsets; /* from names in folded stacks */
    const char *ark_layout;
    string_vector symbol_folders;
    struct perf_surroundings perf;
};

enum { SKIPPED_LINES_LISTED = 5 };

struct reader {
    struct input *input;
    struct builder *builder;
    const struct read_options *options;
    const struct load_monitor *monitor;
    struct error *error;
    struct buffer skipped; /* the first few skipped lines, described */
    bool is_cut_short;
};

enum confidence {
    CONFIDENCE_NONE,
    CONFIDENCE_WEAK, /* unless the file looks like something that is no profile */
    CONFIDENCE_FAIR, /* unless it is a dialect of this format that has a reader of its own */
    CONFIDENCE_LIKELY,
    CONFIDENCE_CERTAIN,
};

struct format {
    const char *name; /* for --input-format */
    const char *summary;
    /* `head` is the first 64 KiB or so, as UTF-8 without a byte order mark if it is text. Unless
     * `is_whole`, it may end inside a line, and on a live pipe it may be short. NULL for a format
     * that is only chosen by name. */
    enum confidence (*sniff)(struct span head, bool is_whole);
    bool (*read)(struct reader *reader);
    /* Whenever the reader asks for more input, the profile is fit to show. */
    bool is_incremental;
    /* Once it is certain of a head that is no text, the many formats of text are not asked. */
    bool is_binary;
    /* The reader tells a log's writers apart, so their prefixes are left on the lines. */
    bool reads_logs;
};

/* Counts the line last read as skipped; if it has no line end, that is a sign of a cut. False, with
 * an error, under --strict. */
__attribute__((format(printf, 2, 3))) bool reader_skip_line(struct reader *reader,
                                                            const char *format, ...);
/* Whether lines were skipped and no sample was read, so that the input is not of this format. */
bool reader_only_skipped(const struct reader *reader);
/* Says that the input stops before the profile does, and by what sign: a total that is not reached,
 * a missing section, an unfinished record. The first sign becomes a warning, placed at the line or
 * byte last read, and marks the profile as damaged. False, with an error, under --strict. */
__attribute__((format(printf, 2, 3))) bool reader_cut_short(struct reader *reader,
                                                            const char *format, ...);
/* The same if the line last read has no line end. For a line whose start would read as well as the
 * whole, such as one that ends in a number, from a producer that ends every line. */
bool reader_check_line_end(struct reader *reader);
/* Says in the reader's own words that part of the input is lost. That becomes a warning, and marks
 * the profile as damaged. False, with an error, under --strict. */
__attribute__((format(printf, 2, 3))) bool reader_damaged(struct reader *reader, const char *format,
                                                          ...);
/* Puts the number of the line last read before the error's text, and is false. */
bool reader_fail_at_line(struct reader *reader);
/* False, with an error that names the limit, if a stack is too deep. */
bool reader_check_depth(struct reader *reader, size_t depth);
/* Reads a decimal weight; a rounded one leaves a warning. False, with an error, if it is too large
 * or no number. */
bool reader_parse_weight(struct reader *reader, struct span text, struct decimal *weight);

/* For sniffing: takes the next line off `*head`, without its line end. False at the end, which a
 * line that may be cut short is too. */
bool sniff_line(struct span *head, bool is_whole, struct span *line);
/* Whether `head` has few enough control bytes to be text. */
bool sniff_is_text(struct span head);
