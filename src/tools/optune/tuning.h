/* From the files of `msprof op` to results. It prints nothing, and runs inside a scope. */
#pragma once

#include "tools/optune/operator.h"

/* The name of an operator whose files give none, as a simulator's do not. */
#define UNNAMED_OPERATOR "(unnamed)"

enum reading_depth {
    READ_DURATION, /* the name, soc and duration alone */
    READ_VIEWS,
    READ_FOR_PAGE, /* also the annotated source */
};

struct tuning {
    ARRAY(struct tuned_operator *) operators; /* those of which something could be read */
    /* Their files are whole paths. An error means that one input gave nothing. */
    diagnostic_list diagnostics;
    name_list files; /* all that were found */
};

/* `path` is a visualize_data.bin, a trace.json, or a folder above any number of them. */
struct tuning read_tuning(const char *path, enum reading_depth depth);

/* The files of one operator appear together or not at all. False after adding an error. */
bool unpack_tuning(const struct tuning *tuning, const char *folder, diagnostic_list *diagnostics);
/* False, after adding an error, if writing there would replace one of the inputs. */
bool spares_inputs(const struct tuning *tuning, const char *path, diagnostic_list *diagnostics);
