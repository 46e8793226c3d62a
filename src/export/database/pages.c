#include "export/database/pages.h"

#include <endian.h>
#include <errno.h>
#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "io/files.h"

enum {
    PAGE = DATABASE_PAGE_BYTES,
    LOCK_PAGE = (1 << 30) / PAGE + 1, /* SQLite keeps it free for its locks */
    PAGES_A_WRITE = 16,
    HELD_ENTRIES = 1 << 14, /* of an index that comes nearly in order */
    LEAF_HEADER = 8,
    INTERIOR_HEADER = 12,
    POINTER = 2,
    PAGE_NUMBER = 4,
    LONGEST_VARINT = 9,
    LONGEST_RECORD = PAGE - 35, /* a longer one needs overflow pages */
    LONGEST_KEY = 2 + (MOST_KEY_COLUMNS + 1) * (1 + sizeof(int64_t)),
    MOST_CHILDREN = (PAGE - INTERIOR_HEADER) / (POINTER + PAGE_NUMBER + LONGEST_KEY),
    SLACK = sizeof(uint64_t), /* numbers are stored as whole words */
};

enum page_kind { INDEX_INTERIOR = 2, TABLE_INTERIOR = 5, INDEX_LEAF = 10, TABLE_LEAF = 13 };
enum serial_type { SERIAL_NULL = 0, SERIAL_REAL = 7, SERIAL_ZERO = 8, SERIAL_TEXT = 13 };

/* Offsets in the file's header. */
enum {
    AT_PAGE_SIZE = 16,
    AT_RESERVED_BYTES = 20,
    AT_CHANGES = 24,
    AT_PAGE_COUNT = 28,
    AT_SCHEMA_FORMAT = 44,
    AT_VACUUM_ROOT = 52,
    AT_ENCODING = 56,
    AT_CHANGES_COUNTED = 92,
    FILE_HEADER = 100,
};

/* A value as it is stored. */
struct field {
    uint32_t type, size;
    union {
        uint64_t bits;
        const char *text;
    };
};

/* A finished page, and the key that parts it from the next. */
struct child {
    uint32_t page, key_size;
    uint8_t key[LONGEST_KEY + SLACK];
};

/* Narrow, since there is one for every row: the second column is an id, or absent. */
struct index_entry {
    int64_t first;
    uint32_t second, row;
};

/* The table or its index, while its leaves are written. */
struct growing_tree {
    ARRAY(struct child) children;
    /* The page being filled. */
    uint32_t cell_count, cell_bytes;
    uint16_t cell_starts[PAGE / POINTER];
    uint8_t cells[PAGE + SLACK];
};

struct page_writer {
    struct table_layout layout;
    int descriptor, error;
    uint8_t header[FILE_HEADER];
    bool has_rows;
    int64_t last_row;
    ARRAY(struct index_entry) entries;
    struct index_entry last_written;
    struct buffer digits; /* of a row's integers in TEXT columns; so large that it never moves */
    struct growing_tree table, index;

    uint32_t pages_written, pages_waiting;
    uint8_t waiting[PAGES_A_WRITE][PAGE];
};

static inline uint8_t *put_big_endian(uint8_t *to, uint64_t value, unsigned size)
{
    uint64_t word = htobe64(value << ((64 - 8 * size) & 63));
    memcpy(to, &word, sizeof word);
    return to + size;
}

static inline void set16(uint8_t *to, uint32_t value)
{
    memcpy(to, &(uint16_t){htobe16((uint16_t)value)}, sizeof(uint16_t));
}

static void set32(uint8_t *to, uint32_t value)
{
    memcpy(to, &(uint32_t){htobe32(value)}, sizeof value);
}

static uint32_t get32(const uint8_t *from)
{
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return be32toh(word);
}

static inline unsigned varint_size(uint64_t value)
{
    unsigned bits = 64 - (unsigned)__builtin_clzll(value | 1);
    return MIN((bits + 6) / 7, LONGEST_VARINT);
}

/* Seven bits a byte, the highest first; a ninth byte has eight. */
static inline uint8_t *put_varint(uint8_t *to, uint64_t value)
{
    if (value < 0x80) {
        *to = (uint8_t)value;
        return to + 1;
    }
    unsigned size = varint_size(value), last_bits = size == LONGEST_VARINT ? 8 : 7;
    to[size - 1] = (uint8_t)(value & ((1U << last_bits) - 1));
    value >>= last_bits;
    for (unsigned i = size - 1; i--; value >>= 7)
        to[i] = (uint8_t)(value | 0x80);
    return to + size;
}

static inline struct field integer_field(int64_t value)
{
    /* By the bytes that the value needs, less one. */
    static const uint8_t TYPES[] = {1, 2, 3, 4, 5, 5, 6, 6}, SIZES[] = {1, 2, 3, 4, 6, 6, 8, 8};
    uint64_t bits = (uint64_t)value;
    if (bits <= 1)
        return (struct field){SERIAL_ZERO + (uint32_t)bits, 0, {0}};
    unsigned more = (63 - (unsigned)__builtin_clrsbll(value)) / 8;
    return (struct field){TYPES[more], SIZES[more], {bits}};
}

/* SQLite stores a whole number as an integer, even in a REAL column. */
static inline struct field real_field(double value)
{
    if (fabs(value) < 0x1p63 && value == (double)(int64_t)value)
        return integer_field((int64_t)value);
    if (isnan(value))
        return (struct field){.type = SERIAL_NULL};
    struct field field = {SERIAL_REAL, sizeof value, {0}};
    memcpy(&field.bits, &value, sizeof value);
    return field;
}

static struct field text_field(const char *text, size_t size)
{
    return (struct field){SERIAL_TEXT + 2 * (uint32_t)size, (uint32_t)size, .text = text};
}

/* False if the value is one for SQLite to store. */
static inline bool make_field(const struct db_value *value, enum affinity affinity,
                              struct field *field, int64_t *row, struct buffer *digits)
{
    if (__builtin_expect(value->type == DB_INTEGER && affinity == AFFINITY_NUMERIC, 1)) {
        *field = integer_field(value->integer);
    } else if (affinity == AFFINITY_ROW_ID) {
        if (value->type != DB_INTEGER)
            return false;
        *field = (struct field){.type = SERIAL_NULL};
        *row = value->integer;
    } else if (value->type == DB_INTEGER && affinity == AFFINITY_TEXT) {
        size_t start = digits->size;
        put_signed(digits, value->integer);
        *field = text_field(digits->at + start, digits->size - start);
    } else if (value->type != DB_TEXT) {
        *field = real_field(value->type == DB_REAL ? value->real : (double)value->integer);
        return affinity != AFFINITY_TEXT;
    } else if (value->text) {
        *field = text_field(value->text, strnlen(value->text, PAGE));
        return affinity == AFFINITY_TEXT;
    } else {
        *field = (struct field){.type = SERIAL_NULL};
    }
    return true;
}

/* A record is the size of its header, a type for each field, and then their contents. */
static inline uint8_t *put_record(uint8_t *to, const struct field *fields, unsigned count,
                                  unsigned header)
{
    uint8_t *body = to + header;
    *to++ = (uint8_t)header;
    for (const struct field *field = fields; field < fields + count; field++) {
        if (__builtin_expect(field->type < SERIAL_TEXT, 1)) {
            *to++ = (uint8_t)field->type;
            body = put_big_endian(body, field->bits, field->size);
        } else {
            to = put_varint(to, field->type);
            body = mempcpy(body, field->text, field->size);
        }
    }
    return body;
}

static void write_to_file(struct page_writer *writer, const void *bytes, size_t size,
                          uint32_t pages_before)
{
    if (!writer->error)
        writer->error = write_at(writer->descriptor, bytes, size, (uint64_t)pages_before * PAGE);
    scope_report(0, size);
}

static void write_waiting(struct page_writer *writer)
{
    write_to_file(writer, writer->waiting, (size_t)writer->pages_waiting * PAGE,
                  writer->pages_written);
    writer->pages_written += writer->pages_waiting;
    writer->pages_waiting = 0;
}

static uint8_t *begin_cell(struct growing_tree *tree)
{
    tree->cell_starts[tree->cell_count++] = (uint16_t)tree->cell_bytes;
    return tree->cells + tree->cell_bytes;
}

static void end_cell(struct growing_tree *tree, const uint8_t *end)
{
    tree->cell_bytes = (uint32_t)(end - tree->cells);
}

static bool leaf_has_room(const struct growing_tree *tree, size_t cell_size)
{
    return LEAF_HEADER + (tree->cell_count + 1) * POINTER + tree->cell_bytes + cell_size <= PAGE;
}

/* Makes a page of the cells, and returns its number: `root`, or if that is 0 a new one. A leaf has
 * no last child. */
static uint32_t end_page(struct page_writer *writer, struct growing_tree *tree, enum page_kind kind,
                         uint32_t last_child, uint32_t root)
{
    /* Writes that start at a round offset let the system cache them in large pieces. */
    uint32_t before = writer->pages_written + writer->pages_waiting;
    if (before % PAGES_A_WRITE == 0)
        write_waiting(writer);
    if (!root && before + 1 == LOCK_PAGE)
        memset(writer->waiting[writer->pages_waiting++], 0, PAGE);
    uint8_t *page = writer->waiting[writer->pages_waiting];
    uint8_t *pointer = page + (last_child ? INTERIOR_HEADER : LEAF_HEADER);
    uint32_t content = PAGE - tree->cell_bytes;
    memset(page, 0, content);
    page[0] = (uint8_t)kind;
    set16(page + 3, tree->cell_count);
    set16(page + 5, content);
    if (last_child)
        set32(page + LEAF_HEADER, last_child);
    for (uint32_t i = 0; i < tree->cell_count; i++, pointer += POINTER)
        set16(pointer, content + tree->cell_starts[i]);
    memcpy(page + content, tree->cells, tree->cell_bytes);
    tree->cell_count = tree->cell_bytes = 0;
    if (!root)
        return writer->pages_written + ++writer->pages_waiting;
    write_to_file(writer, page, PAGE, root - 1);
    return root;
}

static struct child *end_leaf(struct page_writer *writer, struct growing_tree *tree,
                              enum page_kind kind, uint32_t root)
{
    uint32_t page = end_page(writer, tree, kind, 0, root);
    return array_add(&tree->children, (struct child){.page = page});
}

/* Ends the last leaf, and builds the levels above the leaves. */
static void end_tree(struct page_writer *writer, struct growing_tree *tree, enum page_kind leaf,
                     enum page_kind interior, uint32_t root)
{
    end_leaf(writer, tree, leaf, tree->children.count ? 0 : root);
    struct child *children = tree->children.at;
    for (uint64_t count = tree->children.count, pages; count > 1; count = pages) {
        pages = (count + MOST_CHILDREN - 1) / MOST_CHILDREN;
        for (uint64_t page = 0; page < pages; page++) { /* evenly, so none has a single child */
            const struct child *child = children + count * page / pages;
            for (; child + 1 < children + count * (page + 1) / pages; child++)
                end_cell(tree, mempcpy(put_big_endian(begin_cell(tree), child->page, PAGE_NUMBER),
                                       child->key, child->key_size));
            children[page] = *child;
            children[page].page =
                end_page(writer, tree, interior, child->page, pages > 1 ? 0 : root);
        }
    }
    array_release(&tree->children);
}

static uint8_t *put_index_entry(uint8_t *to, const struct index_entry *entry, unsigned key_width)
{
    struct field fields[MOST_KEY_COLUMNS + 1] = {integer_field(entry->first),
                                                 integer_field(entry->second)};
    fields[key_width] = integer_field(entry->row);
    uint8_t *end = put_record(to + 1, fields, key_width + 1, key_width + 2);
    *to = (uint8_t)(end - to - 1);
    return end;
}

/* The sort is stable, which keeps equal keys in the order of their rows. */
DEFINE_ORDER(entry_before, struct index_entry,
             a->first != b->first ? a->first < b->first : a->second < b->second)

/* In an index, the entry between two leaves is in neither. The last entry always has room, so no
 * leaf is empty. */
static void write_earliest_entries(struct page_writer *writer, uint32_t count)
{
    struct growing_tree *tree = &writer->index;
    unsigned key_width = writer->layout.key_width;
    if (!count)
        return;
    array_sort(&writer->entries, entry_before);
    for (const struct index_entry *entry = writer->entries.at; entry < writer->entries.at + count;
         entry++) {
        if (entry == array_last(&writer->entries) ||
            leaf_has_room(tree, 2 * LONGEST_KEY + POINTER)) {
            end_cell(tree, put_index_entry(begin_cell(tree), entry, key_width));
        } else {
            struct child *leaf = end_leaf(writer, tree, INDEX_LEAF, 0);
            leaf->key_size = (uint32_t)(put_index_entry(leaf->key, entry, key_width) - leaf->key);
        }
    }
    writer->last_written = writer->entries.at[count - 1];
    writer->entries.count -= count;
    memmove(writer->entries.at, writer->entries.at + count,
            writer->entries.count * sizeof *writer->entries.at);
}

static bool add_index_entry(struct page_writer *writer, const struct db_value *values, int64_t row)
{
    int64_t key[MOST_KEY_COLUMNS] = {0};
    for (unsigned i = 0; i < writer->layout.key_width; i++) {
        unsigned column = writer->layout.key[i];
        enum affinity affinity = writer->layout.columns[column];
        if (values[column].type != DB_INTEGER || affinity == AFFINITY_REAL ||
            affinity == AFFINITY_TEXT)
            return false;
        key[i] = values[column].integer;
    }
    const struct index_entry entry = {key[0], (uint32_t)key[1], (uint32_t)row};
    if ((uint64_t)(key[1] | row) > UINT32_MAX || entry_before(&entry, &writer->last_written))
        return false;
    array_push(&writer->entries, entry);
    if (writer->layout.is_nearly_in_order && writer->entries.count == 2 * HELD_ENTRIES)
        write_earliest_entries(writer, HELD_ENTRIES);
    return true;
}

static inline bool add_row(struct page_writer *writer, const struct db_value *values)
{
    const struct table_layout *layout = &writer->layout;
    struct growing_tree *tree = &writer->table;
    struct field fields[MOST_PAGED_COLUMNS];
    int64_t row = (int64_t)((uint64_t)writer->last_row + 1);
    unsigned width = layout->width, header = 1 + width, size = 0;
    writer->digits.size = 0;
    for (unsigned i = 0; i < width; i++) {
        if (!make_field(&values[i], layout->columns[i], &fields[i], &row, &writer->digits))
            return false;
        if (__builtin_expect(fields[i].type >= 0x80, 0))
            header += varint_size(fields[i].type) - 1;
        size += fields[i].size;
    }
    size += header;
    if (header >= 0x80 || size > LONGEST_RECORD || (writer->has_rows && row <= writer->last_row) ||
        (layout->key_width && !add_index_entry(writer, values, row)))
        return false;
    if (!leaf_has_room(tree, size + 2 * LONGEST_VARINT)) {
        struct child *leaf = end_leaf(writer, tree, TABLE_LEAF, 0);
        leaf->key_size = (uint32_t)(put_varint(leaf->key, (uint64_t)writer->last_row) - leaf->key);
    }
    uint8_t *record = put_varint(put_varint(begin_cell(tree), size), (uint64_t)row);
    end_cell(tree, put_record(record, fields, width, header));
    writer->last_row = row;
    writer->has_rows = true;
    return true;
}

size_t pages_add_rows(struct page_writer *writer, const struct db_value *values, size_t rows)
{
    size_t taken = 0;
    while (taken < rows && add_row(writer, values + taken * writer->layout.width))
        taken++;
    return taken;
}

/* A build of SQLite may have other defaults. */
static bool is_usual_file(const uint8_t *header)
{
    enum { NEWEST_SCHEMA_FORMAT = 4, UTF8 = 1 };
    return get32(header + AT_PAGE_SIZE) >> 16 == PAGE && !header[AT_RESERVED_BYTES] &&
           get32(header + AT_SCHEMA_FORMAT) == NEWEST_SCHEMA_FORMAT &&
           !get32(header + AT_VACUUM_ROOT) && get32(header + AT_ENCODING) == UTF8 &&
           get32(header + AT_CHANGES) == get32(header + AT_CHANGES_COUNTED);
}

struct page_writer *pages_begin(int descriptor, const struct table_layout *layout)
{
    uint8_t header[FILE_HEADER] = {0};
    ssize_t got = read_at(descriptor, header, FILE_HEADER, 0);
    if (got == FILE_HEADER && !is_usual_file(header))
        return NULL;
    struct page_writer *writer = memory_resize(NULL, 1, sizeof *writer);
    memset(writer, 0, offsetof(struct page_writer, waiting));
    memcpy(writer->header, header, FILE_HEADER);
    buffer_room(&writer->digits, PAGE);
    writer->layout = *layout;
    writer->descriptor = descriptor;
    writer->error = got == FILE_HEADER ? 0 : EIO;
    writer->pages_written = get32(header + AT_PAGE_COUNT);
    writer->last_written.first = INT64_MIN;
    return writer;
}

int pages_error(const struct page_writer *writer)
{
    return writer->error;
}

int pages_end(struct page_writer *writer)
{
    end_tree(writer, &writer->table, TABLE_LEAF, TABLE_INTERIOR, writer->layout.root);
    if (writer->layout.key_width) {
        write_earliest_entries(writer, writer->entries.count);
        end_tree(writer, &writer->index, INDEX_LEAF, INDEX_INTERIOR, writer->layout.index_root);
    }
    write_waiting(writer);
    /* Another count of changes has SQLite drop the pages that it has cached. */
    uint32_t changes = get32(writer->header + AT_CHANGES) + 1;
    set32(writer->header + AT_CHANGES, changes);
    set32(writer->header + AT_CHANGES_COUNTED, changes);
    set32(writer->header + AT_PAGE_COUNT, writer->pages_written);
    write_to_file(writer, writer->header, FILE_HEADER, 0);
    int error = writer->error;
    array_release(&writer->entries);
    buffer_release(&writer->digits);
    memory_release(writer);
    return error;
}
