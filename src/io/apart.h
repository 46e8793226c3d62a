/* Work in a process of its own, for a library that crashes when memory runs out. */
#pragma once

/* `work` returns NULL or what went wrong, and so does this; `if_it_dies` stands for a crash. Only
 * the files that it writes outlive it, and what it prints is dropped. No other thread may be
 * running. */
const char *run_apart(const char *(*work)(const void *context), const void *context,
                      const char *if_it_dies);
