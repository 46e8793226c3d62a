/* Visits everything below a folder once, however it is linked. */
#pragma once

#include "base/diagnostics.h"
#include "base/intern.h"
#include "io/files.h"

enum { DEEPEST_SEARCH = 64 };

struct walk {
    struct interner visited;
    diagnostic_list *diagnostics;
};

enum visit { VISIT_FIRST, VISIT_AGAIN, VISIT_NO_FOLDER };

/* Lists a folder that has not been visited. What keeps it from being searched is a warning. */
enum visit enter_folder(struct walk *walk, const char *path, unsigned depth, name_list *names);
/* Only its name can tell that a broken link led to nothing that we read. */
bool is_named_as_no_input(const char *path);
/* For an entry that seems to be no folder: warns if it cannot be reached, as a link to a share that
 * is not mounted. */
void report_broken_link(const struct walk *walk, const char *path);
