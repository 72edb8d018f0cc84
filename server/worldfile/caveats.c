// The section `caveats`: what its writer wants every user of the world to be told.
#include "server/worldfile/loader.h"

enum { MAX_CAVEAT_BYTES = 4096, MAX_CAVEAT_NOTICES = 1000 }; // the latter leaves room for the world's own notices

bool load_caveat(Loader *loader, Value *item) {
    static const char code[] = "caveat";
    const char *text = NULL;
    if (!read_text(item, "a caveat", MAX_CAVEAT_BYTES, &text, loader->error)) return false;
    const Subject all = subject_of(SUBJECT_WORLD, 0);
    loader->caveat_count++;
    if (loader->caveat_count <= MAX_CAVEAT_NOTICES)
        notice_add(loader->world, code, all, "%s", text);
    else if (loader->caveat_count == MAX_CAVEAT_NOTICES + 1)
        notice_add(loader->world, code, all, "there are more than %d caveats; the world file has the rest",
                   MAX_CAVEAT_NOTICES);
    return true;
}
