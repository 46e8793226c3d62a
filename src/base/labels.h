/* Short names for captures that share no job: the part of each path that differs. */
#pragma once

#include "base/names.h"

/* One for each path, in the same order. Names that a profiler made up, such as PROF_..., are left
 * out where the rest tells the paths apart, so two runs of a sweep get the same labels. A single
 * path is labelled by its last name. Only equal paths get equal labels. */
name_list label_paths(const name_list *paths);

/* The path without the names that a profiler made up; "" if it has no others. */
const char *path_without_made_up(const char *path);

/* As strcmp, but a run of digits counts as its number: b4 comes before b16. */
int compare_naturally(const char *a, const char *b);
