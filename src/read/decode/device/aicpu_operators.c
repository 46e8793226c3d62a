#include "read/decode/device/aicpu_operators.h"

#include "read/decode/device/stars.h"

static double ticks_apart(const struct decoding *decoding, uint64_t start, uint64_t end)
{
    return to_microseconds(MAX(0, clock_duration(&decoding->folder->device_counter, start, end)));
}

void read_aicpu_operator(struct decoding *decoding, struct cursor in)
{
    struct aicpu_operator run = {.id = read_id(decoding, &in)};
    skip_bytes(&in, 12); /* padding (4), runStartTime */
    uint64_t start = read_u64(&in);
    double computing = (double)read_u64(&in), copying = (double)read_u64(&in),
           copied = (double)read_u64(&in);
    skip_bytes(&in, 8); /* runEndTime */
    uint64_t end = read_u64(&in);
    skip_bytes(&in, 8); /* threadId, deviceId */
    uint64_t submitted = read_u64(&in);
    skip_bytes(&in, 16); /* scheduleTick, tickBeforeRun */
    run.total_us = ticks_apart(decoding, submitted, read_u64(&in));
    skip_bytes(&in, 4); /* kernelType */
    run.dispatch_us = read_u32(&in);
    run.compute_us = copying - computing;
    run.copy_us = copied - copying;
    run.task_us = ticks_apart(decoding, start, end);
    if (device_instant(decoding, start, &run.span.start) &&
        device_instant(decoding, end, &run.span.end))
        array_push(&decoding->device->aicpu.operators, run);
}

static text_id read_padded_text(struct decoding *decoding, struct cursor *in, size_t size)
{
    const char *text = (const char *)in->at;
    size_t length = strnlen(text, MIN(size, in->left));
    skip_bytes(in, size); /* the text and its padding */
    return text_add_bytes(decoding->texts, text, length);
}

void read_preprocessing(struct decoding *decoding, struct cursor in, instant time)
{
    enum { ACTION_BYTES = 16, QUEUE_BYTES = 64 };
    struct queue_action report = {.time = time};
    report.action = read_padded_text(decoding, &in, ACTION_BYTES);
    report.queue = read_padded_text(decoding, &in, QUEUE_BYTES);
    skip_bytes(&in, 8); /* index */
    report.queued = read_u64(&in);
    array_push(&decoding->device->aicpu.queue_actions, report);
}

void read_queue_wait(struct decoding *decoding, struct cursor in, uint64_t tick)
{
    enum { GET_NEXT = 1 };
    struct queue_wait wait = {.time = clock_instant(&decoding->folder->device_counter, tick)};
    wait.is_get_next = read_u32(&in) == GET_NEXT;
    skip_bytes(&in, 4); /* reserve */
    wait.queued = (int64_t)read_u64(&in);
    wait.start_us = (int64_t)read_u64(&in);
    wait.end_us = (int64_t)read_u64(&in);
    array_push(&decoding->device->aicpu.queue_waits, wait);
}
