/* Reads little-endian fields from a record. Past the end it gives zeros. */
#pragma once

#include <endian.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
    const uint8_t *at;
    size_t left;
};

/* For a record that has at least `size` bytes. With a constant, no read of it is checked. */
static inline void keep_first_bytes(struct cursor *in, size_t size)
{
    in->left = size;
}

static inline void skip_bytes(struct cursor *in, size_t size)
{
    size = size < in->left ? size : in->left;
    in->at += size;
    in->left -= size;
}

static inline uint64_t read_field(struct cursor *in, size_t size)
{
    uint64_t value = 0;
    if (__builtin_expect(size > in->left, 0)) {
        in->left = 0;
        return 0;
    }
    memcpy(&value, in->at, size);
    in->at += size;
    in->left -= size;
    return le64toh(value);
}

static inline uint8_t read_u8(struct cursor *in)
{
    return (uint8_t)read_field(in, 1);
}

static inline uint16_t read_u16(struct cursor *in)
{
    return (uint16_t)read_field(in, 2);
}

static inline uint32_t read_u32(struct cursor *in)
{
    return (uint32_t)read_field(in, 4);
}

static inline uint64_t read_u64(struct cursor *in)
{
    return read_field(in, 8);
}

static inline double read_f64(struct cursor *in)
{
    uint64_t bits = read_u64(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
