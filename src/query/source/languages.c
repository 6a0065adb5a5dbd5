#include "query/source/languages.h"

#include "base/memory.h"

/* clang-format off */
#define C_COMMENTS .line_comments = {"//"}, .comment_open = "/*", .comment_close = "*/"
#define QUOTED(mark) {mark, mark, .has_escapes = true}
#define LONG_QUOTED(mark, ...) {mark, mark, .has_escapes = true, .spans_lines = true, __VA_ARGS__}
#define VERBATIM(mark, ...) {mark, mark, .spans_lines = true, __VA_ARGS__}

#define C_KEYWORDS \
    "_Alignas _Atomic _Bool _Generic _Noreturn _Static_assert _Thread_local NULL alignas alignof " \
    "asm auto bool break case char const continue default do double else enum extern false float " \
    "for goto if inline int long nullptr register restrict return short signed sizeof static " \
    "static_assert struct switch thread_local true typedef typeof union unsigned void volatile while"
#define JAVA_KEYWORDS \
    "abstract assert boolean break byte case catch char class continue default do double else " \
    "enum extends false final finally float for if implements import instanceof int interface " \
    "long native new null package permits private protected public record return sealed short " \
    "static super switch synchronized this throw throws transient true try var void volatile " \
    "while yield"
#define SCRIPT_KEYWORDS \
    "as async await break case catch class const continue debugger default delete do else export " \
    "extends false finally for from function if import in instanceof let new null of return " \
    "static super switch this throw true try typeof undefined var void while with yield"
#define SCRIPT_SYNTAX \
    C_COMMENTS, .quotings = {QUOTED("\""), QUOTED("'"), LONG_QUOTED("`", .holes = {"${"})}, \
    .traits = TRAIT_PATTERNS

static const struct language languages[] = {
    {"go",
     .keywords = "any bool break byte case chan const continue default defer else error "
                 "fallthrough false float32 float64 for func go goto if import int int16 int32 "
                 "int64 int8 interface iota map nil package range return rune select string struct "
                 "switch true type uint uint16 uint32 uint64 uint8 uintptr var",
     C_COMMENTS, .quotings = {QUOTED("\""), QUOTED("'"), VERBATIM("`", .holes = {0})}},
    {"c", .keywords = C_KEYWORDS, C_COMMENTS, .quotings = {QUOTED("\""), QUOTED("'")},
     .traits = TRAIT_DIRECTIVES | TRAIT_CPP_LITERALS},
    {"h cc cpp cxx c++ C hh hpp hxx h++ H inc inl ipp tcc cu cuh hip m mm",
     .keywords = C_KEYWORDS " catch class co_await co_return co_yield concept const_cast consteval "
                 "constexpr constinit decltype delete dynamic_cast explicit export final friend "
                 "mutable namespace new noexcept operator override private protected public "
                 "reinterpret_cast requires static_cast template this throw try typeid typename "
                 "using virtual",
     C_COMMENTS, .quotings = {QUOTED("\""), QUOTED("'")},
     .traits = TRAIT_DIRECTIVES | TRAIT_CPP_LITERALS},
    {"s S", .keywords = "DATA GLOBL TEXT", C_COMMENTS, .quotings = {QUOTED("\"")},
     .traits = TRAIT_DIRECTIVES},
    {"rs",
     .keywords = "Self as async await bool break char const continue crate dyn else enum extern "
                 "f32 f64 false fn for i128 i16 i32 i64 i8 if impl in isize let loop match mod move "
                 "mut pub ref return self static str struct super trait true type u128 u16 u32 u64 "
                 "u8 unsafe use usize where while",
     C_COMMENTS, .quotings = {LONG_QUOTED("\"", .holes = {0}), QUOTED("'")},
     .traits = TRAIT_NESTED_COMMENTS | TRAIT_LONE_QUOTES | TRAIT_HASHED_STRINGS |
               TRAIT_STRING_MARKS},
    {"zig",
     .keywords = "and break catch comptime const continue defer else enum errdefer error export "
                 "extern false fn for if inline null or orelse packed pub return struct switch test "
                 "true try undefined union unreachable var void while",
     .line_comments = {"//"}, .quotings = {QUOTED("\""), QUOTED("'"), {"\\\\", .close = "\n"}}},
    {"swift",
     .keywords = "as async await break case catch class continue default defer do else enum "
                 "extension false for func guard if import in init inout is let nil private protocol "
                 "public repeat return self static struct super switch throw throws true try var "
                 "where while",
     C_COMMENTS, .quotings = {LONG_QUOTED("\"\"\"", .holes = {"\\("}),
                              {"\"", "\"", .has_escapes = true, .holes = {"\\("}}},
     .traits = TRAIT_NESTED_COMMENTS | TRAIT_DIRECTIVES},
    {"java", .keywords = JAVA_KEYWORDS, C_COMMENTS,
     .quotings = {LONG_QUOTED("\"\"\"", .holes = {0}), QUOTED("\""), QUOTED("'")}},
    {"groovy gradle", "groovy", JAVA_KEYWORDS " as def in trait", C_COMMENTS,
     .quotings = {LONG_QUOTED("\"\"\"", .holes = {"${"}), LONG_QUOTED("'''", .holes = {0}),
                  {"\"", "\"", .has_escapes = true, .holes = {"${"}}, QUOTED("'")}},
    {"kt kts",
     .keywords = "abstract as break by catch class companion const constructor continue do else "
                 "enum false finally for fun if import in init inline interface internal is lateinit "
                 "null object open operator override package private protected public return sealed "
                 "super suspend this throw true try typealias val var when while",
     C_COMMENTS, .quotings = {VERBATIM("\"\"\"", .holes = {"${"}),
                              {"\"", "\"", .has_escapes = true, .holes = {"${"}}, QUOTED("'")},
     .traits = TRAIT_NESTED_COMMENTS},
    {"scala sc",
     .keywords = "abstract case catch class def do else enum extends extension false final finally "
                 "for given if implicit import lazy match new null object override package private "
                 "protected return sealed super then this throw trait true try type using val var "
                 "while with yield",
     C_COMMENTS, .quotings = {VERBATIM("\"\"\"", .holes = {0}), QUOTED("\""), QUOTED("'")},
     .traits = TRAIT_NESTED_COMMENTS | TRAIT_LONE_QUOTES},
    {"cs",
     .keywords = "abstract as async await base bool break byte case catch char checked class const "
                 "continue decimal default delegate do double else enum event extern false finally "
                 "fixed float for foreach goto if in int interface internal is lock long namespace "
                 "new null object operator out override params partial private protected public "
                 "readonly record ref return sealed short sizeof stackalloc static string struct "
                 "switch this throw true try typeof uint ulong unsafe ushort using var virtual void "
                 "volatile when where while yield",
     C_COMMENTS, .quotings = {VERBATIM("\"\"\"", .holes = {0}), {"@\"", "\"", .spans_lines = true},
                              {"@$\"", "\"", .spans_lines = true}, QUOTED("\""), QUOTED("'")},
     .traits = TRAIT_DIRECTIVES},
    {"py pyi pyw pyx bzl", "python pypy",
     "False None True and as assert async await break class continue def del elif else except "
     "finally for from global if import in is lambda nonlocal not or pass raise return try while "
     "with yield",
     .line_comments = {"#"},
     .quotings = {LONG_QUOTED("\"\"\"", .holes = {0}), LONG_QUOTED("'''", .holes = {0}),
                  QUOTED("\""), QUOTED("'")},
     .traits = TRAIT_STRING_MARKS},
    {"js mjs cjs jsx", "node nodejs bun", SCRIPT_KEYWORDS, SCRIPT_SYNTAX},
    {"ts mts cts tsx", "deno tsx",
     SCRIPT_KEYWORDS " abstract any boolean declare enum implements interface keyof namespace never "
     "number private protected public readonly satisfies string type unknown",
     SCRIPT_SYNTAX},
    {"rb rake ru gemspec", "ruby",
     "alias and begin break case class def do else elsif end ensure false for if in module next nil "
     "not or raise redo rescue retry return self super then true undef unless until when while yield",
     .line_comments = {"#"},
     .quotings = {LONG_QUOTED("\"", .holes = {"#{"}), LONG_QUOTED("'", .holes = {0}),
                  {"%w[", "]", .spans_lines = true}, {"%w(", ")", .spans_lines = true},
                  {"%r{", "}", .has_escapes = true}},
     .traits = TRAIT_PATTERNS | TRAIT_HERE_DOCUMENTS | TRAIT_SIGILS | TRAIT_LONG_DOC},
    {"php phtml", "php",
     "abstract and array as break case catch class clone const continue declare default do echo "
     "else elseif empty enum extends false final finally fn for foreach function global if "
     "implements include instanceof interface isset list match namespace new null or print private "
     "protected public readonly require require_once return self static switch throw trait true try "
     "unset use while yield",
     .line_comments = {"//", "#"}, .comment_open = "/*", .comment_close = "*/",
     .quotings = {LONG_QUOTED("\"", .holes = {0}), LONG_QUOTED("'", .holes = {0})},
     .traits = TRAIT_HERE_DOCUMENTS | TRAIT_SIGILS | TRAIT_TAGS},
    {"lua", "lua luajit",
     "and break do else elseif end false for function goto if in local nil not or repeat return "
     "then true until while",
     .line_comments = {"--"}, .comment_open = "--[[", .comment_close = "]]",
     .quotings = {QUOTED("\""), QUOTED("'"), {"[[", "]]", .spans_lines = true}}},
    {"sh bash zsh ksh", "sh bash dash zsh ksh",
     "break case continue declare do done elif else esac exit export fi for function if in local "
     "readonly return select then until while",
     .line_comments = {"#"},
     .quotings = {LONG_QUOTED("\"", .holes = {"$(", "${"}), VERBATIM("'", .holes = {0}),
                  {"$'", "'", .has_escapes = true, .spans_lines = true}},
     .traits = TRAIT_SHELL_WORDS | TRAIT_HERE_DOCUMENTS | TRAIT_DASHED_NAMES | TRAIT_SIGILS},
    {"nix", .keywords = "assert else false if import in inherit let null or rec then true with",
     .line_comments = {"#"}, .comment_open = "/*", .comment_close = "*/",
     .quotings = {LONG_QUOTED("\"", .holes = {"${"}), VERBATIM("''", .holes = {"${"})},
     .traits = TRAIT_DASHED_NAMES | TRAIT_NIX},
};
/* clang-format on */

static bool is_listed(struct span word, const char *list) {
    for (struct span rest = span_of(list ? list : ""); word.length && rest.length;)
        if (span_equals(span_take_word(&rest), word))
            return true;
    return false;
}

/* "python" of "#!/usr/bin/env python3.11". */
static struct span interpreter_of(struct span text) {
    struct span line = span_take_until(&text, '\n');
    if (!span_take_prefix(&line, "#!"))
        return (struct span){0};
    struct span name = span_basename(span_take_word(&line));
    while (span_is(name, "env") || span_starts_with(name, "-"))
        name = span_take_word(&line);
    while (name.length && !is_letter(name.data[name.length - 1]))
        name.length--;
    return name;
}

const struct language *language_of(struct span path, struct span text) {
    const struct span name = span_basename(path);
    const size_t dot = span_find_last(name, '.');
    /* The C++ library's headers have no extension. */
    const struct span extension = dot != SPAN_NOT_FOUND ? span_from(name, dot + 1)
                                  : span_find_text(path, "/c++/") != SPAN_NOT_FOUND
                                      ? SPAN("h")
                                      : (struct span){0};
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (is_listed(extension, languages[i].extensions))
            return &languages[i];
    const struct span interpreter = interpreter_of(text);
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (is_listed(interpreter, languages[i].interpreters))
            return &languages[i];
    return NULL;
}
