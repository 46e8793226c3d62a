/* Records to profile. */
#pragma once

#include "model/profile.h"

/* The profile must hold its setup and texts. The records are used up. */
void link_profile(struct profile *profile, struct records *records);

/* Joins the framework's operators to each other, to their kernels, and to their memory. */
void link_framework(struct profile *profile);

/* Its part for memory. The queue must be linked. */
void link_memory(struct profile *profile);
