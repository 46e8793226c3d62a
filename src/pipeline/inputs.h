/* What a command reads, and how that went. */
#pragma once

#include "base/diagnostics.h"
#include "base/names.h"
#include "base/table.h"
#include "model/window.h"

/* The library does not print: whoever runs it hears of problems as they are met. */
struct listener {
    struct progress *progress;
    void (*hear)(enum severity severity, const char *line);
    /* Work on that many captures begins, and lasts until cleanup_pop(stop). */
    void (*begin)(struct cleanup *stop, uint32_t captures);
    void (*count_capture)(void);
};

enum wanted_sources {
    SOURCES_ANY,
    SOURCES_RAW_FIRST, /* exported results only under a path that holds no capture */
    SOURCES_RAW,
};

struct inputs {
    name_list paths;
    struct window_request window;
    uint64_t shard_index, shard_count; /* the count is 0 for a whole job */
    const struct listener *listener;
    struct table *problems; /* if set, each problem also becomes a row */
    uint32_t complete, partial, failed;
    bool has_damaged_archive, are_open;
    enum wanted_sources sources;
    const char *encoding; /* of CSVs, or NULL for UTF-8 */
};

/* Makes the archives among the paths read as folders, once. captures_under does it too. */
void open_inputs(struct inputs *inputs);

void tell(struct inputs *inputs, enum severity severity, const char *line);
/* One line a cause. Their files are relative to `base`, which may be "". */
void tell_diagnostics(struct inputs *inputs, const char *base, const diagnostic_list *diagnostics);
/* Tells what is wrong with one capture or other input, and counts it by that. */
void tell_outcome(struct inputs *inputs, const char *base, const diagnostic_list *diagnostics);
