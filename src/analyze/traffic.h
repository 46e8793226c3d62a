/* Where each collective's time went, and what it moved over which link. */
#pragma once

#include "model/profile.h"

/* SDMA is the sum of the links that it drives: HCCS, PCIe, SIO and any that was not named. */
enum channel { CHANNEL_RDMA, CHANNEL_HCCS, CHANNEL_PCIE, CHANNEL_SDMA, CHANNEL_SIO, CHANNEL_LOCAL };

enum { DEVICE_CHANNELS = CHANNEL_LOCAL }; /* those that leave the device */

extern const char *const CHANNEL_NAMES[CHANNEL_LOCAL + 1];

struct volume {
    double bytes, nanoseconds;
    uint64_t packets, large_packets;
};

static inline double gigabytes_per_second(const struct volume *volume)
{
    return volume->nanoseconds > 0 ? volume->bytes / volume->nanoseconds : 0;
}

/* The packets of one size on one channel. */
struct packet_class {
    enum channel channel;
    uint64_t size;
    struct volume volume;
};

/* Ranks count within the collective's group. */
struct link_load {
    uint32_t source, destination;
    enum channel channel;
    struct volume volume;
};

/* Of one collective, or of several. Times are nanoseconds on the main plane. */
struct traffic {
    instant start;
    double elapsed, transit, wait, synchronization;
    double held_up; /* the wait of the busiest master plane: a graph's main plane sees one peer */
    struct volume channels[DEVICE_CHANNELS];
    ARRAY(struct packet_class) packets;
    ARRAY(struct link_load) links;
    struct map packet_of_size, link_of_ranks;
};

/* Adds one collective. Start from all zeros. */
void add_traffic(struct traffic *traffic, const struct profile *profile,
                 const struct device *device, const struct collective *collective);
void traffic_release(struct traffic *traffic);
