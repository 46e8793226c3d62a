/* The files name no functions, so their bodies are found in the C++ text by its braces. */
#pragma once

#include "base/intern.h"

struct function {
    struct bytes name; /* inside the text */
    uint32_t first_line, last_line;
};

typedef ARRAY(struct function) function_list;

/* In the order of the text, which ends with a NUL. A lambda counts as part of its function. */
function_list find_functions(const char *text);
