/* Each TEST runs in a scope of its own, with an empty folder. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "io/files.h"

void register_test(const char *name, void (*body)(void));

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_test(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

const char *scratch_path(const char *name);
void write_scratch(const char *name, const char *text);
const char *read_scratch(const char *name);

/* The same sequence in every test. */
uint64_t random_bits(void);
