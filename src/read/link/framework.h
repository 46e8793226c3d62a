/* Joins the framework's operators to each other, to their kernels, and to their memory. */
#pragma once

#include "model/profile.h"

void link_framework(struct profile *profile);

/* Its part for memory. The queue must be linked. */
void link_memory(struct profile *profile);
