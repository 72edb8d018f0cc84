// Files that the build puts inside atmosd: see embed.cmake.
#pragma once

#include <stddef.h>

typedef struct {
    const char *bytes; // followed by a NUL, which `length` leaves out
    size_t length;
} Embedded;

extern const Embedded demo_world;
