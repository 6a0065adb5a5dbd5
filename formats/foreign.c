#include "formats/foreign.h"

#include "formats/reader.h"

static const struct {
    const char *magic;
    size_t offset;
    const char *kind, *advice;
} signatures[] = {
    {"PERFILE2", 0, "perf.data",
     "give it as a plain file, or run: perf script -i FILE | profview -"},
    {"\xfd"
     "7zXZ",
     0, "xz data", "run: xz -dc FILE | profview -"},
    {"1AY&SY", 4, "bzip2 data", "run: bzip2 -dc FILE | profview -"},
    {"\x02\x21\x4c\x18", 0, "lz4's legacy format", "run: lz4 -dc FILE | profview -"},
    {"PK\x03\x04", 0, "a zip archive", "unpack it and open the profile inside"},
    {"ustar", 257, "a tar archive", "unpack it and open the profile or folder inside"},
    {"\x7f"
     "ELF",
     0, "a program", "give the profile instead, and name the program with --binary"},
    {"\x89PNG", 0, "a PNG picture", "open the profile that it was drawn from"},
    {"%PDF-", 0, "a PDF document", "open the profile that it was drawn from"},
    {"MOJ\x01", 0, "Austin's binary format", "run: mojo2austin FILE OUT, and open OUT"},
    {"MOJ\x02", 0, "Austin's binary format", "run: mojo2austin FILE OUT, and open OUT"},
    {"MOJ\x03", 0, "Austin's binary format", "run: mojo2austin FILE OUT, and open OUT"},
    {"MOJ\x04", 0, "Austin's binary format", "run: mojo2austin FILE OUT, and open OUT"},
    {"JAVA PROFILE 1.0", 0, "a Java heap dump",
     "record a profile with Java Flight Recorder instead"},
    {" trace", 7, "a Go execution trace", "run: go tool trace -pprof=sync FILE | profview -"},
    {"# callgrind format", 0, "callgrind output",
     "it holds calls but no stacks; use callgrind_annotate"},
    {"<?xml", 0, "SVG or XML", "open the profile that it was drawn from"},
    {"<svg", 0, "an SVG picture", "open the profile that it was drawn from"},
    {"<!DOCTYPE", 0, "a web page", "if it was downloaded, check the address and any login"},
    {"<!doctype", 0, "a web page", "if it was downloaded, check the address and any login"},
    {"<html", 0, "a web page", "if it was downloaded, check the address and any login"},
    {"404 page not found", 0, "a web server's error reply",
     "check the address that it was fetched from"},
    {"version https://git-lfs", 0, "a Git LFS pointer", "run: git lfs pull"},
};

static struct span skip_space(struct span text) {
    while (text.length && (is_blank(text.data[0]) || text.data[0] == '\n'))
        text = span_from(text, 1);
    return text;
}

static bool looks_like_json(struct span head) {
    head = skip_space(head);
    if (!span_starts_with(head, "{") && !span_starts_with(head, "["))
        return false;
    const struct span inside = skip_space(span_from(head, 1));
    return span_starts_with(inside, "\"") || (head.data[0] == '[' && span_starts_with(inside, "{"));
}

bool foreign_explain(struct span head, struct error *explanation) {
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const bool is_go_trace = signatures[i].offset == 7;
        if (span_starts_with(span_from(head, signatures[i].offset), signatures[i].magic) &&
            (!is_go_trace || span_starts_with(head, "go 1."))) {
            error_format(explanation, "this looks like %s; %s", signatures[i].kind,
                         signatures[i].advice);
            return true;
        }
    }
    if (!looks_like_json(head))
        return false;
    error_format(
        explanation,
        "this looks like JSON, but not like a profile in any format that `profview --help` lists");
    return true;
}

void foreign_explain_unknown(struct span head, struct error *explanation) {
    static const char advice[] =
        "`profview --help` lists the formats, and --input-format forces one";
    struct span rest = skip_space(head);
    const struct span line = span_trim(span_take_until(&rest, '\n'));
    if (sniff_is_text(head)) {
        error_format(explanation,
                     "this is text, but not a known profile: it starts \"%.*s\", where folded "
                     "stacks look like \"main;work 12\", with the weight last; %s",
                     SPAN_QUOTE(line), advice);
        return;
    }
    struct buffer bytes = {0};
    for (size_t i = 0; i < MIN(head.length, 8); i++)
        buffer_printf(&bytes, " %02x", (unsigned char)head.data[i]);
    error_format(explanation, "this is binary data, but not a known profile: it starts%s; %s",
                 buffer_text(&bytes), advice);
    buffer_release(&bytes);
}
