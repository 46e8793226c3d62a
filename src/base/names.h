/* Short lists of texts. */
#pragma once

#include "base/array.h"

typedef ARRAY(const char *) name_list;

/* Empty for NULL. */
name_list split_list(const char *text, const char *separators);

bool list_holds(const name_list *names, const char *name);

/* Appends a sentence, made as printf would. */
#define say(sentences, ...) array_push(sentences, format_text(__VA_ARGS__))
