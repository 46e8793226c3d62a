/* torch_npu's Python tracer, which logs each call and return, and its garbage collections. */
#include "base/sort.h"
#include "read/decode/framework/files.h"

enum { CALL_BYTES = 33, COLLECTION_BYTES = 24 };
enum { PYTHON_CALL, PYTHON_RETURN, C_CALL, C_RETURN };

static const struct tlv_layout NAME_LAYOUTS[] = {{8, 1}, {8, 2}, {SIZE_MAX, NO_FIELD}};

/* A module is named CLASS######INSTANCE. Until it is called, its label has the class for a name and
 * the whole text in `modules`. */
static struct label describe(struct framework_decoding *decoding, const struct tlv_record *record,
                             const struct bytes fields[TLV_FIELD_IDS])
{
    struct label label = label_named(
        field_text(decoding, fields[NAME_LAYOUTS[record->layout].required_field], TEXT_NA));
    const char *name = text_of(decoding->texts, label.name), *end = strstr(name, "######");
    if (end) {
        label.modules = label.name;
        label.name = text_add_bytes(decoding->texts, name, (size_t)(end - name));
    }
    return label;
}

static void read_name(void *context, const struct tlv_record *record)
{
    struct framework_decoding *decoding = context;
    struct cursor in = record->fixed;
    map_put(&decoding->python_names, read_u64(&in),
            find_label(decoding, record, record->fields, describe));
}

static uint32_t label_for_key(struct framework_decoding *decoding, uint64_t key)
{
    struct framework *framework = decoding->framework;
    uint32_t label = map_get_or_put(&decoding->python_names, key, framework->labels.count);
    if (label == framework->labels.count)
        array_push(&framework->labels, label_named(text_add_number(decoding->texts, key)));
    return label;
}

struct edge {
    instant time;
    uint32_t pid, thread, label; /* a return has NO_INDEX */
};

typedef ARRAY(struct edge) edge_list;

static void read_edge(void *context, const struct tlv_record *record)
{
    struct framework_decoding *decoding = context;
    struct cursor in = record->fixed;
    uint64_t tick = read_u64(&in);
    struct edge edge = {.thread = (uint32_t)read_u64(&in), .label = NO_INDEX};
    edge.pid = (uint32_t)read_u64(&in);
    uint64_t key = read_u64(&in);
    unsigned tag = read_u8(&in);
    if (tag > C_RETURN) {
        tlv_skip(&decoding->reader, "a record is of no known kind");
    } else if (framework_instant(decoding, tick, &edge.time)) {
        if (tag == PYTHON_CALL || tag == C_CALL)
            edge.label = label_for_key(decoding, key);
        array_push((edge_list *)decoding->state, edge);
    }
}

DEFINE_ORDER(edge_before, struct edge,
             a->thread != b->thread ? a->thread < b->thread : a->time < b->time)

struct module_numbers {
    struct map of_instance, count_of_class; /* each on one thread */
    struct map label_of_number;             /* of a class */
};

/* Each thread numbers a class's instances as it first calls them: the names come in no order. */
static uint32_t label_for_call(struct framework_decoding *decoding, struct module_numbers *numbers,
                               const struct edge *call)
{
    struct framework *framework = decoding->framework;
    const struct label *named = &framework->labels.at[call->label];
    if (named->modules == TEXT_EMPTY)
        return call->label;
    uint64_t class = pair_key(call->thread, named->name);
    uint32_t next = map_get_or_put(&numbers->count_of_class, class, 0);
    uint32_t number =
        map_get_or_put(&numbers->of_instance, pair_key(call->thread, named->modules), next);
    map_put(&numbers->count_of_class, class, next + (number == next));
    uint32_t label = map_get_or_put(&numbers->label_of_number, pair_key(named->name, number),
                                    framework->labels.count);
    if (label == framework->labels.count) {
        char *name = format_text("nn.Module: %s_%u", text_of(decoding->texts, named->name), number);
        struct label *added =
            array_add(&framework->labels, label_named(text_add(decoding->texts, name)));
        added->is_module = true;
        added->instance = number;
        memory_release(name);
    }
    return label;
}

/* A call that never returned lasts until its thread's last record. */
static void replay_calls(struct framework_decoding *decoding)
{
    edge_list *edges = decoding->state;
    range_list *calls = &decoding->framework->python_calls;
    index_array open = {0};
    struct module_numbers numbers = {0};
    uint64_t id = 0;
    array_sort(edges, edge_before);
    array_each (edge, edges) {
        if (edge->label != NO_INDEX) {
            uint32_t caller = open.count ? (uint32_t)calls->at[*array_last(&open)].number : 0;
            array_push(&open, calls->count);
            array_push(calls, (struct range){{edge->time, edge->time},
                                             id,
                                             edge->pid,
                                             edge->thread,
                                             label_for_call(decoding, &numbers, edge),
                                             .link = caller});
        } else if (open.count) {
            calls->at[open.at[--open.count]].span.end = edge->time;
        }
        bool is_last = edge == array_last(edges) || edge[1].thread != edge->thread;
        while (is_last && open.count)
            calls->at[open.at[--open.count]].span.end = edge->time;
        id = is_last ? 0 : id + 1;
    }
    array_release(edges);
    sort_ranges(calls);
}

static void read_collection(void *context, const struct tlv_record *record)
{
    struct framework_decoding *decoding = context;
    struct cursor in = record->fixed;
    struct range collection = {.pid = (uint32_t)read_u64(&in)};
    uint64_t start = read_u64(&in);
    collection.thread = collection.pid;
    if (framework_span(decoding, start, read_u64(&in), &collection.span))
        array_push(&decoding->framework->collections, collection);
}

const struct framework_file PYTHON_NAMES = {{"torch.python_tracer_hash"},
                                            "some Python calls have a number for a name",
                                            NAME_LAYOUTS,
                                            .read_record = read_name};
const struct framework_file PYTHON_CALLS = {
    {"torch.python_tracer_func"}, "some Python calls are missing or too long",
    .bare_bytes = CALL_BYTES,     .read_record = read_edge,
    .finish = replay_calls,       .state_bytes = sizeof(edge_list)};
const struct framework_file GARBAGE_COLLECTIONS = {{"torch.gc_record"},
                                                   "some collections are missing",
                                                   .bare_bytes = COLLECTION_BYTES,
                                                   .read_record = read_collection};
