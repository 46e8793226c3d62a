/* Each task that the host queued becomes a launch, described by the calls around it. */
#include "base/discard.h"
#include "base/sort.h"
#include "read/link/acl_graphs.h"
#include "read/link/collectives.h"
#include "read/link/kernels.h"

/* Every task of a call gets all of the call's records. A real call has few of one or the other;
 * this bounds the product for input that has very many of both. */
enum { WORK_PER_RECORD = 64, FREE_WORK = 100000 };
enum { TRACKS_BETWEEN_DISCARDS = 1 << 14 };

struct launch_builder {
    struct describer describer;
    struct note_index contexts, ranges, movements, requests;
    struct acl_graphs graphs;
    struct map last_kinds; /* by type and binary */
    uint64_t budget, over_budget;
    struct imbalance undescribed_in_graphs;
};

static void add_launch(struct launch_builder *builder, const struct launch *launch,
                       uint32_t context)
{
    struct linker *linker = builder->describer.linker;
    builder->describer.work++;
    if (builder->describer.driven_group != NO_INDEX)
        map_put(&linker->driven_groups, linker->profile->launches.count,
                builder->describer.driven_group);
    array_add(&linker->profile->launches, *launch)->id.context = (uint16_t)MIN(context, NO_CONTEXT);
}

static void plan_collective(struct launch_builder *builder, uint32_t node_call)
{
    struct describer *describer = &builder->describer;
    struct linker *linker = describer->linker;
    if (map_get_or_put(&linker->plan_of_call, node_call, linker->plans.count) !=
        linker->plans.count)
        return;
    struct planned_collective plan = {
        node_call, site_of(linker->profile, &linker->profile->calls.at[node_call])->item,
        .request = UNKNOWN_REQUEST};
    const struct host_note *node = find_node(describer, node_call, plan.name);
    if (node)
        plan.op_type = ((const struct node_detail *)note_detail(&describer->nodes, node))->op_type;
    struct note_range requests = notes_of_call(&builder->requests, node_call);
    if (has_notes(requests))
        plan.request = *(const struct request *)note_detail(&builder->requests, requests.first);
    array_push(&linker->plans, plan);
}

/* One task, or an FFTS+ graph with a context for each. */
static void add_communication(struct launch_builder *builder, struct launch *launch,
                              struct enclosing around)
{
    struct linker *linker = builder->describer.linker;
    struct profile *profile = linker->profile;
    plan_collective(builder, around.node);
    if (kind_of_call(profile, &profile->calls.at[around.communication])->on_main_stream)
        launch->flags |= LAUNCH_ON_MAIN_STREAM;
    struct note_range movements = notes_of_call(&builder->movements, around.communication);
    struct note_range ranges = notes_of_call(&builder->ranges, around.communication);
    uint32_t of_whole = linker->unreported_movement;
    for (const struct host_note *note = movements.first; note != movements.end; note++) {
        if (note->subject == NO_CONTEXT) {
            of_whole = note->detail;
        } else if (note + 1 == movements.end || note[1].subject != note->subject) {
            launch->movement = note->detail;
            add_launch(builder, launch, note->subject);
        }
    }
    builder->describer.work += (uint64_t)(movements.end - movements.first);
    if (has_notes(ranges))
        map_put(&linker->ranged_launches, profile->launches.count, ranges.first->detail);
    if (has_notes(ranges) || (has_notes(movements) && movements.first->subject != NO_CONTEXT))
        of_whole = NO_INDEX;
    launch->movement = of_whole;
    add_launch(builder, launch, NO_CONTEXT);
}

static void add_operator(struct launch_builder *builder, struct launch *launch,
                         const struct track *track, struct enclosing around, unsigned traits)
{
    struct describer *describer = &builder->describer;
    struct note_range contexts = {0};
    if (traits & TRAIT_HAS_CONTEXTS)
        contexts = notes_of_call(&builder->contexts, around.node);
    if (!has_notes(contexts))
        launch->kernel = describe_operator(
            describer, track, around,
            site_of(describer->linker->profile, &describer->linker->profile->calls.at[around.node])
                ->item);
    add_launch(builder, launch, NO_CONTEXT);
    for (const struct host_note *note = contexts.first;
         note != contexts.end && describer->work <= builder->budget; note++) {
        const struct bytes *detail = &builder->contexts.list->details.entries.at[note->detail];
        const uint32_t *ids = (const void *)detail->at;
        launch->kernel = describe_operator(describer, track, around, note->subject);
        describer->work++;
        for (size_t i = 0; i < detail->size / sizeof *ids; i++)
            add_launch(builder, launch, ids[i]);
    }
}

static bool launches_operator(struct describer *describer, struct task_nature nature,
                              struct enclosing around)
{
    const struct profile *profile = describer->linker->profile;
    if (around.node == NO_INDEX)
        return false;
    const struct call *call = &profile->calls.at[around.node];
    if (kind_of_call(profile, call)->marks_step ||
        traits_of_name(describer, site_of(profile, call)->item) & NAME_OF_LCCL)
        return false;
    return nature.traits & TRAIT_KERNEL ||
           (nature.launch_flags & LAUNCH_FFTS && around.communication == NO_INDEX);
}

/* The model and the device seldom change, and a map is quicker than interning. */
static uint32_t kind_of_track(struct launch_builder *builder, const struct track *track,
                              uint32_t model)
{
    struct profile *profile = builder->describer.linker->profile;
    uint32_t id = map_get(&builder->last_kinds, pair_key(track->type, track->binary));
    const struct launch_kind *last = id == NO_INDEX ? NULL : interned(&profile->launch_kinds, id);
    if (last && last->model == model && last->device == track->device)
        return id;
    id = add_launch_kind(profile,
                         (struct launch_kind){track->type, track->binary, model, track->device});
    map_put(&builder->last_kinds, pair_key(track->type, track->binary), id);
    return id;
}

static void add_track(struct launch_builder *builder, const struct track *track,
                      struct enclosing around)
{
    struct describer *describer = &builder->describer;
    struct linker *linker = describer->linker;
    struct profile *profile = linker->profile;
    struct task_nature nature = nature_of(describer, track->type);
    const struct stream_capture *graph = capture_of_track(&builder->graphs, track);
    uint32_t model = graph ? graph->model
                     : around.model == NO_INDEX
                         ? NO_MODEL
                         : site_of(profile, &profile->calls.at[around.model])->item;
    struct launch launch = {track->time,
                            track->id,
                            around.innermost,
                            NO_INDEX,
                            NO_INDEX,
                            kind_of_track(builder, track, model),
                            .flags = nature.launch_flags};
    describer->driven_group = map_get(&linker->driver_streams, track->id.stream);
    /* A group names the program's own stream, not the graph's that stands in for it. */
    if (graph && describer->driven_group == NO_INDEX)
        describer->driven_group = map_get(&linker->driver_streams, graph->original);
    if (around.node != NO_INDEX && describer->work > builder->budget) {
        around.node = NO_INDEX;
        builder->over_budget++;
    }
    bool is_operator = launches_operator(describer, nature, around);
    bool communicates = around.node != NO_INDEX && around.communication != NO_INDEX &&
                        !kind_of_call(profile, &profile->calls.at[around.node])->marks_step;
    linker->kernel_launches += (nature.traits & TRAIT_KERNEL) != 0;
    if (is_operator || communicates)
        launch.call = around.node;
    if (is_operator && around.outer_node != NO_INDEX)
        map_put(&linker->outer_node, around.node, around.outer_node);
    if (communicates) {
        if (is_operator)
            launch.kernel = describe_operator(
                describer, track, around, site_of(profile, &profile->calls.at[around.node])->item);
        add_communication(builder, &launch, around);
    } else if (is_operator) {
        add_operator(builder, &launch, track, around, nature.traits);
    } else {
        const struct captured_operator *captured =
            nature.traits & TRAIT_KERNEL && describer->work <= builder->budget
                ? captured_operator(&builder->graphs, track)
                : NULL;
        if (!captured && graph && nature.traits & TRAIT_KERNEL)
            count_imbalance(&builder->undescribed_in_graphs, track->time);
        if (captured)
            launch.kernel = describe_captured(describer, track, captured);
        else if (nature.traits & TRAIT_NAMES_ITSELF)
            launch.kernel = describe_bare_kernel(describer, track);
        bool in_context = nature.traits & TRAIT_MIXED && profile->setup.chip->task_log == LOG_STARS;
        add_launch(builder, &launch, in_context ? 0 : NO_CONTEXT);
    }
}

DEFINE_ORDER(request_before, struct copy_request,
             a->time != b->time ? a->time < b->time : a->thread < b->thread)

/* A long copy is cut into tasks, which all have the request's thread and time. */
static void add_copy(struct profile *profile, struct records *records, const struct track *track)
{
    enum { LAST_DIRECTION = 7 };
    const struct copy_request key = {.time = track->time, .thread = track->thread};
    size_t rank = sort_rank((const char *)records->copies.at, records->copies.count, sizeof key,
                            &key, request_before);
    struct copy_request *request = rank ? &records->copies.at[rank - 1] : NULL;
    struct copy copy = {profile->launches.count - 1, UINT16_MAX, 0};
    if (request && !request_before(request, &key) && request->bytes) {
        copy.bytes = MIN(request->bytes, request->largest_piece);
        request->bytes -= copy.bytes;
        if (request->direction <= LAST_DIRECTION)
            copy.direction = request->direction;
    }
    array_push(&profile->copies, copy);
}

struct indexing {
    struct linker *linker;
    struct notes_to_index lists[7];
};

static void start_builder(struct launch_builder *builder, struct indexing *indexing)
{
    struct linker *linker = indexing->linker;
    struct texts *texts = &linker->profile->texts;
    index_notes(linker->profile, linker->records, indexing->lists, COUNT_OF(indexing->lists));
    builder->budget = linker->records->tracks.count;
    for (size_t i = 0; i < COUNT_OF(indexing->lists); i++)
        builder->budget += indexing->lists[i].list->notes.count;
    builder->budget = FREE_WORK + builder->budget * WORK_PER_RECORD;
    builder->describer.states[false] = text_add(texts, "dynamic");
    builder->describer.states[true] = text_add(texts, "static");
    builder->describer.answers[false] = text_add(texts, "NO");
    builder->describer.answers[true] = text_add(texts, "YES");
    const struct movement unreported = {UINT64_MAX,
                                        0,
                                        -1,
                                        .local_rank = UINT32_MAX,
                                        .remote_rank = UINT32_MAX,
                                        .plane = NO_PLANE,
                                        COMM_NOT_REPORTED,
                                        COMM_NOT_REPORTED,
                                        COMM_NOT_REPORTED,
                                        COMM_NOT_REPORTED};
    linker->unreported_movement =
        intern(&linker->records->movements.details, &unreported, sizeof unreported);
}

static void survey_notes(const struct indexing *indexing)
{
    struct linker *linker = indexing->linker;
    for (size_t i = 0; i < COUNT_OF(indexing->lists); i++) {
        const struct note_list *list = indexing->lists[i].list;
        /* Those without a call come last. */
        for (uint32_t left = list->notes.count; left-- && list->notes.at[left].call == NO_INDEX;)
            if (indexing->lists[i].level == LEVEL_NODE)
                count_imbalance(&linker->notes_without_call, list->notes.at[left].time);
    }
    linker->last_description = NO_INSTANT;
    array_each (note, &linker->records->nodes.notes)
        if (note->call != NO_INDEX)
            linker->last_description = MAX(linker->last_description, note->time);
}

void make_launches(struct linker *linker)
{
    struct profile *profile = linker->profile;
    struct records *records = linker->records;
    struct launch_builder builder = {.describer.linker = linker, .graphs.records = records};
    struct indexing indexing = {
        linker,
        {{&builder.movements, &records->movements, LEVEL_COMMUNICATION, 0},
         {&builder.describer.tensors, &records->tensors, LEVEL_NODE, 0},
         {&builder.describer.nodes, &records->nodes, LEVEL_NODE, 0},
         {&builder.describer.attributes, &records->attributes, LEVEL_NODE, 0},
         {&builder.contexts, &records->node_contexts, LEVEL_NODE, 0},
         {&builder.ranges, &records->context_ranges, LEVEL_COMMUNICATION, 0},
         {&builder.requests, &records->requests, LEVEL_NODE, 0}}};
    start_builder(&builder, &indexing);
    survey_notes(&indexing);
    array_sort(&records->copies, request_before);
    array_reserve(&profile->launches,
                  (uint64_t)records->tracks.count + records->movements.notes.count);
    struct nesting nesting = {.profile = profile, .includes_start = records->ticks_share_instants};
    struct used_bytes used = {(char *)records->tracks.at};
    array_each (track, &records->tracks) {
        uint64_t undescribed = linker->undescribed_kernels;
        add_track(&builder, track, *enclosing_calls(&nesting, track->thread, track->time));
        if (linker->undescribed_kernels > undescribed)
            count_imbalance(&linker->undescribed, track->time);
        if (records->copies.count && array_last(&profile->launches)->flags & LAUNCH_COPY)
            add_copy(profile, records, track);
        if (array_index(&records->tracks, track) % TRACKS_BETWEEN_DISCARDS ==
            TRACKS_BETWEEN_DISCARDS - 1) {
            uint32_t earliest = earliest_open_call(&nesting, track->time);
            for (size_t i = 0; i < COUNT_OF(indexing.lists); i++)
                discard_notes_before(indexing.lists[i].index, earliest);
            discard_used(&used, track, HUGE_PAGE_BYTES);
        }
    }
    diagnose_count(&profile->diagnostics, SEVERITY_WARNING, "host/data", builder.over_budget,
                   "single calls hold implausibly many tasks and records; later tasks are not "
                   "described");
    if (!profile->setup.level0 && !records->host_damaged)
        report_imbalance(profile, SEVERITY_NOTE, host_stream("capture_op_info"),
                         &builder.undescribed_in_graphs, "kernel",
                         "of a graph without a description, named after the binary; the records "
                         "were lost or never written");
    profile->movements = records->movements.details;
    map_release(&builder.last_kinds);
    array_release(&records->tracks);
    array_fit(&profile->launches);
    for (size_t i = 0; i < COUNT_OF(indexing.lists); i++)
        array_release(&indexing.lists[i].list->notes);
}
