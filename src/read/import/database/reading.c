#include "read/import/database/reading.h"

text_id name_in(struct database_reading *reading, int column, text_id if_null)
{
    int64_t id = integer_in(reading->file, column, INT64_MIN);
    if (id == INT64_MIN)
        return if_null;
    text_id text = map_get(&reading->text_of_id, (uint64_t)id);
    if (text == NO_INDEX && id == UINT32_MAX) /* torch_npu's id for an empty name */
        return TEXT_EMPTY;
    reading->lost_names += text == NO_INDEX;
    return text == NO_INDEX ? if_null : text;
}

/* Until the year 2116, which leaves room for sums and differences. */
static bool is_time(int64_t time)
{
    return time >= 0 && time < INT64_MAX / 2;
}

bool instant_in(struct database_reading *reading, int column, instant *time)
{
    *time = integer_in(reading->file, column, -1);
    reading->odd_times += !is_time(*time);
    return is_time(*time);
}

bool span_in(struct database_reading *reading, int start_column, struct interval *span)
{
    const int64_t longest = INT64_MAX / PS_PER_NS / 4; /* 26 days */
    span->start = integer_in(reading->file, start_column, -1);
    span->end = integer_in(reading->file, start_column + 1, -1);
    bool is_span = is_time(span->start) && is_time(span->end) && span->start <= span->end &&
                   span_length(*span) <= longest;
    reading->odd_times += !is_span;
    return is_span;
}

struct device *device_in(struct database_reading *reading, int column)
{
    enum { LAST_DEVICE = 1023 };
    int64_t id = integer_in(reading->file, column, ANY_DEVICE);
    reading->odd_devices += id > LAST_DEVICE;
    return id > LAST_DEVICE ? NULL : device_for(reading->builder, id);
}
