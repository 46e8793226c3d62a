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

/* The transfers of one plane. Only the main plane's say how the collective spent its time. */
static void add_plane(struct traffic *traffic, const struct profile *profile,
                      const struct device *device, const struct transfer *transfer,
                      const struct transfer *end, bool is_main)
{
    double transit = 0, wait = 0, synchronization = 0;
    bool has_sent = false;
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
            synchronization += has_sent ? 0 : time;
        }
        transfer++;
    }
    if (is_main) {
        traffic->transit += transit;
        traffic->wait += wait;
        traffic->synchronization += synchronization;
    }
}

void add_traffic(struct traffic *traffic, const struct profile *profile,
                 const struct device *device, const struct collective *collective)
{
    if (!collective->transfer_count) /* exported files may not list them */
        return;
    const struct transfer *first = &device->transfers.at[collective->first_transfer];
    const struct transfer *end = first + collective->transfer_count, *master = first;
    while (master < end && !master->is_master)
        master++;
    int32_t main_plane = master < end ? master->plane : first->plane;
    traffic->start = collective->span.start;
    traffic->elapsed += (double)(collective->span.end - collective->span.start);
    for (const struct transfer *last = first; first < end; first = last) {
        while (last < end && last->plane == first->plane)
            last++;
        add_plane(traffic, profile, device, first, last, first->plane == main_plane);
    }
}

void traffic_release(struct traffic *traffic)
{
    array_release(&traffic->packets);
    array_release(&traffic->links);
    map_release(&traffic->packet_of_size);
    map_release(&traffic->link_of_ranks);
}
