/* A timeline whose layers are all added, as a file. */
#pragma once

#include "export/timeline/timeline.h"

/* Adds NAME_STAMP.json, unless the timeline is empty. */
void add_timeline(struct timeline *timeline, document_list *documents, const char *name);
/* The same for Perfetto: gzipped, with small numbers, and with nothing that it would drop. */
void add_perfetto_timeline(struct timeline *timeline, document_list *documents, const char *name);
