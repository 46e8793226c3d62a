#include "io/json_stream.h"

#include <math.h>
#include <yajl/yajl_parse.h>

#include "base/number.h"
#include "base/texts.h"

enum {
    MOST_DEPTH = 64,
    MOST_TOKEN_BYTES = 4 << 20, /* yajl scans an unfinished token anew for every piece */
    MOST_TREE_BYTES = 32 << 20,
    MOST_TREE_BYTES_A_BYTE = 64,
};

const struct node *member(const struct node *object, const char *key)
{
    if (object && object->kind == NODE_OBJECT)
        for (const struct node *node = object->first; node; node = node->next)
            if (*node->key == *key && same_text(node->key, key))
                return node;
    return NULL;
}

const struct node *element(const struct node *array, size_t index)
{
    const struct node *node = array ? array->first : NULL;
    while (node && index--)
        node = node->next;
    return node;
}

const char *node_text(const struct node *node)
{
    return node ? node->text : "";
}

double node_real(const struct node *node)
{
    const char *text = node_text(node);
    double value, exponent = 0;
    if (!scan_real(&text, &value))
        return NAN;
    if (*text == 'e' || *text == 'E') {
        if (!parse_real(text + 1 + (text[1] == '+'), &exponent))
            return NAN;
        value *= pow(10, exponent);
    } else if (text[strspn(text, " ")]) {
        return NAN;
    }
    return fabs(value) < 1e18 ? value : NAN;
}

/* An array or object that is still open. */
struct json_level {
    struct node *node, **tail;
    const struct taker *taker;
    bool records_extent;
    size_t mark; /* of the arena, before a taker's element */
};

struct json_stream {
    const struct taker *takers;
    void *context;
    yajl_handle parser;
    uint64_t offset, last_token; /* of the present piece, and of the last one that ended a token */
    char *arena;
    size_t used, capacity;
    struct json_level levels[MOST_DEPTH + 1];
    unsigned depth;
    const char *key;
    struct node *root;
    bool finished;
    struct stream_result result;
};

static uint64_t position(const struct json_stream *stream)
{
    return stream->offset + yajl_get_bytes_consumed(stream->parser);
}

static bool give_up(struct json_stream *stream, const char *problem, uint64_t offset)
{
    if (!stream->result.problem) {
        stream->result.problem = problem;
        stream->result.problem_offset = offset;
    }
    return false;
}

static void *allocate(struct json_stream *stream, size_t size)
{
    size = (size + _Alignof(struct node) - 1) & -_Alignof(struct node);
    stream->last_token = stream->offset;
    if (size > stream->capacity - stream->used) {
        give_up(stream, "a JSON record that is over the limit of 32 MiB", position(stream));
        return NULL;
    }
    stream->used += size;
    return stream->arena + stream->used - size;
}

static const char *copy_text(struct json_stream *stream, const void *bytes, size_t size)
{
    char *text = allocate(stream, size + 1);
    if (text) {
        memcpy(text, bytes, size);
        text[size] = '\0';
    }
    return text;
}

static struct node *begin_node(struct json_stream *stream, enum node_kind kind, const char *text)
{
    struct json_level *parent = &stream->levels[stream->depth];
    struct node *node = text ? allocate(stream, sizeof *node) : NULL;
    if (!node)
        return NULL;
    *node = (struct node){.key = stream->key, .text = text, .kind = kind};
    stream->key = "";
    if (!parent->taker) {
        *parent->tail = node;
        parent->tail = &node->next;
    }
    return node;
}

static int end_node(struct json_stream *stream, const struct node *node)
{
    const struct json_level *parent = &stream->levels[stream->depth];
    if (node && parent->taker) {
        parent->taker->take(stream->context, node);
        stream->used = parent->mark;
        if (parent->records_extent)
            stream->result.elements.size = position(stream) - stream->result.elements.offset;
    }
    stream->finished = node && !stream->depth;
    return node && !stream->finished;
}

static int add_scalar(struct json_stream *stream, enum scalar_kind kind, const void *text,
                      size_t size)
{
    struct node *node = begin_node(stream, NODE_SCALAR, copy_text(stream, text, size));
    if (node)
        node->scalar = kind;
    return end_node(stream, node);
}

static int on_number(void *stream, const char *text, size_t size)
{
    return add_scalar(stream, SCALAR_NUMBER, text, size);
}

static int on_string(void *stream, const unsigned char *text, size_t size)
{
    return add_scalar(stream, SCALAR_STRING, text, size);
}

static int on_null(void *stream)
{
    return add_scalar(stream, SCALAR_NULL, "", 0);
}

static int on_boolean(void *stream, int value)
{
    return add_scalar(stream, SCALAR_BOOLEAN, value ? "1" : "0", 1);
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
    struct json_stream *stream = context;
    stream->key = copy_text(stream, text, size);
    return stream->key != NULL;
}

static int open_level(struct json_stream *stream, enum node_kind kind)
{
    if (stream->depth == MOST_DEPTH)
        return give_up(stream, "JSON nested deeper than the limit of 64", position(stream));
    struct node *node = begin_node(stream, kind, "");
    if (!node)
        return false;
    const struct taker *found = NULL;
    if (kind == NODE_ARRAY && (*node->key || !stream->depth))
        for (const struct taker *taker = stream->takers; taker->key; taker++)
            found = same_text(taker->key, node->key) ? taker : found;
    bool outermost = found && stream->depth <= 1 && !stream->levels[stream->depth].taker;
    if (outermost) {
        stream->result.elements.offset = position(stream);
        stream->result.elements.size = 0;
    }
    stream->levels[++stream->depth] = (struct json_level){.node = node,
                                                          .tail = &node->first,
                                                          .taker = found,
                                                          .records_extent = outermost,
                                                          .mark = stream->used};
    return true;
}

static int on_object(void *stream)
{
    return open_level(stream, NODE_OBJECT);
}

static int on_array(void *stream)
{
    return open_level(stream, NODE_ARRAY);
}

static int on_end(void *context)
{
    struct json_stream *stream = context;
    return end_node(stream, stream->levels[stream->depth--].node);
}

static void parse_piece(struct json_stream *stream, struct bytes piece)
{
    size_t used = 0;
    if (!stream->finished) {
        yajl_status status =
            yajl_parse(stream->parser, (const unsigned char *)piece.at, piece.size);
        used = yajl_get_bytes_consumed(stream->parser);
        if (!stream->finished && status != yajl_status_ok)
            give_up(stream, "not valid JSON", position(stream));
        else if (stream->offset - stream->last_token > MOST_TOKEN_BYTES)
            give_up(stream, "a JSON string that is over the limit of 4 MiB", stream->offset);
    }
    for (; stream->finished && used < piece.size; used++)
        if (!strchr(" \t\r\n", piece.at[used])) /* which also lets NUL padding pass */
            give_up(stream, "stray bytes after the JSON", stream->offset + used);
}

/* With these, abandoned work leaks nothing. */
static void *parser_resize(void *unused, void *memory, size_t size)
{
    (void)unused;
    return memory_resize(memory, size, 1);
}

static void *parser_allocate(void *unused, size_t size)
{
    return parser_resize(unused, NULL, size);
}

static void parser_release(void *unused, void *memory)
{
    (void)unused;
    memory_release(memory);
}

struct stream_result stream_json(struct extent text, const struct taker *takers, void *context)
{
    static const yajl_callbacks CALLBACKS = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    yajl_alloc_funcs allocator = {
        .malloc = parser_allocate, .realloc = parser_resize, .free = parser_release};
    struct json_stream stream = {.takers = takers,
                                 .context = context,
                                 .offset = text.offset,
                                 .last_token = text.offset,
                                 .key = "",
                                 .result.elements = {text.path, text.offset, 0}};
    stream.levels[0].tail = &stream.root;
    struct byte_source source = {.extent = text};
    open_source(&source);
    stream.capacity = room_for(&source, MOST_TREE_BYTES_A_BYTE, MOST_TREE_BYTES);
    stream.arena = memory_resize(NULL, stream.capacity, 1); /* only used pages cost memory */
    stream.parser = yajl_alloc(&CALLBACKS, &allocator, &stream);
    /* A path in another encoding is no reason to lose the rest. The writers mend it. */
    yajl_config(stream.parser, yajl_dont_validate_strings, 1);
    for (struct bytes piece; !stream.result.problem && (piece = next_piece(&source)).size;) {
        stream.offset = source.position - piece.size;
        parse_piece(&stream, piece);
    }
    if (close_source(&source))
        give_up(&stream, source.problem, source.position);
    else if (!stream.finished)
        give_up(&stream, source.position > text.offset ? "JSON cut short" : "empty",
                source.position);
    while (takers->key)
        takers++;
    if (takers->take && stream.root)
        takers->take(context, stream.root);
    yajl_free(stream.parser);
    memory_release(stream.arena);
    return stream.result;
}
