/* The cache view: hits and misses of each L2 cache line. */
#include <math.h>
#include <stdlib.h>

#include "base/sort.h"
#include "base/words.h"
#include "tools/optune/operator.h"

enum { MOST_RANGES = 3, LONGEST_ADDRESS = 32 };

struct cache_line {
    double id, hits, misses;
    const char *addresses, *location;
};

struct cache {
    struct tuned_operator *op;
    struct map instruction_rows; /* by address */
    ARRAY(struct cache_line) used;
    double lines, lines_used, hits, misses;
};

DEFINE_ORDER(misses_more, struct cache_line,
             a->misses != b->misses ? a->misses > b->misses : a->hits < b->hits)

static uint64_t address_of(const char *text)
{
    return strtoull(text, NULL, 16);
}

/* Its first column is the address, and its last but one the location. */
static void index_instructions(struct cache *cache)
{
    const struct table *table = cache->op->tables[TABLE_INSTRUCTIONS];
    for (uint32_t row = 0; row < table_rows(table); row++)
        if (table_row(table, row)->type == CELL_TEXT)
            map_put(&cache->instruction_rows, address_of(table_row(table, row)->text), row);
}

static const char *location_of(const struct cache *cache, const struct node *address)
{
    const struct table *table = cache->op->tables[TABLE_INSTRUCTIONS];
    uint32_t row =
        address ? map_get(&cache->instruction_rows, address_of(address->text)) : NO_INDEX;
    const struct cell *cell =
        row == NO_INDEX ? NULL : &table_row(table, row)[table->columns.count - 2];
    return cell && cell->type == CELL_TEXT ? cell->text : NULL;
}

static const char *ranges_text(struct tuned_operator *op, const struct node *ranges)
{
    struct buffer out = {0};
    const struct node *range = first_of(ranges);
    for (int i = 0; range && i < MOST_RANGES; i++, range = range->next)
        put_format(&out, "%s%.*s-%.*s", i ? " " : "", LONGEST_ADDRESS, node_text(first_of(range)),
                   LONGEST_ADDRESS, node_text(element(range, 1)));
    put_text(&out, range ? " ..." : "");
    const char *kept = keep_known(op, buffer_text(&out));
    buffer_release(&out);
    return kept;
}

static double count_of(const struct node *outcome)
{
    return fmax(node_real(first_of(member(outcome, "Value"))), 0);
}

static void trim(struct cache *cache)
{
    if (cache->used.count > MOST_ROWS)
        note_row_limit(cache->op, TABLE_CACHE_LINES);
    keep_first(&cache->used, misses_more, MOST_ROWS);
}

static void take_line(void *context, const struct node *record)
{
    struct cache *cache = context;
    const struct node *miss = member(record, "Miss"), *ranges = member(miss, "Address Range");
    struct cache_line line = {.id = member_real(record, "Cacheline Id"),
                              .hits = count_of(member(record, "Hit")),
                              .misses = count_of(miss)};
    if (record->kind != NODE_OBJECT)
        return;
    cache->lines++;
    if (line.hits + line.misses == 0)
        return;
    cache->lines_used++;
    cache->hits += line.hits;
    cache->misses += line.misses;
    line.addresses = ranges_text(cache->op, ranges);
    line.location = location_of(cache, first_of(element(ranges, 0)));
    array_push(&cache->used, line);
    if (cache->used.count == 2 * MOST_ROWS)
        trim(cache);
}

static void judge_counters(struct tuned_operator *op)
{
    enum { HITS = 1, MISSES = 2 };
    const struct table *table = op->tables[TABLE_L2];
    double hits = 0, requests = 0;
    for (uint32_t row = 0; row < table_rows(table); row++) {
        const struct cell *cells = table_row(table, row);
        hits += (double)cells[HITS].integer;
        requests += (double)cells[HITS].integer + (double)cells[MISSES].integer;
    }
    if (requests > 0)
        say(&op->verdict, "L2 hits %.1f%% of %s.", 100 * hits / requests,
            counted(requests, "request"));
}

static void fill_tables(const struct cache *cache)
{
    struct table *table = cache->op->tables[TABLE_CACHE];
    add_count(table, cache->lines);
    add_count(table, cache->lines_used);
    add_count(table, cache->hits);
    add_count(table, cache->misses);
    add_percent(table, cache->hits, cache->hits + cache->misses);
    table = cache->op->tables[TABLE_CACHE_LINES];
    array_each (line, &cache->used) {
        add_count(table, line->id);
        add_count(table, line->hits);
        add_count(table, line->misses);
        add_percent(table, line->hits, line->hits + line->misses);
        add_if_given(table, line->addresses);
        add_if_given(table, line->location);
    }
}

void read_cache(struct tuned_operator *op)
{
    static const struct taker TAKERS[] = {{"Cacheline Records", take_line}, {0}};
    struct cache cache = {.op = op};
    judge_counters(op);
    index_instructions(&cache);
    read_blocks(op, BLOCK_CACHE, TAKERS, &cache);
    map_release(&cache.instruction_rows);
    if (cache.lines == 0)
        return;
    op->has_view[VIEW_CACHE] = true;
    trim(&cache);
    fill_tables(&cache);
    const struct cache_line *worst = cache.used.at;
    if (!worst)
        say(&op->verdict, "No hit or miss is recorded for the %s.",
            counted(cache.lines, "cache line"));
    else
        say(&op->verdict, "The cache lines hit %.1f%% of the time%s.",
            100 * cache.hits / (cache.hits + cache.misses),
            worst->misses > 0
                ? format_text("; line %.0f has the most misses, %.0f", worst->id, worst->misses)
                : "");
    array_release(&cache.used);
}
