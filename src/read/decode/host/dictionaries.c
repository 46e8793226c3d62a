/* hash_dic: lines of "KEY:text". type_info_dic: lines of "LEVEL_TYPE:text". */
#include "base/number.h"
#include "read/decode/kinds.h"

static void add_entry(struct decoding *decoding, struct map *dictionary, uint64_t key,
                      const char *colon, const char *end)
{
    size_t length = (size_t)(end - colon - 1);
    if (length > LONGEST_SHARED_TEXT)
        skip_damaged(decoding, "a name is longer than 64 KiB");
    else
        map_put(dictionary, key, text_add_bytes(decoding->texts, colon + 1, length));
}

static void read_name(struct decoding *decoding, char *line, size_t length)
{
    const char *at = line;
    uint64_t hash;
    if (scan_unsigned(&at, &hash) && *at == ':')
        add_entry(decoding, &decoding->dictionaries->names, hash, at, line + length);
    else if (length)
        skip_damaged(decoding, "a line is not KEY:text");
}

static void read_type(struct decoding *decoding, char *line, size_t length)
{
    const char *at = line;
    uint64_t level, type;
    if (scan_unsigned(&at, &level) && *at++ == '_' && scan_unsigned(&at, &type) && *at == ':' &&
        level <= UINT16_MAX && type <= UINT32_MAX)
        add_entry(decoding, &decoding->dictionaries->types,
                  pair_key((uint32_t)level, (uint32_t)type), at, line + length);
    else if (length)
        skip_damaged(decoding, "a line is not LEVEL_TYPE:text");
}

const struct kind NAME_DICTIONARY = {.stems = {"additional.hash_dic"},
                                     .sides = ON_HOST,
                                     .loss = "operator names are shown as numbers",
                                     .read_line = read_name,
                                     .pass = PASS_FIRST};
const struct kind TYPE_DICTIONARY = {.stems = {"additional.type_info_dic"},
                                     .sides = ON_HOST,
                                     .loss = "API names and task types are shown as numbers",
                                     .read_line = read_type,
                                     .pass = PASS_FIRST};
