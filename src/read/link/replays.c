/* A graph's tasks were launched once, when it was built. Each run of them is set off by a
 * MODEL_EXECUTE task on another stream, which does not say which graph it starts. */
#include "read/link/origins.h"

struct replay {
    uint32_t launch;
    instant end; /* of the wait that follows it on its stream; INT64_MAX if there is none */
    uint16_t stream;
    bool is_taken, is_followed;
};

struct replay_matching {
    ARRAY(struct replay) replays; /* those that have started so far */
    uint32_t oldest_free;
    struct map last_of_stream, current_of_graph;
    uint32_t *replay_of_launch; /* the last one in which it ran */
};

static bool is_free(const struct replay_matching *matching, uint32_t index, instant time)
{
    const struct replay *replay = &matching->replays.at[index];
    return !replay->is_taken && replay->end >= time &&
           map_get(&matching->last_of_stream, replay->stream) == index;
}

/* A graph is mostly started from the same stream as before. */
static uint32_t take_replay(struct replay_matching *matching, uint32_t before, instant time)
{
    uint32_t found = before == NO_INDEX
                         ? NO_INDEX
                         : map_get(&matching->last_of_stream, matching->replays.at[before].stream);
    if (found == NO_INDEX || !is_free(matching, found, time)) {
        while (matching->oldest_free < matching->replays.count &&
               !is_free(matching, matching->oldest_free, time))
            matching->oldest_free++;
        found = matching->oldest_free;
    }
    if (found == matching->replays.count)
        return found - 1;
    matching->replays.at[found].is_taken = true;
    return found;
}

/* A graph stays in one replay until that ends or, where no end was logged, until a task repeats. */
static uint32_t replay_of(struct replay_matching *matching, const struct task *task, uint32_t model)
{
    bool has_model = model != NO_MODEL;
    uint64_t graph = pair_key(has_model, has_model ? model : task->id.stream);
    uint32_t current = map_get(&matching->current_of_graph, graph);
    instant end = current == NO_INDEX ? NO_INSTANT : matching->replays.at[current].end;
    if (end == INT64_MAX ? matching->replay_of_launch[task->launch] == current
                         : task->start > end) {
        current = take_replay(matching, current, task->start);
        map_put(&matching->current_of_graph, graph, current);
    }
    return matching->replay_of_launch[task->launch] = current;
}

static void note_follower(struct replay_matching *matching, const struct profile *profile,
                          const struct task *task)
{
    uint32_t last = map_get(&matching->last_of_stream, task->id.stream);
    if (last == NO_INDEX || matching->replays.at[last].is_followed)
        return;
    const char *type = profile_text(profile, task_type(profile, launch_of(profile, task), task));
    matching->replays.at[last].is_followed = true;
    if (same_text(type, "NOTIFY_WAIT") || same_text(type, "MODEL_WAIT_COMPLETE"))
        matching->replays.at[last].end = task_end(task);
}

static void set_origin(struct profile *profile, struct task *task, uint32_t origin)
{
    const struct replayed_tasks shared = {device_type_of(profile, task), origin};
    task->replayed = intern(&profile->replays, &shared, sizeof shared);
    task->is_replayed = true;
}

static bool may_have_graphs(const struct profile *profile, text_id execute)
{
    array_each (entry, &profile->launch_kinds.entries) {
        const struct launch_kind *kind = (const void *)entry->at;
        if (kind->model != NO_MODEL || kind->type == execute)
            return true;
    }
    return false;
}

void link_replays(struct profile *profile, struct device *device)
{
    text_id execute =
        find_interned(&profile->texts.table, "MODEL_EXECUTE", strlen("MODEL_EXECUTE"));
    if (!may_have_graphs(profile, execute))
        return;
    uint8_t *runs = memory_zeroed(profile->launches.count, 1);
    struct replay_matching matching = {0};
    bool has_graphs = false;
    array_each (task, &device->tasks) {
        has_graphs |= runs[task->launch] ||
                      kind_of_launch(profile, launch_of(profile, task))->model != NO_MODEL;
        runs[task->launch] = runs[task->launch] ? 2 : 1;
    }
    for (uint32_t i = 0; has_graphs && i < device->tasks.count; i++) {
        struct task *task = &device->tasks.at[i];
        const struct launch *launch = launch_of(profile, task);
        const struct launch_kind *kind = kind_of_launch(profile, launch);
        bool repeats = runs[task->launch] > 1;
        note_follower(&matching, profile, task);
        if (kind->type == execute && !repeats) {
            map_put(&matching.last_of_stream, task->id.stream, matching.replays.count);
            array_push(&matching.replays, (struct replay){.launch = task->launch,
                                                          .end = INT64_MAX,
                                                          .stream = task->id.stream});
        } else if (launch->flags & LAUNCH_UNSEEN || (kind->model == NO_MODEL && !repeats)) {
            continue;
        } else if (!matching.replays.count) {
            if (kind->model != NO_MODEL && (repeats || launch->time < profile->setup.span.start))
                set_origin(profile, task, NO_INDEX);
        } else if (launch->time <
                   profile->launches.at[array_last(&matching.replays)->launch].time) {
            if (!matching.replay_of_launch)
                matching.replay_of_launch =
                    memset(memory_resize(NULL, profile->launches.count, sizeof(uint32_t)), 0xFF,
                           profile->launches.count * sizeof(uint32_t));
            set_origin(profile, task,
                       matching.replays.at[replay_of(&matching, task, kind->model)].launch);
        }
    }
    memory_release(runs);
    memory_release(matching.replay_of_launch);
    map_release(&matching.last_of_stream);
    map_release(&matching.current_of_graph);
    array_release(&matching.replays);
}
