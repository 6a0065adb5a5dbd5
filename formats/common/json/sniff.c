#include "formats/common/json/sniff.h"

#include "formats/common/json/reader.h"

/* Takes the value of the member `key`. */
static bool member_shows_clue(struct json_reader *json, struct span key,
                              const struct json_clue *clues, size_t count) {
    VECTOR(const char *) words = {0};
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (!span_is(key, clues[i].member))
            continue;
        if (clues[i].word)
            VECTOR_PUSH(words, clues[i].word);
        else
            found = true;
    }
    size_t depth = 0;
    do {
        const struct json_token token = json_next(json);
        depth += token.kind == JSON_ARRAY || token.kind == JSON_OBJECT;
        depth -= token.kind == JSON_CLOSE;
        for (size_t i = 0; i < words.count; i++)
            found |= span_is(token.text, words.items[i]);
    } while (depth && !found && json_ok(json));
    VECTOR_RELEASE(words);
    return found;
}

static bool members_show_clue(struct json_reader *json, const struct json_clue *clues,
                              size_t count) {
    bool found = false;
    for (struct span key; !found && json_next_member(json, &key);)
        found = member_shows_clue(json, key, clues, count);
    return found;
}

bool json_shows_clue(struct span head, const struct json_clue *clues, size_t count) {
    struct error ignored;
    struct json_reader *json = json_reader_of_span(head, &ignored);
    const bool found = json_enter(json, JSON_OBJECT) && members_show_clue(json, clues, count);
    json_reader_free(json);
    return found;
}

bool json_item_shows_clue(struct span head, const struct json_clue *clues, size_t count) {
    struct error ignored;
    struct json_reader *json = json_reader_of_span(head, &ignored);
    json_enter(json, JSON_ARRAY);
    while (json_enter(json, JSON_OBJECT) && json_peek(json) == JSON_CLOSE)
        json_next(json);
    const bool found = members_show_clue(json, clues, count);
    json_reader_free(json);
    return found;
}

bool json_is_open_object(struct span head) {
    struct error ignored;
    struct json_reader *json = json_reader_of_span(head, &ignored);
    if (json_peek(json) == JSON_ARRAY)
        json_next(json);
    const bool is_open =
        json_peek(json) == JSON_OBJECT && !json_skip(json) && json_was_cut_short(json);
    json_reader_free(json);
    return is_open;
}
