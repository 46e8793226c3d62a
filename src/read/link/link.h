/* Records to profile. */
#pragma once

#include "model/records.h"
#include "read/link/rest.h"

/* The profile must hold its setup and texts. The records are used up. */
struct link_findings link_profile(struct profile *profile, struct records *records,
                                  struct rest *rest);

/* The same in three steps. The second is given the linker, and needs only the host's records. */
struct linker;
struct linker *begin_linking(struct profile *profile, struct records *records, struct rest *rest);
void link_host(void *argument);
struct link_findings link_devices(struct linker *linker);

/* Joins the framework's operators to each other and to its queue, and finds its steps. */
void link_operators(struct profile *profile);
/* Then joins them to their kernels and their memory. */
void link_framework(struct profile *profile, const struct rest *rest);

/* Its part for memory. The queue must be linked. */
void link_memory(struct profile *profile);
