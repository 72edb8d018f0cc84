#include "common/commands/access.h"

#include <assert.h>

const char *access_word(Access access) {
    static const char *const words[] = {"anyone", "observer", "player", "builder", "admin"};
    assert(access >= ACCESS_ANYONE && access <= ACCESS_ADMIN);
    return words[access - ACCESS_ANYONE];
}
