#include "base/texts.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/parallel.h"
#include "base/utf8.h"

void texts_init(struct texts *texts)
{
    *texts = (struct texts){.lock = PTHREAD_MUTEX_INITIALIZER};
    text_add(texts, "N/A");
    text_add(texts, "");
}

void texts_fork(struct texts *texts, const struct texts *original)
{
    struct interner table = {original->table.entries, .by_hash = original->table.by_hash};
    table.entries.capacity = table.entries.count;
    table.entries.at = memory_copy(table.entries.at, table.entries.count, sizeof(struct bytes));
    table.by_hash.slots =
        memory_copy(table.by_hash.slots, table.by_hash.capacity, sizeof(struct map_slot));
    *texts = (struct texts){table, PTHREAD_MUTEX_INITIALIZER};
}

/* Another thread may be reading the old entries, so they stay. */
static void make_room(struct interner *table)
{
    uint32_t count = table->entries.count;
    if (count < table->entries.capacity || !count)
        return;
    uint32_t capacity = (uint32_t)MIN((uint64_t)count * 2, NO_INDEX - 1);
    struct bytes *grown = memory_resize(NULL, capacity, sizeof *grown);
    memcpy(grown, table->entries.at, count * sizeof *grown);
    table->entries.capacity = capacity;
    __atomic_store_n(&table->entries.at, grown, __ATOMIC_RELEASE);
}

text_id text_add_bytes(struct texts *texts, const char *bytes, size_t size)
{
    struct buffer mended = {0};
    if (!is_valid_text(bytes, size)) {
        put_mended(&mended, bytes, size);
        bytes = mended.at;
        size = mended.size;
    }
    struct cleanup unlock;
    lock_until_pop(&texts->lock, &unlock);
    make_room(&texts->table);
    text_id id = intern(&texts->table, bytes, size);
    cleanup_pop(&unlock);
    buffer_release(&mended);
    return id;
}

text_id text_add(struct texts *texts, const char *text)
{
    return text_add_bytes(texts, text, strlen(text));
}

text_id text_add_number(struct texts *texts, uint64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    return text_add(texts, digits);
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && same_text(text + length - wanted, suffix);
}

bool same_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}
