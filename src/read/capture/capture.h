/* A capture on disk: its folders, their metadata and their data files. */
#pragma once

#include "base/diagnostics.h"
#include "model/setup.h"
#include "read/capture/clock.h"
#include "read/capture/settings.h"

struct slice {
    const char *name;
    uint64_t number, bytes;
    bool has_data, has_done; /* the .done twin holds the size that was written */
};

/* The slices of one file, in order. */
struct data_stream {
    const char *stem; /* without the aging prefix, the device and the slice number */
    bool is_static;   /* "unaging": written once, when a graph was loaded */
    bool is_sliced;
    uint64_t bytes;
    ARRAY(struct slice) slices;
};

/* host/ or device_N/. */
struct folder {
    const char *name, *path;
    const char *suffix; /* of its metadata files: "" or ".N" */
    uint32_t device;    /* in the setup, or NO_INDEX for the host */
    settings info, sample;
    struct clock host_counter, device_counter;
    struct clock monotonic; /* of the host in its folder, and of the device in a device's */
    uint64_t anchor_lag;    /* host ticks from the host's reading of its counter to the device's */
    bool device_anchored;
    struct interval span;
    instant boot;                      /* when the host's CLOCK_MONOTONIC_RAW was 0 */
    ARRAY(struct data_stream) streams; /* by stem; static ones first */
};

struct capture {
    const char *path;
    ARRAY(struct folder) folders; /* the host first, then the devices by number */
};

/* Lists the folders and their data, and reads nothing else. */
void list_capture(struct capture *capture, const char *path, diagnostic_list *diagnostics);
uint64_t capture_bytes(const struct capture *capture);
/* The host repeats most of a device's metadata, so either can stand in for the other's. */
void read_metadata(struct capture *capture, struct setup *setup, diagnostic_list *diagnostics);

/* Leaves out each later copy, with one warning for the stream. */
void drop_repeated_slices(const struct folder *folder, struct data_stream *stream,
                          diagnostic_list *diagnostics);
