#include "pipeline/query.h"

#include "io/resources.h"
#include "io/table_text.h"
#include "pipeline/summaries.h"

struct query_loading {
    struct inputs *inputs;
    struct store *store;
    const struct demand *demand;
    uint64_t most_bytes;
    bool may_repeat;
    struct store_share *shares; /* by capture, as are the overviews */
    summary_list *overviews;
};

struct capture_rows {
    summary_list summaries;
    struct extract extract;
};

static void extract_one(void *context, struct loaded_capture *item)
{
    const struct query_loading *loading = context;
    struct capture_rows *rows = memory_zeroed(1, sizeof *rows);
    if (loading->may_repeat || needs_summaries(loading->demand) || item->profile->provenance.saved)
        rows->summaries = summaries_of(item, &loading->inputs->window, 0);
    if (diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR))
        return;
    rows->extract = extract_rows(item->profile, item->index, &rows->summaries, loading->demand);
    item->result = rows;
}

static void keep_one(void *context, const struct loaded_capture *item)
{
    struct query_loading *loading = context;
    const struct capture_rows *rows = item->result;
    if (!rows)
        return;
    loading->shares[item->index] = keep_extract(loading->store, &rows->extract);
    for (uint32_t i = 0; loading->may_repeat && i < rows->summaries.count; i++) {
        struct table *overview =
            copy_table(rows->summaries.at[i].tables[SUMMARY_OVERVIEW], &loading->store->texts);
        array_push(&loading->overviews[item->index], (struct summary){.tables = {overview}});
    }
    if (loading->store->bytes > loading->most_bytes) {
        tell(loading->inputs, SEVERITY_ERROR, describe_memory_limit(loading->most_bytes));
        scope_abandon(OUTCOME_NO_MEMORY);
    }
}

/* A run and its export would otherwise count twice. Gives how many captures were left out. */
static uint32_t drop_repeats(struct query_loading *loading, uint32_t captures)
{
    summary_list all = {0};
    uint32_t next = 0, dropped = 0;
    for (uint32_t i = 0; i < captures; i++)
        array_append(&all, &loading->overviews[i]);
    drop_repeated_runs(loading->inputs, &all);
    for (uint32_t i = 0; i < captures; i++) {
        const summary_list *own = &loading->overviews[i];
        uint32_t first = next;
        for (uint32_t place = 0; place < own->count; place++) {
            if (next < all.count && all.at[next].tables[0] == own->at[place].tables[0])
                next++;
            else
                array_keep(sheet, &loading->shares[i].sheets, sheet->summary != place);
        }
        if (own->count && next == first) {
            loading->shares[i] = (struct store_share){0};
            dropped++;
        }
    }
    return dropped;
}

struct loaded_shares {
    struct store_share *shares;
    uint32_t count, loaded;
};

static bool load_store(struct query *query, struct inputs *inputs, const struct demand *demand,
                       struct loaded_shares *result)
{
    capture_list captures = captures_of_shard(inputs, captures_under(inputs, true));
    struct query_loading loading = {.inputs = inputs,
                                    .store = &query->store,
                                    .demand = demand,
                                    .most_bytes = query->statements.most_bytes,
                                    .shares = memory_zeroed(captures.count, sizeof *loading.shares),
                                    .overviews =
                                        memory_zeroed(captures.count, sizeof *loading.overviews)};
    array_each (capture, &captures)
        loading.may_repeat |= capture->exported && captures.count > 1;
    for_each_capture(inputs, captures,
                     (struct capture_work){extract_one, keep_one, .context = &loading});
    if (!inputs->complete && !inputs->partial)
        return false;
    *result = (struct loaded_shares){loading.shares, captures.count,
                                     inputs->complete + inputs->partial -
                                         drop_repeats(&loading, captures.count)};
    if (assemble_store(&query->store, demand, loading.shares, captures.count))
        return true;
    tell(inputs, SEVERITY_ERROR, "a table would have over 4 billion rows; use --step or --shard");
    return false;
}

struct counted_remark {
    const char *text;
    uint32_t captures, last;
};

static void gather_notes(struct query *query, const struct loaded_shares *all)
{
    ARRAY(struct counted_remark) remarks = {0};
    struct map by_text = {0}; /* the store holds each once */
    for (uint32_t i = 0; i < all->count; i++) {
        array_each (remark, &all->shares[i].remarks) {
            if (!query->store.tables[remark->table].is_read)
                continue;
            struct counted_remark *counted =
                map_element(&by_text, (uintptr_t)remark->text, &remarks,
                            (struct counted_remark){remark->text, 0, NO_INDEX});
            counted->captures += counted->last != i;
            counted->last = i;
        }
    }
    array_each (remark, &remarks) {
        if (remark->captures == all->loaded)
            array_push(&query->notes, remark->text);
        else
            say(&query->notes, "for %u of %u captures, %s", remark->captures, all->loaded,
                remark->text);
    }
}

/* Over empty tables, which also tells what it reads. */
static bool rehearse(struct query *query, struct demand *demand)
{
    struct store empty = {0};
    struct statements trial = {.store = &empty, .most_bytes = UINT64_MAX};
    struct cleanup closing;
    assemble_store(&empty, demand, NULL, 0);
    cleanup_push(&closing, close_statements, &trial);
    bool is_right = prepare_statements(&trial, demand->sql);
    cleanup_pop(&closing);
    for (enum relation_id id = 0; is_right && id < RELATIONS; id++) {
        demand->tables[id] = empty.tables[id].is_read;
        demand->unread_fields[id] = demand->every_column ? 0 : ~empty.tables[id].columns_read;
    }
    if (is_right || (trial.problem.is_in_sql && !trial.problem.is_certain))
        return true;
    query->statements.problem = trial.problem;
    return false;
}

bool open_query(struct query *query, struct inputs *inputs, const char *sql)
{
    struct demand demand = demand_of(sql);
    struct loaded_shares shares;
    query->statements.store = &query->store;
    query->statements.most_bytes = available_resources("").memory_bytes / 2;
    if (!rehearse(query, &demand) || !load_store(query, inputs, &demand, &shares) ||
        !prepare_statements(&query->statements, sql))
        return false;
    gather_notes(query, &shares);
    if (inputs->failed)
        say(&query->notes, "some of the input could not be read, and has no rows");
    if (inputs->partial || inputs->has_damaged_archive)
        say(&query->notes, "some of the input is damaged, so rows may be missing");
    return true;
}

static void put_schema_json(struct json *json, const void *columns)
{
    json_table(json, "columns", columns, SIZE_MAX);
}

static void describe_column(struct table *table, const struct stored_column *column,
                            const char *meaning)
{
    add_text(table, column->name);
    add_text(table, field_type_name(column->type));
    add_text(table, meaning);
}

struct answer *answer_schema(struct inputs *inputs)
{
    struct query *query = memory_zeroed(1, sizeof *query);
    const struct demand nothing = {.sql = ""};
    query->statements.most_bytes = UINT64_MAX;
    if (!inputs->paths.count)
        inputs->complete += assemble_store(&query->store, &nothing, NULL, 0);
    else if (!load_store(query, inputs, &nothing, &(struct loaded_shares){0}))
        return NULL;
    struct answer *answer = new_answer("The tables of a query");
    struct table *all = add_table(answer, "columns", NULL, "table,column,type,meaning");
    for (enum relation_id id = 0; id < RELATIONS; id++) {
        const struct relation *relation = &SCHEMA[id];
        const struct stored_table *stored = &query->store.tables[id];
        struct table *own = add_table(answer, relation->name,
                                      format_text("%s: %s", relation->name, relation->meaning),
                                      "column,type,meaning");
        for (uint32_t i = 0; i < stored->columns.count; i++) {
            const char *meaning =
                i < relation->field_count ? relation->fields[i].meaning : METRIC_MEANING;
            add_text(all, relation->name);
            describe_column(all, &stored->columns.at[i], meaning);
            describe_column(own, &stored->columns.at[i], meaning);
        }
    }
    if (!inputs->paths.count)
        say(&answer->verdict, "Give a path to see the metric columns of its kernels too.");
    answer->put_json = put_schema_json;
    answer->source = all;
    return answer;
}
