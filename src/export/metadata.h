/* The small files that say whose a capture or a run is. The vendor's tools look for them beside
 * the outputs, so outputs that go elsewhere take copies along. */
#pragma once

#include "export/document.h"
#include "model/profile.h"

#define METADATA_KIND "metadata"

/* False for a folder of raw data, whose metadata is input, and not ours to touch. */
bool may_take_copies(const char *root, const char *source);
/* Whether a name below such a root could be that of a copy. */
bool names_metadata(const char *name);

/* Both add a document for each file that can be read. */
void copy_device_metadata(document_list *documents, struct staging *staging, const char *capture,
                          const struct setup *setup);
void copy_run_metadata(document_list *documents, struct staging *staging, const char *run,
                       const struct setup *setup);

/* Each key of the run's profiler_metadata.json, followed by its value as JSON. */
name_list read_job_metadata(const char *run, diagnostic_list *diagnostics);
