// Calls about IC10 scripts.
#include "client/atmos.h"

void atmos_program(AtmosClient *client, const char *housing, const char *source, const char *replaces,
                   AtmosReply *reply, void *context) {
    const AtmosValue arguments[] = {atmos_string(housing), atmos_string(source),
                                    atmos_string(replaces ? replaces : "")};
    atmos_call_once(client, "program", arguments, replaces ? 3 : 2, reply, context);
}

void atmos_check_script(AtmosClient *client, const char *source, AtmosReply *reply, void *context) {
    const AtmosValue argument = atmos_string(source);
    atmos_call(client, "check_script", &argument, 1, reply, context);
}
