/* What the functions that fill sheets share. */
#pragma once

#include "query/sheet.h"

/* An id is the capture's number, and then ten digits. */
#define IDS_PER_CAPTURE INT64_C(10000000000)

struct filling {
    const struct profile *profile;
    const struct demand *demand;
    int64_t capture;
    /* For each of the framework's operators, the id that its launches get, or NO_VALUE. */
    const int64_t *launcher_ids;
    const bool *lists_operator;
    /* The rest is of the device in hand. */
    const struct device *device;
    int64_t first_task, first_collective, first_step; /* ids */
    struct row_sheet *sheet;
    struct facts facts; /* with the capture, the rank and the device set */
};

static inline int64_t host_id(const struct filling *filling, uint32_t place)
{
    return place == NO_INDEX ? NO_VALUE : filling->capture * IDS_PER_CAPTURE + place;
}

static inline int64_t launcher_id(const struct filling *filling, uint32_t op)
{
    return op == NO_INDEX ? NO_VALUE : filling->launcher_ids[op];
}

static inline int64_t known_count(int64_t value)
{
    return value < 0 ? NO_VALUE : value;
}

static inline const char *known_text(const struct profile *profile, text_id text)
{
    return text == TEXT_NA || text == TEXT_EMPTY ? NULL : profile_text(profile, text);
}

static inline int64_t device_number(const struct device *device)
{
    return device->stated.has_no_id || device->stated.is_of_cluster ? NO_VALUE : device->setup->id;
}

static inline void set_span(struct facts *facts, struct interval span)
{
    facts->start_ns = span.start;
    facts->end_ns = span.end;
    facts->duration_us = (double)span_length(span) / NS_PER_US;
}

void fill_kernels(struct filling *filling);
void fill_tasks(struct filling *filling);
void fill_collectives(struct filling *filling);
void fill_gaps(struct filling *filling);

/* Sets `launcher_ids` and `lists_operator`. */
void number_operators(struct filling *filling);
void fill_calls(struct filling *filling);
void fill_operators(struct filling *filling);
void fill_marks(struct filling *filling);
void fill_counters(struct filling *filling);
void fill_memory(struct filling *filling);
