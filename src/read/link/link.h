/* Records to profile. */
#pragma once

#include "model/profile.h"

/* The profile must hold its setup and texts. The records are used up. */
void link_profile(struct profile *profile, struct records *records);
