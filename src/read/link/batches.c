/* Task ids are 16 bits and wrap. Host and device each log a flip when they do, and a task's batch
 * is the number of flips before it on its stream. */
#include "base/sort.h"
#include "read/link/linker.h"

enum { NEAR_WRAP = 60000, HALF_THE_IDS = 32768 };

/* A flip that one side lost is borrowed from the other, so its time is only a guide. */
struct side_flip {
    instant time;
    uint32_t task;
    uint16_t stream, number;
    bool borrowed;
};

typedef ARRAY(struct side_flip) side_flip_list;

struct stream_state {
    uint32_t next_flip, last_task;
    uint16_t batch;
};

struct batch_counter {
    side_flip_list flips; /* by stream, then by time */
    ARRAY(struct stream_state) streams;
    struct map state_of_stream;
    struct stream_state *last_state; /* most ids follow one of the same stream */
    uint16_t last_stream;
};

DEFINE_ORDER(flip_before, struct side_flip,
             a->stream != b->stream ? a->stream < b->stream : a->time < b->time)

static void add_own_flips(struct batch_counter *counter, const flip_list *flips, uint32_t device)
{
    array_each (flip, flips)
        if (device == NO_INDEX || flip->device == device)
            array_push(&counter->flips, (struct side_flip){flip->time, flip->task, flip->stream,
                                                           flip->number, false});
}

static void borrow_flips(struct batch_counter *counter, const struct batch_counter *other)
{
    struct map own = {0};
    array_each (flip, &counter->flips)
        map_put(&own, pair_key(flip->stream, flip->number), 0);
    array_each (flip, &other->flips) {
        if (!flip->borrowed && flip->number != FLIP_DESTROYS_STREAM &&
            map_get(&own, pair_key(flip->stream, flip->number)) == NO_INDEX)
            array_add(&counter->flips, *flip)->borrowed = true;
    }
    map_release(&own);
    array_sort(&counter->flips, flip_before);
    array_each (flip, &counter->flips)
        (void)map_element(&counter->state_of_stream, flip->stream, &counter->streams,
                          (struct stream_state){.next_flip = array_index(&counter->flips, flip)});
}

static const struct side_flip *next_flip(const struct batch_counter *counter,
                                         const struct stream_state *state, uint16_t stream)
{
    return state->next_flip < counter->flips.count &&
                   counter->flips.at[state->next_flip].stream == stream
               ? &counter->flips.at[state->next_flip]
               : NULL;
}

/* Call in order of time. */
static uint16_t batch_of(struct batch_counter *counter, struct task_id id, instant time)
{
    if (!counter->last_state || id.stream != counter->last_stream)
        counter->last_state = map_element(&counter->state_of_stream, id.stream, &counter->streams,
                                          (struct stream_state){.next_flip = NO_INDEX});
    counter->last_stream = id.stream;
    struct stream_state *state = counter->last_state;
    bool wrapped = state->last_task >= NEAR_WRAP && id.task + HALF_THE_IDS < state->last_task;
    const struct side_flip *flip;
    while ((flip = next_flip(counter, state, id.stream)) && flip->time < time) {
        /* The host is ahead of the device, which may still be running the last ids. */
        if (flip->borrowed && state->last_task >= NEAR_WRAP && id.task >= state->last_task)
            break;
        state->next_flip++;
        state->batch++;
        state->last_task = 0;
        wrapped = false;
    }
    if (wrapped) {
        /* A flip can come a few tasks late, and old drivers log none at all. */
        state->batch++;
        if (flip &&
            (flip->borrowed || (flip->number != FLIP_DESTROYS_STREAM && flip->task >= id.task)))
            state->next_flip++;
    }
    state->last_task = id.task;
    return state->batch;
}

struct batch_counters {
    struct batch_counter on_host, on_device;
};

static struct batch_counters make_counters(const struct linker *linker,
                                           const struct device_setup *setup)
{
    struct batch_counters both = {0};
    uint32_t place = array_index(&linker->profile->setup.devices, setup);
    add_own_flips(&both.on_host, &linker->records->flips, setup->id);
    add_own_flips(&both.on_device, &linker->records->devices[place].flips, NO_INDEX);
    borrow_flips(&both.on_host, &both.on_device);
    borrow_flips(&both.on_device, &both.on_host);
    return both;
}

void assign_launch_batches(struct linker *linker, const struct device_setup *setup)
{
    struct batch_counter counter = make_counters(linker, setup).on_host;
    array_each (launch, &linker->profile->launches)
        if (kind_of_launch(linker->profile, launch)->device == setup->id)
            launch->batch = batch_of(&counter, launch->id, launch->time);
}

void assign_task_batches(const struct linker *linker, struct device *device)
{
    struct batch_counter counter = make_counters(linker, device->setup).on_device;
    array_each (task, &device->tasks)
        task->batch = batch_of(&counter, task->id, task->start);
}
