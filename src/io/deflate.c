#include "io/deflate.h"

#include <endian.h>

#include "base/sort.h"

enum {
    BLOCK_BYTES = 256 << 10,
    HASH_BITS = 13,
    LONGEST_MATCH = 257, /* 258 would need a symbol of its own */
    FARTHEST_MATCH = 32768,
    WORD = sizeof(uint64_t), /* and the shortest match */
    END_OF_BLOCK = 256,
    TEXT_SYMBOLS = 286, /* bytes, the end, and the lengths of matches */
    DISTANCE_SYMBOLS = 30,
    LONGEST_CODE = 15,
    LONGEST_HEADER = 256,
};

/* Some bytes as they are, and then a copy of earlier ones. */
struct match {
    uint32_t literals;
    uint16_t length, distance;
};

struct alphabet {
    uint32_t counts[TEXT_SYMBOLS];
    uint16_t codes[TEXT_SYMBOLS];
    uint8_t lengths[TEXT_SYMBOLS];
};

struct matched_block {
    struct alphabet text, distances;
    uint32_t last_seen[1 << HASH_BITS];
    size_t match_count;
    struct match matches[];
};

/* A length or a distance is a symbol for its range, and extra bits for its place in that. */
struct ranged {
    unsigned symbol, extra, extra_bits;
};

/* The ranges double in size after every 2^`step_bits` of them. */
static inline struct ranged find_range(unsigned value, unsigned step_bits, unsigned first_symbol)
{
    unsigned bits = 31 - (unsigned)__builtin_clz(value | 1U << step_bits) - step_bits;
    return (struct ranged){first_symbol + (bits << step_bits) + (value >> bits),
                           value & ((1U << bits) - 1), bits};
}

static inline struct ranged length_range(unsigned length)
{
    return find_range(length - 3, 2, END_OF_BLOCK + 1);
}

static inline struct ranged distance_range(unsigned distance)
{
    return find_range(distance - 1, 1, 0);
}

static inline uint64_t word_at(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, WORD);
    return le64toh(word);
}

/* It reads up to a word beyond `most`. */
static inline size_t common_length(const uint8_t *a, const uint8_t *b, size_t most)
{
    for (size_t length = 0; length < most; length += WORD) {
        uint64_t difference = word_at(a + length) ^ word_at(b + length);
        if (difference)
            return MIN(length + (unsigned)__builtin_ctzll(difference) / 8, most);
    }
    return most;
}

static inline void count_literals(struct matched_block *block, const uint8_t *from,
                                  const uint8_t *end)
{
    for (; from < end; from++)
        block->text.counts[*from]++;
}

/* Takes the first match that it finds. */
static void find_matches(struct matched_block *block, const uint8_t *text, size_t size)
{
    size_t done = 0;
    for (size_t at = 1; at + 2 * WORD <= size;) {
        uint64_t word = word_at(text + at);
        uint32_t *seen = &block->last_seen[word * 0x9E3779B97F4A7C15 >> (64 - HASH_BITS)];
        size_t from = *seen, distance = at - from;
        *seen = (uint32_t)at;
        if (word != word_at(text + from) || distance > FARTHEST_MATCH) {
            at++;
            continue;
        }
        size_t length = common_length(text + at, text + from, MIN(size - WORD - at, LONGEST_MATCH));
        count_literals(block, text + done, text + at);
        block->text.counts[length_range((unsigned)length).symbol]++;
        block->distances.counts[distance_range((unsigned)distance).symbol]++;
        block->matches[block->match_count++] =
            (struct match){(uint32_t)(at - done), (uint16_t)length, (uint16_t)distance};
        done = at += length;
    }
    count_literals(block, text + done, text + size);
    block->text.counts[END_OF_BLOCK]++;
}

struct code_node {
    uint32_t weight;
    uint16_t symbol, parent, depth;
};

DEFINE_ORDER(is_lighter, struct code_node, a->weight < b->weight)

/* Huffman's, from leaves in order of weight. The nodes that join them come in order too. */
static unsigned build_tree(struct code_node *nodes, unsigned leaves)
{
    unsigned count = leaves, leaf = 0, joined = leaves;
    for (; count < 2 * leaves - 1; count++) {
        nodes[count] = (struct code_node){0};
        for (unsigned side = 0; side < 2; side++) {
            bool takes_leaf =
                leaf < leaves && (joined == count || nodes[leaf].weight <= nodes[joined].weight);
            struct code_node *child = &nodes[takes_leaf ? leaf++ : joined++];
            child->parent = (uint16_t)count;
            nodes[count].weight += child->weight;
        }
    }
    for (unsigned i = count - 1; i--;)
        nodes[i].depth = nodes[nodes[i].parent].depth + 1;
    return nodes[0].depth;
}

/* A code is sent from its highest bit, and all else from the lowest. */
static uint16_t reversed(unsigned code, unsigned length)
{
    unsigned result = 0;
    for (; length; length--, code >>= 1)
        result = result << 1 | (code & 1);
    return (uint16_t)result;
}

static void choose_codes(struct alphabet *alphabet, unsigned symbols)
{
    struct code_node nodes[2 * TEXT_SYMBOLS];
    unsigned leaves = 0, next_code[LONGEST_CODE + 1] = {0};
    for (unsigned symbol = 0; symbol < symbols; symbol++)
        if (alphabet->counts[symbol] || symbol < 2) /* a tree needs two leaves */
            nodes[leaves++] =
                (struct code_node){MAX(alphabet->counts[symbol], 1), .symbol = (uint16_t)symbol};
    sort_items(nodes, leaves, sizeof *nodes, is_lighter);
    while (build_tree(nodes, leaves) > LONGEST_CODE)
        for (unsigned i = 0; i < leaves; i++)
            nodes[i].weight = nodes[i].weight / 2 + 1;
    for (unsigned i = 0; i < leaves; i++) {
        alphabet->lengths[nodes[i].symbol] = (uint8_t)nodes[i].depth;
        for (unsigned longer = nodes[i].depth + 1U; longer <= LONGEST_CODE; longer++)
            next_code[longer] += 1U << (longer - nodes[i].depth);
    }
    for (unsigned symbol = 0; symbol < symbols; symbol++) {
        unsigned length = alphabet->lengths[symbol];
        alphabet->codes[symbol] = reversed(next_code[length]++, length);
    }
}

/* Up to 56 bits may be added between two calls of store_bits. */
struct bit_writer {
    uint8_t *to;
    uint64_t bits;
    unsigned count;
};

static inline void add_bits(struct bit_writer *out, uint64_t bits, unsigned count)
{
    out->bits |= bits << out->count;
    out->count += count;
}

static inline void store_bits(struct bit_writer *out)
{
    memcpy(out->to, &(uint64_t){htole64(out->bits)}, WORD);
    out->to += out->count / 8;
    out->bits >>= out->count & ~7U;
    out->count %= 8;
}

static inline void put_bits(struct bit_writer *out, uint64_t bits, unsigned count)
{
    add_bits(out, bits, count);
    store_bits(out);
}

static inline void add_ranged(struct bit_writer *out, const struct alphabet *alphabet,
                              struct ranged ranged)
{
    add_bits(out, alphabet->codes[ranged.symbol], alphabet->lengths[ranged.symbol]);
    add_bits(out, ranged.extra, ranged.extra_bits);
}

static inline void put_literals(struct bit_writer *out, const struct alphabet *alphabet,
                                const uint8_t *from, const uint8_t *end)
{
    for (; from < end; from++)
        put_bits(out, alphabet->codes[*from], alphabet->lengths[*from]);
}

/* The length of every code, in four bits each: the three symbols for runs are not used. */
static inline void put_header(struct bit_writer *out, const struct matched_block *block)
{
    enum { DYNAMIC_BLOCK = 4, RUN_SYMBOLS = 3, LENGTH_SYMBOLS = 19, LENGTH_BITS = 4 };
    put_bits(out, DYNAMIC_BLOCK, 3);
    put_bits(out, TEXT_SYMBOLS - 257, 5);
    put_bits(out, DISTANCE_SYMBOLS - 1, 5);
    put_bits(out, LENGTH_SYMBOLS - 4, 4);
    for (unsigned i = 0; i < LENGTH_SYMBOLS; i++)
        put_bits(out, i < RUN_SYMBOLS ? 0 : LENGTH_BITS, 3);
    for (unsigned i = 0; i < TEXT_SYMBOLS; i++)
        put_bits(out, reversed(block->text.lengths[i], LENGTH_BITS), LENGTH_BITS);
    for (unsigned i = 0; i < DISTANCE_SYMBOLS; i++)
        put_bits(out, reversed(block->distances.lengths[i], LENGTH_BITS), LENGTH_BITS);
}

static inline void put_stored_header(struct bit_writer *out, size_t size)
{
    put_bits(out, 0, 3);
    put_bits(out, 0, (8 - out->count) % 8);
    put_bits(out, size | (size ^ UINT16_MAX) << 16, 32);
}

static void put_stored(struct buffer *packed, const char *text, size_t size)
{
    struct bit_writer out = {.to = (uint8_t *)buffer_room(packed, LONGEST_HEADER)};
    put_stored_header(&out, size);
    packed->size = (size_t)((char *)out.to - packed->at);
    put_bytes(packed, text, size);
}

/* An empty stored block follows, which brings the stream to a whole byte. */
static void put_block(struct buffer *packed, const struct matched_block *block, const uint8_t *text,
                      size_t size)
{
    const uint8_t *end = text + size;
    struct bit_writer out = {.to = (uint8_t *)buffer_room(packed, 2 * size + LONGEST_HEADER)};
    put_header(&out, block);
    for (const struct match *match = block->matches; match < block->matches + block->match_count;
         match++) {
        put_literals(&out, &block->text, text, text + match->literals);
        add_ranged(&out, &block->text, length_range(match->length));
        add_ranged(&out, &block->distances, distance_range(match->distance));
        store_bits(&out);
        text += match->literals + match->length;
    }
    put_literals(&out, &block->text, text, end);
    put_bits(&out, block->text.codes[END_OF_BLOCK], block->text.lengths[END_OF_BLOCK]);
    put_stored_header(&out, 0);
    packed->size = (size_t)((char *)out.to - packed->at);
}

void put_deflated(struct buffer *out, const char *text, size_t size)
{
    if (size < LONGEST_HEADER) { /* the codes would take more than they save */
        if (size)
            put_stored(out, text, size);
        return;
    }
    struct matched_block *block = memory_resize(
        NULL, 1, sizeof *block + MIN(size, BLOCK_BYTES) / WORD * sizeof(struct match));
    for (size_t blocks = (size + BLOCK_BYTES - 1) / BLOCK_BYTES; blocks; blocks--) {
        size_t part = size / blocks;
        memset(block, 0, sizeof *block);
        find_matches(block, (const uint8_t *)text, part);
        choose_codes(&block->text, TEXT_SYMBOLS);
        choose_codes(&block->distances, DISTANCE_SYMBOLS);
        put_block(out, block, (const uint8_t *)text, part);
        text += part;
        size -= part;
    }
    memory_release(block);
}
