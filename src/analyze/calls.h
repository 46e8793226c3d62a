/* API calls ranked by their time. */
#pragma once

#include "model/profile.h"

/* The rows of api_statistic, largest total first. `working_us` leaves out start-up and teardown. */
struct table *rank_calls(const struct profile *profile);
