#include <math.h>

#include "base/texts.h"
#include "io/json.h"
#include "read/import/database/sql_file.h"
#include "verify/readers.h"

/* The columns, by their keys, that refer to STRING_IDS. */
static const struct {
    const char *tables, *columns;
} NAMING[] = {
    {"TASK", "tasktype"},
    {"COMPUTE_TASK_INFO",
     "name|*type|input*|output*|attrinfo|opstate|hf32eligible|griddim|blockdim"},
    {"COMMUNICATION_TASK_INFO|COMMUNICATION_SCHEDULE_TASK_INFO", "name|tasktype|groupname|optype"},
    {"COMMUNICATION_OP", "opname|groupname|algtype|optype"},
    {"CANN_API|OSRT_API|TASK_PMU_INFO|SIO|OP_MEMORY|CCU", "name|args"},
    {"DPU_TASK", "opname|args"},
    {"QOS", "eventname"},
    {"LLC", "mode"},
    {"SAMPLE_PMU_*", "metric|coretype"},
    {"NPU_MEM|HBM|NPU_OP_MEM|MEMORY_RECORD", "type|operatorname|component"},
    {"MSTX_EVENTS", "message|domainid"},
    {"PYTORCH_API", "name|inputdtypes|inputshapes"},
    {"PYTORCH_CALLCHAINS", "stack"},
};

/* Running numbers that stand for nothing that a row could show. */
static const struct {
    const char *tables, *columns;
} NUMBERING[] = {{"OVERLAP_ANALYSIS|PYTORCH_CALLCHAINS", "id"},
                 {"PYTORCH_API", "connectionid|callchainid"},
                 {"CCU", "globaltaskid"} /* no task has CANN's */};

enum column_use { USE_VALUE, USE_NOTHING, USE_NAME, USE_TASK, USE_CALL, USE_COLLECTIVE, USES };

struct referent {
    instant start;
    int32_t device;
};

struct database_rows {
    struct dataset *set;
    struct sql_file file;
    struct map by_id[USES]; /* a text for USE_NAME, and otherwise a referent */
    ARRAY(struct referent) referents;
};

static void index_referents(struct database_rows *reading, enum column_use use, const char *table,
                            const char *columns)
{
    struct sql_file *file = &reading->file;
    for (select_rows(file, table, columns); next_row(file);) {
        struct referent found = {MIN(MAX(integer_in(file, 1, 0), 0), INT64_MAX / 2),
                                 (int16_t)integer_in(file, 2, ON_HOST)};
        struct referent *first = map_element(
            &reading->by_id[use], (uint64_t)integer_in(file, 0, -1), &reading->referents, found);
        if (found.start < first->start)
            *first = found;
    }
}

static enum column_use use_of(const char *table, const char *key)
{
    for (size_t i = 0; i < COUNT_OF(NAMING); i++)
        if (matches_any(NAMING[i].tables, table) && matches_any(NAMING[i].columns, key))
            return USE_NAME;
    for (size_t i = 0; i < COUNT_OF(NUMBERING); i++)
        if (matches_any(NUMBERING[i].tables, table) && matches_any(NUMBERING[i].columns, key))
            return USE_NOTHING;
    if (same_text(key, "globaltaskid"))
        return same_text(table, "TASK") ? USE_NOTHING : USE_TASK;
    if (same_text(key, "opid"))
        return same_text(table, "COMMUNICATION_OP") ? USE_NOTHING : USE_COLLECTIVE;
    if (same_text(key, "connectionid"))
        return matches_any("CANN_API|MSTX_EVENTS", table) ? USE_NOTHING : USE_CALL;
    return USE_VALUE;
}

static void add_details(const cJSON *root, void *set)
{
    struct lexicon *lexicon = ((struct dataset *)set)->lexicon;
    struct buffer text = {0};
    for (const cJSON *key = json_first(json_child(root, "all")); key && key->next;
         key = key->next->next) {
        const cJSON *value = key->next;
        text.size = 0;
        put_format(&text, "args: %s", key->valuestring ? key->valuestring : "");
        uint32_t column = lexicon_column(lexicon, buffer_text(&text));
        text.size = 0;
        put_format(&text, "%.*f", value->valuedouble == floor(value->valuedouble) ? 0 : 3,
                   value->valuedouble);
        add_spelled(set, column, value->valuestring ? value->valuestring : buffer_text(&text));
    }
    buffer_release(&text);
}

/* An array of names and values, which are compared as columns. False if it is no JSON. */
static bool add_array(struct dataset *set, const char *array)
{
    char *object = format_text("{\"all\":%s}", array);
    bool is_json = !parse_json_object(object, add_details, set);
    memory_release(object);
    return is_json;
}

static void add_stored(struct database_rows *reading, int place, uint32_t column,
                       enum column_use use)
{
    struct dataset *set = reading->set;
    if (use == USE_VALUE)
        add_spelled(set, column, string_in(&reading->file, place));
    if (use == USE_VALUE || use == USE_NOTHING)
        return;
    uint32_t found = map_get(&reading->by_id[use], (uint64_t)integer_in(&reading->file, place, -1));
    if (found == NO_INDEX)
        return;
    if (use == USE_NAME) {
        const char *name = interned(&set->lexicon->texts, found);
        if (same_text(set->lexicon->columns.at[column].key, "args") && add_array(set, name))
            return;
        if (*name && !same_text(name, "N/A"))
            add_datum(set, column, DATUM_TEXT, found);
        return;
    }
    const struct referent *referent = &reading->referents.at[found];
    if (use == USE_TASK)
        array_last(&set->rows)->device = referent->device;
    add_datum(set, column, use == USE_CALL ? DATUM_HOST_INSTANT : DATUM_INSTANT, referent->start);
}

static void read_table(struct database_rows *reading, const char *table, int32_t device)
{
    struct dataset *set = reading->set;
    name_list names = list_columns(&reading->file, table);
    array_keep(name, &names, is_plain_name(*name));
    if (!names.count)
        return;
    uint32_t part = intern_text(&set->lexicon->texts, table);
    index_array columns = declare_columns(set, part, &names), uses = {0};
    for (uint32_t i = 0; i < names.count; i++)
        array_push(&uses, use_of(table, set->lexicon->columns.at[columns.at[i]].key));
    for (select_rows(&reading->file, table, join_names(&names, " ")); next_row(&reading->file);) {
        begin_data_row(set, part, device);
        for (uint32_t i = 0; i < columns.count; i++)
            add_stored(reading, (int)i, columns.at[i], uses.at[i]);
    }
}

static void read_tables(struct database_rows *reading, int32_t device)
{
    struct sql_file *file = &reading->file;
    for (select_rows(file, "STRING_IDS", "id value"); next_row(file);)
        map_put(&reading->by_id[USE_NAME], (uint64_t)integer_in(file, 0, -1),
                intern_text(&reading->set->lexicon->texts, string_in(file, 1)));
    index_referents(reading, USE_TASK, "TASK", "globalTaskId startNs ? deviceId");
    index_referents(reading, USE_CALL, "CANN_API", "connectionId startNs ? deviceId");
    index_referents(reading, USE_CALL, "MSTX_EVENTS", "connectionId startNs ? deviceId");
    index_referents(reading, USE_COLLECTIVE, "COMMUNICATION_OP", "opId startNs ? deviceId");
    name_list tables = list_tables(file);
    array_each (table, &tables)
        if (!same_text(*table, "STRING_IDS"))
            read_table(reading, *table, device);
}

void read_database_rows(struct dataset *set, const name_list *slices, int32_t device)
{
    set->in_nanoseconds = true;
    array_each (path, slices) {
        struct database_rows reading = {.set = set};
        if (open_sql_file(&reading.file, *path))
            read_tables(&reading, device);
        note_unread(set, close_sql_file(&reading.file));
    }
}
