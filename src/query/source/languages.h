/* What colouring needs to know of each programming language. */
#pragma once

#include "base/span.h"

/* One way to write a string. */
struct quoting {
    const char *open, *close;
    bool has_escapes; /* after a backslash */
    bool spans_lines;
    const char *holes[2]; /* each opens code within it, and ends in the bracket that is to match */
};

enum language_trait {
    TRAIT_NESTED_COMMENTS = 1 << 0,
    TRAIT_DIRECTIVES = 1 << 1,     /* #include */
    TRAIT_LONE_QUOTES = 1 << 2,    /* 'a is a lifetime or a symbol, and 'a' a character */
    TRAIT_CPP_LITERALS = 1 << 3,   /* R"x(...)x" and 1'000 */
    TRAIT_HASHED_STRINGS = 1 << 4, /* r#"..."# */
    TRAIT_PATTERNS = 1 << 5,       /* between slashes */
    TRAIT_HERE_DOCUMENTS = 1 << 6,
    TRAIT_SHELL_WORDS = 1 << 7, /* a comment starts a word, and a backslash works anywhere */
    TRAIT_DASHED_NAMES = 1 << 8,
    TRAIT_NIX = 1 << 9,          /* names such as foldl', and the escapes of indented strings */
    TRAIT_SIGILS = 1 << 10,      /* $class is a variable, and $" or $# no string or comment */
    TRAIT_TAGS = 1 << 11,        /* code stands between <? and ?> */
    TRAIT_LONG_DOC = 1 << 12,    /* =begin ... =end */
    TRAIT_STRING_MARKS = 1 << 13 /* letters before a quote, as in rb"..." */
};

enum { MOST_QUOTINGS = 5 };

struct language {
    const char *extensions; /* these three are lists with spaces between */
    const char *interpreters;
    const char *keywords;
    const char *line_comments[2];
    const char *comment_open, *comment_close;
    struct quoting quotings[MOST_QUOTINGS]; /* of two that begin alike, the longer is first */
    unsigned traits;
};

/* By the file's extension, or else by the interpreter that its first line names. May be NULL. */
const struct language *language_of(struct span path, struct span text);
