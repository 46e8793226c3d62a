/* A collective's traffic, as the members of the vendor's two JSON files. */
#pragma once

#include "analyze/traffic.h"
#include "io/json_writer.h"

#define NS_PER_MS 1e6
#define BYTES_PER_MB 1e6

/* Each writes one object. */
typedef void put_traffic(struct json *json, const char *key, const struct traffic *traffic);
put_traffic json_times_and_bandwidths, json_links;
/* For a total in the frameworks' file, which has no start and no rates. */
put_traffic json_summed_times;

/* Under the key NAME@GROUP. */
void json_collective(struct json *json, const struct profile *profile, const struct device *device,
                     const struct collective *collective, put_traffic *put);
/* The name may be NULL. */
void json_link(struct json *json, const struct link_load *link, const char *collective);

static inline double idle_time(const struct traffic *traffic)
{
    return traffic->elapsed - traffic->transit - traffic->wait;
}

static inline double large_packet_ratio(const struct volume *volume)
{
    return volume->packets ? (double)volume->large_packets / (double)volume->packets : 0;
}
