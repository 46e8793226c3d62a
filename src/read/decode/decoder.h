/* What a decoder of one kind of data is given, and what it provides. */
#pragma once

#include "model/records.h"
#include "read/capture/reader.h"

/* Names are 64-bit keys in the records, and functions and task types are numbers. */
struct dictionaries {
    struct map names, types;
};

/* Of a text that is stored once and repeated in any number of rows. */
enum { LONGEST_SHARED_TEXT = 64 << 10 };

/* One kind being read from one folder. Decoders run in parallel, so each writes only to its own
 * parts of `records` and `device`. */
struct decoding {
    const struct setup *setup;
    const struct folder *folder;
    struct texts *texts;
    struct dictionaries *dictionaries;
    struct records *records;
    struct device_records *device; /* NULL in the host's folder */
    void *state;                   /* the kind's `state_bytes`, zeroed */
    struct reader reader;
    diagnostic_list diagnostics;
    uint64_t unknown_names, unknown_types;
    instant latest;
    /* A decoder that counts on its records being nearly in order sets the first if they are not,
     * and undoes its work. It is then run again, with the second set. */
    bool met_disorder, expects_disorder;
    /* For sampling.h. */
    series_list series;
    ARRAY(struct meter) meters;
    struct map meter_of_id;
};

enum side { ON_HOST = 1, ON_DEVICE = 2 };

// clang-format off
#define MARKED_RECORDS(bytes, has_mark) {.size = (bytes), .is_record = (has_mark)}
#define PLAIN_RECORDS(bytes) {.size = (bytes)}
#define ADDITIONAL_REPORTS(stem) \
    .stems = {stem}, .sides = ON_HOST, .format = MARKED_RECORDS(ADDITIONAL_BYTES, is_report)
#define COMPACT_REPORTS(stem) \
    .stems = {stem}, .sides = ON_HOST, .format = MARKED_RECORDS(COMPACT_BYTES, is_report)
#define DEVICE_RECORDS(bytes, has_mark, ...) \
    .stems = {__VA_ARGS__}, .sides = ON_DEVICE, .format = MARKED_RECORDS(bytes, has_mark)
#define SAMPLES_OF(what, where, ...) \
    .stems = {__VA_ARGS__}, .sides = (where), .loss = what " samples are missing"
// clang-format on

/* Kinds are read in passes, for those that need what others have read. The last has the devices'
 * work, and runs while the host's records are being linked. */
enum pass { PASS_FIRST = -1, PASS_MAIN, PASS_LAST, PASS_WORK };

/* When a record was made, in ticks of its own side. All zeros if it does not say. */
struct record_place {
    uint64_t tick, until; /* a call lasts until then; UINT64_MAX for one of a pair of events */
    struct task_id id;
    bool is_of_task; /* the device's, which goes with the launch that has this id */
};

struct kind {
    const char *stems[2]; /* a * at either end stands for any text */
    unsigned sides;
    const char *loss; /* completes "FILE: cut; ..." */
    struct record_format format;
    void (*read_record)(struct decoding *decoding, struct cursor in);
    void (*read_line)(struct decoding *decoding, char *line, size_t length); /* for text */
    void (*expect)(struct decoding *decoding, uint64_t records); /* about as many as will be read */
    void (*finish)(struct decoding *decoding);
    size_t state_bytes;
    bool (*applies)(const struct setup *setup, const struct folder *folder); /* NULL: always */
    enum pass pass;
    /* For the kinds that grow with the work, of which a window reads only some: see pieces.h. */
    struct record_place (*place)(const struct decoding *decoding, struct cursor in);
};

/* Ends with NULL. */
extern const struct kind *const KINDS[];

/* The kind's stem that the stream has, or NULL if the kind does not read it. */
const char *kind_reads(const struct kind *kind, const struct setup *setup,
                       const struct folder *folder, const struct data_stream *stream);

/* Both give the number itself for one that the dictionary lacks. */
text_id hashed_name(struct decoding *decoding, uint64_t hash);
text_id type_name(struct decoding *decoding, uint16_t level, uint32_t type);

void skip_damaged(struct decoding *decoding, const char *cause);
void skip_unknown_type(struct decoding *decoding);
/* True if the record is skipped, because it ended before the capture began. */
bool skip_if_early(struct decoding *decoding, instant end);

/* False, with the record skipped, if the tick cannot be a time. */
static inline bool to_instant(struct decoding *decoding, const struct clock *clock, uint64_t tick,
                              instant *time)
{
    *time = clock_instant(clock, tick);
    if (*time == NO_INSTANT) {
        skip_damaged(decoding, "a record has an impossible time");
        return false;
    }
    decoding->latest = MAX(decoding->latest, *time);
    return true;
}

static inline bool host_instant(struct decoding *decoding, uint64_t tick, instant *time)
{
    return to_instant(decoding, &decoding->folder->host_counter, tick, time);
}

static inline bool device_instant(struct decoding *decoding, uint64_t tick, instant *time)
{
    return to_instant(decoding, &decoding->folder->device_counter, tick, time);
}

/* The start of every record that the host, or the AI CPU, reports. */
struct report_head {
    uint16_t level;
    uint32_t type, thread, length;
    uint64_t tick;
};

enum { REPORT_MARK = 0x5A5A, COMPACT_BYTES = 64, ADDITIONAL_BYTES = 256 };
enum { FIRST_DPU = 0x1000 }; /* among the numbers of devices */

bool is_report(const uint8_t *record);
struct record_place place_report(const struct decoding *decoding, struct cursor in);

static inline struct report_head read_report_head(struct cursor *in)
{
    struct report_head head;
    skip_bytes(in, 2); /* magicNumber */ /* REPORT_MARK */
    head.level = read_u16(in);
    head.type = read_u32(in);
    head.thread = read_u32(in);
    head.length = read_u32(in);
    head.tick = read_u64(in);
    return head;
}
