/* torch.op_mark: the begin and the end of each push to the task queue, and of each pop. */
#include "read/decode/framework/files.h"

enum { ENQUEUE_BEGINS, ENQUEUE_ENDS, DEQUEUE_BEGINS, DEQUEUE_ENDS };

static const struct tlv_layout LAYOUTS[] = {{40, 1}, {40, 2}, {SIZE_MAX, NO_FIELD}};

struct queue_pairing {
    range_list begun[2]; /* enqueues and dequeues, by thread and label; NO_INSTANT once closed */
    struct map places[2];
};

static struct label describe(struct framework_decoding *decoding, const struct tlv_record *record,
                             const struct bytes fields[TLV_FIELD_IDS])
{
    return label_named(
        field_text(decoding, fields[LAYOUTS[record->layout].required_field], TEXT_NA));
}

static void read_mark(void *context, const struct tlv_record *record)
{
    struct framework_decoding *decoding = context;
    struct queue_pairing *state = decoding->state;
    struct cursor in = record->fixed;
    uint64_t tick = read_u64(&in), kind = read_u64(&in);
    struct range mark = {{NO_INSTANT, NO_INSTANT}, read_u64(&in), .link = NO_INDEX};
    mark.thread = (uint32_t)read_u64(&in);
    mark.pid = (uint32_t)read_u64(&in);
    instant time;
    if (kind > DEQUEUE_ENDS) {
        tlv_skip(&decoding->reader, "a mark is of no known kind");
        return;
    }
    if (!framework_instant(decoding, tick, &time))
        return;
    mark.label = find_label(decoding, record, record->fields, describe);
    bool pops = kind >= DEQUEUE_BEGINS;
    struct range *begun = map_element(&state->places[pops], pair_key(mark.thread, mark.label),
                                      &state->begun[pops], mark);
    if (kind == ENQUEUE_BEGINS || kind == DEQUEUE_BEGINS) {
        begun->span.start = time;
        return;
    }
    /* A mark without its twin is ordinary: profiling starts and stops while the queue runs. */
    mark.span = (struct interval){begun->span.start, time};
    begun->span.start = NO_INSTANT;
    range_list *list = pops ? &decoding->framework->dequeues : &decoding->framework->enqueues;
    if (mark.span.start != NO_INSTANT && mark.span.start <= time)
        array_push(list, mark);
}

static void finish(struct framework_decoding *decoding)
{
    sort_ranges(&decoding->framework->enqueues);
    sort_ranges(&decoding->framework->dequeues);
}

const struct framework_file QUEUE_MARKS = {.prefixes = {"torch.op_mark"},
                                           .loss = "some kernels are linked to no operator",
                                           .layouts = LAYOUTS,
                                           .read_record = read_mark,
                                           .finish = finish,
                                           .state_bytes = sizeof(struct queue_pairing)};
