/* The entry points for libFuzzer. FUZZ_TARGET in the environment names the target. */
#include <ctype.h>
#include <stdlib.h>
#include <zlib.h>

#include "target.h"

#define ENTRY __attribute__((visibility("default")))
#define PICK(fixed) ((fixed)[below(COUNT_OF(fixed))])

enum { MOST_CHANGES = 16, DEEP_ONCE_IN = 256 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* The contents of one file, and the size that they may grow to. */
struct piece {
    uint8_t *at;
    size_t size, room;
};

static unsigned random_state;

static size_t below(size_t limit)
{
    return limit ? (size_t)rand_r(&random_state) % limit : 0;
}

static void splice(struct piece *piece, size_t at, size_t removed, const void *bytes, size_t size)
{
    if (piece->size - removed + size > piece->room)
        return;
    memmove(piece->at + at + size, piece->at + at + removed, piece->size - at - removed);
    memmove(piece->at + at, bytes, size);
    piece->size += size - removed;
}

static void set_number(struct piece *piece)
{
    static const char *const EXTREMES[] = {"0",
                                           "1",
                                           "2",
                                           "-1",
                                           "4",
                                           "5",
                                           "7",
                                           "15",
                                           "65535",
                                           "2147483646",
                                           "2147483648",
                                           "4294967295",
                                           "9223372036",
                                           "3999999999999999",
                                           "999999999999999000",
                                           "4000000000000000000",
                                           "9223372036854775807",
                                           "18446744073709551615",
                                           "-9e17",
                                           "0.001",
                                           "1e-320",
                                           "1e308",
                                           "null",
                                           "\"\"",
                                           "[]",
                                           "{}",
                                           ""};
    size_t at = below(piece->size), end;
    while (at < piece->size && !isdigit(piece->at[at]))
        at++;
    while (at && at < piece->size && isdigit(piece->at[at - 1]))
        at--;
    for (end = at; end < piece->size && isdigit(piece->at[end]);)
        end++;
    const char *number = PICK(EXTREMES);
    splice(piece, at, end - at, number, strlen(number));
}

/* Times near the limits of what is accepted are the ones that overflow later. */
static void set_field(struct piece *piece)
{
    size_t width = (size_t)1 << below(4), fields = piece->size / width;
    if (!fields)
        return;
    uint8_t *field = piece->at + below(fields) * width;
    uint64_t old = 0, bit = UINT64_C(1) << below(8 * width);
    memcpy(&old, field, width);
    const uint64_t values[] = {0, UINT64_MAX, bit, bit - 1, old + bit, old - bit, below(16)};
    memcpy(field, &PICK(values), width);
}

/* Repeats, drops or overwrites whole records, or one field with that of another record. */
static void move_records(struct piece *piece)
{
    static const size_t SIZES[] = {24, 32, 40, 64, 128, 256};
    size_t size = PICK(SIZES), count = piece->size / size, field = below(size / 8) * 8;
    size_t to = below(count) * size, from = below(count) * size;
    if (!count)
        return;
    if (below(2))
        splice(piece, to + field, 8, piece->at + from + field, 8);
    else
        splice(piece, to, below(2) * size, piece->at + from, below(3) ? size : 0);
}

static void change(struct piece *piece)
{
    bool is_text = !memchr(piece->at, 0, piece->size);
    size_t choice = below(8);
    if (choice == 0 || (is_text && choice < 3))
        piece->size =
            LLVMFuzzerMutate(piece->at, piece->size, is_text ? piece->room : MAX(piece->size, 1));
    else if (is_text)
        set_number(piece);
    else if (choice < 6)
        set_field(piece);
    else
        move_records(piece);
}

/* Several changes at once, which mostly keep records aligned and the files' names as they are. */
ENTRY size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    random_state = seed;
    if (!size || !below(64))
        return LLVMFuzzerMutate(data, size, room);
    if (!below(4))
        data[0] = (uint8_t)below(256);
    for (size_t left = 1 + below(MOST_CHANGES >> below(5)); left && size < room; left--) {
        struct bundle bundle;
        split_bundle((struct bytes){(const char *)data, size}, &bundle);
        if (!bundle.count)
            return LLVMFuzzerMutate(data, size, room);
        struct bytes file = bundle.files[below(bundle.count)].contents;
        struct bytes other = bundle.files[below(bundle.count)].contents;
        file = other.size > file.size ? other : file;
        size_t start = (size_t)(file.at - (const char *)data), tail = size - start - file.size;
        struct piece piece = {data + start, file.size, room - start - tail};
        memmove(data + room - tail, data + size - tail, tail);
        change(&piece);
        memmove(piece.at + piece.size, data + room - tail, tail);
        size = start + piece.size + tail;
    }
    return size;
}

ENTRY int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run_trial(target_named(getenv("FUZZ_TARGET")), (struct bytes){(const char *)data, size},
              crc32_z(0, data, size) % DEEP_ONCE_IN == 0);
    return 0;
}
