/* Each row of PYTORCH_API that has links gets an id, under which CONNECTION_IDS lists them. The
 * dequeues come first, then the enqueues, then the operators. */
#include "base/sort.h"
#include "export/framework/profile_database.h"
#include "model/sweep.h"

/* The framework's own links count from here, above those of the capture's calls. */
static const uint64_t FIRST_OWN_LINK = UINT64_C(5) << 28;

struct operator_link {
    uint32_t owner;
    uint64_t connection;
};

typedef ARRAY(struct operator_link) operator_links;

DEFINE_ORDER(link_before, struct operator_link, a->owner < b->owner)

static uint64_t after_the_queue(const struct framework *framework)
{
    uint64_t next = 0;
    array_each (enqueue, &framework->enqueues)
        next = MAX(next, enqueue->number + 1);
    array_each (dequeue, &framework->dequeues)
        next = MAX(next, dequeue->number + 1);
    return FIRST_OWN_LINK + next;
}

/* Of the operators with one sequence number, the forward and the backward one that end last. */
static void link_backward_pass(operator_links *links, const struct framework *framework)
{
    struct map last[2] = {0};
    uint64_t connection = after_the_queue(framework);
    array_each (range, &framework->operators) {
        struct map *side = &last[range->forward_thread != 0];
        uint32_t held = map_get(side, range->number);
        if ((int64_t)range->number >= 0 &&
            (held == NO_INDEX || framework->operators.at[held].span.end < range->span.end))
            map_put(side, range->number, array_index(&framework->operators, range));
    }
    array_each (range, &framework->operators) {
        uint32_t index = array_index(&framework->operators, range);
        if (!range->forward_thread || map_get(&last[true], range->number) != index)
            continue;
        uint32_t forward = map_get(&last[false], range->number);
        if (forward == NO_INDEX)
            continue;
        array_push(links, (struct operator_link){forward, connection});
        array_push(links, (struct operator_link){index, connection++});
    }
    map_release(&last[false]);
    map_release(&last[true]);
}

/* As in torch_npu, the calls that queue a copy or an event have no link. */
static void link_launches(operator_links *links, const struct profile *profile)
{
    array_each (call, &profile->calls) {
        uint32_t index = array_index(&profile->calls, call);
        uint32_t owner = operator_of_call(&profile->framework, index);
        if (owner != NO_INDEX && !(call->flags & CALL_HIDDEN) &&
            kind_of_call(profile, call)->level == LEVEL_NODE &&
            same_text(profile_text(profile, call_name(profile, call)), "launch"))
            array_push(links, (struct operator_link){owner, (uint64_t)call_number(profile, index)});
    }
}

DEFINE_ORDER(made_before, struct mark, a->span.start < b->span.start)

/* A mark that the task queue made belongs to the mstx operator that asked for it. */
static void link_marks(operator_links *links, const struct profile *profile)
{
    const struct framework *framework = &profile->framework;
    struct sweep dequeues = {.ranges = &framework->dequeues};
    mark_list marks = {0};
    array_each (mark, &profile->marks)
        if (mark->has_domain)
            array_push(&marks, *mark);
    array_sort(&marks, made_before);
    array_each (mark, &marks) {
        uint32_t index = range_at(&dequeues, mark->thread, mark->span.start);
        const struct range *dequeue = index == NO_INDEX ? NULL : &framework->dequeues.at[index];
        if (!dequeue || dequeue->link == NO_INDEX || mark->span.end > dequeue->span.end)
            continue;
        uint32_t owner = framework->enqueues.at[dequeue->link].link;
        if (owner != NO_INDEX &&
            starts_with(
                profile_text(profile, label_of(framework, &framework->operators.at[owner])->name),
                "mstx_"))
            array_push(links, (struct operator_link){owner, mark_connection(true, mark->id)});
    }
    array_release(&marks);
    sweep_release(&dequeues);
}

static operator_links find_links(const struct profile *profile)
{
    operator_links links = {0};
    link_backward_pass(&links, &profile->framework);
    link_launches(&links, profile);
    link_marks(&links, profile);
    array_keep(link, &links, !profile->framework.operators.at[link->owner].hidden);
    array_sort(&links, link_before);
    return links;
}

static int64_t first_operator_id(const struct framework *framework)
{
    return (int64_t)framework->dequeues.count + framework->enqueues.count;
}

static bool has_queue_link(const struct range *range)
{
    return !range->hidden && range->number != NO_FLOW;
}

static void write_queue_links(struct database *db, const range_list *ranges, int64_t first_id)
{
    array_each (range, ranges) {
        if (!has_queue_link(range))
            continue;
        db_integer(db, first_id + array_index(ranges, range));
        db_integer(db, (int64_t)(FIRST_OWN_LINK + range->number));
    }
}

static void write_links(struct database *db, const struct framework *framework,
                        const operator_links *links)
{
    begin_table(db, "CONNECTION_IDS", "id INTEGER, connectionId INTEGER");
    write_queue_links(db, &framework->dequeues, 0);
    write_queue_links(db, &framework->enqueues, framework->dequeues.count);
    array_each (link, links) {
        db_integer(db, first_operator_id(framework) + link->owner);
        db_integer(db, (int64_t)link->connection);
    }
}

/* Operators with the same stack share its rows. Gives each stack's id, by its text. */
static struct map write_stacks(struct database *db, const struct profile *profile)
{
    static const char BETWEEN_FRAMES[] = ";\r\n";
    struct map chains = {0};
    struct buffer frame = {0};
    begin_table(db, "PYTORCH_CALLCHAINS", "id INTEGER, stack INTEGER, stackDepth INTEGER");
    array_each (range, &profile->framework.operators) {
        text_id stack = label_of(&profile->framework, range)->stack;
        uint32_t id = (uint32_t)chains.count;
        if (range->hidden || stack == TEXT_EMPTY || map_get_or_put(&chains, stack, id) != id)
            continue;
        const char *at = profile_text(profile, stack);
        for (int64_t depth = 0; at; depth++) {
            const char *end = strstr(at, BETWEEN_FRAMES);
            frame.size = 0;
            put_bytes(&frame, at, end ? (size_t)(end - at) : strlen(at));
            db_integer(db, id);
            db_string(db, buffer_text(&frame));
            db_integer(db, depth);
            at = end ? end + strlen(BETWEEN_FRAMES) : NULL;
        }
    }
    buffer_release(&frame);
    return chains;
}

/* The cells before the name. */
static void begin_row(struct database *db, const struct range *range, bool has_links, int64_t id)
{
    db_integer(db, range->span.start);
    db_integer(db, range->span.end);
    db_global_thread(db, range->pid, range->thread);
    db_integer_if(db, has_links, id);
}

static void end_plain_row(struct database *db, int64_t kind)
{
    enum { OPERATOR_CELLS = 5 };
    for (int i = 0; i < OPERATOR_CELLS; i++)
        db_null(db);
    db_integer(db, kind);
}

static void write_queue(struct database *db, const struct profile *profile,
                        const range_list *ranges, const char *prefix, int64_t first_id)
{
    struct map names = {0};
    array_each (range, ranges) {
        if (range->hidden)
            continue;
        text_id bare = label_of(&profile->framework, range)->name;
        uint32_t name = map_get(&names, bare);
        if (name == NO_INDEX) {
            name =
                (uint32_t)string_id(db, format_text("%s@%s", prefix, profile_text(profile, bare)));
            map_put(&names, bare, name);
        }
        begin_row(db, range, has_queue_link(range), first_id + array_index(ranges, range));
        db_integer(db, name);
        end_plain_row(db, KIND_QUEUE);
    }
    map_release(&names);
}

static void db_name_if_recorded(struct database *db, text_id text)
{
    if (text == TEXT_EMPTY)
        db_null(db);
    else
        db_name(db, text);
}

static void write_operators(struct database *db, const struct framework *framework,
                            const operator_links *links, const struct map *chains)
{
    uint32_t next_link = 0;
    array_each (range, &framework->operators) {
        if (range->hidden)
            continue;
        const struct label *label = label_of(framework, range);
        uint32_t index = array_index(&framework->operators, range), first_link = next_link;
        while (next_link < links->count && links->at[next_link].owner == index)
            next_link++;
        begin_row(db, range, next_link > first_link, first_operator_id(framework) + index);
        db_name(db, label->name);
        db_integer(db, (int64_t)range->number);
        db_integer(db, range->forward_thread);
        db_name_if_recorded(db, label->types);
        db_name_if_recorded(db, label->shapes);
        db_integer_if(db, label->stack != TEXT_EMPTY, map_get(chains, label->stack));
        db_integer(db, KIND_OPERATOR);
    }
}

void write_operator_tables(struct database *db, const struct profile *profile)
{
    const struct framework *framework = &profile->framework;
    operator_links links = find_links(profile);
    write_links(db, framework, &links);
    struct map chains = write_stacks(db, profile);
    begin_table(db, "PYTORCH_API",
                "startNs TEXT, endNs TEXT, globalTid INTEGER, connectionId INTEGER, name INTEGER, "
                "sequenceNumber INTEGER, fwdThreadId INTEGER, inputDtypes INTEGER, inputShapes "
                "INTEGER, callchainId INTEGER, type INTEGER");
    array_each (call, &framework->python_calls) {
        if (call->hidden)
            continue;
        begin_row(db, call, false, 0);
        db_name(db, label_of(framework, call)->name);
        end_plain_row(db, KIND_PYTHON);
    }
    write_queue(db, profile, &framework->enqueues, "Enqueue", framework->dequeues.count);
    write_queue(db, profile, &framework->dequeues, "Dequeue", 0);
    write_operators(db, framework, &links, &chains);
    array_release(&links);
    map_release(&chains);
}
