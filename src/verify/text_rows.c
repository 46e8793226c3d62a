#include "io/csv_reader.h"
#include "io/json_stream.h"
#include "verify/readers.h"

struct text_reading {
    struct dataset *set;
    index_array columns;
    uint32_t part;
    int32_t device;
};

static bool take_header(void *context, const struct csv_record *record)
{
    struct text_reading *reading = context;
    if (record->cells.count < 2)
        return false;
    reading->columns = declare_columns(reading->set, reading->part, &record->cells);
    return true;
}

static const char *take_record(void *context, const struct csv_record *record)
{
    struct text_reading *reading = context;
    begin_data_row(reading->set, reading->part, reading->device);
    for (uint32_t i = 0; i < MIN(record->cells.count, reading->columns.count); i++) {
        const char *text = record->cells.at[i];
        bool is_guarded = text[0] == '\'' && text[1] && strchr("=+-@\t\r", text[1]);
        add_spelled(reading->set, reading->columns.at[i], text + is_guarded);
    }
    return NULL;
}

void read_csv_rows(struct dataset *set, const name_list *slices, int32_t device)
{
    struct text_reading reading = {set, .part = intern_text(&set->lexicon->texts, ""),
                                   .device = device};
    const struct csv_format format = {
        .is_header = take_header, .no_header = "it has no header", .take = take_record};
    array_each (path, slices)
        note_unread(set, read_csv(*path, &format, &reading));
}

/* NOLINTNEXTLINE(misc-no-recursion): stream_json limits the depth */
static void add_nested(struct text_reading *reading, const struct node *parent, const char *place)
{
    struct dataset *set = reading->set;
    uint32_t position = 0;
    bool is_begun = false;
    node_each (item, parent) {
        if (item->kind != NODE_SCALAR)
            continue;
        if (!is_begun) {
            begin_data_row(set, reading->part, reading->device);
            add_spelled(set, lexicon_column(set->lexicon, "entry"), place);
        }
        is_begun = true;
        char *name = parent->kind == NODE_OBJECT ? format_text("%s", item->key)
                                                 : format_text("item %u", ++position);
        add_spelled(set, lexicon_column(set->lexicon, name), item->text);
        memory_release(name);
    }
    node_each (item, parent) {
        if (item->kind == NODE_SCALAR)
            continue;
        char *inner = format_text("%.400s%s%.200s", place, *place ? " > " : "",
                                  parent->kind == NODE_OBJECT ? item->key : "");
        add_nested(reading, item, inner);
        memory_release(inner);
    }
}

static void take_root(void *context, const struct node *root)
{
    add_nested(context, root, "");
}

void read_nested_rows(struct dataset *set, const name_list *slices, int32_t device)
{
    struct text_reading reading = {set, .part = intern_text(&set->lexicon->texts, ""),
                                   .device = device};
    const struct taker takers[] = {{NULL, take_root}};
    array_each (path, slices)
        note_unread(set, stream_json(whole_file(*path), takers, &reading).problem);
}
