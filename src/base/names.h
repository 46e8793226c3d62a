/* Short lists of texts. */
#pragma once

#include "base/array.h"

typedef ARRAY(const char *) name_list;

/* Empty for NULL. */
name_list split_list(const char *text, const char *separators);

bool list_holds(const name_list *names, const char *name);

/* Appends a sentence, made as printf would. */
#define say(sentences, ...) array_push(sentences, format_text(__VA_ARGS__))

const char *join_names(const name_list *names, const char *separator);

/* Whether the test, such as starts_with, holds for the text and one of the words. */
#define any_word(test, text, ...)                                                                  \
    holds_for_any(test, text, (const char *const[]){__VA_ARGS__, NULL})
bool holds_for_any(bool (*test)(const char *, const char *), const char *text,
                   const char *const *words);
bool contains(const char *text, const char *word);
bool starts_in_any_case(const char *text, const char *prefix);
