/* SQLite makes no index of its own for a virtual table, so any columns can be one here: the rows
 * are sorted by them at the first use. A search may give too many rows, as SQLite checks each. */
#include "query/virtual_tables.h"

#include <stdlib.h>

enum { MOST_KEYS = 8 };

#define FEW_ROWS 1e-3 /* of a table */

struct virtual_table {
    sqlite3_vtab base;
    struct store *store;
    struct stored_table *stored;
};

/* The rows are in the order of `columns`. The first of those each equal an argument, and further
 * arguments may bound the next. */
struct search_plan {
    uint32_t columns[MOST_KEYS], count, equalities;
    bool has_least, has_most;
};

struct virtual_cursor {
    sqlite3_vtab_cursor base;
    struct store *store;
    struct stored_table *stored;
    int plan_number;
    const char *plan_text;
    struct search_plan plan;
    const uint32_t *rows;
    uint32_t at, end;
};

static int connect_table(sqlite3 *connection, void *context, int count, const char *const *words,
                         sqlite3_vtab **made, char **error)
{
    struct store *store = context;
    enum relation_id id = 0;
    (void)count, (void)error;
    while (id + 1 < RELATIONS && !same_text(SCHEMA[id].name, words[2]))
        id++;
    sqlite3_str *text = sqlite3_str_new(connection);
    array_each (column, &store->tables[id].columns)
        sqlite3_str_appendf(text, "%s\"%w\" %s", sqlite3_str_length(text) ? "," : "CREATE TABLE x(",
                            column->name, field_type_name(column->type));
    sqlite3_str_appendall(text, ")");
    char *declaration = sqlite3_str_finish(text);
    int result = declaration ? sqlite3_declare_vtab(connection, declaration) : SQLITE_NOMEM;
    sqlite3_free(declaration);
    if (result != SQLITE_OK)
        return result;
    struct virtual_table *table = sqlite3_malloc(sizeof *table);
    if (!table)
        return SQLITE_NOMEM;
    *table = (struct virtual_table){.store = store, .stored = &store->tables[id]};
    *made = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    sqlite3_free(table);
    return SQLITE_OK;
}

static const struct stored_column *searchable(const struct stored_table *table, int column)
{
    return column >= 0 && table->columns.at[column].is_kept ? &table->columns.at[column] : NULL;
}

static bool has_key(const struct search_plan *plan, int column)
{
    for (uint32_t i = 0; i < plan->count; i++)
        if (plan->columns[i] == (uint32_t)column)
            return true;
    return false;
}

/* The column of a constraint that an order can serve, or NULL. */
static const struct stored_column *constrained(const struct stored_table *table,
                                               sqlite3_index_info *info, int place)
{
    const struct stored_column *column = searchable(table, info->aConstraint[place].iColumn);
    if (!column || !info->aConstraint[place].usable)
        return NULL;
    const char *collation = column->type == FIELD_TEXT ? sqlite3_vtab_collation(info, place) : NULL;
    return !collation || !sqlite3_stricmp(collation, "BINARY") ? column : NULL;
}

/* The share of the rows that is left by an equality. */
static double selectivity(const struct stored_column *column)
{
    return same_text(column->name, "id")                                      ? 0
           : ends_with(column->name, "_id") || ends_with(column->name, "_ns") ? 1e-4
                                                                              : 0.1;
}

static double plan_equalities(struct search_plan *plan, const struct stored_table *table,
                              sqlite3_index_info *info)
{
    double share = 1;
    for (int i = 0; i < info->nConstraint && plan->count < MOST_KEYS - 1; i++) {
        const struct stored_column *column = constrained(table, info, i);
        if (!column || info->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_EQ ||
            has_key(plan, info->aConstraint[i].iColumn))
            continue;
        plan->columns[plan->count++] = (uint32_t)info->aConstraint[i].iColumn;
        info->aConstraintUsage[i].argvIndex = (int)++plan->equalities;
        share *= selectivity(column);
    }
    return share;
}

/* Takes a number that is bounded on both sides, or else the first that is on one. */
static double plan_range(struct search_plan *plan, const struct stored_table *table,
                         sqlite3_index_info *info)
{
    int least = -1, most = -1, chosen = -1;
    for (int i = 0; i < info->nConstraint && (least < 0 || most < 0); i++) {
        const struct stored_column *column = constrained(table, info, i);
        int place = info->aConstraint[i].iColumn, below = -1, above = -1;
        if (!column || column->type == FIELD_TEXT || has_key(plan, place))
            continue;
        for (int j = 0; j < info->nConstraint; j++) {
            unsigned op = info->aConstraint[j].op;
            if (info->aConstraint[j].iColumn != place || !info->aConstraint[j].usable)
                continue;
            below =
                op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE ? j : below;
            above =
                op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE ? j : above;
        }
        if ((below >= 0) + (above >= 0) > (least >= 0) + (most >= 0))
            least = below, most = above, chosen = place;
    }
    if (chosen < 0)
        return 1;
    int argument = (int)plan->equalities;
    plan->columns[plan->count++] = (uint32_t)chosen;
    if ((plan->has_least = least >= 0))
        info->aConstraintUsage[least].argvIndex = ++argument;
    if ((plan->has_most = most >= 0))
        info->aConstraintUsage[most].argvIndex = ++argument;
    return plan->has_least && plan->has_most ? FEW_ROWS : 0.3;
}

/* For GROUP BY too, where it is several times faster and smaller than SQLite's sorter. */
static void plan_order(struct search_plan *plan, const struct stored_table *table,
                       sqlite3_index_info *info)
{
    struct search_plan longer = *plan;
    uint32_t next = plan->equalities;
    for (int i = 0; i < info->nOrderBy; i++) {
        int column = info->aOrderBy[i].iColumn;
        if (info->aOrderBy[i].desc || !searchable(table, column))
            return;
        if (next < longer.count) { /* the bounded column must come first */
            if (longer.columns[next++] != (uint32_t)column)
                return;
        } else if (longer.count == MOST_KEYS) {
            return;
        } else {
            longer.columns[longer.count++] = (uint32_t)column;
            next++;
        }
    }
    *plan = longer;
    info->orderByConsumed = info->nOrderBy > 0;
}

/* The plan's text is its columns, and its number holds the rest. */
static int choose_plan(sqlite3_vtab *base, sqlite3_index_info *info)
{
    struct stored_table *table = ((struct virtual_table *)base)->stored;
    struct search_plan plan = {0};
    char text[MOST_KEYS * 12] = "";
    table->is_read = true;
    table->columns_read |= info->colUsed;
    double share = plan_equalities(&plan, table, info);
    if (share > 0)
        share *= plan_range(&plan, table, info);
    double rows = MAX(1, table->rows * share);
    info->estimatedRows = (sqlite3_int64)rows;
    info->estimatedCost = rows + (plan.count ? 2 : 3);
    if (share > FEW_ROWS) /* else it is likely the inside of a join, whose order is of no use */
        plan_order(&plan, table, info);
    for (uint32_t i = 0; i < plan.count; i++)
        sqlite3_snprintf(12, text + strlen(text), "%u,", plan.columns[i]);
    info->idxNum = (int)(plan.equalities << 2 | (unsigned)plan.has_least << 1 | plan.has_most);
    info->idxStr = sqlite3_mprintf("%s", text);
    info->needToFreeIdxStr = 1;
    return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **made)
{
    struct virtual_table *table = (struct virtual_table *)base;
    struct virtual_cursor *cursor = sqlite3_malloc(sizeof *cursor);
    if (!cursor)
        return SQLITE_NOMEM;
    *cursor = (struct virtual_cursor){.store = table->store, .stored = table->stored};
    *made = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
    sqlite3_free(cursor);
    return SQLITE_OK;
}

static void adopt_plan(void *argument)
{
    struct virtual_cursor *cursor = argument;
    struct search_plan *plan = &cursor->plan;
    *plan = (struct search_plan){.equalities = (uint32_t)cursor->plan_number >> 2,
                                 .has_least = cursor->plan_number & 2,
                                 .has_most = cursor->plan_number & 1};
    char *end;
    for (const char *at = cursor->plan_text; *at; at = end + 1)
        plan->columns[plan->count++] = (uint32_t)strtoul(at, &end, 10);
    cursor->rows =
        order_rows(cursor->store, cursor->stored, cursor->plan_text, plan->columns, plan->count);
}

static uint32_t row_at(const struct virtual_cursor *cursor, uint32_t place)
{
    return cursor->rows ? cursor->rows[place] : place;
}

/* The first place in the cursor's stretch whose cell is not below `cell`. */
static uint32_t first_from(const struct virtual_cursor *cursor, const int64_t *cells, int64_t cell,
                           uint32_t end)
{
    uint32_t low = cursor->at;
    while (low < end) {
        uint32_t middle = low + (end - low) / 2;
        if (cells[row_at(cursor, middle)] < cell)
            low = middle + 1;
        else
            end = middle;
    }
    return low;
}

/* Most stretches of a join are short, so the end is sought in widening strides. */
static void keep_up_to(struct virtual_cursor *cursor, const int64_t *cells, int64_t most)
{
    uint64_t stride = 1;
    while (cursor->at + stride < cursor->end &&
           cells[row_at(cursor, (uint32_t)(cursor->at + stride))] <= most)
        stride *= 2;
    if (most < INT64_MAX)
        cursor->end =
            first_from(cursor, cells, most + 1, (uint32_t)MIN(cursor->at + stride, cursor->end));
}

/* The cell nearest to the value, or NO_VALUE if nothing can match it. False if the value is of
 * another kind than the column, which SQL has rules of its own for. */
static bool cell_near(const struct store *store, const struct stored_column *column,
                      sqlite3_value *value, int64_t *cell)
{
    int type = sqlite3_value_type(value);
    *cell = NO_VALUE;
    if (type == SQLITE_NULL)
        return true;
    if (column->type == FIELD_TEXT) {
        const char *text = type == SQLITE_TEXT ? (const char *)sqlite3_value_text(value) : NULL;
        if (text)
            *cell = find_text_cell(store, (struct bytes){text, (size_t)sqlite3_value_bytes(value)});
        return text;
    }
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        return false;
    *cell = column->type == FIELD_REAL ? cell_of_real(sqlite3_value_double(value))
                                       : MAX(sqlite3_value_int64(value), NO_VALUE + 1);
    return true;
}

static bool narrow(struct virtual_cursor *cursor, uint32_t key, sqlite3_value *value, bool is_least,
                   bool is_most)
{
    const struct stored_column *column = &cursor->stored->columns.at[cursor->plan.columns[key]];
    int64_t cell;
    if (!cell_near(cursor->store, column, value, &cell))
        return false;
    if (cell == NO_VALUE)
        cursor->end = cursor->at;
    if (is_least)
        cursor->at = first_from(cursor, column->cells, cell, cursor->end);
    if (is_most)
        keep_up_to(cursor, column->cells, cell);
    return true;
}

static int start_search(sqlite3_vtab_cursor *base, int number, const char *text, int count,
                        sqlite3_value **values)
{
    struct virtual_cursor *cursor = (struct virtual_cursor *)base;
    const struct search_plan *plan = &cursor->plan;
    if (!cursor->stored->is_kept) {
        base->pVtab->zErrMsg = sqlite3_mprintf("a table is read that was not loaded");
        return SQLITE_ERROR;
    }
    if (cursor->plan_text != text || cursor->plan_number != number) {
        cursor->plan_text = text;
        cursor->plan_number = number;
        /* A scope of its own, as nothing may jump out through SQLite. */
        enum outcome outcome = scope_run(scope_current(), adopt_plan, cursor);
        if (outcome != OUTCOME_DONE)
            return outcome == OUTCOME_CANCELLED ? SQLITE_INTERRUPT : SQLITE_NOMEM;
    }
    cursor->at = 0;
    cursor->end = cursor->stored->rows;
    for (uint32_t i = 0; i < plan->equalities; i++)
        if (!narrow(cursor, i, values[i], true, true))
            return SQLITE_OK;
    if (plan->has_least)
        narrow(cursor, plan->equalities, values[plan->equalities], true, false);
    if (plan->has_most)
        narrow(cursor, plan->equalities, values[count - 1], false, true);
    return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *base)
{
    ((struct virtual_cursor *)base)->at++;
    return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    const struct virtual_cursor *cursor = (struct virtual_cursor *)base;
    return cursor->at >= cursor->end;
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int place)
{
    const struct virtual_cursor *cursor = (struct virtual_cursor *)base;
    const struct stored_column *column = &cursor->stored->columns.at[place];
    if (!column->is_kept) {
        sqlite3_result_error(context, "a column is read that was not loaded; name it", -1);
        return SQLITE_ERROR;
    }
    int64_t cell = column->cells[row_at(cursor, cursor->at)];
    if (cell == NO_VALUE)
        sqlite3_result_null(context);
    else if (column->type == FIELD_INTEGER)
        sqlite3_result_int64(context, cell);
    else if (column->type == FIELD_REAL)
        sqlite3_result_double(context, real_of_cell(cell));
    else /* by its NUL: SQLite would copy a text of a given length to end it with one */
        sqlite3_result_text(context, cursor->store->sorted_texts.at[cell].at, -1, SQLITE_STATIC);
    return SQLITE_OK;
}

static int give_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const struct virtual_cursor *cursor = (struct virtual_cursor *)base;
    *id = row_at(cursor, cursor->at);
    return SQLITE_OK;
}

int add_virtual_tables(sqlite3 *connection, struct store *store)
{
    /* Without xCreate, a module is a table by its own name. */
    static const sqlite3_module MODULE = {.xConnect = connect_table,
                                          .xBestIndex = choose_plan,
                                          .xDisconnect = disconnect_table,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = start_search,
                                          .xNext = advance,
                                          .xEof = is_at_end,
                                          .xColumn = give_column,
                                          .xRowid = give_row_id};
    int result = SQLITE_OK;
    for (enum relation_id id = 0; id < RELATIONS && result == SQLITE_OK; id++)
        result = sqlite3_create_module(connection, SCHEMA[id].name, &MODULE, store);
    return result;
}
