#include "query/store.h"

#include "base/sort.h"

enum { BYTES_BESIDE_A_TEXT = 80 };

static uint32_t keep_text(struct store *store, const char *text)
{
    uint32_t before = store->texts.entries.count, id = intern_text(&store->texts, text);
    store->bytes += id == before ? strlen(text) + BYTES_BESIDE_A_TEXT : 0;
    return id;
}

static const char *kept_text(struct store *store, const char *text)
{
    return interned(&store->texts, keep_text(store, text));
}

static struct row_sheet keep_sheet(struct store *store, const struct row_sheet *sheet)
{
    struct row_sheet kept = {.table = sheet->table, .summary = sheet->summary, .rows = sheet->rows};
    uint32_t *ids = memory_zeroed(sheet->texts.count, sizeof *ids);
    for (uint32_t i = 0; i < sheet->texts.count; i++)
        ids[i] = keep_text(store, sheet->texts.at[i]);
    array_each (column, &sheet->columns) {
        struct sheet_column copy = {
            {.name = kept_text(store, column->field.name), .type = column->field.type},
            {memory_resize(NULL, sheet->rows, sizeof(int64_t)), sheet->rows, sheet->rows}};
        bool is_text = column->field.type == FIELD_TEXT;
        for (uint32_t row = 0; row < sheet->rows; row++) {
            int64_t cell = column->cells.at[row];
            copy.cells.at[row] = is_text && cell != NO_VALUE ? ids[cell] : cell;
        }
        array_push(&kept.columns, copy);
        store->bytes += sheet->rows * sizeof(int64_t);
    }
    memory_release(ids);
    return kept;
}

struct store_share keep_extract(struct store *store, const struct extract *extract)
{
    struct store_share share = {0};
    array_each (sheet, &extract->sheets)
        array_push(&share.sheets, keep_sheet(store, *sheet));
    array_each (remark, &extract->remarks)
        array_push(&share.remarks, (struct remark){remark->table, kept_text(store, remark->text)});
    array_each (name, &extract->metrics)
        array_push(&share.metrics, kept_text(store, *name));
    return share;
}

/* As SQLite compares them. */
static int compare_texts(const struct bytes *a, const struct bytes *b)
{
    int order = memcmp(a->at, b->at, MIN(a->size, b->size));
    return order ? order : (a->size > b->size) - (a->size < b->size);
}

DEFINE_ORDER(text_before, struct bytes, compare_texts(a, b) < 0)

/* Gives each text's place, by its id. */
static uint32_t *sort_texts(struct store *store)
{
    uint32_t *places = memory_zeroed(store->texts.entries.count, sizeof *places);
    array_append(&store->sorted_texts, &store->texts.entries);
    array_sort(&store->sorted_texts, text_before);
    array_each (text, &store->sorted_texts)
        places[find_interned(&store->texts, text->at, text->size)] =
            array_index(&store->sorted_texts, text);
    return places;
}

int64_t find_text_cell(const struct store *store, struct bytes text)
{
    size_t rank = array_rank(&store->sorted_texts, &text, text_before);
    return rank && !compare_texts(&store->sorted_texts.at[rank - 1], &text) ? (int64_t)rank - 1
                                                                            : NO_VALUE;
}

static void declare_column(struct stored_table *table, const char *name, enum field_type type,
                           bool is_kept)
{
    if (!array_find(column, &table->columns, same_text(column->name, name)))
        array_push(&table->columns,
                   (struct stored_column){.name = name, .type = type, .is_kept = is_kept});
}

static cell_list *cells_in(struct row_sheet *sheet, const char *name)
{
    array_each (column, &sheet->columns)
        if (same_text(column->field.name, name))
            return &column->cells;
    return NULL;
}

/* The first sheet's cells grow into the column. A capture without that metric has NULL for it. */
static void join_cells(struct stored_column *column, struct row_sheet *const *sheets,
                       uint32_t count, uint32_t rows, const uint32_t *place_of_text)
{
    cell_list *first = count ? cells_in(sheets[0], column->name) : NULL;
    int64_t *next = column->cells = memory_resize(first ? first->at : NULL, rows, sizeof *next);
    for (uint32_t i = 0; i < count; next += sheets[i++]->rows) {
        cell_list *cells = cells_in(sheets[i], column->name);
        for (uint32_t row = 0; !cells && row < sheets[i]->rows; row++)
            next[row] = NO_VALUE;
        if (cells && i) {
            memcpy(next, cells->at, cells->count * sizeof *next);
            array_release(cells);
        }
    }
    for (uint32_t row = 0; column->type == FIELD_TEXT && row < rows; row++)
        if (column->cells[row] != NO_VALUE)
            column->cells[row] = place_of_text[column->cells[row]];
}

bool assemble_store(struct store *store, const struct demand *demand, struct store_share *shares,
                    uint32_t count)
{
    uint32_t *place_of_text = sort_texts(store);
    for (enum relation_id id = 0; id < RELATIONS; id++) {
        struct stored_table *table = &store->tables[id];
        ARRAY(struct row_sheet *) sheets = {0};
        uint64_t rows = 0;
        table->is_kept = demand->tables[id];
        for (uint32_t i = 0; i < SCHEMA[id].field_count; i++)
            declare_column(table, SCHEMA[id].fields[i].name, SCHEMA[id].fields[i].type,
                           wants_field(demand, id, i));
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t j = 0; id == TABLE_KERNELS && j < shares[i].metrics.count; j++)
                declare_column(table, shares[i].metrics.at[j], FIELD_REAL,
                               table->is_kept && wants_column(demand, shares[i].metrics.at[j]));
            array_each (sheet, &shares[i].sheets)
                if (sheet->table == id)
                    rows += (*array_add(&sheets, sheet))->rows;
        }
        if (rows >= NO_INDEX)
            return false;
        table->rows = (uint32_t)rows;
        array_each (column, &table->columns)
            if (column->is_kept)
                join_cells(column, sheets.at, sheets.count, table->rows, place_of_text);
        array_release(&sheets);
    }
    memory_release(place_of_text);
    return true;
}

static bool is_in_order(const int64_t *cells, const uint32_t *rows, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (rows ? cells[rows[i]] < cells[rows[i - 1]] : cells[i] < cells[i - 1])
            return false;
    return true;
}

struct keyed_place {
    int64_t cell;
    uint32_t row;
} __attribute__((packed, aligned(4)));

DEFINE_ORDER(cell_before, struct keyed_place, a->cell < b->cell)

/* Texts, ranks and steps have few values, which are counted instead of compared. */
static bool sort_by_counting(const struct keyed_place *keyed, uint32_t *rows, uint32_t count)
{
    int64_t least = INT64_MAX, most = NO_VALUE;
    for (uint32_t i = 0; i < count; i++) {
        least = keyed[i].cell == NO_VALUE ? least : MIN(least, keyed[i].cell);
        most = MAX(most, keyed[i].cell);
    }
    uint64_t spread = (uint64_t)most - (uint64_t)least;
    if (spread > count)
        return false;
    uint32_t *next = memory_zeroed(spread + 2, sizeof *next), nulls = 0;
    for (uint32_t i = 0; i < count; i++)
        next[keyed[i].cell == NO_VALUE ? 0 : keyed[i].cell - least + 1]++;
    for (uint64_t i = 1; i <= spread; i++)
        next[i] += next[i - 1];
    for (uint32_t i = 0; i < count; i++)
        rows[keyed[i].cell == NO_VALUE ? nulls++ : next[keyed[i].cell - least]++] = keyed[i].row;
    memory_release(next);
    return true;
}

/* Stable. `rows` may be NULL for the rows as they lie. */
static uint32_t *sort_rows_by(const int64_t *cells, uint32_t *rows, uint32_t count)
{
    struct keyed_place *keyed = memory_resize(NULL, count, sizeof *keyed);
    for (uint32_t i = 0; i < count; i++)
        keyed[i] = (struct keyed_place){cells[rows ? rows[i] : i], rows ? rows[i] : i};
    rows = rows ? rows : memory_resize(NULL, count, sizeof *rows);
    if (!sort_by_counting(keyed, rows, count)) {
        sort_items(keyed, count, sizeof *keyed, cell_before);
        for (uint32_t i = 0; i < count; i++)
            rows[i] = keyed[i].row;
    }
    memory_release(keyed);
    return rows;
}

const uint32_t *order_rows(struct store *store, struct stored_table *table, const char *key,
                           const uint32_t *columns, uint32_t count)
{
    array_each (order, &table->orders)
        if (same_text(order->key, key))
            return order->rows;
    uint32_t *rows = NULL;
    while (count--) {
        const int64_t *cells = table->columns.at[columns[count]].cells;
        if (!is_in_order(cells, rows, table->rows))
            rows = sort_rows_by(cells, rows, table->rows);
        scope_report(0, 0);
    }
    store->bytes += rows ? table->rows * sizeof *rows : 0;
    array_push(&table->orders, (struct row_order){format_text("%s", key), rows});
    return rows;
}
