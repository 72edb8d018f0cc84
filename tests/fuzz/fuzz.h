// What each fuzz_NAME.c supplies. It aborts when a property fails, and returns 0 otherwise.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define fuzz_require(property)                                                                                         \
    ((property) ? (void)0 : (fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #property), abort()))
