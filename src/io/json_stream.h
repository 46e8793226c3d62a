/* Reads JSON of any size in bounded memory: the elements of chosen arrays are handed over one at a
 * time, as small trees, and then forgotten. */
#pragma once

#include "io/source.h"

enum scalar_kind { SCALAR_STRING, SCALAR_NUMBER, SCALAR_NULL, SCALAR_BOOLEAN };
enum node_kind { NODE_SCALAR, NODE_ARRAY, NODE_OBJECT };

/* Every scalar is kept as its text, since a double would round an instant and the vendor writes
 * numbers as strings at will: "" for null, "1" and "0" for true and false. */
struct node {
    const char *key, *text;
    struct node *first, *next;
    enum node_kind kind;
    enum scalar_kind scalar;
};

/* All of these take NULL for a node that is absent. */
const struct node *member(const struct node *object, const char *key);
const struct node *element(const struct node *array, size_t index);
/* "" for anything but a scalar. */
const char *node_text(const struct node *node);
/* NAN for anything but a number below 1e18: NA, N/A and "" all occur. */
double node_real(const struct node *node);

static inline const struct node *first_of(const struct node *parent)
{
    return parent ? parent->first : NULL;
}

#define node_each(item, parent)                                                                    \
    for (const struct node *item = first_of(parent); item; item = item->next)

static inline const char *member_text(const struct node *object, const char *key)
{
    return node_text(member(object, key));
}

static inline double member_real(const struct node *object, const char *key)
{
    return node_real(member(object, key));
}

/* Takes each element of the arrays that have this key, at any depth. The key "" is an array at the
 * top. A NULL key ends a list of these, and takes the root: all that no other one took, even when
 * the text is damaged. */
struct taker {
    const char *key;
    void (*take)(void *context, const struct node *node);
};

struct stream_result {
    const char *problem; /* NULL if all was read */
    uint64_t problem_offset;
    struct extent elements; /* the text of the whole ones, in the last outermost array taken */
};

struct stream_result stream_json(struct extent text, const struct taker *takers, void *context);
