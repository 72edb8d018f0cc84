#include "proto/rpc_methods.h"

#include <string.h>

const MethodInfo method_table[METHOD_COUNT] = {
#define X(constant, name, access, least, help, ...) {#name, ACCESS_##access, least, help, {__VA_ARGS__}},
    RPC_METHODS(X)
#undef X
};

Method method_find(const char *name) {
    Method method = 0;
    while (method < METHOD_COUNT && strcmp(method_table[method].name, name) != 0) method++;
    return method;
}

uint32_t method_most_params(const MethodInfo *info) {
    uint32_t count = 0;
    while (count < MAX_PARAMETERS && info->parameters[count].name) count++;
    return count;
}
