#include "tools/optune/functions.h"

#include <string.h>

#include "base/number.h"
#include "base/texts.h"

struct scanner {
    const char *at;
    uint32_t line;
};

static bool is_word_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_digit(byte) ||
           byte == '_' || byte == '~' || byte & 0x80;
}

static void advance(struct scanner *in)
{
    in->line += *in->at == '\n';
    in->at += *in->at != '\0';
}

/* Up to `closer` or the line's end, whichever comes first without a backslash before it. */
static void skip_until(struct scanner *in, char closer)
{
    for (advance(in); *in->at && *in->at != closer && *in->at != '\n'; advance(in)) {
        if (*in->at == '\\') {
            advance(in);
            in->at += in->at[0] == '\r' && in->at[1] == '\n';
        }
    }
    advance(in);
}

/* Passes blanks, comments, literals and preprocessor lines. */
static void skip_noise(struct scanner *in)
{
    for (char byte; (byte = *in->at);) {
        if (byte == '#' || (byte == '/' && in->at[1] == '/')) {
            skip_until(in, '\n');
        } else if (byte == '"' || byte == '\'') {
            skip_until(in, byte);
        } else if (byte == '/' && in->at[1] == '*') {
            for (in->at += 2; *in->at && !(in->at[0] == '*' && in->at[1] == '/');)
                advance(in);
            in->at += *in->at ? 2 : 0;
        } else if (strchr(" \t\r\n", byte)) {
            advance(in);
        } else {
            return;
        }
    }
}

/* A word, `::` or one other byte. Empty at the end. */
static struct bytes next_token(struct scanner *in)
{
    skip_noise(in);
    const char *start = in->at;
    bool is_number = is_digit(*start);
    while (is_word_byte(*in->at) || (is_number && *in->at == '\''))
        in->at++;
    if (in->at == start && *start)
        in->at += start[0] == ':' && start[1] == ':' ? 2 : 1;
    return (struct bytes){start, (size_t)(in->at - start)};
}

static bool is_token(struct bytes token, const char *text)
{
    return token.size == strlen(text) && memcmp(token.at, text, token.size) == 0;
}

static void skip_group(struct scanner *in, char opener, char closer)
{
    for (size_t depth = 1; depth;) {
        struct bytes token = next_token(in);
        if (!token.size)
            return;
        depth += *token.at == opener;
        depth -= *token.at == closer;
    }
}

/* Words that take brackets without being the function's name. */
static bool is_specifier(struct bytes word)
{
    return (word.size > 4 && starts_with(word.at, "__") && word.at[word.size - 1] == '_') ||
           is_token(word, "noexcept") || is_token(word, "decltype") || is_token(word, "alignas") ||
           is_token(word, "requires") || is_token(word, "throw");
}

/* What has been seen since the last declaration ended. */
struct source_declaration {
    struct function function;
    struct bytes word; /* the latest name, with its qualifiers; empty after anything else */
    uint32_t word_line;
    bool qualified, in_initializers;
};

static void take_word(struct scanner *in, struct source_declaration *seen, struct bytes token)
{
    if (is_token(token, "operator")) {
        in->at += starts_with(in->at, "()") ? 2 : strcspn(in->at, "(;{}\n");
        token.size = (size_t)(in->at - token.at);
    } else if (is_token(token, "class") || is_token(token, "struct") ||
               is_token(token, "namespace") || is_token(token, "union") ||
               is_token(token, "enum")) {
        *seen = (struct source_declaration){0}; /* what looked like a function was a macro */
    }
    if (seen->qualified && seen->word.size && seen->word_line == in->line)
        seen->word.size = (size_t)(token.at - seen->word.at) + token.size;
    else
        seen->word = token;
    seen->word_line = in->line;
}

function_list find_functions(const char *text)
{
    function_list functions = {0};
    struct scanner in = {text, 1};
    struct source_declaration seen = {0};
    for (struct bytes token; (token = next_token(&in)).size;) {
        bool qualifies = is_token(token, "::"), named = seen.function.name.size > 0;
        if (is_word_byte(*token.at)) {
            take_word(&in, &seen, token);
        } else if (*token.at == '(') {
            if (seen.word.size && !seen.in_initializers && !is_specifier(seen.word))
                seen.function = (struct function){seen.word, seen.word_line, 0};
            skip_group(&in, '(', ')');
        } else if (*token.at == '{' && named) {
            bool is_body = !(seen.in_initializers && seen.word.size);
            skip_group(&in, '{', '}');
            seen.function.last_line = in.line;
            if (is_body) {
                array_push(&functions, seen.function);
                seen = (struct source_declaration){0};
            }
        } else if (strchr(";{}", *token.at)) { /* a namespace or a class is entered */
            seen = (struct source_declaration){0};
        } else if (is_token(token, ":") && named) {
            seen.in_initializers = true;
        }
        seen.qualified = qualifies;
        if (!qualifies && !is_word_byte(*token.at))
            seen.word.size = 0;
    }
    return functions;
}
