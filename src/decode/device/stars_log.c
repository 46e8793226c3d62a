/* stars_soc.data: the start and the end of each queue entry, and of each FFTS+ context. */
#include "decode/device/stars.h"
#include "decode/device/task_pairs.h"
#include "decode/kinds.h"

enum { LOG_BYTES = 64, ENTRY_START = 0, ENTRY_END = 1, CONTEXT_START = 34, CONTEXT_END = 35 };

struct state {
    edge_list edges;
    text_id type_names[2][UINT8_MAX + 1]; /* of entries and of contexts, once they are met */
};

bool is_device_record(const uint8_t *record)
{
    return read_u16(&(struct cursor){record + 2, 2}) == DEVICE_MARK;
}

static void read_log(struct decoding *decoding, struct cursor in)
{
    struct state *state = decoding->state;
    struct stars_head head = read_stars_head(&in);
    bool is_context = head.function == CONTEXT_START || head.function == CONTEXT_END;
    if (!is_context && head.function > ENTRY_END) {
        skip_unknown_type(decoding);
        return;
    }
    struct task_edge edge = {
        .tick = read_u64(&in),
        .id = unpack_id(decoding, head.id_words[0], head.id_words[1], head.entry_type),
        .entry_type = (uint8_t)head.entry_type,
        .is_end = head.function == ENTRY_END || head.function == CONTEXT_END};
    if (is_context) {
        edge.entry_type = (uint8_t)read_u16(&in);
        edge.id.context = read_u16(&in);
    }
    text_id *name = &state->type_names[is_context][edge.entry_type];
    if (*name == TEXT_NA)
        *name = term_text(decoding->texts, is_context ? CONTEXT_TYPES : QUEUE_ENTRY_TYPES,
                          edge.entry_type);
    edge.device_type = *name;
    instant time;
    if (device_instant(decoding, edge.tick, &time))
        array_push(&state->edges, edge);
}

static void finish(struct decoding *decoding)
{
    pair_edges(decoding, &((struct state *)decoding->state)->edges);
}

const struct kind STARS_TASK_LOG = {{"stars_soc.data"},
                                    ON_DEVICE,
                                    "tasks are missing",
                                    {LOG_BYTES, is_device_record},
                                    read_log,
                                    .finish = finish,
                                    .state_bytes = sizeof(struct state)};

struct first_tick {
    struct reader reader;
    struct clock *clock;
};

static void take_first_tick(void *context, struct cursor in)
{
    struct first_tick *search = context;
    read_stars_head(&in);
    search->clock->anchor_tick = read_u64(&in);
    search->reader.stop = true;
}

void anchor_to_first_task(struct folder *folder)
{
    diagnostic_list reported_later = {0};
    array_each (stream, &folder->streams) {
        struct first_tick search = {{folder, stream, &reported_later, .loss = ""},
                                    &folder->device_counter};
        if (same_text(stream->stem, STARS_TASK_LOG.stems[0]))
            read_records(&search.reader, STARS_TASK_LOG.format, take_first_tick, &search);
    }
}
