#include "read/decode/device/aicpu_operators.h"

#include "read/decode/device/stars.h"
#include "read/decode/sampling.h"

static double ticks_apart(const struct decoding *decoding, uint64_t start, uint64_t end)
{
    return to_microseconds(MAX(0, clock_duration(&decoding->folder->device_counter, start, end)));
}

void read_aicpu_operator(struct decoding *decoding, struct cursor in)
{
    struct aicpu_operator run = {.id = read_id(decoding, &in)};
    skip_bytes(&in, 12); /* then the start in microseconds */
    uint64_t start = read_u64(&in);
    double computing = (double)read_u64(&in), copying = (double)read_u64(&in),
           copied = (double)read_u64(&in);
    skip_bytes(&in, 8); /* the end in microseconds */
    uint64_t end = read_u64(&in);
    skip_bytes(&in, 8); /* thread, device */
    uint64_t submitted = read_u64(&in);
    skip_bytes(&in, 16); /* scheduled, about to run */
    run.total_us = ticks_apart(decoding, submitted, read_u64(&in));
    skip_bytes(&in, 4); /* the kind of kernel */
    run.dispatch_us = read_u32(&in);
    run.compute_us = copying - computing;
    run.copy_us = copied - copying;
    run.task_us = ticks_apart(decoding, start, end);
    if (device_instant(decoding, start, &run.span.start) &&
        device_instant(decoding, end, &run.span.end))
        array_push(&decoding->device->aicpu_operators, run);
}

static const char *read_padded_text(struct cursor *in, size_t size)
{
    const char *text = format_text("%.*s", (int)MIN(size, in->left), (const char *)in->at);
    skip_bytes(in, size);
    return text;
}

void read_preprocessing(struct decoding *decoding, struct cursor in, instant time)
{
    enum { ACTION_BYTES = 16, SOURCE_BYTES = 64 };
    struct table *row =
        csv_row(decoding, "dp", "Device_id,Timestamp(us),Action,Source,Cached Buffer Size");
    add_duration(row, time); /* the vendor puts no tab after this one */
    add_text(row, read_padded_text(&in, ACTION_BYTES));
    add_text(row, read_padded_text(&in, SOURCE_BYTES));
    skip_bytes(&in, 8); /* the index */
    add_integer(row, (int64_t)read_u64(&in));
}

void read_queue_wait(struct decoding *decoding, struct cursor in)
{
    enum { GET_NEXT = 1 };
    struct table *row =
        csv_row(decoding, "aicpu_mi", "Device_id,Node Name,Start Time(us),End Time(us),Queue Size");
    add_text(row, read_u32(&in) == GET_NEXT ? "GetNext_dequeue_wait" : "");
    skip_bytes(&in, 4);
    uint64_t queued = read_u64(&in);
    add_integer(row, (int64_t)read_u64(&in));
    add_integer(row, (int64_t)read_u64(&in));
    add_integer(row, (int64_t)queued);
}
