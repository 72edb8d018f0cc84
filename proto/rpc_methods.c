#include "proto/rpc_methods.h"

#include <string.h>

#define IS_GIVEN(parameter) _Generic(parameter, char * : 1, default : 0)

const MethodInfo method_table[METHOD_COUNT] = {
#define X(constant, name, access, parameter, optional, help)                                                           \
    {#name, ACCESS_##access, parameter, IS_GIVEN(parameter) - (optional), IS_GIVEN(parameter), help},
    RPC_METHODS(X)
#undef X
};

Method method_find(const char *name) {
    Method method = 0;
    while (method < METHOD_COUNT && strcmp(method_table[method].name, name) != 0) method++;
    return method;
}

const char *access_word(Access access) {
    static const char *const words[] = {"anyone", "observer", "admin"};
    return words[access];
}
