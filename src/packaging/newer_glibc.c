/* The two functions that Debian's static libraries take from a glibc newer than 2.17. */
#undef _FILE_OFFSET_BITS /* which would rename fcntl to fcntl64 */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

/* SQLite's. On a 64-bit machine it is fcntl, whose last argument fits a pointer. */
int fcntl64(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return fcntl(descriptor, command, argument);
}

/* libarchive's, for writing encrypted files. Like glibc's, it cannot report a failure. */
void arc4random_buf(void *bytes, size_t size)
{
    FILE *source = fopen("/dev/urandom", "rbe");
    if (!source || fread(bytes, 1, size, source) != size)
        abort();
    fclose(source);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
