#include "analyze/traffic.h"

const char *const CHANNEL_NAMES[] = {"RDMA", "HCCS", "PCIE", "SDMA", "SIO", "LOCAL"};

enum { LARGE_RDMA_BYTES = 500000, LARGE_SDMA_BYTES = 32000000 };

static enum channel sdma_channel(const struct movement *movement)
{
    switch (movement->link) {
    case LINK_ON_CHIP:
        return CHANNEL_LOCAL;
    case LINK_HCCS:
    case LINK_HCCS_SWITCHED:
        return CHANNEL_HCCS;
    case LINK_PCIE:
        return CHANNEL_PCIE;
    case LINK_SIO:
        return CHANNEL_SIO;
    default:
        return CHANNEL_SDMA;
    }
}

static void add_packet(struct volume *volume, uint64_t bytes, double time, bool large)
{
    volume->bytes += (double)bytes;
    volume->nanoseconds += time;
    volume->packets++;
    volume->large_packets += large;
}

static void add_transit(struct traffic *traffic, const struct movement *movement,
                        enum channel channel, uint64_t bytes, double time)
{
    bool large = bytes > (channel == CHANNEL_RDMA ? LARGE_RDMA_BYTES : LARGE_SDMA_BYTES);
    if (movement->local_rank != UINT32_MAX) {
        uint32_t to =
            movement->remote_rank == UINT32_MAX ? movement->local_rank : movement->remote_rank;
        struct link_load *link = map_element(
            &traffic->link_of_ranks, pair_key(movement->local_rank, to), &traffic->links,
            (struct link_load){.source = movement->local_rank, .destination = to});
        link->channel = channel;
        add_packet(&link->volume, bytes, time, large);
    }
    if (channel == CHANNEL_LOCAL)
        return;
    if (channel != CHANNEL_RDMA)
        add_packet(&traffic->channels[CHANNEL_SDMA], bytes, time, false);
    if (channel == CHANNEL_SDMA)
        return;
    add_packet(&traffic->channels[channel], bytes, time, large);
    struct packet_class *packets =
        map_element(&traffic->packet_of_size, bytes << 3 | channel, &traffic->packets,
                    (struct packet_class){.channel = channel, .size = bytes});
    add_packet(&packets->volume, bytes, time, large);
}

static bool copies_data(const struct profile *profile, const struct movement *movement)
{
    const char *name = profile_text(profile, movement->name);
    return movement->transport == TRANSPORT_SDMA &&
           (same_text(name, "Memcpy") || same_text(name, "Reduce_Inline"));
}

/* How a collective spent its time, as seen from one plane. */
struct plane_times {
    double transit, wait, synchronization;
    bool meets_others; /* it waits or sends, and does not only copy within the device */
};

static struct plane_times add_plane(struct traffic *traffic, const struct profile *profile,
                                    const struct device *device, const struct transfer *transfer,
                                    const struct transfer *end)
{
    double transit = 0, wait = 0, synchronization = 0;
    bool has_sent = false, has_waited = false;
    while (transfer < end) {
        const struct movement *movement = movement_of(profile, transfer);
        double time = (double)device->tasks.at[transfer->task].duration / PS_PER_NS;
        if (movement->rdma == RDMA_PAYLOAD) {
            struct payload_run run = measure_payload_run(profile, device, transfer);
            if (run.transfers) {
                add_transit(traffic, movement, CHANNEL_RDMA, run.bytes, (double)run.nanoseconds);
                transit += (double)run.nanoseconds;
                has_sent = true;
            }
            transfer += MAX(run.transfers, run.payloads);
            continue;
        }
        if (copies_data(profile, movement)) {
            enum channel channel = sdma_channel(movement);
            add_transit(traffic, movement, channel, movement_bytes(movement), time);
            transit += channel == CHANNEL_LOCAL ? 0 : time;
            has_sent |= channel != CHANNEL_LOCAL;
        } else if (same_text(profile_text(profile, movement->name), "Notify_Wait")) {
            wait += time;
            has_waited = true;
            synchronization += has_sent ? 0 : time;
        }
        transfer++;
    }
    return (struct plane_times){.transit = transit,
                                .wait = wait,
                                .synchronization = synchronization,
                                .meets_others = has_sent || has_waited};
}

static bool has_master(const struct transfer *first, const struct transfer *end)
{
    while (first < end && !first->is_master)
        first++;
    return first < end;
}

/* Every plane of a graph is a master. There is one for each peer, beside one for local copies. */
void add_traffic(struct traffic *traffic, const struct profile *profile,
                 const struct device *device, const struct collective *collective)
{
    traffic->start = collective->span.start;
    traffic->elapsed += (double)(collective->span.end - collective->span.start);
    if (!collective->transfer_count)
        return;
    const struct transfer *first = &device->transfers.at[collective->first_transfer];
    const struct transfer *end = first + collective->transfer_count;
    for (const struct transfer *each = first; each < end; each++) /* they lie far apart */
        __builtin_prefetch(&device->tasks.at[each->task]);
    struct plane_times main = {0}, busiest = {0};
    bool counts_first = !has_master(first, end);
    for (const struct transfer *last = first; first < end; first = last, counts_first = false) {
        while (last < end && last->plane == first->plane)
            last++;
        struct plane_times plane = add_plane(traffic, profile, device, first, last);
        if (!counts_first && !has_master(first, last))
            continue;
        if (!main.meets_others)
            main = plane;
        if (plane.wait + plane.transit > busiest.wait + busiest.transit)
            busiest = plane;
    }
    traffic->transit += main.transit;
    traffic->wait += main.wait;
    traffic->synchronization += main.synchronization;
    traffic->held_up += busiest.wait;
}

void traffic_release(struct traffic *traffic)
{
    array_release(&traffic->packets);
    array_release(&traffic->links);
    map_release(&traffic->packet_of_size);
    map_release(&traffic->link_of_ranks);
}
